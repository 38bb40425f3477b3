/*
 * Expressions for all lanes at once. A value that varies is a vector; a truth that varies is a
 * fit_ints of 0 and -1. Both sides of a varying ?: are computed, so whatever could trap in a lane
 * that the scalar code would not have sent there is guarded.
 */
#include "base/type.h"
#include "function/builtins.h"
#include "function/emitter.h"

#include <inttypes.h>
#include <string.h>

static const char *element_name(fitcl_type element, bool varies)
{
    return element != TYPE_TRUTH ? fitcl_type_kernel_name(element) : varies ? "int" : "bool";
}

void fitcl_emit_type(emitter *state, value_type type, bool varies)
{
    static const char *const spaces[] = {"", "global ", "constant "};
    if (type.shape == SHAPE_VOID || type.shape == SHAPE_GENOME)
        EMIT(state, "%s", type.shape == SHAPE_VOID ? "void" : "fit_genome");
    else if (type.shape == SHAPE_POINTER && type.space != SPACE_PRIVATE && varies)
        EMIT(state, "fit_ulongs");
    else
        EMIT(state, "%s%s%s%s%s%s", spaces[type.space], type.is_const ? "const " : "",
             varies ? "fit_" : "", element_name(type.element, varies), varies ? "s" : "",
             type.shape == SHAPE_POINTER ? " *" : "");
}

void fitcl_emit_name(emitter *state, const variable *named)
{
    if (named == state->entry)
        EMIT(state, "fit_entry");
    else if (named->is_enumerator)
        EMIT(state, "(int)%" PRId64, named->value);
    else
        EMIT(state, "v%u_%s", named->number,
             named->name->kind == TOKEN_NAME ? named->name->text : "");
}

/* Opens the declaration of a temporary and returns its number. */
static unsigned open_temporary(emitter *state, const node *like, bool varies)
{
    value_type type = like->type;
    if (type.shape == SHAPE_SCALAR)
        type = (value_type){.shape = SHAPE_SCALAR, .element = type.element};
    fitcl_emit_type(state, type, varies);
    EMIT(state, " t%u = ", ++state->temporaries);
    return state->temporaries;
}

static unsigned emit_temporary(emitter *state, const node *value)
{
    unsigned number = open_temporary(state, value, value->varies);
    fitcl_emit_value(state, value, false);
    EMIT(state, "; ");
    return number;
}

/* A condition must be as wide as what it selects. */
static const char *mask_type(const node *selected)
{
    return selected->type.shape != SHAPE_SCALAR || fitcl_type_bytes(selected->type.element, 1) == 8
               ? "fit_longs"
               : "fit_ints";
}

/* An integer vector with `harmless` in the lanes that should not be here. */
static void emit_masked(emitter *state, const node *value, int harmless)
{
    if (state->mask)
        EMIT(state, "(FIT_CONVERT(t%u, %s) ? ", state->mask, mask_type(value));
    fitcl_emit_value(state, value, true);
    if (state->mask)
        EMIT(state, " : (fit_%ss)(%d))", element_name(value->type.element, true), harmless);
}

static void emit_guarded(emitter *state, const node *arm, unsigned condition, bool when)
{
    if (!(arm->effects & EFFECT_TRAPS)) {
        fitcl_emit_value(state, arm, true);
        return;
    }
    unsigned outer = state->mask, mask = ++state->temporaries;
    EMIT(state, "({ fit_ints t%u = %st%u", mask, when ? "" : "~", condition);
    if (outer)
        EMIT(state, " & t%u", outer);
    EMIT(state, "; fit_any(t%u) ? ", mask);
    state->mask = mask;
    fitcl_emit_value(state, arm, true);
    state->mask = outer;
    EMIT(state, " : (fit_%ss)(0); })",
         arm->type.shape == SHAPE_SCALAR ? element_name(arm->type.element, true) : "ulong");
}

static void emit_choice(emitter *state, const node *choice)
{
    if (!choice->operands[0]->varies) {
        for (size_t i = 0; i < OPERANDS; i++) {
            EMIT(state, "%s", i == 0 ? "(" : i == 1 ? " ? " : " : ");
            fitcl_emit_value(state, choice->operands[i], i > 0 && choice->varies);
        }
        EMIT(state, ")");
        return;
    }
    EMIT(state, "({ ");
    unsigned condition = emit_temporary(state, choice->operands[0]);
    EMIT(state, "FIT_CONVERT(t%u, %s) ? ", condition, mask_type(choice));
    emit_guarded(state, choice->operands[1], condition, true);
    EMIT(state, " : ");
    emit_guarded(state, choice->operands[2], condition, false);
    EMIT(state, "; })");
}

static bool is_sum(const node *value)
{
    return value->kind == NODE_BINARY && (value->text[0] == '+' || value->text[0] == '-');
}

static bool is_product(const node *value)
{
    return value->kind == NODE_BINARY && value->text[0] == '*';
}

/* A shared product is multiplied in each lane, to fuse with its sum as it does in scalar code. */
static void emit_summand(emitter *state, const node *value, bool as_vector)
{
    if (!as_vector || value->varies || !is_product(value) ||
        !fitcl_type_is_real(value->type.element)) {
        fitcl_emit_value(state, value, as_vector);
        return;
    }
    fitcl_emit_value(state, value->operands[0], true);
    EMIT(state, " * ");
    fitcl_emit_value(state, value->operands[1], true);
}

/* Long sums and products stay flat, since compilers limit the depth of brackets. */
static void emit_operation(emitter *state, const node *operation)
{
    const node *left = operation->operands[0], *right = operation->operands[1];
    bool varies = left->varies || right->varies, sums = is_sum(operation);
    if (operation->type.shape == SHAPE_POINTER) {
        bool as_addresses = varies && operation->type.space != SPACE_PRIVATE;
        fitcl_emit_value(state, left, as_addresses);
        EMIT(state, " %s %s", operation->text, as_addresses ? "FIT_CONVERT(" : "");
        fitcl_emit_value(state, right, as_addresses);
        if (as_addresses)
            EMIT(state, ", fit_ulongs) * sizeof(%s)", element_name(operation->type.element, false));
        return;
    }
    if (left->varies == varies &&
        ((sums && is_sum(left)) || (is_product(operation) && is_product(left))))
        emit_operation(state, left);
    else
        (sums ? emit_summand : fitcl_emit_value)(state, left, varies);
    EMIT(state, " %s ", operation->text);
    if (varies && fitcl_division_may_trap(operation))
        emit_masked(state, right, 1);
    else
        (sums ? emit_summand : fitcl_emit_value)(state, right, varies);
}

static void open_each_lane(emitter *state, const node *value)
{
    EMIT(state, "FIT_EACH_LANE(fit_%ss, %s(", element_name(value->type.element, true),
         value->type.element == TYPE_TRUTH ? "-!!" : "");
}

/* The last index that `table`, which starts at its first element, takes at subscript `depth`. */
static void emit_last_index(emitter *state, const variable *table, unsigned depth)
{
    if (table->type.shape != SHAPE_ARRAY) {
        EMIT(state, "%zu", table->elements - 1);
        return;
    }
    for (unsigned extra = 0; extra < 2; extra++) {
        EMIT(state, "sizeof ");
        fitcl_emit_name(state, table);
        for (unsigned i = 0; i < depth + extra; i++)
            EMIT(state, "[0]");
        EMIT(state, extra ? " - 1" : " / ");
    }
}

/*
 * Declares the subscripts of a[i][j]... and appends them to `element`. Returns a. Where it is the
 * start of a table, no lane reads outside it, and its unsigned index is cheaper to take out of the
 * vector.
 */
static const node *emit_subscripts(emitter *state, const node *lookup, fitcl_text *element,
                                   unsigned *depth)
{
    const node *base = lookup->operands[0], *index = lookup->operands[1];
    if (base->kind == NODE_INDEX)
        base = emit_subscripts(state, base, element, depth);
    unsigned number;
    if (index->varies && base->kind == NODE_VARIABLE && !base->variable->may_move) {
        EMIT(state, "fit_uints t%u = fit_within(FIT_CONVERT(", number = ++state->temporaries);
        fitcl_emit_value(state, index, true);
        EMIT(state, ", fit_uints), ");
        emit_last_index(state, base->variable, *depth);
        EMIT(state, ")");
    } else {
        number = open_temporary(state, index, index->varies);
        if (index->varies)
            emit_masked(state, index, 0);
        else
            fitcl_emit_value(state, index, false);
    }
    EMIT(state, "; ");
    fitcl_text_printf(element, "[t%u%s]", number, index->varies ? "[fit_lane]" : "");
    ++*depth;
    return base;
}

/* `pointer` is the temporary that holds `base`, or 0. */
static void emit_table(emitter *state, const node *base, unsigned pointer)
{
    if (base->varies && base->type.space != SPACE_PRIVATE) {
        EMIT(state, "((");
        fitcl_emit_type(state, base->type, false);
        EMIT(state, ")t%u[fit_lane])", pointer);
    } else if (pointer) {
        EMIT(state, "t%u", pointer);
    } else {
        fitcl_emit_name(state, base->variable);
    }
}

static void emit_lookup(emitter *state, const node *lookup)
{
    fitcl_text subscripts = {0};
    EMIT(state, "({ ");
    const node *base = emit_subscripts(state, lookup, &subscripts, &(unsigned){0});
    unsigned pointer =
        base->kind == NODE_VARIABLE && !base->variable->may_move ? 0 : emit_temporary(state, base);
    open_each_lane(state, lookup);
    if (pointer && state->mask)
        EMIT(state, "!t%u[fit_lane] ? 0 : ", state->mask);
    emit_table(state, base, pointer);
    state->output->failed |= subscripts.failed;
    EMIT(state, "%s%s)); })", subscripts.failed ? "" : subscripts.data,
         base->varies && base->type.space == SPACE_PRIVATE ? "[fit_lane]" : "");
    fitcl_text_free(&subscripts);
}

/* The runtime's scalar function, once for each lane. */
static void emit_call_by_lane(emitter *state, const node *call)
{
    unsigned numbers[OPERANDS] = {0}, count = 0;
    EMIT(state, "({ ");
    for (const node *argument = call->operands[0]; argument; argument = argument->next)
        numbers[count++] = emit_temporary(state, argument);
    open_each_lane(state, call);
    EMIT(state, "%s(", call->text);
    count = 0;
    for (const node *argument = call->operands[0]; argument; argument = argument->next)
        EMIT(state, "t%u%s%s", numbers[count++], argument->varies ? "[fit_lane]" : "",
             argument->next ? ", " : "");
    EMIT(state, "))); })");
}

static void emit_genome_call(emitter *state, const node *call)
{
    const node *genome = call->operands[0], *index = genome->next;
    bool reads_gene = call->builtin->kind < BUILTIN_DRAW;
    /* One plain loop over the genes is the place to fetch the next individuals from memory. */
    bool looks_ahead = reads_gene && state->loops == 1 && !state->looks_ahead && !index->varies &&
                       index->kind != NODE_LITERAL;
    state->looks_ahead |= looks_ahead;
    int64_t offset;
    if (reads_gene && state->walking && fitcl_offset_from(state->walk->counter, index, &offset))
        EMIT(state, "%s_near(&fit_near, %d, ", call->text, (int)(offset - state->walk->lowest));
    else
        EMIT(state, "%s(", call->text);
    fitcl_emit_value(state, genome, false);
    EMIT(state, ", %s", looks_ahead ? "fit_look_ahead(" : "(");
    if (looks_ahead) {
        fitcl_emit_value(state, genome, false);
        EMIT(state, ", ");
    }
    fitcl_emit_value(state, index, call->builtin->kind == BUILTIN_DRAW);
    EMIT(state, "))");
}

/* math.cl has floats, and doubles where they are the working precision. */
static const char *replacement_of(const emitter *state, const node *call)
{
    const builtin *called = call->builtin;
    fitcl_type taken = call->operands[0]->type.element;
    if (fitcl_type_is_real(taken)) {
        bool covered = taken == FITCL_F32 || state->precision == FITCL_F64;
        return covered && (call->varies || called->kind != BUILTIN_TEST) ? called->replacement
                                                                         : NULL;
    }
    if (call->varies && taken == FITCL_I32 && strcmp(called->name, "abs") == 0)
        return called->name;
    return call->varies ? called->replacement : NULL;
}

/* fmin or fmax in a loop that does not change the limit. */
static bool has_steady_limit(const emitter *state, const node *call, const char *replacement)
{
    const node *limit = call->operands[0]->next;
    return replacement && call->varies && state->loops &&
           fitcl_token_among(call->place, "fmin fmax") && limit->kind == NODE_VARIABLE &&
           limit->variable->is_outside_loops && !limit->variable->is_assigned;
}

static void emit_builtin(emitter *state, const node *call)
{
    const node *first = call->operands[0];
    const char *replacement = replacement_of(state, call);
    if (call->builtin->kind >= BUILTIN_GENE) {
        emit_genome_call(state, call);
    } else if (call->varies && call->builtin->kind == BUILTIN_CONVERSION &&
               strchr(call->text, '_') == strrchr(call->text, '_')) {
        EMIT(state, "%s(", call->text[0] == 'a' ? "__builtin_astype" : "FIT_CONVERT");
        fitcl_emit_value(state, first, true);
        EMIT(state, ", fit_%ss)", element_name(call->type.element, true));
    } else if (call->varies && !replacement) {
        emit_call_by_lane(state, call);
    } else {
        EMIT(state, "%s%s(",
             has_steady_limit(state, call, replacement) ? "fit_steady_"
             : replacement                              ? "fitcl_"
                                                        : "",
             replacement ? replacement : call->text);
        bool is_power = replacement && strcmp(replacement, "pow") == 0;
        for (const node *argument = first; argument; argument = argument->next) {
            fitcl_emit_value(state, argument, call->varies && (argument == first || !is_power));
            EMIT(state, "%s", argument->next ? ", " : ")");
        }
    }
}

static void emit_call(emitter *state, const node *call)
{
    const node *parameter = call->variable->routine->parameters;
    fitcl_emit_name(state, call->variable);
    EMIT(state, "(");
    for (const node *argument = call->operands[0]; argument;
         argument = argument->next, parameter = parameter->next) {
        fitcl_emit_value(state, argument, parameter->variable->varies);
        EMIT(state, "%s", argument->next ? ", " : "");
    }
    EMIT(state, ")");
}

static void emit_around(emitter *state, const char *before, const node *value, bool as_vector,
                        const char *after)
{
    EMIT(state, "%s", before);
    fitcl_emit_value(state, value, as_vector);
    EMIT(state, "%s", after);
}

static void emit_sequenced(emitter *state, const node *value)
{
    const node *right = value->operands[1];
    bool updates = value->reads_target_last;
    emit_around(state, "(", value->operands[0], false, "");
    EMIT(state, " %s ", updates || value->kind == NODE_COMMA ? value->text : "=");
    (updates && is_sum(right) ? emit_summand : fitcl_emit_value)(
        state, updates ? right->operands[1] : right, value->varies);
    EMIT(state, ")");
}

static void emit_plain(emitter *state, const node *value)
{
    const node *first = value->operands[0], *second = value->operands[1];
    const char *element = element_name(value->type.element, false);
    switch (value->kind) {
    case NODE_LITERAL:
        EMIT(state, "(%s)%s", element, value->text);
        break;
    case NODE_VARIABLE:
        fitcl_emit_name(state, value->variable);
        break;
    case NODE_CONVERSION:
        if (value->varies) {
            emit_around(state, "FIT_CONVERT(", first, false, ", ");
            EMIT(state, "fit_%ss)", element);
        } else {
            EMIT(state, "(%s)", element);
            fitcl_emit_value(state, first, false);
        }
        break;
    case NODE_UNARY:
    case NODE_NOT:
    case NODE_ADDRESS:
        EMIT(state, "(%s", value->kind == NODE_NOT && value->varies ? "~" : value->text);
        emit_around(state, "", first, false, ")");
        break;
    case NODE_BINARY:
    case NODE_COMPARISON:
        EMIT(state, "%s(", value->kind == NODE_COMPARISON && value->varies ? "FIT_TRUTH" : "");
        emit_operation(state, value);
        EMIT(state, ")");
        break;
    case NODE_COMMA:
    case NODE_ASSIGNMENT:
        emit_sequenced(state, value);
        break;
    case NODE_POSTFIX: {
        EMIT(state, "({ ");
        unsigned before = emit_temporary(state, first);
        fitcl_emit_value(state, second, false);
        EMIT(state, "; t%u; })", before);
        break;
    }
    case NODE_INDEX:
        if (fitcl_is_lookup(value)) {
            emit_lookup(state, value);
            break;
        }
        fitcl_emit_value(state, first, false);
        emit_around(state, "[", second, false, "]");
        break;
    default:
        (value->kind == NODE_CHOICE ? emit_choice
         : value->kind == NODE_CALL ? emit_call
                                    : emit_builtin)(state, value);
    }
}

void fitcl_emit_value(emitter *state, const node *value, bool as_vector)
{
    if (value->kind == NODE_BRACES) {
        EMIT(state, "{");
        for (const node *item = value->operands[0]; item; item = item->next)
            emit_around(state, "", item, as_vector, item->next ? ", " : "}");
    } else if (!as_vector || value->varies || fitcl_is_private_memory(value->type)) {
        emit_plain(state, value);
    } else if (value->type.shape != SHAPE_SCALAR) {
        emit_around(state, "((fit_ulongs)((ulong)", value, false, "))");
    } else {
        EMIT(state, "((fit_%ss)(", element_name(value->type.element, true));
        emit_around(state, value->type.element == TYPE_TRUTH ? "-(int)" : "", value, false, "))");
    }
}

/* Calls of the device's functions, typed by C's rules or by OpenCL's. */
#include "compiler/front/parser.h"
#include "compiler/ir/builtins.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

static operand call(parser *state, const builtin *called, fitcl_type type,
                    instruction *const *values)
{
    instruction wanted = {.op = OP_BUILTIN,
                          .type = type,
                          .operands = {values[0], values[1], values[2]},
                          .builtin = called};
    instruction *value = fitcl_simpler(state->code, &wanted);
    if (!value) {
        value = fitcl_append(state->code, OP_BUILTIN, type, values[0], values[1], values[2]);
        value->builtin = called;
    }
    operand result = fitcl_number_operand(value);
    result.type = type == TYPE_TRUTH ? &fitcl_comparison : result.type;
    return result;
}

static operand genome_call(parser *state, const builtin *called, type_kind genome,
                           const call_argument *given)
{
    program *code = state->code;
    if (given->value.type->kind != genome)
        fitcl_reject_operand(state, given->value, "the genome");
    if (called->kind >= BUILTIN_DRAW) {
        instruction *draw =
            fitcl_append(code, OP_DRAW, FITCL_F32,
                         fitcl_as_number(state, given->next->value, FITCL_U32), NULL, NULL);
        draw->builtin = called;
        return fitcl_number_operand(fitcl_convert(code, draw, state->precision));
    }
    instruction *index = fitcl_as_number(state, given->next->value, FITCL_I32);
    fitcl_guard_index(code, (fault_site){.kind = FAULT_GENE, .length = code->genes, .steps = 1},
                      index);
    instruction *gene =
        fitcl_append(code, OP_GENE, fitcl_stored_type(code->gene_type), index, NULL, NULL);
    return fitcl_number_operand(fitcl_convert(
        code, gene,
        called->kind == BUILTIN_GENE ? state->precision : fitcl_int_gene_type(code->gene_type)));
}

/* convert_T and as_T. */
static operand conversion_call(parser *state, const token *name, fitcl_type type, operand given)
{
    if (given.type->kind != KIND_NUMBER)
        fitcl_reject_operand(state, given, "a number");
    fitcl_type from = given.type->number == TYPE_TRUTH ? FITCL_I32 : given.type->number;
    instruction *values[OPERANDS] = {fitcl_as_number(state, given, from)};
    if (name->text[0] == 'a') {
        if (fitcl_width(from) != fitcl_width(type) || strchr(name->text + strlen("as_"), '_'))
            fitcl_reject(state, name, "`%s` needs a number of its own size", name->text);
        return fitcl_number_operand(
            fitcl_compute(state->code, OP_REINTERPRET, type, values[0], NULL, NULL));
    }
    if (strchr(name->text, '_') == strrchr(name->text, '_'))
        return fitcl_number_operand(fitcl_convert(state->code, values[0], type));
    builtin *called = NEW(state->space, builtin);
    *called = (builtin){
        .name = name->text, .kind = BUILTIN_CONVERSION, .arguments = 1, .weight = WEIGHT_ROOT};
    return call(state, called, type, values);
}

typedef struct argument_types {
    fitcl_type first, common;
    bool all_alike, any_whole;
} argument_types;

static argument_types types_of(parser *state, const call_argument *given)
{
    fitcl_type first = given->value.type->number;
    argument_types seen = {first, first, .all_alike = true};
    for (const call_argument *each = given; each; each = each->next) {
        if (each->value.type->kind != KIND_NUMBER)
            fitcl_reject_operand(state, each->value, "a number");
        seen.common = fitcl_common_type(seen.common, each->value.type->number);
        seen.all_alike &= each->value.type->number == first;
        seen.any_whole |= fitcl_is_integer_type(each->value.type);
    }
    return seen;
}

/* The type in which <tgmath.h> lets the arguments meet. */
static fitcl_type meeting_in_c(const builtin *called, argument_types seen)
{
    if (called->kind == BUILTIN_SCALED)
        return seen.first == FITCL_F32 ? FITCL_F32 : FITCL_F64;
    return seen.any_whole ? FITCL_F64 : seen.common;
}

/* TYPE_NONE where they do not meet. */
static fitcl_type meeting_in_opencl(const parser *state, const builtin *called, argument_types seen)
{
    switch (called->kind) {
    case BUILTIN_REAL:
        return fitcl_type_is_real(seen.common) ? seen.common : state->precision;
    case BUILTIN_NUMBER:
        return seen.common;
    case BUILTIN_SCALED:
        return fitcl_type_is_real(seen.first) ? seen.first : TYPE_NONE;
    case BUILTIN_TEST:
        return seen.all_alike && fitcl_type_is_real(seen.first) ? seen.first : TYPE_NONE;
    default:
        return seen.all_alike && fitcl_is_whole(seen.first) ? seen.first : TYPE_NONE;
    }
}

static operand selection(parser *state, const call_argument *given)
{
    operand no = given->value, yes = given->next->value, condition = given->next->next->value;
    if (!fitcl_is_integer_type(condition.type))
        fitcl_reject_operand(state, condition, "the condition of `select`");
    fitcl_type type = fitcl_common_type(no.type->number, yes.type->number);
    return fitcl_number_operand(fitcl_select(state->code, fitcl_as_truth(state, condition),
                                             fitcl_as_number(state, yes, type),
                                             fitcl_as_number(state, no, type)));
}

/* min, max, clamp and abs of integers are plain comparisons, whose ranges are known. */
static instruction *of_integers(program *code, const builtin *called, instruction *const *values)
{
    instruction *x = values[0], *y = values[1];
    if (called->kind == BUILTIN_MAGNITUDE) {
        fitcl_type type = fitcl_unsigned_type(x->type);
        x = fitcl_convert(code, x, fitcl_common_type(x->type, FITCL_I32));
        return fitcl_convert(
            code,
            fitcl_select(code, fitcl_with(code, OP_LESS, x, 0), fitcl_unary(code, OP_NEGATE, x), x),
            type);
    }
    if (strcmp(called->name, "min") == 0)
        return fitcl_select(code, fitcl_binary(code, OP_LESS, y, x), y, x);
    x = fitcl_select(code, fitcl_binary(code, OP_LESS, x, y), y, x);
    return values[2] ? fitcl_select(code, fitcl_binary(code, OP_LESS, values[2], x), values[2], x)
                     : x;
}

static operand numeric_call(parser *state, const builtin *called, fitcl_type meeting,
                            const call_argument *given)
{
    instruction *values[OPERANDS] = {0};
    for (size_t i = 0; given; given = given->next, i++)
        values[i] = fitcl_as_number(state, given->value,
                                    i && called->kind == BUILTIN_SCALED ? FITCL_I32 : meeting);
    bool is_magnitude = called->kind == BUILTIN_MAGNITUDE;
    operand result = fitcl_is_whole(meeting) && called->weight == WEIGHT_LIGHT
                         ? fitcl_number_operand(of_integers(state->code, called, values))
                         : call(state, called,
                                is_magnitude                   ? fitcl_unsigned_type(meeting)
                                : called->kind == BUILTIN_TEST ? TYPE_TRUTH
                                                               : meeting,
                                values);
    result.is_from_abs = is_magnitude && fitcl_width(meeting) >= sizeof(int32_t);
    return result;
}

/* In C, `sin` takes a double and `sinf` a float. */
static const builtin *find_in_c(const char *name, bool is_generic, fitcl_type *fixed)
{
    const builtin *called = fitcl_builtin_find(name);
    size_t length = strlen(name);
    *fixed = is_generic ? TYPE_NONE : FITCL_F64;
    if (!called && length && length < LONGEST_NAME && name[length - 1] == 'f') {
        char stem[LONGEST_NAME] = {0};
        called = fitcl_builtin_find(memcpy(stem, name, length - 1));
        *fixed = FITCL_F32;
    }
    if (called && called->kind == BUILTIN_TEST)
        *fixed = TYPE_NONE;
    return called && called->is_in_c ? called : NULL;
}

const symbol *fitcl_math_function(parser *state, const token *name)
{
    fitcl_type real;
    const builtin *called = find_in_c(name->text, false, &real);
    if (!called || !real || called->kind > BUILTIN_SCALED)
        return NULL;
    token *words = fitcl_take(state->space, 2 * OPERANDS + 2, sizeof *words), *end = words;
    for (unsigned i = 0; i < called->arguments; i++) {
        const char *type =
            i && called->kind == BUILTIN_SCALED ? "int" : fitcl_type_kernel_name(real);
        *end++ = (token){.text = i ? "," : "(", .kind = TOKEN_SYMBOL, .place = name->place};
        *end++ = (token){.text = type, .kind = TOKEN_NAME, .place = name->place};
    }
    end[0] = (token){.text = ")", .kind = TOKEN_SYMBOL, .place = name->place};
    end[1] = (token){.text = "", .place = name->place};
    c_type *type = fitcl_derived_type(state->space, KIND_FUNCTION, fitcl_number_type(real));
    type->parameters = words;
    symbol *made = NEW(state->space, symbol);
    *made = (symbol){.name = name, .kind = SYMBOL_FUNCTION, .operand.type = type};
    return made;
}

const char *fitcl_builtin_stem(const char *name)
{
    static const char prefix[] = "__builtin_";
    return name + (strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0);
}

bool fitcl_is_library_function(const char *name)
{
    return find_in_c(name, false, &(fitcl_type){0}) ||
           fitcl_token_among(&(token){.text = name},
                             "abs labs llabs imaxabs lround lroundf llround llroundf lrint lrintf "
                             "llrint llrintf nearbyint nearbyintf scalbn scalbnf scalbln scalblnf "
                             "ilogb ilogbf remquo remquof modf modff frexp frexpf memset memcpy "
                             "memmove memcmp strlen strcmp malloc calloc alloca aligned_alloc free "
                             "memchr strncmp strcpy strncpy strcat strchr strstr "
                             "printf puts putchar abort exit");
}

/* In gcc, isinf gives -1 for minus infinity. */
static operand signed_infinity(parser *state, operand given)
{
    program *code = state->code;
    instruction *value =
        fitcl_as_number(state, given, given.type->number == FITCL_F32 ? FITCL_F32 : FITCL_F64);
    instruction *sides[2];
    for (size_t i = 0; i < 2; i++)
        sides[i] =
            fitcl_convert(code,
                          fitcl_binary(code, OP_EQUAL, value,
                                       fitcl_real(code, value->type, i ? -HUGE_VAL : HUGE_VAL)),
                          FITCL_I32);
    return fitcl_number_operand(fitcl_binary(code, OP_SUBTRACT, sides[0], sides[1]));
}

bool fitcl_call_c_builtin(parser *state, const token *name, call_argument *arguments,
                          operand *result)
{
    fitcl_type fixed;
    const builtin *called = find_in_c(name->text, name->generic_math, &fixed);
    if (!called)
        return false;
    fitcl_count_arguments(state, name, arguments, called->arguments);
    if (called->kind >= BUILTIN_GENE) {
        *result = genome_call(state, called, KIND_POINTER, arguments);
    } else if (strcmp(called->name, "isinf") == 0) {
        *result = signed_infinity(state, arguments->value);
    } else {
        fitcl_type meeting = meeting_in_c(called, types_of(state, arguments));
        *result = numeric_call(state, called, fixed ? fixed : meeting, arguments);
    }
    return true;
}

static operand overloaded_call(parser *state, const token *name, const builtin *called,
                               const call_argument *given)
{
    if (strcmp(called->name, "abs") == 0 && fitcl_type_is_real(given->value.type->number))
        called = fitcl_builtin_find("fabs");
    fitcl_type meeting = meeting_in_opencl(state, called, types_of(state, given));
    if (!meeting)
        fitcl_reject(state, name, "the arguments do not suit `%s`", name->text);
    return numeric_call(state, called, meeting, given);
}

bool fitcl_call_opencl_builtin(parser *state, const token *name, call_argument *arguments,
                               operand *result)
{
    /* OpenCL's printf does not count what it writes. */
    if (fitcl_token_is(name, "printf") && fitcl_call_output(state, name, arguments, result)) {
        *result = fitcl_number_operand(fitcl_int(state->code, 0));
        return true;
    }
    fitcl_type target = fitcl_conversion_type(name->text);
    const builtin *called = fitcl_builtin_find(name->text);
    if (!called && !target)
        return false;
    fitcl_count_arguments(state, name, arguments, called ? called->arguments : 1);
    *result = !called ? conversion_call(state, name, target, arguments->value)
              : called->kind >= BUILTIN_GENE   ? genome_call(state, called, KIND_GENOME, arguments)
              : called->kind == BUILTIN_SELECT ? selection(state, arguments)
                                               : overloaded_call(state, name, called, arguments);
    return true;
}

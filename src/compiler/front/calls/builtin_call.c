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

static operand genome_call(parser *state, const builtin *called, const call_argument *given)
{
    program *code = state->code;
    if (given->value.type->kind != (state->is_plain_c ? KIND_POINTER : KIND_GENOME))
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

/* The type in which the arguments meet; TYPE_NONE where there is none. */
static fitcl_type meeting_type(parser *state, const builtin *called, const call_argument *given)
{
    fitcl_type first = given->value.type->number, common = first;
    bool all_alike = true, any_whole = false;
    for (const call_argument *each = given; each; each = each->next) {
        if (each->value.type->kind != KIND_NUMBER)
            fitcl_reject_operand(state, each->value, "a number");
        common = fitcl_common_type(common, each->value.type->number);
        all_alike &= each->value.type->number == first;
        any_whole |= fitcl_is_integer_type(each->value.type);
    }
    if (state->is_plain_c)
        return called->kind == BUILTIN_SCALED ? (first == FITCL_F32 ? first : FITCL_F64)
               : any_whole                    ? FITCL_F64
                                              : common;
    switch (called->kind) {
    case BUILTIN_REAL:
        return fitcl_type_is_real(common) ? common : state->precision;
    case BUILTIN_NUMBER:
        return common;
    case BUILTIN_SCALED:
        return fitcl_type_is_real(first) ? first : TYPE_NONE;
    case BUILTIN_TEST:
        return all_alike && fitcl_type_is_real(first) ? first : TYPE_NONE;
    default:
        return all_alike && fitcl_is_whole(first) ? first : TYPE_NONE;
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

/* `fixed` is the type that C's name states, or TYPE_NONE. */
static operand numeric_call(parser *state, const token *name, const builtin *called,
                            fitcl_type fixed, const call_argument *given)
{
    if (strcmp(called->name, "abs") == 0 && fitcl_type_is_real(given->value.type->number))
        called = fitcl_builtin_find("fabs");
    fitcl_type meeting = meeting_type(state, called, given);
    if (!(meeting = fixed ? fixed : meeting))
        fitcl_reject(state, name, "the arguments do not suit `%s`", name->text);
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
    const builtin *called = state->is_plain_c ? find_in_c(name->text, false, &real) : NULL;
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

bool fitcl_call_builtin(parser *state, const token *name, call_argument *arguments, operand *result)
{
    fitcl_type fixed = TYPE_NONE,
               target = state->is_plain_c ? TYPE_NONE : fitcl_conversion_type(name->text);
    const builtin *called = state->is_plain_c ? find_in_c(name->text, name->generic_math, &fixed)
                                              : fitcl_builtin_find(name->text);
    if (!called && !target)
        return false;
    fitcl_count_arguments(state, name, arguments, called ? called->arguments : 1);
    if (called && state->is_plain_c && strcmp(called->name, "isinf") == 0) {
        *result = signed_infinity(state, arguments->value);
        return true;
    }
    *result = !called ? conversion_call(state, name, target, arguments->value)
              : called->kind >= BUILTIN_GENE ? genome_call(state, called, arguments)
              : called->kind == BUILTIN_SELECT
                  ? selection(state, arguments)
                  : numeric_call(state, name, called, fixed, arguments);
    return true;
}

/* C's rules for the types of operators and calls, with every conversion made explicit. */
#include "base/type.h"
#include "function/builtins.h"
#include "function/parser.h"

#include <string.h>

static bool is_scalar(const node *value)
{
    return value->type.shape == SHAPE_SCALAR;
}

static bool is_integer(const node *value)
{
    return is_scalar(value) && !fitcl_type_is_real(value->type.element);
}

/* An array of one dimension serves as a pointer. */
static bool is_pointer(const node *value)
{
    return value->type.shape == SHAPE_POINTER ||
           (value->type.shape == SHAPE_ARRAY && value->type.rank == 1);
}

static value_type pointer_type(const node *value)
{
    value_type type = value->type;
    type.shape = SHAPE_POINTER;
    type.rank = 0;
    return type;
}

static node *mismatch(parser *state, const token *place)
{
    return fitcl_parser_stop(state, place, "the operands at `%s` have no vector form");
}

fitcl_type fitcl_common_type(fitcl_type first, fitcl_type second)
{
    static const fitcl_type by_rank[] = {FITCL_F64, FITCL_F32, FITCL_U64, FITCL_I64, FITCL_U32};
    for (size_t i = 0; i < sizeof by_rank / sizeof *by_rank; i++)
        if (first == by_rank[i] || second == by_rank[i])
            return by_rank[i];
    return FITCL_I32;
}

static node *as_scalar(parser *state, node *value, fitcl_type element)
{
    return fitcl_converted(state, value, fitcl_scalar_type(element));
}

node *fitcl_converted(parser *state, node *value, value_type type)
{
    if (type.shape == SHAPE_POINTER) {
        bool fits = is_pointer(value) && value->type.element == type.element &&
                    value->type.space == type.space &&
                    (type.is_const || !value->type.is_const || type.space != SPACE_PRIVATE);
        return fits ? value : fitcl_parser_stop(state, value->place, "a pointer changes its type");
    }
    if (type.shape != value->type.shape || type.shape == SHAPE_ARRAY || type.shape == SHAPE_VOID)
        return mismatch(state, value->place);
    if (type.shape == SHAPE_GENOME || type.element == value->type.element)
        return value;
    if (type.element == TYPE_TRUTH)
        return fitcl_binary(state, value->place, "!=", value,
                            fitcl_literal(state, value->place, "0", FITCL_I32));
    return fitcl_node(state, NODE_CONVERSION, fitcl_scalar_type(type.element), value->place, value,
                      NULL, NULL);
}

static node *logical(parser *state, const token *place, bool both, node *left, node *right)
{
    node *decided = fitcl_literal(state, place, both ? "0" : "1", TYPE_TRUTH);
    right = as_scalar(state, right, TYPE_TRUTH);
    return fitcl_choice(state, place, left, both ? right : decided, both ? decided : right);
}

node *fitcl_binary(parser *state, const token *place, const char *symbol, node *left, node *right)
{
    const token operation = {.text = symbol};
    if (fitcl_token_among(&operation, "&& ||"))
        return logical(state, place, symbol[0] == '&', left, right);
    if (symbol[0] == '+' && is_pointer(right) && is_integer(left))
        return fitcl_binary(state, place, symbol, right, left);

    bool compares = fitcl_token_among(&operation, "< > <= >= == !="),
         shifts = fitcl_token_among(&operation, "<< >>");
    value_type type = fitcl_scalar_type(
        fitcl_common_type(left->type.element, shifts ? FITCL_I32 : right->type.element));
    if (is_pointer(left) && is_integer(right) && fitcl_token_among(&operation, "+ -")) {
        type = pointer_type(left);
        right = as_scalar(state, right, FITCL_I64);
    } else if (is_pointer(left) && compares) {
        value_type either = pointer_type(left);
        either.is_const = true;
        right = fitcl_converted(state, right, either);
    } else if (compares || fitcl_token_among(&operation, "+ - * /") ||
               (is_integer(left) && is_integer(right))) {
        left = fitcl_converted(state, left, type);
        right = fitcl_converted(state, right, type);
    } else {
        return mismatch(state, place);
    }
    node *result =
        fitcl_node(state, compares ? NODE_COMPARISON : NODE_BINARY,
                   compares ? fitcl_scalar_type(TYPE_TRUTH) : type, place, left, right, NULL);
    result->text = symbol;
    return result;
}

node *fitcl_choice(parser *state, const token *place, node *condition, node *yes, node *no)
{
    value_type type = is_pointer(yes) ? pointer_type(yes) : yes->type;
    if (is_scalar(yes) && (yes->type.element != TYPE_TRUTH || no->type.element != TYPE_TRUTH))
        type = fitcl_scalar_type(fitcl_common_type(yes->type.element, no->type.element));
    type.is_const |= no->type.is_const;
    condition = as_scalar(state, condition, TYPE_TRUTH);
    yes = fitcl_converted(state, yes, type);
    no = fitcl_converted(state, no, type);
    return fitcl_node(state, NODE_CHOICE, type, place, condition, yes, no);
}

node *fitcl_assignment(parser *state, const token *place, node *target, node *value)
{
    if (target->kind != NODE_VARIABLE &&
        (target->kind != NODE_INDEX || target->type.space != SPACE_PRIVATE))
        return fitcl_parser_stop(state, place, "`%s` writes to something that is not private");
    if (target->kind == NODE_VARIABLE)
        target->variable->may_move = target->variable->is_assigned = true;
    value = fitcl_converted(state, value, target->type);
    node *assignment = fitcl_node(state, NODE_ASSIGNMENT, target->type, place, target, value, NULL);
    assignment->effects |= EFFECT_WRITES;
    return assignment;
}

node *fitcl_indexed(parser *state, const token *place, node *base, node *index)
{
    if (!(is_pointer(base) || base->type.shape == SHAPE_ARRAY) || !is_integer(index))
        return mismatch(state, place);
    value_type type = base->type;
    type.shape = is_pointer(base) ? SHAPE_SCALAR : SHAPE_ARRAY;
    type.rank -= type.rank > 0;
    index = as_scalar(state, index, fitcl_common_type(index->type.element, FITCL_I32));
    return fitcl_node(state, NODE_INDEX, type, place, base, index, NULL);
}

/* Converts an item of a list in place, and returns the link to the next. */
static node **convert_item(parser *state, node **link, value_type type)
{
    node *rest = (*link)->next;
    (*link)->next = NULL;
    *link = fitcl_converted(state, *link, type);
    (*link)->next = state->refusal->reason[0] ? NULL : rest;
    return &(*link)->next;
}

static node *routine_called(parser *state, const token *name, variable *callee, node *arguments)
{
    node **link = &arguments;
    const node *parameter = callee->routine->parameters;
    for (; parameter && *link; parameter = parameter->next)
        link = convert_item(state, link, parameter->variable->type);
    if (parameter || *link || callee == state->function)
        return mismatch(state, name);
    node *call = fitcl_node(state, NODE_CALL, callee->type, name, arguments, NULL, NULL);
    call->variable = callee;
    for (parameter = callee->routine->parameters; parameter; parameter = parameter->next)
        if (fitcl_is_private_memory(parameter->variable->type) &&
            !parameter->variable->type.is_const)
            call->effects |= EFFECT_WRITES;
    return call;
}

static fitcl_type unsigned_type(fitcl_type type)
{
    bool is_signed =
        type == FITCL_I8 || type == FITCL_I16 || type == FITCL_I32 || type == FITCL_I64;
    return is_signed ? type + 1 : type;
}

/* The type in which scalar arguments meet; FITCL_TYPE_DEFAULT where there is none. */
static fitcl_type meeting_type(const parser *state, const builtin *called, const node *arguments)
{
    fitcl_type first = arguments->type.element, common = first;
    bool all_alike = true;
    for (const node *argument = arguments; argument; argument = argument->next) {
        common = fitcl_common_type(common, argument->type.element);
        all_alike &= argument->type.element == first;
    }
    switch (called->kind) {
    case BUILTIN_REAL:
        return fitcl_type_is_real(common) ? common : state->precision;
    case BUILTIN_NUMBER:
        return common;
    case BUILTIN_SCALED:
        return fitcl_type_is_real(first) ? first : FITCL_TYPE_DEFAULT;
    case BUILTIN_TEST:
        return all_alike && fitcl_type_is_real(first) ? first : FITCL_TYPE_DEFAULT;
    case BUILTIN_CONVERSION:
        return first == TYPE_TRUTH ? FITCL_I32 : first;
    default:
        return all_alike && is_integer(arguments) && first != TYPE_TRUTH ? first
                                                                         : FITCL_TYPE_DEFAULT;
    }
}

/* Converts the arguments. Returns the type of the result, or FITCL_TYPE_DEFAULT. */
static fitcl_type type_builtin(parser *state, const token *name, const builtin *called, node **link)
{
    if (called->kind >= BUILTIN_GENE) {
        link = convert_item(state, link, (value_type){.shape = SHAPE_GENOME});
        if (*link)
            convert_item(state, link,
                         fitcl_scalar_type(called->kind >= BUILTIN_DRAW ? FITCL_U32 : FITCL_I32));
        return called->kind == BUILTIN_INT_GENE ? fitcl_int_gene_type(state->gene_type)
                                                : state->precision;
    }
    fitcl_type meeting = meeting_type(state, called, *link), type = meeting;
    while (meeting && *link) {
        link = convert_item(state, link, fitcl_scalar_type(type));
        type = called->kind == BUILTIN_SCALED ? FITCL_I32 : type;
    }
    if (called->kind == BUILTIN_CONVERSION)
        return fitcl_conversion_type(name->text);
    return called->kind == BUILTIN_MAGNITUDE         ? unsigned_type(meeting)
           : called->kind == BUILTIN_TEST && meeting ? TYPE_TRUTH
                                                     : meeting;
}

static node *selection(parser *state, const token *name, node *no)
{
    node *yes = no->next, *condition = yes->next;
    no->next = yes->next = NULL;
    if ((no->effects | yes->effects) & EFFECT_WRITES || !is_scalar(no) || !is_integer(condition))
        return mismatch(state, name);
    return fitcl_choice(state, name, condition, yes, no);
}

node *fitcl_called(parser *state, const token *name, node *arguments)
{
    variable *callee = fitcl_parser_find(state, name);
    if (callee)
        return callee->routine ? routine_called(state, name, callee, arguments)
                               : mismatch(state, name);
    const builtin *called = fitcl_builtin_find(name->text);
    if (!called)
        return fitcl_parser_stop(state, name, "`%s` has no vector form");
    unsigned count = 0;
    for (const node *argument = arguments; argument; argument = argument->next)
        count++;
    if (!arguments || count != called->arguments)
        return mismatch(state, name);
    if (called->kind == BUILTIN_SELECT && count == 3)
        return selection(state, name, arguments);
    bool means_fabs = fitcl_token_is(name, "abs") && fitcl_type_is_real(arguments->type.element);
    called = means_fabs ? fitcl_builtin_find("fabs") : called;
    fitcl_type result = type_builtin(state, name, called, &arguments);
    if (!result)
        return mismatch(state, name);
    node *call =
        fitcl_node(state, NODE_BUILTIN, fitcl_scalar_type(result), name, arguments, NULL, NULL);
    call->builtin = called;
    call->text = means_fabs ? called->name : call->text;
    return call;
}

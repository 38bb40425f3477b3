/*
 * The order of calls within an expression. C leaves it open, but a function with a random generator
 * of its own depends on gcc's. The parser reads from the left, and then moves what it has made.
 */
#include "compiler/front/parser.h"

bookmark fitcl_bookmark(const parser *state)
{
    const program *code = state->code;
    return (bookmark){code->before ? code->before->previous : code->into->last, state->calls};
}

instruction *fitcl_made_since(const parser *state, bookmark since)
{
    instruction *first = since.last ? since.last->next : state->code->into->first;
    return first == state->code->before ? NULL : first;
}

/* gcc finds the place last, unless it can store a call's result there as it is. */
void fitcl_order_assignment(parser *state, bookmark start, bookmark middle, const operand *place,
                            const operand *value)
{
    program *code = state->code;
    instruction *right = fitcl_made_since(state, middle);
    if (state->calls == start.calls || start.last == middle.last || !right)
        return;
    bool is_direct = value && value->call && value->call->list == code->into && !place->bits &&
                     value->type->number == place->type->number;
    if (!is_direct || value->call != right)
        fitcl_move(fitcl_made_since(state, start), right, code->into,
                   is_direct ? value->call : code->before);
}

/* gcc turns `variable + call()` round, and so reads the variable last. */
bool fitcl_is_read_last(const token *sign, const operand *left, const operand *right)
{
    if (!left->is_place || left->whole || left->subscripts || !fitcl_is_constant(left->address) ||
        left->type->kind != KIND_NUMBER || right->type->kind != KIND_NUMBER ||
        !fitcl_token_among(sign, "+ * & | ^ == != < > <= >="))
        return false;
    fitcl_type own = left->type->number, common = fitcl_common_type(own, right->type->number);
    return fitcl_width(own) == fitcl_width(common) &&
           fitcl_type_is_real(own) == fitcl_type_is_real(common);
}

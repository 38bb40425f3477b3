/* The addresses of what has no variable of its own: functions, and string literals. */
#include "compiler/front/parser.h"

#include <string.h>

typedef struct literal {
    struct literal *next;
    object *holder;
} literal;

typedef struct addressed_function {
    struct addressed_function *next;
    symbol named; /* a copy, since a prototype may go with its block */
} addressed_function;

bool fitcl_is_same_function(const symbol *first, const symbol *second)
{
    return fitcl_token_is(first->name, second->name->text) &&
           first->is_static == second->is_static &&
           (!first->is_static || first->unit == second->unit);
}

/* Below zero, where no object has one. A prototype has that of the definition. */
instruction *fitcl_function_address(parser *state, const symbol *function)
{
    addressed_function **at = &state->addressed;
    int64_t address = -1;
    for (; *at; at = &(*at)->next, address--, state->work++)
        if (fitcl_is_same_function(&(*at)->named, function))
            return fitcl_int(state->code, address);
    (*at = NEW(state->space, addressed_function))->named = *function;
    return fitcl_int(state->code, address);
}

/* As in gcc, equal literals are one object, which lasts for the whole program. */
operand fitcl_literal_place(parser *state, const c_type *type, const void *bytes, const token *name)
{
    program *code = state->code;
    size_t size = fitcl_size_of(type);
    for (const literal *each = state->literals; each; each = each->next)
        if (each->holder->image_bytes == size &&
            each->holder->leaf_types == fitcl_leaf_types(type) &&
            memcmp(each->holder->image, bytes, size) == 0)
            return (operand){.type = type,
                             .value = fitcl_int(code, 0),
                             .address = fitcl_address(code, each->holder),
                             .is_place = true,
                             .name = name,
                             .is_inside = true};
    operand place = fitcl_new_place(state, type, name);
    object *holder = place.address->object;
    fitcl_unlink(holder->declaration);
    fitcl_link(holder->declaration, &code->body, code->body.first);
    holder->starts_filled = true;
    holder->image = bytes;
    holder->image_bytes = size;
    literal *added = NEW(state->space, literal);
    *added = (literal){state->literals, holder};
    state->literals = added;
    return place;
}

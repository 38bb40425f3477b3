/* Whether types that were declared apart, as in two files, mean the same. */
#include "compiler/front/parser.h"

static bool agree(parser *state, const c_type *first, const c_type *second);

static record *first_twin(record *of)
{
    while (of->twin)
        of = of->twin;
    return of;
}

static bool same_name(const token *first, const token *second)
{
    return first && second ? fitcl_token_is(first, second->text) : first == second;
}

static bool have_same_members(const record *first, const record *second)
{
    const member *one = first->members, *other = second->members;
    while (one && other && same_name(one->name, other->name) && one->offset == other->offset &&
           one->bits == other->bits && one->shift == other->shift &&
           agree(NULL, one->type, other->type))
        one = one->next, other = other->next;
    return !one && !other;
}

bool fitcl_same_record(record *first, record *second)
{
    if (!first || !second || first == second)
        return first == second;
    record *one = first_twin(first), *other = first_twin(second);
    if (one == other || first->unit == second->unit)
        return one == other;
    if (!one->is_complete || !other->is_complete)
        return same_name(one->tag, other->tag);
    if (one->is_union != other->is_union || one->stated_alignment != other->stated_alignment)
        return false;
    /* Assumed meanwhile, since a member may point back. */
    one->twin = other;
    if (have_same_members(one, other))
        return true;
    one->twin = NULL;
    return false;
}

typedef struct signature_reader {
    parser *state;
    signature *read;
} signature_reader;

/* The length of a later parameter may name an earlier one. */
static void read_signature(void *user)
{
    const signature_reader *self = user;
    parser *state = self->state;
    const token *name;
    while (!(self->read->is_variadic = fitcl_token_is(state->at, "..."))) {
        const c_type *type = fitcl_parse_parameter(state, &name);
        if (!type)
            break;
        self->read->names[self->read->count] = name;
        self->read->types[self->read->count++] = type;
        if (name && fitcl_is_complete(type))
            fitcl_add_symbol(state, name, SYMBOL_OPERAND, type)->operand =
                fitcl_new_place(state, type, name);
    }
    self->read->is_stated = true;
}

signature fitcl_signature_of(parser *state, const c_type *function)
{
    const token *open = function->parameters;
    signature read = {0};
    if (!open || fitcl_token_is(open + 1, ")"))
        return read;
    size_t most = (size_t)(fitcl_behind_brackets(state, open) - open);
    read.types = fitcl_take(state->space, most, sizeof(c_type *));
    read.names = fitcl_take(state->space, most, sizeof(token *));
    const parser_position resumed = fitcl_position(state);
    const symbol nameless = {.name = open, .scope = SCOPE_FILE, .unit = open->unit};
    frame apart = {.function = &nameless};
    fitcl_enter_scope(state);
    fitcl_insert_into(state->code, NEW(state->space, instruction_list));
    state->frame = &apart;
    state->at = open + 1;
    fitcl_try(state, read_signature, &(signature_reader){state, &read});
    fitcl_resume(state, &resumed);
    state->is_mistake = false;
    return read;
}

static bool parameters_agree(parser *state, const c_type *first, const c_type *second)
{
    const signature one = fitcl_signature_of(state, first),
                    other = fitcl_signature_of(state, second);
    if (!one.is_stated || !other.is_stated)
        return true;
    bool all = one.count == other.count && one.is_variadic == other.is_variadic;
    for (size_t i = 0; all && i < one.count; i++)
        all = agree(state, one.types[i], other.types[i]);
    return all;
}

/* An enumeration passes for an int, as well as for the unsigned that it is to gcc. */
static bool numbers_agree(const c_type *first, const c_type *second)
{
    return first->name || second->name
               ? fitcl_storage_type(first->number) == fitcl_storage_type(second->number)
               : first->number == second->number;
}

/* Qualifiers change no bits, and what cannot be read fails where it is used. Without `state`, the
 * parameters of functions are not compared. */
static bool agree(parser *state, const c_type *first, const c_type *second)
{
    if (first->kind == KIND_OPAQUE || second->kind == KIND_OPAQUE)
        return true;
    if (first->kind != second->kind || !numbers_agree(first, second) ||
        (first->length && second->length && first->length != second->length) ||
        (first->base && !agree(state, first->base, second->base)))
        return false;
    if (first->kind == KIND_FUNCTION)
        return !state || parameters_agree(state, first, second);
    /* A struct that a list of parameters is the first to name is a new one at each reading. */
    return fitcl_same_record(first->record, second->record) ||
           ((!first->record->is_complete || !second->record->is_complete) &&
            same_name(first->record->tag, second->record->tag));
}

bool fitcl_types_agree(parser *state, const c_type *first, const c_type *second)
{
    return agree(state, first, second);
}

/* Gives globals and statics what a setup has left in them, in place of their initialisers. */
#include "compiler/front/parser.h"

#include <string.h>

unsigned fitcl_unit_in_state(const symbol *declared)
{
    return declared->is_static ? declared->name->unit : EVERY_UNIT;
}

static bool is_named(const state_block *block, const symbol *declared, const char *function)
{
    return block->unit == fitcl_unit_in_state(declared) &&
           fitcl_token_is(declared->name, block->name) &&
           (block->function ? function && !strcmp(block->function, function) : !function);
}

/* A function may have several statics of one name. NULL if the native build has left it out. */
static object *find_variable(parser *state, const symbol *declared)
{
    const program_state *all = state->first_state;
    const char *function = state->frame ? state->frame->function->name->text : NULL;
    size_t named = 0, in_line = 0, found = 0;
    for (size_t i = 0; i < all->block_count && all->blocks[i].kind == BLOCK_VARIABLE; i++) {
        if (!is_named(&all->blocks[i], declared, function))
            continue;
        bool is_in_line = all->blocks[i].line == declared->name->place.line;
        found = is_in_line || !in_line ? i : found;
        in_line += is_in_line;
        named++;
    }
    if (named > 1 && in_line != 1)
        fitcl_reject(state, declared->name,
                     "`%s` has several statics named `%s`, which cannot be told apart after the "
                     "setup; give each its own name",
                     function, declared->name->text);
    return named ? state->code->state_objects[found] : NULL;
}

void fitcl_take_first_value(parser *state, symbol *declared)
{
    object *kept = state->first_state ? find_variable(state, declared) : NULL;
    if (!kept)
        return;
    const object *own = declared->operand.address->object;
    size_t bytes = fitcl_size_of(declared->operand.type);
    if (kept->bytes < bytes)
        fitcl_reject(state, declared->name,
                     "`%s` has %zu bytes here, but %zu in the native build; check that both see "
                     "the same macros",
                     declared->name->text, bytes, kept->bytes);
    kept->place = own->place;
    kept->leaf_types = own->leaf_types;
    kept->layout = own->layout;
    kept->element_bytes = own->element_bytes;
    kept->is_allocated = false;
    declared->operand.address = fitcl_address(state->code, kept);
}

typedef struct global {
    parser *state;
    symbol *declared;
} global;

static void take_first_value(void *user)
{
    const global *self = user;
    fitcl_take_first_value(self->state, self->declared);
}

void fitcl_start_from_state(parser *state, const program_state *given)
{
    state->first_state = given;
    /* The native build has run them. */
    state->constructor = NULL;
    state->code->place = &state->first->place;
    fitcl_declare_state(state->code, given);
    for (symbol *each = state->newest; each && each->scope == SCOPE_FILE; each = each->earlier) {
        if (each->kind != SYMBOL_OPERAND || !each->operand.is_place ||
            fitcl_try(state, take_first_value, &(global){state, each}))
            continue;
        each->kind = SYMBOL_BROKEN;
        each->operand.is_place = false;
        each->complaint = fitcl_phrase(state, "%s", state->space->cause);
        each->place = state->space->place;
    }
}

static int32_t address_of_function(parser *state, const state_block *block)
{
    token *name = NEW(state->space, token);
    *name = (token){.kind = TOKEN_NAME, .text = block->name};
    state->unit = block->unit;
    symbol *own = fitcl_find_global(state, block->name);
    const symbol *function = own && own->kind == SYMBOL_FUNCTION ? own : NULL;
    return (int32_t)fitcl_function_address(state, function ? function : &(symbol){.name = name})
        ->integer;
}

void fitcl_link_state(parser *state)
{
    const program_state *all = state->first_state;
    if (!all)
        return;
    int32_t *addresses = fitcl_take(state->space, all->block_count + 1, sizeof *addresses);
    for (size_t i = 0; i < all->block_count; i++) {
        const state_block *block = &all->blocks[i];
        addresses[i] = block->kind == BLOCK_FUNCTION ? address_of_function(state, block)
                                                     : (int32_t)(FIRST_STATE_ADDRESS + i);
        for (const state_pointer *each = block->pointers;
             each < block->pointers + block->pointer_count; each++)
            state->mixes_pointers |=
                each->target_offset && (!each->step || (each->is_guess && state->casts_holders));
    }
    fitcl_fill_state(state->code, all, addresses, state->mixes_pointers);
}

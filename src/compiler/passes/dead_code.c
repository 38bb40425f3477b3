/* Removes what neither a score nor a guard depends on. */
#include "compiler/passes/passes.h"

static void need(instruction **pending, instruction *at)
{
    if (!at || fitcl_is_constant(at) || at->is_marked)
        return;
    at->is_marked = true;
    at->link = *pending;
    *pending = at;
}

static void need_writes(instruction **pending, instruction *first, bool *is_done)
{
    for (; first && !*is_done; first = first->next_set)
        need(pending, first);
    *is_done = true;
}

static bool is_padding(const instruction *access)
{
    return access->kind == ACCESS_PADDING && !fitcl_may_overlay(access, access->object);
}

/* `is_marked` says that an object's numbers are needed, and `escapes` that its padding is too. */
static void need_stores(instruction **pending, object *holder, bool with_padding)
{
    if (holder->escapes || (holder->is_marked && !with_padding))
        return;
    holder->is_marked = true;
    holder->escapes = with_padding;
    for (instruction *store = holder->stores; store; store = store->next_set)
        if (with_padding || !is_padding(store))
            need(pending, store);
}

static bool may_read_padding(const instruction *load)
{
    return load->kind == ACCESS_OVERLAID
               ? !fitcl_is_plain_view(load, load->object)
               : load->kind == ACCESS_PADDING || fitcl_may_overlay(load, load->object);
}

static void need_sources(instruction **pending, instruction *at)
{
    need(pending, at->list->owner);
    for (size_t i = 0; i < OPERANDS; i++) {
        instruction *operand = at->operands[i];
        need(pending, operand);
        /* Whoever holds an address may read through it. */
        if (operand && operand->object &&
            (fitcl_is_constant(operand) || operand->op == OP_DECLARE)) {
            need(pending, operand->object->declaration);
            need_stores(pending, operand->object, true);
        }
    }
    if (at->op == OP_GET)
        need_writes(pending, at->variable->sets, &at->variable->is_marked);
    if (at->object)
        need(pending, at->object->declaration);
    if (at->op == OP_LOAD && at->object)
        need_stores(pending, at->object, may_read_padding(at));
}

static bool has_effect(const instruction *at)
{
    if (at->op == OP_STORE)
        return !at->object || at->object->home == HOME_DATA || at->object->is_linked;
    if (at->op == OP_DECLARE)
        return at->object->is_linked;
    return at->op > OP_STORE && at->op != OP_IF && at->op != OP_BLOCK;
}

bool fitcl_remove_dead_code(program *code)
{
    instruction *pending = NULL;
    FOR_EACH_INSTRUCTION (at, code)
        if (has_effect(at))
            need(&pending, at);
    while (pending) {
        instruction *at = pending;
        pending = at->link;
        need_sources(&pending, at);
    }
    bool changed = false;
    for (instruction *at = code->body.first; at;) {
        if (!at->is_marked)
            fitcl_unlink(at);
        changed |= !at->is_marked;
        at = at->is_marked ? fitcl_following(at) : fitcl_past(at);
    }
    return changed;
}

/* Removes what neither a score nor a guard depends on. */
#include "compiler/passes/passes.h"

/* Which of an object's stores are needed. */
typedef enum demand { DEMAND_NONE, DEMAND_NUMBERS, DEMAND_PADDING_TOO } demand;

typedef struct sweeper {
    worklist needed;
    mark_table is_read; /* by variable */
    SIDE_TABLE(demand) demands;
} sweeper;

void fitcl_add_work(worklist *self, instruction *at)
{
    instruction **below = at && !fitcl_is_constant(at) ? &NOTE(self->below, at) : NULL;
    if (below && !*below) {
        *below = self->top ? self->top : at;
        self->top = at;
    }
}

instruction *fitcl_take_work(worklist *self)
{
    instruction *at = self->top, *below = at ? NOTE(self->below, at) : NULL;
    self->top = below == at ? NULL : below;
    return at;
}

static void need_stores(sweeper *self, const object *holder, demand wanted)
{
    if (NOTE(self->demands, holder) >= wanted)
        return;
    NOTE(self->demands, holder) = wanted;
    for (instruction *store = holder->stores; store; store = store->access.earlier_store)
        if (wanted == DEMAND_PADDING_TOO || store->access.kind != ACCESS_PADDING ||
            fitcl_may_overlay(store, holder))
            fitcl_add_work(&self->needed, store);
}

static bool may_read_padding(const instruction *load)
{
    return load->access.kind == ACCESS_OVERLAID
               ? !fitcl_is_plain_view(load, load->object)
               : load->access.kind == ACCESS_PADDING || fitcl_may_overlay(load, load->object);
}

static void need_sources(sweeper *self, instruction *at)
{
    fitcl_add_work(&self->needed, at->list->owner);
    for (size_t i = 0; i < OPERANDS; i++) {
        instruction *operand = at->operands[i];
        fitcl_add_work(&self->needed, operand);
        /* Whoever holds an address may read through it. */
        if (operand && operand->object &&
            (fitcl_is_constant(operand) || operand->op == OP_DECLARE)) {
            fitcl_add_work(&self->needed, operand->object->declaration);
            need_stores(self, operand->object, DEMAND_PADDING_TOO);
        }
    }
    if (at->op == OP_GET && !NOTE(self->is_read, at->variable)) {
        NOTE(self->is_read, at->variable) = true;
        for (instruction *set = at->variable->sets; set; set = set->set.next)
            fitcl_add_work(&self->needed, set);
    }
    if (at->object)
        fitcl_add_work(&self->needed, at->object->declaration);
    if (at->op == OP_LOAD && at->object)
        need_stores(self, at->object, may_read_padding(at) ? DEMAND_PADDING_TOO : DEMAND_NUMBERS);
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
    sweeper self = {{.below = NEW_TABLE(code)}, NEW_TABLE(code), NEW_TABLE(code)};
    FOR_EACH_INSTRUCTION (at, code)
        if (has_effect(at))
            fitcl_add_work(&self.needed, at);
    for (instruction *at; (at = fitcl_take_work(&self.needed));)
        need_sources(&self, at);
    bool changed = false;
    for (instruction *at = code->body.first; at;) {
        bool stays = fitcl_has_had(&self.needed, at);
        if (!stays)
            fitcl_unlink(at);
        changed |= !stays;
        at = stays ? fitcl_following(at) : fitcl_past(at);
    }
    return changed;
}

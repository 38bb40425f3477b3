/*
 * Finds what differs between the individuals of a work-item. That starts at genes and draws, and
 * spreads along these edges:
 *
 * - from an operand to its value, from a value to the variable or object that keeps it, and from
 *   there to its reads;
 * - from a condition to its IF, and from a construct that divides the individuals to each exit
 *   that crosses it, and to that exit's target;
 * - from such a construct to each write in it whose result is read by those who are waiting at its
 *   end. That write needs a mask. A counter that lives only within the construct stays shared.
 */
#include "compiler/ir/builtins.h"
#include "compiler/passes/passes.h"

/* What varies if something else does. */
typedef struct edge {
    struct edge *next;
    bool *fact;
    struct edge **onward;
} edge;
typedef SIDE_TABLE(edge *) edge_lists;

typedef struct graph {
    workspace *space;
    form_kind form;
    edge_lists of_instructions, of_variables, of_objects;
    SIDE_TABLE(lifetime) object_lives;
    edge *sources;
} graph;

/* An edge to the instruction, which is in no list yet. */
static edge edge_to(const graph *self, instruction *at)
{
    bool *fact = at->body || at->op == OP_EXIT            ? &at->divides
                 : at->op == OP_SET || at->op == OP_STORE ? &at->needs_mask
                                                          : &at->varies;
    return (edge){NULL, fact, &NOTE(self->of_instructions, at)};
}

/* The same to its variable or object. */
static edge edge_to_holder(const graph *self, const instruction *at)
{
    return at->variable
               ? (edge){NULL, &at->variable->varies, &NOTE(self->of_variables, at->variable)}
               : (edge){NULL, &at->object->varies, &NOTE(self->of_objects, at->object)};
}

static void add_edge(const graph *self, edge **from, edge added)
{
    added.next = *from;
    *(*from = BORROW(self->space, edge)) = added;
}

static void find_lifetimes(const graph *self, const program *code)
{
    for (const object *each = code->objects; each; each = each->next)
        NOTE(self->object_lives, each).begin = each->declaration ? each->declaration->position : 0;
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_LOAD)
            continue;
        lifetime *life = &NOTE(self->object_lives, at->object);
        if (at->object->declaration && at->object->declaration->list->end < at->position)
            *life = (lifetime){0, code->body.end};
        const instruction *loop = fitcl_loop_since(at, life->begin);
        unsigned end = loop ? loop->end : at->position;
        life->end = end > life->end ? end : life->end;
    }
}

static void link_write(const graph *self, const instruction *write, edge own)
{
    unsigned last_read = self->form == FORM_INTERLEAVED ? UINT32_MAX
                         : write->variable              ? write->variable->life.end
                                           : NOTE(self->object_lives, write->object).end;
    add_edge(self, own.onward, edge_to_holder(self, write));
    for (const instruction_list *list = write->list; list->owner && list->end < last_read;
         list = list->owner->list)
        add_edge(self, &NOTE(self->of_instructions, list->owner), own);
}

static void link_exit(const graph *self, const instruction *leaves, edge own)
{
    for (instruction *outer = leaves->list->owner; outer != leaves->target;
         outer = outer->list->owner)
        add_edge(self, &NOTE(self->of_instructions, outer), own);
    if (!leaves->is_optional || self->form != FORM_LANES)
        add_edge(self, own.onward, edge_to(self, leaves->target));
}

static void link(graph *self, instruction *at)
{
    const edge own = edge_to(self, at);
    bool writes = at->op == OP_SET || at->op == OP_STORE;
    for (size_t i = 0; i < OPERANDS; i++)
        if (at->operands[i] && !fitcl_is_constant(at->operands[i]))
            add_edge(self, &NOTE(self->of_instructions, at->operands[i]),
                     writes ? edge_to_holder(self, at) : own);
    if (writes)
        link_write(self, at, own);
    else if (at->op == OP_EXIT)
        link_exit(self, at, own);
    else if (at->op == OP_GET || at->op == OP_LOAD)
        add_edge(self, edge_to_holder(self, at).onward, own);
    else if (at->op == OP_GENE || at->op == OP_FAILED ||
             (at->op == OP_DRAW && at->builtin->kind == BUILTIN_DRAW))
        add_edge(self, &self->sources, own);
}

void fitcl_find_variation(program *code, form_kind form)
{
    for (variable *each = code->variables; each; each = each->next)
        each->varies = false;
    for (object *each = code->objects; each; each = each->next)
        each->varies = false;
    FOR_EACH_INSTRUCTION (at, code)
        at->varies = at->divides = at->needs_mask = false;
    if (form == FORM_SINGLE)
        return;
    graph self = {code->space,     form, NEW_TABLE(code), NEW_TABLE(code), NEW_TABLE(code),
                  NEW_TABLE(code), NULL};
    find_lifetimes(&self, code);
    FOR_EACH_INSTRUCTION (at, code)
        link(&self, at);
    for (edge *pending = self.sources; pending;) {
        const edge reached = *pending;
        pending = pending->next;
        *reached.fact = true;
        for (edge *each; (each = *reached.onward); pending = each) {
            *reached.onward = each->next;
            each->next = pending;
        }
    }
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_SELECT)
            at->choice.is_unsure |= at->operands[0]->varies;
}

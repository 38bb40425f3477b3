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

typedef struct dependent {
    struct dependent *next;
    variation *follows;
} dependent;

static void add_edge(program *code, variation *from, variation *to)
{
    dependent *edge = NEW(code->space, dependent);
    *edge = (dependent){from->dependents, to};
    from->dependents = edge;
}

static void find_lifetimes(program *code)
{
    for (object *each = code->objects; each; each = each->next)
        each->life = (lifetime){each->declaration ? each->declaration->position : 0, 0};
    FOR_EACH_INSTRUCTION (at, code) {
        object *read = at->op == OP_LOAD ? at->object : NULL;
        if (!read)
            continue;
        if (read->declaration && read->declaration->list->end < at->position)
            read->life = (lifetime){0, code->body.end};
        const instruction *loop = fitcl_loop_since(at, read->life.begin);
        unsigned end = loop ? loop->end : at->position;
        read->life.end = end > read->life.end ? end : read->life.end;
    }
}

static void link_write(program *code, instruction *write, variation *holder, unsigned last_read)
{
    for (size_t i = 0; i < OPERANDS; i++)
        if (write->operands[i] && !fitcl_is_constant(write->operands[i]))
            add_edge(code, &write->operands[i]->lanes, holder);
    add_edge(code, &write->lanes, holder);
    for (const instruction_list *list = write->list; list->owner && list->end < last_read;
         list = list->owner->list)
        add_edge(code, &list->owner->lanes, &write->lanes);
}

static void link_exit(program *code, instruction *leaves, form_kind form)
{
    for (instruction *outer = leaves->list->owner; outer != leaves->target;
         outer = outer->list->owner)
        add_edge(code, &outer->lanes, &leaves->lanes);
    if (!leaves->is_optional || form != FORM_LANES)
        add_edge(code, &leaves->lanes, &leaves->target->lanes);
}

static void link(program *code, instruction *at, form_kind form, variation *source)
{
    bool keeps_all = form == FORM_INTERLEAVED;
    if (at->op == OP_SET) {
        link_write(code, at, &at->variable->lanes, keeps_all ? UINT32_MAX : at->variable->life.end);
    } else if (at->op == OP_STORE) {
        link_write(code, at, &at->object->lanes, keeps_all ? UINT32_MAX : at->object->life.end);
    } else if (at->op == OP_EXIT) {
        link_exit(code, at, form);
    } else {
        for (size_t i = 0; i < OPERANDS; i++)
            if (at->operands[i] && !fitcl_is_constant(at->operands[i]))
                add_edge(code, &at->operands[i]->lanes, &at->lanes);
        if (at->op == OP_GET || at->op == OP_LOAD)
            add_edge(code, at->op == OP_GET ? &at->variable->lanes : &at->object->lanes,
                     &at->lanes);
        if (at->op == OP_GENE || at->op == OP_FAILED ||
            (at->op == OP_DRAW && at->builtin->kind == BUILTIN_DRAW))
            add_edge(code, source, &at->lanes);
    }
}

void fitcl_find_variation(program *code, form_kind form)
{
    find_lifetimes(code);
    for (variable *each = code->variables; each; each = each->next)
        each->lanes = (variation){0};
    for (object *each = code->objects; each; each = each->next)
        each->lanes = (variation){0};
    FOR_EACH_INSTRUCTION (at, code)
        at->lanes = (variation){0};
    variation source = {0};
    FOR_EACH_INSTRUCTION (at, code)
        link(code, at, form, &source);
    if (form == FORM_SINGLE)
        return;
    for (dependent *pending = source.dependents; pending;) {
        variation *reached = pending->follows;
        pending = pending->next;
        reached->varies = true;
        for (dependent *edge; (edge = reached->dependents);) {
            reached->dependents = edge->next;
            edge->next = pending;
            pending = edge;
        }
    }
    FOR_EACH_INSTRUCTION (at, code)
        at->is_unsure |= at->op == OP_SELECT && at->operands[0]->lanes.varies;
}

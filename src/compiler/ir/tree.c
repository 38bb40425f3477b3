/* Moving through the tree of instructions, and changing its shape. */
#include "compiler/ir/ir.h"

#include <string.h>

instruction *fitcl_past(const instruction *at)
{
    while (!at->next) {
        const instruction *owner = at->list->owner;
        if (!owner)
            return NULL;
        if (at->list == owner->body && owner->otherwise && owner->otherwise->first)
            return owner->otherwise->first;
        at = owner;
    }
    return at->next;
}

instruction *fitcl_following(const instruction *at)
{
    if (at->body && at->body->first)
        return at->body->first;
    return at->otherwise && at->otherwise->first ? at->otherwise->first : fitcl_past(at);
}

bool fitcl_contains(const instruction_list *list, const instruction *at)
{
    while (at && at->list != list)
        at = at->list->owner;
    return at != NULL;
}

void fitcl_unlink(instruction *at)
{
    *(at->previous ? &at->previous->next : &at->list->first) = at->next;
    *(at->next ? &at->next->previous : &at->list->last) = at->previous;
}

void fitcl_link(instruction *at, instruction_list *list, instruction *before)
{
    at->list = list;
    at->next = before;
    at->previous = before ? before->previous : list->last;
    *(at->previous ? &at->previous->next : &list->first) = at;
    *(before ? &before->previous : &list->last) = at;
}

void fitcl_move(instruction *first, const instruction *stop, instruction_list *list,
                instruction *before)
{
    for (instruction *next; first && first != stop; first = next) {
        next = first->next;
        fitcl_unlink(first);
        fitcl_link(first, list, before);
    }
}

void fitcl_turn_into(instruction *at, operation op)
{
    at->op = op;
    memset((char *)at + offsetof(instruction, integer), 0,
           sizeof *at - offsetof(instruction, integer));
}

void fitcl_replace(instruction *at, instruction *value)
{
    fitcl_turn_into(at, OP_COPY);
    at->operands[0] = value;
    at->operands[1] = at->operands[2] = NULL;
    at->variable = NULL;
    at->object = NULL;
}

static unsigned number_list(program *code, instruction_list *list, unsigned position,
                            unsigned loops, unsigned depth)
{
    if (depth > DEEPEST_NESTING)
        fitcl_stop(code->space, FITCL_ERROR_LIMIT, list->owner->place,
                   "branches, loops and calls are limited to a nesting of %d", DEEPEST_NESTING);
    list->loops = loops;
    for (instruction *at = list->first; at; at = at->next) {
        at->position = ++position;
        at->id = ++code->last_id;
        if (at->op == OP_SET) {
            variable *set = at->variable;
            *(set->sets ? &set->last_set->set.next : &set->sets) = at;
            set->last_set = at;
            at->set.next = NULL;
        } else if (at->op == OP_STORE && at->object) {
            at->access.earlier_store = at->object->stores;
            at->object->stores = at;
        } else if (at->op == OP_DECLARE) {
            at->object->declaration = at;
        }
        if (at->body)
            position =
                number_list(code, at->body, position, loops + (at->op == OP_LOOP), depth + 1);
        if (at->otherwise)
            position = number_list(code, at->otherwise, position, loops, depth + 1);
        at->end = position;
    }
    return list->end = position + 1;
}

void fitcl_number(program *code)
{
    code->space->lent_bytes = 0;
    code->last_id = code->last_object_id = 0;
    for (variable *each = code->variables; each; each = each->next)
        each->sets = NULL;
    for (object *each = code->objects; each; each = each->next) {
        each->id = ++code->last_object_id;
        each->declaration = each->stores = NULL;
    }
    number_list(code, &code->body, 0, 0, 0);
}

instruction *fitcl_loop_around(const instruction *at)
{
    instruction *outer = at->list->owner;
    while (outer && outer->op != OP_LOOP)
        outer = outer->list->owner;
    return outer;
}

instruction *fitcl_loop_since(const instruction *at, unsigned position)
{
    instruction *loop = NULL;
    for (instruction *outer = at->list->owner; outer && outer->position > position;
         outer = outer->list->owner)
        loop = outer->op == OP_LOOP ? outer : loop;
    return loop;
}

/*
 * Gives each use of a variable a variable of its own, so that an `i` that serves three loops is
 * three. A read can see the last write that always precedes it, and any write between the two or
 * later in a loop around the read. That is one stretch of the program; stretches that overlap make
 * one variable, and they are its lifetime. A write outside all of them is dead.
 */
#include "compiler/passes/passes.h"

/* `known` is a stack of the writes so far, and `successor` one of the new variables. */
static void note_read(program *code, const instruction *read)
{
    variable *old = read->variable;
    while (old->known && old->known->list->end < read->position)
        old->known = old->known->link;
    unsigned begin = old->known ? old->known->position : 0;
    const instruction *loop = fitcl_loop_since(read, begin);
    lifetime life = {begin, loop ? loop->end : read->position};
    variable *merged = NULL;
    for (; old->successor && old->successor->life.end >= life.begin;
         old->successor = merged->successor) {
        merged = old->successor;
        life.begin = merged->life.begin < life.begin ? merged->life.begin : life.begin;
        life.end = merged->life.end > life.end ? merged->life.end : life.end;
    }
    merged = merged ? merged : fitcl_new_variable(code, old->type);
    merged->name = old->name;
    merged->life = life;
    merged->successor = old->successor;
    old->successor = merged;
}

static void reverse_successors(variable *old)
{
    variable *reversed = NULL;
    for (variable *each = old->successor, *next; each; each = next) {
        next = each->successor;
        each->successor = reversed;
        reversed = each;
    }
    old->successor = reversed;
}

/* `known` is the one constant that a variable is ever given, unless it is marked. */
static void note_value(variable *written, instruction *value)
{
    if (value->op == OP_GET && value->variable == written)
        return;
    written->is_marked |=
        !fitcl_is_constant(value) || (written->known && !fitcl_same(written->known, value));
    written->known = value;
}

bool fitcl_separate_variables(program *code)
{
    variable *old_ones = code->variables;
    code->variables = NULL;
    code->variable_count = 0;
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op == OP_GET)
            note_read(code, at);
        if (at->op == OP_SET) {
            at->link = at->variable->known;
            at->variable->known = at;
        }
    }
    for (variable *old = old_ones; old; old = old->next)
        reverse_successors(old);

    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        variable *old = at->variable;
        while (old && old->successor && old->successor->life.end < at->position)
            old->successor = old->successor->successor;
        if (old && old->successor && old->successor->life.begin <= at->position) {
            at->variable = old->successor;
            if (at->op == OP_SET)
                note_value(at->variable, at->operands[0]);
        } else if (old) {
            fitcl_unlink(at);
            changed = true;
        }
    }
    FOR_EACH_INSTRUCTION (at, code) {
        const variable *read = at->op == OP_GET ? at->variable : NULL;
        if (read && !read->is_marked && read->known) {
            fitcl_replace(at, read->known);
            changed = true;
        }
    }
    return changed;
}

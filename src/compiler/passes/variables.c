/*
 * Gives each use of a variable a variable of its own, so that an `i` that serves three loops is
 * three. A read can see the last write that always precedes it, and any write between the two or
 * later in a loop around the read. That is one stretch of the program; stretches that overlap make
 * one variable, and they are its lifetime. A write outside all of them is dead.
 */
#include "compiler/passes/passes.h"

const instruction *fitcl_next_set(link_table passed, const instruction *read)
{
    instruction **last = &NOTE(passed, read->variable);
    instruction *next = *last ? (*last)->set.next : read->variable->sets;
    for (; next && next->position < read->position; next = next->set.next)
        *last = next;
    return next;
}

const instruction *fitcl_sure_set(link_table latest, link_table earlier, instruction *at)
{
    instruction **top = &NOTE(latest, at->variable);
    while (*top && (*top)->list->end < at->position)
        *top = NOTE(earlier, *top);
    if (at->op == OP_SET) {
        NOTE(earlier, at) = *top;
        *top = at;
    }
    return *top;
}

/* One of the new variables that an old one becomes. */
typedef struct stretch {
    struct stretch *next;
    variable *made;
} stretch;

/* `last` is a stack of the stretches so far. */
static void note_read(program *code, stretch **last, const instruction *read, unsigned begin)
{
    const instruction *loop = fitcl_loop_since(read, begin);
    lifetime life = {begin, loop ? loop->end : read->position};
    stretch *merged = NULL;
    for (; *last && (*last)->made->life.end >= life.begin; *last = merged->next) {
        merged = *last;
        const lifetime other = merged->made->life;
        life.begin = other.begin < life.begin ? other.begin : life.begin;
        life.end = other.end > life.end ? other.end : life.end;
    }
    if (!merged) {
        merged = BORROW(code->space, stretch);
        *merged = (stretch){*last, fitcl_new_variable(code, read->variable->type)};
    }
    merged->made->name = read->variable->name;
    merged->made->life = life;
    *last = merged;
}

static stretch *reversed(stretch *each)
{
    stretch *first = NULL;
    for (stretch *next; each; first = each, each = next) {
        next = each->next;
        each->next = first;
    }
    return first;
}

/* `only` is the one constant that a variable is ever given, or else a SET of it. */
static void note_value(instruction **only, instruction *set)
{
    instruction *value = set->operands[0];
    if (value->op != OP_GET || value->variable != set->variable)
        *only = fitcl_is_constant(value) && (!*only || fitcl_same(*only, value)) ? value : set;
}

bool fitcl_separate_variables(program *code)
{
    const variable *old_ones = code->variables;
    code->variables = NULL;
    code->variable_count = 0;
    const SIDE_TABLE(stretch *) stretches = NEW_TABLE(code); /* by old variable */
    const link_table latest = NEW_TABLE(code), earlier = NEW_TABLE(code), values = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code) {
        const instruction *set = at->variable ? fitcl_sure_set(latest, earlier, at) : NULL;
        if (at->variable && at->op == OP_GET)
            note_read(code, &NOTE(stretches, at->variable), at, set ? set->position : 0);
    }
    for (const variable *old = old_ones; old; old = old->next)
        NOTE(stretches, old) = reversed(NOTE(stretches, old));
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        stretch **now = at->variable ? &NOTE(stretches, at->variable) : NULL;
        while (now && *now && (*now)->made->life.end < at->position)
            *now = (*now)->next;
        if (now && *now && (*now)->made->life.begin <= at->position) {
            at->variable = (*now)->made;
            if (at->op == OP_SET)
                note_value(&NOTE(values, at->variable), at);
        } else if (now) {
            fitcl_unlink(at);
            changed = true;
        }
    }
    FOR_EACH_INSTRUCTION (at, code) {
        instruction *only = at->op == OP_GET && at->variable ? NOTE(values, at->variable) : NULL;
        if (only && fitcl_is_constant(only)) {
            fitcl_replace(at, only);
            changed = true;
        }
    }
    return changed;
}

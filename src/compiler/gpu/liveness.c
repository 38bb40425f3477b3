/* Walks the program backwards, until the start of no loop gains another live variable. */
#include "compiler/gpu/dependence.h"

#include <string.h>

typedef struct walker {
    program *code;
    liveness found;
    size_t words;
    uint64_t *spares[DEEPEST_NESTING + 2]; /* for the other arm of an IF, by depth */
    bool grew;
} walker;

static uint64_t *set_at(walker *self, uint64_t **place)
{
    return *place ? *place
                  : (*place = fitcl_borrow(self->code->space, self->words, sizeof **place));
}

static void copy_set(const walker *self, uint64_t *to, const uint64_t *from)
{
    memcpy(to, from, self->words * sizeof *to);
}

static bool join(const walker *self, uint64_t *to, const uint64_t *from)
{
    bool grew = false;
    for (size_t i = 0; i < self->words; i++) {
        grew |= (from[i] & ~to[i]) != 0;
        to[i] |= from[i];
    }
    return grew;
}

/* Turns what is live behind the list into what is live in front of it. */
static void walk(walker *self, const instruction_list *list, uint64_t *live, size_t depth)
{
    for (const instruction *at = list->last; at; at = at->previous) {
        if (at->variable) {
            uint64_t *word = &live[at->variable->id / 64],
                     bit = (uint64_t)1 << at->variable->id % 64;
            *word = at->op == OP_GET ? *word | bit : *word & ~bit;
        } else if (at->op == OP_EXIT) {
            copy_set(self, live, self->found.at_end[at->target->position]);
        } else if (at->op == OP_IF) {
            uint64_t *other = set_at(self, &self->spares[depth]);
            copy_set(self, other, live);
            walk(self, at->body, live, depth + 1);
            walk(self, at->otherwise, other, depth + 1);
            join(self, live, other);
        } else if (at->body) {
            copy_set(self, set_at(self, &self->found.at_end[at->position]), live);
            uint64_t *start =
                at->op == OP_LOOP ? set_at(self, &self->found.at_start[at->position]) : NULL;
            if (start)
                copy_set(self, live, start);
            walk(self, at->body, live, depth + 1);
            self->grew |= start && join(self, start, live);
        }
    }
}

liveness fitcl_find_liveness(program *code)
{
    walker self = {code,
                   {fitcl_borrow(code->space, code->body.end, sizeof(uint64_t *)),
                    fitcl_borrow(code->space, code->body.end, sizeof(uint64_t *))},
                   .words = code->variable_count / 64 + 1};
    do {
        self.grew = false;
        walk(&self, &code->body, fitcl_borrow(code->space, self.words, sizeof(uint64_t)), 0);
    } while (self.grew);
    return self.found;
}

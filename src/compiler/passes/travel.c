/*
 * Bounds a variable that is set once and then only takes steps, as a pointer does that walks along
 * an array beside a loop's counter. No test limits it, but the passes of its loops do.
 */
#include "compiler/passes/passes.h"

enum { MOST_STEPS = 32 };

/* The constant that a write adds to its variable; 0 for any other write. */
static int64_t step_of(const instruction *set, const instruction *start)
{
    const instruction *sum = set->operands[0];
    if (sum->op != OP_ADD || !fitcl_is_constant(sum->operands[1]))
        return 0;
    const instruction *read = sum->operands[0];
    int64_t step = sum->operands[1]->integer;
    return read->op == OP_GET && read->variable == set->variable &&
                   read->position > start->position && step == (int32_t)step
               ? step
               : 0;
}

/* As the steps of `*p++` are, once the reads between them have been forwarded. */
static bool is_overwritten(const instruction *set)
{
    const instruction *at = set->next;
    while (at && !at->body && at->variable != set->variable)
        at = at->next;
    return at && at->op == OP_SET;
}

/* How often the step can have been taken since `start` when `read` runs; -1 if that is not known.
 */
static int64_t steps_before(const instruction *step, const instruction *start,
                            const instruction *read)
{
    int64_t runs = 1, to_come = read->position < step->position;
    bool is_shared = false;
    for (const instruction *loop = step;
         (loop = fitcl_loop_around(loop)) && loop->position > start->position;) {
        const counted_loop count = fitcl_count_loop(loop);
        if (count.passes < 0)
            return -1;
        int64_t passes = count.passes + (step->position <= count.test->end);
        bool holds_read = read->position > loop->position && read->position <= loop->end;
        /* A read in front of the test also runs after the last pass. */
        if (!is_shared && holds_read && read->position <= count.test->end)
            to_come = 0;
        is_shared |= holds_read;
        to_come *= is_shared ? 1 : passes;
        if ((runs *= passes) > INT32_MAX)
            return -1;
    }
    return runs > to_come ? runs - to_come : 0;
}

bool fitcl_find_travel(const instruction *read, bounds *travel)
{
    const instruction *start = read->variable->sets;
    if (!start || start->position != read->variable->life.begin ||
        !fitcl_contains(start->list, read))
        return false;
    *travel = (bounds){0};
    int count = 0;
    for (const instruction *set = start->set.next; set; set = set->set.next) {
        if (is_overwritten(set))
            continue;
        int64_t step = ++count <= MOST_STEPS ? step_of(set, start) : 0;
        int64_t runs =
            step && fitcl_contains(start->list, set) ? steps_before(set, start, read) : -1;
        int64_t *side = step < 0 ? &travel->low : &travel->high;
        *side += runs * step;
        if (runs < 0 || *side != (int32_t)*side)
            return false;
    }
    return count > 0;
}

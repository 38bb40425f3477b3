/* Finds a loop's counters, and the test from which its number of passes follows when it starts. */
#include "compiler/gpu/dependence.h"

#include <math.h>
#include <stdlib.h>

enum { DEEPEST_LOOK = 8, LONGEST_STEP = 1 << 20, UNDECIDED = -1 };

static const instruction *first_set_in(const variable *held, const instruction *loop)
{
    const instruction *set = held->sets;
    while (set && set->position < loop->position)
        set = set->set.next;
    return set && fitcl_is_within(set, loop) ? set : NULL;
}

/* Whether the value is the same in each pass, and can be computed in front of the loop. */
static bool is_steady(const instruction *value, const instruction *loop, int depth)
{
    if (!value || !fitcl_is_within(value, loop))
        return true;
    if (!depth || value->op > OP_LOAD ||
        (value->op == OP_GET && first_set_in(value->variable, loop)))
        return false;
    for (const instruction *store = value->op == OP_LOAD ? value->object->stores : NULL; store;
         store = store->access.earlier_store)
        if (fitcl_is_within(store, loop))
            return false;
    for (size_t i = 0; i < OPERANDS; i++)
        if (!is_steady(value->operands[i], loop, depth - 1))
            return false;
    return true;
}

/* How an integer comes from another, by conversions and by adding what is steady. */
typedef struct descent {
    const instruction *origin;
    uint64_t added; /* the constants */
    bool adds_more;
    bool narrows, widens; /* some type on the way, against that of the origin */
    bool is_bounded;
} descent;

static descent trace(const instruction *value, const instruction *loop)
{
    descent found = {.is_bounded = true};
    unsigned widths = 0;
    for (; fitcl_is_whole(value->type); value = found.origin) {
        widths |= (unsigned)fitcl_width(value->type);
        bool adds = value->op == OP_ADD || value->op == OP_SUBTRACT;
        size_t moving = value->op == OP_ADD && !is_steady(value->operands[1], loop, DEEPEST_LOOK);
        if (adds ? !is_steady(value->operands[!moving], loop, DEEPEST_LOOK)
                 : value->op != OP_CONVERT)
            break;
        if (value->op == OP_ADD && fitcl_is_constant(value->operands[1]))
            found.added += (uint64_t)value->operands[1]->integer;
        else
            found.adds_more |= adds;
        found.is_bounded &= value->arithmetic.is_bounded;
        found.origin = value->operands[moving];
    }
    unsigned own = (unsigned)fitcl_width(value->type);
    found.origin = value;
    found.narrows = widths % own != 0;
    found.widens = widths >= 2 * own;
    return found;
}

static void find_counters(pass_count *count, const instruction *loop)
{
    for (const instruction *at = loop->body->first; at; at = at->next) {
        if (at->op != OP_SET || !fitcl_is_whole(at->variable->type) ||
            first_set_in(at->variable, loop) != at ||
            (at->set.next && fitcl_is_within(at->set.next, loop)))
            continue;
        const descent next = trace(at->operands[0], loop);
        size_t spare = 64 - 8 * fitcl_width(at->variable->type);
        int64_t step = (int64_t)(next.added << spare) >> spare;
        if (next.origin->op == OP_GET && next.origin->variable == at->variable &&
            fitcl_is_within(next.origin, loop) && !next.adds_more && !next.narrows && step &&
            step >= -LONGEST_STEP && step <= LONGEST_STEP && count->counter_count < MOST_COUNTERS)
            count->counters[count->counter_count++] =
                (loop_counter){next.origin, at, step, next.is_bounded};
    }
}

const loop_counter *fitcl_counter_at(const pass_count *count, const instruction *at)
{
    for (size_t i = 0; at->variable && i < count->counter_count; i++)
        if (count->counters[i].write->variable == at->variable)
            return &count->counters[i];
    return NULL;
}

static int outcome_if(const instruction *truth, const instruction *test, bool holds, int depth);

/* `a && b` sets a variable to false, and then under `if (a)` to b. */
static int joint_outcome_if(const instruction *read, const instruction *test, bool holds, int depth)
{
    const instruction *first = read->variable->sets;
    if (!first || first->list != read->list || first->position > read->position)
        return UNDECIDED;
    int outcome = outcome_if(first->operands[0], test, holds, depth);
    for (const instruction *set = first->set.next; set; set = set->set.next) {
        const instruction *branch = set->list->owner;
        if (!branch || branch->op != OP_IF || branch->list != read->list ||
            branch->position > read->position)
            return UNDECIDED;
        int taken = outcome_if(branch->operands[0], test, holds, depth);
        if (taken != (set->list != branch->body) &&
            outcome_if(set->operands[0], test, holds, depth) != outcome)
            return UNDECIDED;
    }
    return outcome;
}

/* What a truth comes to, given only the outcome of `test`. */
static int outcome_if(const instruction *truth, const instruction *test, bool holds, int depth)
{
    if (truth == test || fitcl_is_constant(truth))
        return truth == test ? holds : truth->integer != 0;
    if (!depth)
        return UNDECIDED;
    if (truth->op == OP_GET)
        return joint_outcome_if(truth, test, holds, depth - 1);
    if (truth->op != OP_NOT && truth->op != OP_AND && truth->op != OP_OR)
        return UNDECIDED;
    int first = outcome_if(truth->operands[0], test, holds, depth - 1);
    if (truth->op == OP_NOT)
        return first == UNDECIDED ? UNDECIDED : !first;
    int second = outcome_if(truth->operands[1], test, holds, depth - 1),
        decisive = truth->op == OP_OR;
    return first == decisive || second == decisive ? decisive : first == second ? first : UNDECIDED;
}

/* Finds an outcome of the test with which the pass is sure to leave the loop. */
static bool find_exit(pass_count *count)
{
    for (const instruction *at = count->test; at; at = at->next) {
        for (int holds = 0; at->op == OP_IF && holds < 2; holds++) {
            int taken = outcome_if(at->operands[0], count->test, holds, DEEPEST_LOOK);
            const instruction *last = (taken ? at->body : at->otherwise)->last;
            if (taken == UNDECIDED || !last || last->op != OP_EXIT)
                continue;
            count->goes_on_if = !holds;
            if (outcome_if(at->operands[0], count->test, !holds, DEEPEST_LOOK) == !taken &&
                !(taken ? at->otherwise : at->body)->first)
                count->branch = at;
            return true;
        }
    }
    return false;
}

/* Reads `count->test` with the counter on the given side. */
static bool read_test(pass_count *count, const instruction *loop, size_t side,
                      const bounds_at *known)
{
    const instruction *test = count->test;
    count->moving = test->operands[side];
    count->limit = test->operands[!side];
    const descent moving = trace(count->moving, loop);
    const loop_counter *counter = fitcl_counter_at(count, moving.origin);
    if (!counter || moving.origin != counter->read ||
        !is_steady(count->limit, loop, DEEPEST_LOOK) || !find_exit(count))
        return false;
    bool is_order = test->op == OP_LESS || test->op == OP_AT_MOST,
         is_lower = (side == 0) == count->goes_on_if,
         is_bounded = moving.is_bounded && counter->never_wraps,
         keeps_width = !moving.narrows && !moving.widens;
    count->step = counter->step;
    count->relation = !is_order                                    ? OP_UNEQUAL
                      : (test->op == OP_LESS) == count->goes_on_if ? OP_LESS
                                                                   : OP_AT_MOST;
    if ((is_order ? is_lower != (count->step > 0) : (test->op == OP_EQUAL) == count->goes_on_if) ||
        !(keeps_width || is_bounded))
        return false;
    bool meets_limit = keeps_width && llabs(count->step) == 1 && count->relation != OP_AT_MOST;
    count->is_exact = meets_limit || (is_bounded && is_order);

    const bounds from = known[test->position].operands[side],
                 to = known[test->position].operands[!side];
    double span =
        count->step > 0 ? (double)to.high - (double)from.low : (double)from.high - (double)to.low;
    /* A counter that misses its limit goes on until something else ends the loop. */
    if (!is_order && (count->step > 0 ? from.high > to.low : from.low < to.high))
        span = fmax(span, (double)from.high - (double)from.low + (double)llabs(count->step));
    /* Doubles have lost the last bits of anything larger. */
    count->most =
        fmax(fabs((double)from.low), fabs((double)to.high)) > 0x1p52
            ? 0x1p63
            : ceil(fmax(span + (count->relation == OP_AT_MOST), 0) / (double)llabs(count->step));
    return true;
}

pass_count fitcl_count_passes(const instruction *loop, const bounds_at *known)
{
    pass_count best = {.certain = -1};
    find_counters(&best, loop);
    const pass_count blank = best;
    for (instruction *at = loop->body->first; at; at = at->next) {
        for (size_t side = 0; fitcl_is_comparison(at) && side < 2; side++) {
            pass_count tried = blank;
            tried.test = at;
            if (read_test(&tried, loop, side, known) && (!best.test || tried.most < best.most))
                best = tried;
        }
    }
    const counted_loop constant = fitcl_count_loop(loop);
    if (best.branch && constant.test == best.branch && constant.passes >= 0) {
        best.most = (double)(best.certain = constant.passes);
        best.is_exact = true;
    }
    return best;
}

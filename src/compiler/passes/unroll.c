/*
 * Writes out the first passes of a loop in front of it. Folding then finds the counter in each
 * copy, and drops the loop once a copy is sure to leave it.
 *
 * That is done to short loops, whose small arrays then become variables: the device's compiler
 * takes wide vectors for too much code to unroll. It is also done to loops that hide a size, such
 * as that of `double t[k]` in a loop over k.
 */
#include "compiler/passes/passes.h"

enum { MOST_PASSES = 8, HEAVIEST = 400, MOST_POSITIONS = 6000 };
enum { COPIES_FOR_SIZES = 32, MOST_POSITIONS_FOR_SIZES = 100000 };

static void need(instruction **pending, instruction *at)
{
    if (at && !fitcl_is_constant(at) && !at->is_marked) {
        at->is_marked = true;
        at->link = *pending;
        *pending = at;
    }
}

bool fitcl_mark_sources(program *code)
{
    instruction *pending = NULL;
    bool can_be_told = true;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->is_marked)
            at->link = pending, pending = at;
    while (pending) {
        instruction *at = pending, *write = NULL;
        pending = at->link;
        if (at->op == OP_GENE || at->op == OP_DRAW || at->op == OP_EXTENT ||
            (at->op == OP_LOAD && at->object && at->object->home >= HOME_DATA))
            can_be_told = false;
        need(&pending, at->list->owner);
        for (size_t i = 0; i < OPERANDS && at->op != OP_IF; i++)
            if (at->op != OP_STORE || i != STORED || fitcl_is_whole(fitcl_accessed_type(at)))
                need(&pending, at->operands[i]);
        if (at->op == OP_GET && !at->variable->is_marked)
            write = at->variable->sets, at->variable->is_marked = true;
        if (at->op == OP_LOAD && at->object && !at->object->is_marked)
            write = at->object->stores, at->object->is_marked = true;
        for (; write; write = write->next_set)
            need(&pending, write);
    }
    return can_be_told;
}

/* For each loop that is marked, as many passes as its `integer` says, while the program is short.
 */
static bool write_out(program *code, size_t most_positions)
{
    size_t positions = code->body.end;
    for (instruction *at = code->body.first; at;) {
        size_t added = (size_t)at->integer * (at->end - at->position);
        if (at->op != OP_LOOP || !at->is_marked || positions + added > most_positions) {
            at = fitcl_following(at);
            continue;
        }
        positions += added;
        instruction *loop = at;
        at = fitcl_past(loop);
        fitcl_insert_before(code, loop);
        instruction *whole = loop->notes = fitcl_open(code, OP_BLOCK, NULL);
        for (int64_t copy = 0; copy < loop->integer; copy++)
            fitcl_copy_list(code, loop->body);
        fitcl_move(loop, loop->next, whole->body, NULL);
        for (object *each = code->objects; each; each = each->next)
            each->notes = NULL;
    }
    return positions > code->body.end;
}

/* Whether its address is stored, and so may outlive the pass that allocates it. */
static bool is_kept(const program *code, const instruction *declaration)
{
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op == OP_STORE && at->operands[STORED] == declaration)
            return true;
        if (at->op == OP_SET && at->operands[0] == declaration &&
            fitcl_loop_since(at, at->variable->life.begin))
            return true;
    }
    return false;
}

/* Constant sizes are the faster ones, but not at the price of a long loop written out. */
static bool bounds_serve_better(program *code)
{
    bool has_long_loop = false;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOOP && at->is_marked)
            has_long_loop |= (uint64_t)fitcl_count_loop(at).passes > MOST_PASSES;
    if (!has_long_loop)
        return false;
    const bounds_at *known = fitcl_find_bounds(code);
    for (object *each = code->objects; each; each = each->next)
        each->notes = NULL;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_DECLARE && !fitcl_is_constant(at->operands[0]) &&
            (!fitcl_has_small_bound(at, known) || is_kept(code, at)))
            return false;
    return true;
}

bool fitcl_unroll_for_sizes(program *code)
{
    FOR_EACH_INSTRUCTION (at, code)
        at->is_marked = at->op == OP_DECLARE && !fitcl_is_constant(at->operands[0]);
    if (!fitcl_mark_sources(code) || bounds_serve_better(code))
        return false;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOOP)
            at->integer = COPIES_FOR_SIZES;
    return write_out(code, MOST_POSITIONS_FOR_SIZES);
}

/* However long it is, a loop of one pass need only end there. */
static bool end_single_pass(program *code, instruction *loop, const counted_loop *count)
{
    if (count->passes != 1 || count->test->body->first->op != OP_EXIT)
        return false;
    fitcl_insert_into(code, loop->body);
    fitcl_exit(code, loop);
    return true;
}

bool fitcl_unroll_short_loops(program *code)
{
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        const counted_loop count =
            at->op == OP_LOOP ? fitcl_count_loop(at) : (counted_loop){.passes = -1};
        int64_t passes = count.passes;
        if (end_single_pass(code, at, &count)) {
            changed = true;
            continue;
        }
        if (passes < 0 || passes > MOST_PASSES)
            continue;
        unsigned weight = fitcl_weight_from(at->body->first, HEAVIEST);
        at->is_marked = weight < HEAVIEST && passes * weight <= HEAVIEST;
        at->integer = passes + 1; /* the last one only leaves */
    }
    return write_out(code, MOST_POSITIONS) || changed;
}

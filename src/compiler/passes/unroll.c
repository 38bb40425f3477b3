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

typedef SIDE_TABLE(int64_t) pass_counts;

bool fitcl_add_sources(program *code, worklist *found)
{
    const mark_table has_variable = NEW_TABLE(code), has_object = NEW_TABLE(code);
    bool can_be_told = true;
    for (instruction *at; (at = fitcl_take_work(found));) {
        if (at->op == OP_GENE || at->op == OP_DRAW || at->op == OP_EXTENT ||
            (at->op == OP_LOAD && at->object && at->object->home >= HOME_DATA))
            can_be_told = false;
        fitcl_add_work(found, at->list->owner);
        for (size_t i = 0; i < OPERANDS && at->op != OP_IF; i++)
            if (at->op != OP_STORE || i != STORED || fitcl_is_whole(fitcl_accessed_type(at)))
                fitcl_add_work(found, at->operands[i]);
        instruction *write = NULL;
        if (at->op == OP_GET && !NOTE(has_variable, at->variable))
            write = at->variable->sets, NOTE(has_variable, at->variable) = true;
        if (at->op == OP_LOAD && at->object && !NOTE(has_object, at->object))
            write = at->object->stores, NOTE(has_object, at->object) = true;
        for (; write; write = write->op == OP_SET ? write->set.next : write->access.earlier_store)
            fitcl_add_work(found, write);
    }
    return can_be_told;
}

/* As many passes of each loop as `wanted` says, while the program is short.
 */
static bool write_out(program *code, pass_counts wanted, size_t most_positions)
{
    size_t positions = code->body.end;
    for (instruction *at = code->body.first; at;) {
        size_t added = (size_t)NOTE(wanted, at) * (at->end - at->position);
        if (!NOTE(wanted, at) || positions + added > most_positions) {
            at = fitcl_following(at);
            continue;
        }
        positions += added;
        instruction *loop = at;
        at = fitcl_past(loop);
        fitcl_insert_before(code, loop);
        const copier copying = fitcl_new_copier(code);
        instruction *whole = NOTE(copying.copies, loop) = fitcl_open(code, OP_BLOCK, NULL);
        for (int64_t copy = 0; copy < NOTE(wanted, loop); copy++)
            fitcl_copy_list(&copying, loop->body);
        fitcl_move(loop, loop->next, whole->body, NULL);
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
static bool bounds_serve_better(program *code, const worklist *sources)
{
    bool has_long_loop = false;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOOP && fitcl_has_had(sources, at))
            has_long_loop |= (uint64_t)fitcl_count_loop(at).passes > MOST_PASSES;
    if (!has_long_loop)
        return false;
    const bounds_at *known = fitcl_find_bounds(code);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_DECLARE && !fitcl_is_constant(at->operands[0]) &&
            (!fitcl_has_small_bound(at, known) || is_kept(code, at)))
            return false;
    return true;
}

bool fitcl_unroll_for_sizes(program *code)
{
    worklist sources = {.below = NEW_TABLE(code)};
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_DECLARE && !fitcl_is_constant(at->operands[0]))
            fitcl_add_work(&sources, at);
    if (!fitcl_add_sources(code, &sources) || bounds_serve_better(code, &sources))
        return false;
    const pass_counts wanted = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOOP && fitcl_has_had(&sources, at))
            NOTE(wanted, at) = COPIES_FOR_SIZES;
    return write_out(code, wanted, MOST_POSITIONS_FOR_SIZES);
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
    const pass_counts wanted = NEW_TABLE(code);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        const counted_loop count = fitcl_count_loop(at);
        int64_t passes = count.passes;
        if (end_single_pass(code, at, &count)) {
            changed = true;
            continue;
        }
        if (passes < 0 || passes > MOST_PASSES)
            continue;
        unsigned weight = fitcl_weight_from(at->body->first, HEAVIEST);
        if (weight < HEAVIEST && passes * weight <= HEAVIEST)
            NOTE(wanted, at) = passes + 1; /* the last one only leaves */
    }
    return write_out(code, wanted, MOST_POSITIONS) || changed;
}

/*
 * Keeps a loop's counter apart from the value that it leaves behind. In a search or an insertion
 * sort, all individuals that are still in the loop have the same counter, so its elements are plain
 * loads. Only where each one stopped differs. The same holds for two pointers that each pass swaps.
 */
#include "compiler/passes/passes.h"

enum { MOST_EXITS = 8, MOST_COPIES = 4 };

static void copy_out(program *code, instruction *loop, link_table exits, variable *inside)
{
    fitcl_insert_before(code, loop);
    variable *left = fitcl_variable_from(code, fitcl_integer(code, inside->type, 0));
    for (instruction *leaves = NOTE(exits, loop); leaves; leaves = NOTE(exits, leaves)) {
        fitcl_insert_before(code, leaves);
        fitcl_set(code, left, fitcl_get(code, inside));
    }
    fitcl_insert_after(code, loop);
    fitcl_set(code, inside, fitcl_get(code, left));
}

static bool moves_alike(const instruction *value)
{
    return fitcl_is_whole(value->type) &&
           (value->op == OP_GET || (value->op == OP_ADD && fitcl_is_constant(value->operands[1])));
}

static void separate_counters(program *code, instruction *loop, link_table exits)
{
    size_t ways = 0, copies = 0;
    for (const instruction *leaves = NOTE(exits, loop); leaves; leaves = NOTE(exits, leaves))
        ways++;
    for (const instruction *at = loop->body->first;
         at && ways <= MOST_EXITS && copies < MOST_COPIES; at = at->next) {
        if (at->op == OP_SET && moves_alike(at->operands[0]) &&
            at->variable->life.end > loop->end) {
            copy_out(code, loop, exits, at->variable);
            copies++;
        }
    }
}

void fitcl_copy_exit_values(program *code)
{
    const link_table exits = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_EXIT)
            fitcl_chain(exits, at->target, at);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOOP)
            separate_counters(code, at, exits);
}

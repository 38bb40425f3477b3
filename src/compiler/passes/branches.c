/* Simpler shapes for control flow: fewer exits, smaller blocks, and choices for small branches. */
#include "compiler/passes/passes.h"

/* A mispredicted branch costs about as much as this. */
enum { HEAVIEST_CHOICE = 10, MOST_NESTED_EXITS = 4, DEEPEST_RESHAPED = 40 };

bool fitcl_falls_through(const instruction_list *list)
{
    const instruction *last = list->last;
    if (!last || last->op == OP_EXIT || fitcl_is_dead_end(last))
        return !last;
    return last->op != OP_IF || fitcl_falls_through(last->body) ||
           fitcl_falls_through(last->otherwise);
}

static bool only_computes(const program *code, const instruction_list *arm, unsigned *weight)
{
    for (const instruction *at = arm->first; at && *weight <= HEAVIEST_CHOICE; at = at->next) {
        if (at->op != OP_GET && at->op != OP_SET && !fitcl_is_harmless(code, at))
            return false;
        *weight += fitcl_weight(at) + (at->op == OP_SET);
    }
    return *weight <= HEAVIEST_CHOICE;
}

/* Lets the arm run always, and each of its writes keep the old value where it would not have. */
static void flatten(program *code, instruction *branch, instruction_list *arm, link_table known_by)
{
    for (instruction *at = arm->first; at; at = at->next) {
        if (fitcl_is_arithmetic(at))
            at->arithmetic.is_bounded = false;
        /* Keeping the older value would tie each pass of a loop to the one before. */
        if (at->op != OP_SET || at->set.is_fresh)
            continue;
        fitcl_insert_before(code, at);
        instruction *old = fitcl_get(code, at->variable), *value = at->operands[0];
        at->operands[0] = arm == branch->body ? fitcl_select(code, branch->operands[0], value, old)
                                              : fitcl_select(code, branch->operands[0], old, value);
        NOTE(known_by, at->variable) = NULL;
    }
    fitcl_move(arm->first, NULL, branch->list, branch);
}

bool fitcl_tidy_branch(program *code, instruction *branch, link_table known_by)
{
    unsigned weight = 0;
    if (!only_computes(code, branch->body, &weight) ||
        !only_computes(code, branch->otherwise, &weight))
        return false;
    flatten(code, branch, branch->body, known_by);
    flatten(code, branch, branch->otherwise, known_by);
    fitcl_unlink(branch);
    return true;
}

/* An exit that leads where the list would go anyway is unlinked, and loses its target. */
static bool drop_last_exits(instruction_list *list, const instruction *block)
{
    instruction *last = list->last;
    if (!last || last->op == OP_LOOP || fitcl_is_sealed(last))
        return false;
    if (last->op == OP_EXIT && last->target == block) {
        fitcl_unlink(last);
        last->target = NULL;
        return true;
    }
    bool changed = last->body && drop_last_exits(last->body, block);
    return (last->otherwise && drop_last_exits(last->otherwise, block)) || changed;
}

static unsigned depth_of(const instruction *at)
{
    return at ? 1 + depth_of(at->list->owner) : 0;
}

/* `if (c) { ...; return; } rest` becomes `if (c) ... else rest`, which may then become a choice. */
static bool nest_rest(instruction *block, link_table exits)
{
    instruction *branch = block->body->first,
                *leaves = branch->op == OP_IF ? branch->body->last : NULL;
    if (!leaves || leaves->op != OP_EXIT || leaves->target != block || leaves->is_optional ||
        depth_of(block) > DEEPEST_RESHAPED)
        return false;
    for (const instruction *each = NOTE(exits, block); each; each = NOTE(exits, each))
        if (each != leaves && each->target && each->position <= branch->end)
            return false;
    fitcl_unlink(leaves);
    fitcl_move(branch, branch->next, block->list, block);
    fitcl_move(block, block->next, branch->otherwise, NULL);
    return true;
}

bool fitcl_tidy_block(instruction *block, link_table exits)
{
    if (fitcl_is_sealed(block))
        return false;
    bool changed = block->op == OP_LOOP && !fitcl_falls_through(block->body);
    if (block->op == OP_LOOP && !changed)
        return false;
    if (changed)
        fitcl_turn_into(block, OP_BLOCK);
    changed |= drop_last_exits(block->body, block);
    const instruction *first = NULL;
    size_t count = 0;
    for (const instruction *each = NOTE(exits, block); each; each = NOTE(exits, each)) {
        first = each->target ? each : first;
        count += each->target != NULL;
    }
    /* What comes before the first exit is run by all, which later passes can then see. */
    while (first && first->list != block->body)
        first = first->list->owner;
    changed |= block->body->first != first;
    fitcl_move(block->body->first, first, block->list, block);
    if (!count)
        fitcl_unlink(block);
    return !count || (count <= MOST_NESTED_EXITS && nest_rest(block, exits)) || changed;
}

void fitcl_unnest_exits(program *code)
{
    FOR_EACH_INSTRUCTION (at, code) {
        for (size_t arm = 0; at->op == OP_IF && arm < 2; arm++) {
            const instruction *last = (arm ? at->otherwise : at->body)->last;
            if (last && last->op == OP_EXIT && last->target->list->loops < at->list->loops) {
                fitcl_move((arm ? at->body : at->otherwise)->first, NULL, at->list, at->next);
                break;
            }
        }
    }
}

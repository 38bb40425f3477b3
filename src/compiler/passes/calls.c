/*
 * Keeps the inlined calls of a long function recognisable, so that equal ones can be printed once.
 * Each lies in a sealed block, which no pass dissolves.
 */
#include "compiler/passes/passes.h"

enum { BRANCH_BULK = 16, CARRIED_BULK = 4 };

size_t fitcl_bulk(const instruction *at)
{
    return at->body || at->op == OP_GUARD        ? BRANCH_BULK
           : at->op == OP_SET && at->list->loops ? CARRIED_BULK
                                                 : at->op != OP_GET;
}

/* Returns whether `key` was there already. The table has room for one from each instruction. */
static bool enter(const program *code, uint64_t *table, uint64_t key)
{
    key |= 1;
    for (size_t i = (key >> 16) % code->body.end;; i = (i + 1) % code->body.end) {
        if (table[i] == key)
            return true;
        if (!table[i])
            return !(table[i] = key);
    }
}

/* The callers of one that allocates have to know the size, which a sealed block might hide. */
static bool is_worth_sealing(const program *code, const instruction *call)
{
    if (call->end - call->position < code->part_bulk / 10)
        return false;
    FOR_EACH_WITHIN (at, call)
        if (at->op == OP_DECLARE && at->object->is_allocated)
            return false;
    return true;
}

void fitcl_seal_calls(program *code)
{
    uint64_t *called = fitcl_borrow(code->space, code->body.end, sizeof *called),
             *repeated = fitcl_borrow(code->space, code->body.end, sizeof *repeated);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_BLOCK && at->block.function &&
            enter(code, called, fitcl_mix(0, (uintptr_t)at->block.function)))
            enter(code, repeated, fitcl_mix(0, (uintptr_t)at->block.function));
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_BLOCK || !at->block.function || !is_worth_sealing(code, at) ||
            !enter(code, repeated, fitcl_mix(0, (uintptr_t)at->block.function)))
            continue;
        fitcl_insert_before(code, at);
        instruction *seal = fitcl_open(code, OP_BLOCK, NULL);
        seal->block.is_sealed = true;
        fitcl_move(at, at->next, seal->body, NULL);
    }
}

static uint64_t mark_list(const program *code, const instruction_list *list, uint64_t *seen,
                          mark_table is_repeat)
{
    uint64_t hash = 1;
    for (instruction *at = list ? list->first : NULL; at; at = at->next) {
        uint64_t inner = mark_list(code, at->body, seen, is_repeat);
        if (fitcl_is_sealed(at))
            NOTE(is_repeat, at) = enter(code, seen, inner);
        hash = fitcl_mix(fitcl_mix(hash, inner), mark_list(code, at->otherwise, seen, is_repeat));
        hash = fitcl_mix(hash, at->op << 8 | at->type << 1 | fitcl_is_individual(at));
    }
    return hash;
}

mark_table fitcl_find_repeats(program *code)
{
    const mark_table is_repeat = NEW_TABLE(code);
    mark_list(code, &code->body, fitcl_borrow(code->space, code->body.end, sizeof(uint64_t)),
              is_repeat);
    return is_repeat;
}

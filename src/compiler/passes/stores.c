/*
 * Merges the stores that end the arms of a branch. The cases of an interpreter each write a
 * register or the top of a stack; in lanes every one of those would be a scatter, and merged there
 * is one.
 */
#include "compiler/passes/passes.h"

enum { FARTHEST = 200 }; /* instructions that are looked at behind a store */

/* Whether `at` may come between a store and the place where it is made instead. */
static bool is_passable(const instruction *at, const object *written, unsigned *looked)
{
    for (const instruction *each = at; each && each->position <= at->end;
         each = fitcl_following(each))
        if (each->object == written || each->op == OP_EXIT || ++*looked > FARTHEST)
            return false;
    return true;
}

/* The outermost construct at whose end the store can be made just as well; NULL if there is none.
 */
static instruction *find_join(const instruction *store)
{
    instruction *join = NULL;
    unsigned looked = 0;
    for (const instruction *at = store;; at = join) {
        const instruction *next = at->next;
        while (next && is_passable(next, store->object, &looked))
            next = next->next;
        instruction *end = !next ? at->list->owner : next->op == OP_EXIT ? next->target : NULL;
        if (!end || end->op == OP_LOOP || end->list->loops != store->list->loops)
            return join;
        join = end;
    }
}

/* `stores` leads from the join through its stores. Those that are merged lose their object. */
static void merge_like(program *code, instruction *join, link_table stores,
                       const instruction *model)
{
    object *written = model->object;
    fitcl_type type = fitcl_accessed_type(model);
    size_t count = 0;
    bool shares_index = model->operands[INDEX]->position < join->position;
    for (const instruction *each = model; each; each = NOTE(stores, each)) {
        bool is_like = each->object == written && fitcl_accessed_type(each) == type;
        count += is_like;
        shares_index &= !is_like || each->operands[INDEX] == model->operands[INDEX];
    }
    if (count < 2)
        return;
    fitcl_insert_before(code, join);
    variable *is_due = fitcl_variable_from(code, fitcl_integer(code, TYPE_TRUTH, 0));
    variable *index =
        fitcl_variable_from(code, shares_index ? model->operands[INDEX] : fitcl_int(code, 0));
    variable *value = fitcl_variable_from(code, fitcl_integer(code, type, 0));
    for (instruction *each = NOTE(stores, join); each; each = NOTE(stores, each)) {
        if (each->object != written || fitcl_accessed_type(each) != type)
            continue;
        fitcl_insert_before(code, each);
        fitcl_set(code, is_due, fitcl_integer(code, TYPE_TRUTH, 1));
        fitcl_set(code, value, each->operands[STORED]);
        if (!shares_index)
            fitcl_set(code, index, each->operands[INDEX]);
        fitcl_unlink(each);
        each->object = NULL;
    }
    fitcl_insert_after(code, join);
    fitcl_open(code, OP_IF, fitcl_get(code, is_due));
    instruction *place = fitcl_get(code, index);
    fitcl_store(code, written, place, fitcl_get(code, value));
}

bool fitcl_merge_stores(program *code)
{
    const link_table stores = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code) {
        instruction *join =
            at->op == OP_STORE && at->operands[INDEX]->varies ? find_join(at) : NULL;
        if (join)
            fitcl_chain(stores, join, at);
    }
    size_t before = code->instruction_count;
    FOR_EACH_INSTRUCTION (at, code)
        for (const instruction *each = at->body ? NOTE(stores, at) : NULL; each;
             each = NOTE(stores, each))
            if (each->object)
                merge_like(code, at, stores, each);
    return code->instruction_count != before;
}

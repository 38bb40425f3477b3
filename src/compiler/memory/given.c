/*
 * A global that starts as a data set. If nothing writes it, it is that set, and all individuals
 * share it. Otherwise each gets a copy. Until this has run, it stays in memory.
 */
#include "compiler/memory/trace.h"

/* The numbers of a struct are copied as words, which the narrowest of them fills. */
static fitcl_type unit_of(const object *global)
{
    unsigned leaves = global->leaf_types;
    if (!(leaves & (leaves - 1)))
        return leaves ? (fitcl_type)__builtin_ctz(leaves) : FITCL_I8;
    return fitcl_narrowest_word(leaves);
}

static void copy_set(program *code, object *global)
{
    object *set = fitcl_new_object(code, global->name, HOME_DATA);
    set->data_set = global->data_set;
    set->bytes = global->bytes;
    set->is_sized = true;
    fitcl_type unit = unit_of(global);
    fitcl_insert_after(code, global->declaration);
    instruction *counter = fitcl_open_count(code, global->bytes / fitcl_width(unit));
    instruction *store = fitcl_store(code, global, counter, fitcl_load(code, set, unit, counter));
    store->access.kind = global->leaf_types == 1U << unit ? ACCESS_CHECKED : ACCESS_BYTES;
    fitcl_close_count(code, counter);
}

static bool is_written(const tracer *trace, const object *global)
{
    target direct;
    FOR_EACH_INSTRUCTION (at, trace->code)
        for (const target *each = at->op == OP_STORE && fitcl_is_reached(trace, at)
                                      ? fitcl_targets_of(trace, at, &direct)
                                      : NULL;
             each; each = each->next)
            if (each->reached == global)
                return true;
    return false;
}

bool fitcl_share_given(program *code)
{
    bool any = false;
    for (const object *each = code->objects; each; each = each->next)
        any |= each->is_given;
    if (!any)
        return false;
    const tracer trace = fitcl_trace(code);
    for (object *each = code->objects; each; each = each->next) {
        if (!each->is_given)
            continue;
        each->is_given = each->holds_addresses = false;
        each->image_bytes = 0;
        if (is_written(&trace, each)) {
            copy_set(code, each);
            continue;
        }
        each->home = HOME_DATA;
        if (each->declaration)
            fitcl_unlink(each->declaration);
    }
    /* What is left of the stores to a data set cannot be reached. */
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_STORE && !fitcl_is_reached(&trace, at) && at->object &&
            at->object->home == HOME_DATA)
            fitcl_unlink(at);
    return true;
}

/*
 * Keeps the latest elements of a series in variables, as in `a[t + 1] = f(a[t])`. If nothing else
 * reads the series, its stores then go, and with them the array.
 */
#include "compiler/memory/memory.h"

enum { SMALLEST_SERIES = 1024, MOST_STORES = 64 };

/* The stores of one loop to one array. Each is made in every pass, `factor` times the counter plus
 * its offset. */
typedef struct series {
    instruction *loop;
    counted_loop count;
    const instruction *sample;
    int64_t factor;
    struct series_store {
        instruction *at;
        int64_t offset;
        variable *carried; /* what it stored in the pass before */
    } stores[MOST_STORES];
    size_t store_count;
} series;

static bool belongs(const series *self, const instruction *at, operation op)
{
    return at->op == op && at->object == self->sample->object &&
           fitcl_accessed_type(at) == fitcl_accessed_type(self->sample);
}

static bool find_offset(series *self, const instruction *access, int64_t *offset)
{
    const linear_sum sum = fitcl_index_as_sum(access, NULL);
    if (sum.count != 1 || sum.terms->value != self->count.counter || !sum.terms->factor)
        return false;
    self->factor = self->factor ? self->factor : sum.terms->factor;
    *offset = sum.constant;
    return self->factor == sum.terms->factor;
}

static bool find_stores(series *self)
{
    FOR_EACH_WITHIN (at, self->loop) {
        if (at->op == OP_DECLARE && at->object == self->sample->object)
            return false;
        if (!belongs(self, at, OP_STORE))
            continue;
        if (at->list != self->sample->list || self->store_count == MOST_STORES ||
            !find_offset(self, at, &self->stores[self->store_count].offset))
            return false;
        self->stores[self->store_count++].at = at;
    }
    return true;
}

static struct series_store *last_store(series *self, int64_t offset, unsigned before)
{
    for (size_t i = self->store_count; i--;)
        if (self->stores[i].offset == offset && self->stores[i].at->position < before)
            return &self->stores[i];
    return NULL;
}

static void forward(program *code, series *self, instruction *load, int64_t offset)
{
    struct series_store *source = last_store(self, offset, load->position);
    if (source) {
        fitcl_replace(load, source->at->operands[STORED]);
        return;
    }
    source = last_store(self, offset + self->factor * self->count.step, UINT32_MAX);
    int64_t first = offset + self->factor * self->count.start;
    if (!source || (size_t)first >= fitcl_length_of(code, load))
        return;
    if (!source->carried) {
        fitcl_insert_before(code, self->loop);
        source->carried = fitcl_variable_from(
            code, fitcl_load(code, load->object, load->type, fitcl_int(code, first)));
        source->carried->name = load->object->name;
        fitcl_insert_into(code, source->at->list);
        /* Searches within a loop end at the first position that lies beyond it. */
        fitcl_set(code, source->carried, source->at->operands[STORED])->position = load->position;
        self->loop->previous->position = self->loop->previous->previous->position =
            self->loop->position;
    }
    fitcl_insert_before(code, load);
    instruction *kept = fitcl_get(code, source->carried);
    kept->position = load->position;
    fitcl_replace(load, kept);
}

static void follow_series(program *code, const instruction *store, mark_table is_followed)
{
    instruction *loop = fitcl_loop_around(store);
    series self = {loop, fitcl_count_loop(loop), .sample = store};
    if (self.count.passes <= 0 ||
        (store->list != loop->body && store->list != self.count.test->otherwise) ||
        !find_stores(&self))
        return;
    for (size_t i = 0; i < self.store_count; i++)
        NOTE(is_followed, self.stores[i].at) = true;
    int64_t offset;
    FOR_EACH_WITHIN (at, loop)
        if (belongs(&self, at, OP_LOAD) && fitcl_contains(store->list, at) &&
            find_offset(&self, at, &offset))
            forward(code, &self, at, offset);
}

static bool is_long_store(const instruction *at)
{
    return at->op == OP_STORE && at->object->home == HOME_PRIVATE &&
           at->object->bytes >= SMALLEST_SERIES;
}

static void drop_late_stores(program *code)
{
    fitcl_number(code);
    const link_table last_loads = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOAD)
            NOTE(last_loads, at->object) = at;
    FOR_EACH_INSTRUCTION (at, code) {
        if (!is_long_store(at))
            continue;
        const instruction *last = NOTE(last_loads, at->object), *loop = fitcl_loop_since(at, 0);
        if (!last || last->position < (loop ? loop : at)->position)
            fitcl_unlink(at);
    }
}

bool fitcl_carry_series(program *code)
{
    const mark_table is_followed = NEW_TABLE(code);
    bool has_series = false;
    FOR_EACH_INSTRUCTION (at, code) {
        if (!is_long_store(at) || NOTE(is_followed, at) || !at->list->loops)
            continue;
        follow_series(code, at, is_followed);
        has_series = true;
    }
    if (has_series)
        drop_late_stores(code);
    return has_series;
}

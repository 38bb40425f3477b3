/*
 * Keeps only the latest rows of a history such as `level[day][cell]`, where a pass of the loop over
 * days reaches a few rows next to its own and nothing reads them afterwards. The rows then take
 * turns in a ring that fits a core's cache.
 */
#include "base/checked.h"
#include "compiler/memory/memory.h"

enum { SMALLEST_HISTORY = 1024, LEAST_SAVING = 4, PATIENCE = 1 << 14 };

typedef struct use {
    struct use *earlier;
    instruction *access;
    int64_t row; /* counted from the loop's counter */
} use;

typedef struct ring {
    struct ring *next;
    object *array;
    fitcl_type type;
    use *uses; /* the last one first */
    instruction *loop;
    counted_loop count;
    int64_t pitch, rows;
    bounds window;   /* of the rows that a pass reaches */
    bounds refilled; /* the columns that have to be zeros when a row comes round again */
} ring;

static bounds widened(bounds all, int64_t number)
{
    return (bounds){number < all.low ? number : all.low, number > all.high ? number : all.high};
}

static int64_t row_of(const ring *self, int64_t element)
{
    return element / self->pitch - (element % self->pitch < 0);
}

/* Whether the access stays within one row, at a fixed distance from the counter. */
static bool find_row(ring *self, use *each, const bounds_at *known)
{
    const linear_sum sum = fitcl_index_as_sum(each->access, known);
    const bounds rest = fitcl_bounds_without(&sum, self->count.counter);
    int64_t pitch = 0;
    for (size_t i = 0; i < sum.count; i++)
        pitch = sum.terms[i].value == self->count.counter ? sum.terms[i].factor : pitch;
    if (pitch <= 0 || (self->pitch && pitch != self->pitch))
        return false;
    self->pitch = pitch;
    each->row = row_of(self, rest.low);
    self->window = widened(self->window, each->row);
    return each->row == row_of(self, rest.high);
}

/* The rows up to the first pass's keep their places, and start as the array does. */
static int64_t first_rows(const ring *self)
{
    return self->count.start + self->window.high + 1;
}

static bool find_window(ring *self, const bounds_at *known)
{
    self->window = (bounds){INT64_MAX, INT64_MIN};
    for (use *each = self->uses; each; each = each->earlier) {
        const instruction *at = each->access;
        if (fitcl_accessed_type(at) != self->type ||
            (at->position > self->loop->position
                 ? !find_row(self, each, known)
                 : at->position < self->array->declaration->position ||
                       known[at->position].operands[INDEX].high >= first_rows(self) * self->pitch))
            return false;
    }
    for (self->rows = 1;
         self->rows < first_rows(self) || self->rows <= self->window.high - self->window.low;)
        self->rows *= 2;
    return first_rows(self) >= 0 && (size_t)(LEAST_SAVING * self->rows * self->pitch) <=
                                        self->array->bytes / fitcl_width(self->type);
}

/* False if a later row may be read as it started, and did not start as zeros. */
static bool find_refill(program *code, ring *self, const bounds_at *known)
{
    const object *array = self->array;
    self->refilled = (bounds){INT64_MAX, INT64_MIN};
    if (!array->starts_filled)
        return true;
    const uint64_t *early = fitcl_find_early_reads(
        code->space, &(read_question){array, self->type, array->declaration->next, self->loop->end,
                                      known, PATIENCE});
    size_t width = fitcl_width(self->type);
    for (size_t i = (size_t)(first_rows(self) * self->pitch); i < array->bytes / width; i++) {
        if (early && !fitcl_has_bit(early, i))
            continue;
        for (size_t byte = i * width; byte < fitcl_min((i + 1) * width, array->image_bytes); byte++)
            if (array->image[byte])
                return false;
        self->refilled = widened(self->refilled, (int64_t)i % self->pitch);
    }
    return true;
}

static bool plan_ring(program *code, ring *self, const bounds_at *known)
{
    const instruction *last = self->uses->access, *declaration = self->array->declaration;
    self->type = fitcl_accessed_type(last);
    self->loop = fitcl_loop_since(last, declaration->position);
    if (!self->loop || last->position > declaration->list->end)
        return false;
    self->count = fitcl_count_loop(self->loop);
    return self->count.passes > 0 && self->count.step == 1 && find_window(self, known) &&
           find_refill(code, self, known);
}

static instruction *row_at(program *code, const ring *self, int64_t distance)
{
    return fitcl_with(code, OP_ADD, fitcl_convert(code, self->count.counter, FITCL_I32), distance);
}

static instruction *start_in_ring(program *code, const ring *self, int64_t distance)
{
    return fitcl_with(code, OP_MULTIPLY,
                      fitcl_with(code, OP_AND, row_at(code, self, distance), self->rows - 1),
                      self->pitch);
}

static void close_ring(program *code, const ring *self)
{
    for (const use *each = self->uses; each && each->access->position > self->loop->position;
         each = each->earlier) {
        fitcl_insert_before(code, each->access);
        linear_sum column = fitcl_index_as_sum(each->access, NULL);
        column.constant -= each->row * self->pitch;
        for (size_t i = 0; i < column.count; i++)
            column.terms[i].factor *= column.terms[i].value != self->count.counter;
        each->access->operands[INDEX] = fitcl_binary(code, OP_ADD, fitcl_compute_sum(code, &column),
                                                     start_in_ring(code, self, each->row));
    }
    object *array = self->array;
    array->bytes = (size_t)(self->rows * self->pitch) * fitcl_width(self->type);
    array->declaration->operands[0] = fitcl_integer(code, FITCL_U64, (int64_t)array->bytes);
    array->image_bytes = fitcl_min(array->image_bytes, array->bytes);
    if (self->refilled.low > self->refilled.high)
        return;
    fitcl_insert_into(code, self->loop->body);
    instruction *first = fitcl_with(code, OP_ADD, start_in_ring(code, self, self->window.high + 1),
                                    self->refilled.low);
    instruction *column =
        fitcl_open_count(code, (size_t)(self->refilled.high - self->refilled.low + 1));
    fitcl_store(code, array, fitcl_binary(code, OP_ADD, column, first),
                fitcl_integer(code, self->type, 0));
    fitcl_close_count(code, column);
}

static ring *list_histories(program *code)
{
    const SIDE_TABLE(ring) rings = NEW_TABLE(code);
    ring *all = NULL;
    FOR_EACH_INSTRUCTION (at, code) {
        object *array = fitcl_is_access(at) ? at->object : NULL;
        if (!array || array->home != HOME_PRIVATE || !array->declaration ||
            array->bytes < SMALLEST_HISTORY)
            continue;
        ring *own = &NOTE(rings, array);
        if (!own->array) {
            *own = (ring){.next = all, .array = array};
            all = own;
        }
        use *added = BORROW(code->space, use);
        *added = (use){own->uses, at, 0};
        own->uses = added;
    }
    return all;
}

bool fitcl_form_rings(program *code)
{
    ring *all = list_histories(code);
    const bounds_at *known = all ? fitcl_find_bounds(code) : NULL;
    /* Planning relies on positions, which new instructions lack. */
    for (ring **link = &all; *link;) {
        if (plan_ring(code, *link, known))
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    for (const ring *each = all; each; each = each->next)
        close_ring(code, each);
    return all != NULL;
}

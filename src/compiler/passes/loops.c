/* Recognises loops that count, and marks the one that walks the genome. */
#include "compiler/passes/passes.h"

enum { WIDEST_SPAN = 4, FARTHEST_OFFSET = 1 << 20, MOST_STRAY_READS = 4 };

/* Strips `+ constant`, and conversions that keep the 32 bits of an index. */
static instruction *origin_of(instruction *value, int64_t *offset)
{
    for (*offset = 0;; value = value->operands[0]) {
        const instruction *added = value->op == OP_ADD ? value->operands[1] : NULL;
        int32_t distance = added && fitcl_is_constant(added) ? (int32_t)added->integer : INT32_MAX;
        if (!fitcl_is_whole(value->type) || fitcl_width(value->type) < sizeof(int32_t))
            return NULL;
        if (distance >= -FARTHEST_OFFSET && distance <= FARTHEST_OFFSET &&
            (fitcl_width(value->type) == sizeof(int32_t) || distance == added->integer))
            *offset += distance;
        else if (value->op != OP_CONVERT)
            return value;
    }
}

/* Whether nothing between a counter and `value` wraps round while it goes from `from` to `to`. */
static bool stays_exact(instruction *value, int64_t from, int64_t to)
{
    for (;; value = value->operands[0]) {
        int64_t offset, least = fitcl_is_signed(value->type) ? INT32_MIN : 0;
        const instruction *counter = origin_of(value, &offset);
        if ((from < to ? from : to) + offset < least ||
            (from < to ? to : from) + offset > INT32_MAX)
            return false;
        if (value == counter)
            return true;
    }
}

/* `next` is the counter's value for the next pass. */
static int64_t passes_of(const instruction *test, instruction *next, int64_t start)
{
    int64_t offset, step;
    const instruction *counter = origin_of(next, &step);
    int64_t stride = step < 0 ? -step : step;
    if (!counter || stride <= 0 || test->op != OP_NOT ||
        !fitcl_is_comparison(test = test->operands[0]))
        return -1;
    bool rises = fitcl_is_constant(test->operands[1]);
    const instruction *limit = test->operands[rises];
    instruction *tested = test->operands[!rises];
    if (!fitcl_is_constant(limit) || origin_of(tested, &offset) != counter ||
        test->op == OP_EQUAL || (test->op == OP_UNEQUAL ? step != 1 : rises != (step > 0)) ||
        limit->integer != (int32_t)limit->integer || start != (int32_t)start ||
        (limit->integer < 0 && !fitcl_is_signed(limit->type)))
        return -1;
    int64_t first = start + offset;
    int64_t span =
        (step > 0 ? limit->integer - first : first - limit->integer) + (test->op == OP_AT_MOST);
    int64_t passes = span > 0 ? (span + stride - 1) / stride : 0, last = start + passes * step;
    bool is_exact =
        stays_exact(tested, start, last) && (!passes || stays_exact(next, start, last - step));
    return is_exact && (span >= 0 || test->op != OP_UNEQUAL) ? passes : -1;
}

counted_loop fitcl_count_loop(const instruction *loop)
{
    counted_loop found = {.test = loop && loop->op == OP_LOOP ? loop->body->first : NULL,
                          .passes = -1};
    while (found.test && (found.test->op <= OP_GET || found.test->op >= OP_WALK_START) &&
           !found.test->body)
        found.test = found.test->next;
    const instruction *leaves =
        found.test && found.test->op == OP_IF ? found.test->body->last : NULL;
    if (!leaves || leaves->op != OP_EXIT || leaves->target != loop)
        return found;
    for (instruction *at = loop->body->first; at != found.test && found.passes < 0; at = at->next) {
        const instruction *start = at->op == OP_GET ? at->variable->sets : NULL;
        const instruction *next = start ? start->set.next : NULL;
        int64_t step;
        if (!next || next->set.next || next->list != loop->body ||
            start->position > loop->position || start->position != at->variable->life.begin ||
            origin_of(next->operands[0], &step) != at || !step)
            continue;
        /* An outer loop may hand on the counter as this one has left it. */
        int64_t passes =
            fitcl_is_constant(start->operands[0]) && !fitcl_loop_since(loop, start->position)
                ? passes_of(found.test->operands[0], next->operands[0], start->operands[0]->integer)
                : -1;
        if (!found.counter || passes >= 0)
            found = (counted_loop){at, found.test, step, passes,
                                   passes < 0 ? 0 : start->operands[0]->integer};
    }
    return found;
}

bool fitcl_has_one_exit(const instruction *loop)
{
    size_t exits = 0;
    FOR_EACH_WITHIN (at, loop)
        exits += at->op == OP_EXIT && at->target->position <= loop->position;
    return exits == 1;
}

bool fitcl_runs_to_its_count(const instruction *loop)
{
    return fitcl_count_loop(loop).passes >= 0 && fitcl_has_one_exit(loop);
}

/* A walk is the one loop that reads genes, and only those next to its counter. */
typedef struct walk {
    instruction *loop;
    counted_loop count;
    int64_t lowest, highest;
    size_t stray_reads;
} walk;

static bool joins_walk(walk *self, instruction *read)
{
    instruction *loop = fitcl_loop_since(read, 0);
    if (!loop)
        return ++self->stray_reads <= MOST_STRAY_READS;
    if (!self->loop)
        *self = (walk){loop, fitcl_count_loop(loop), INT64_MAX, INT64_MIN, self->stray_reads};
    const instruction *counter = self->count.counter;
    int64_t offset;
    if (loop != self->loop || read->list->loops != 1 || !counter || self->count.step != 1 ||
        counter->varies || read->position < self->count.test->end ||
        origin_of(read->operands[INDEX], &offset) != counter)
        return false;
    self->lowest = offset < self->lowest ? offset : self->lowest;
    self->highest = offset > self->highest ? offset : self->highest;
    return self->highest - self->lowest <= WIDEST_SPAN;
}

static void add_walk_step(program *code, const walk *self, operation op, instruction *counter)
{
    instruction *newest =
        fitcl_with(code, OP_ADD, fitcl_convert(code, counter, FITCL_I32), self->highest);
    fitcl_append(code, op, TYPE_NONE, newest, NULL, NULL)->walk.span =
        (int)(self->highest - self->lowest);
}

void fitcl_shape_loops(program *code, bool *walks)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOOP)
            at->loop.passes = fitcl_count_loop(at).passes;
    walk found = {0};
    *walks = false;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_GENE && !joins_walk(&found, at))
            return;
    if (!(*walks = found.loop != NULL))
        return;
    found.loop->loop.is_walk = true;
    FOR_EACH_WITHIN (at, found.loop) {
        int64_t offset;
        if (at->op != OP_GENE)
            continue;
        origin_of(at->operands[INDEX], &offset);
        at->gene.is_near = true;
        at->gene.distance = (int)(offset - found.lowest);
    }
    fitcl_insert_before(code, found.loop);
    add_walk_step(code, &found, OP_WALK_START, fitcl_get(code, found.count.counter->variable));
    fitcl_insert_after(code, found.count.test);
    add_walk_step(code, &found, OP_WALK_ON, found.count.counter);
}

void fitcl_drop_walk(program *code)
{
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op == OP_GENE)
            at->gene.is_near = false;
        if (at->op == OP_LOOP)
            at->loop.is_walk = false;
        if (at->op == OP_WALK_START || at->op == OP_WALK_ON)
            fitcl_unlink(at);
    }
}

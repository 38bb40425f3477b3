/*
 * Whether each pass of a loop writes the elements of an array before it reads them. One pass is
 * played through, with the counters of its inner loops, keeping the set of elements that are
 * written on every path so far.
 */
#include "compiler/gpu/dependence.h"

#include <string.h>

enum { MOST_ELEMENTS = 8192, MOST_STEPS = 1 << 20 };

typedef struct element_set {
    uint64_t words[MOST_ELEMENTS / 64];
} element_set;

/* A construct that is being played. */
typedef struct scope {
    struct scope *outer;
    const instruction *construct;
    element_set at_exits; /* written on every way out of it */
    counted_loop count;
    int64_t value; /* of the counter */
    bool is_counter_used;
} scope;

typedef struct player {
    const loop_facts *facts;
    const object *array;
    fitcl_type type;
    scope *inner;
    size_t steps;
    bool has_failed;
} player;

static void intersect(element_set *set, const element_set *other)
{
    for (size_t i = 0; i < MOST_ELEMENTS / 64; i++)
        set->words[i] &= other->words[i];
}

/* What cannot be reached has written everything. */
static void fill_set(element_set *set)
{
    memset(set, 0xff, sizeof *set);
}

/* -1 unless the counters give it. */
static int64_t index_now(const player *self, const instruction *access)
{
    const linear_sum sum = fitcl_index_as_sum(access, NULL);
    uint64_t index = (uint64_t)sum.constant;
    for (const linear_term *term = sum.terms; term < sum.terms + sum.count; term++) {
        scope *loop = self->inner;
        while (loop && loop->count.counter != term->value)
            loop = loop->outer;
        if (!loop)
            return -1;
        loop->is_counter_used = true;
        index += (uint64_t)term->factor * (uint64_t)loop->value;
    }
    return (uint32_t)index;
}

static void play_access(player *self, const instruction *at, element_set *written)
{
    int64_t index = index_now(self, at), length = (int64_t)fitcl_length_of(self->facts->code, at);
    self->type = self->type ? self->type : fitcl_accessed_type(at);
    self->has_failed |= self->type != fitcl_accessed_type(at) || length > MOST_ELEMENTS;
    if (self->has_failed || index >= length)
        return;
    if (at->op == OP_STORE) {
        if (index >= 0)
            written->words[index / 64] |= (uint64_t)1 << index % 64;
        return;
    }
    const bounds read =
        index >= 0 ? (bounds){index, index} : self->facts->bounds[at->position].operands[INDEX];
    for (int64_t i = read.low > 0 ? read.low : 0; i <= read.high && i < length; i++, self->steps++)
        self->has_failed |= !(written->words[i / 64] >> i % 64 & 1);
}

static void play(player *self, const instruction *first, element_set *written);

static void play_construct(player *self, const instruction *at, element_set *written)
{
    scope own = {.outer = self->inner, .construct = at};
    fill_set(&own.at_exits);
    if (at->op == OP_LOOP)
        own.count = fitcl_count_loop(at);
    self->inner = &own;
    if (own.count.passes > 0) {
        own.value = own.count.counter->variable->sets->operands[0]->integer;
        /* Where no index depends on the counter, the other passes do as the first. */
        for (int64_t pass = 0;
             pass < own.count.passes && (!pass || own.is_counter_used) && !self->has_failed;
             pass++, own.value += own.count.step) {
            play(self, own.count.test->otherwise->first, written);
            play(self, own.count.test->next, written);
        }
        own.count.counter = NULL;
        play(self, own.count.test->body->first, written);
    } else {
        own.count.counter = NULL;
        play(self, at->body->first, written);
    }
    if (at->op == OP_LOOP)
        fill_set(written);
    intersect(written, &own.at_exits);
    self->inner = own.outer;
}

static void play(player *self, const instruction *first, element_set *written)
{
    for (const instruction *at = first; at && !self->has_failed; at = at->next) {
        self->has_failed |= (self->steps += at->op == OP_IF || at->body ? 16 : 1) > MOST_STEPS;
        if (at->object == self->array && fitcl_is_access(at)) {
            play_access(self, at, written);
        } else if (at->op == OP_EXIT) {
            for (scope *each = self->inner; each; each = each->outer)
                if (each->construct == at->target)
                    intersect(&each->at_exits, written);
            fill_set(written);
        } else if (at->op == OP_IF) {
            element_set other = *written;
            play(self, at->body->first, written);
            play(self, at->otherwise->first, &other);
            intersect(written, &other);
        } else if (at->body) {
            play_construct(self, at, written);
        }
    }
}

static bool writes_first(const loop_facts *facts, const instruction *loop, const object *array)
{
    if (array->declaration && fitcl_is_within(array->declaration, loop))
        return true;
    player self = {.facts = facts, .array = array};
    play(&self, loop->body->first, &(element_set){0});
    return !self.has_failed;
}

bool fitcl_is_scratch_of(const loop_facts *facts, const instruction *loop, const object *array)
{
    if (!writes_first(facts, loop, array))
        return false;
    /* A read that may come later must lie in another loop of this kind. */
    const instruction *outermost = fitcl_loop_since(loop, 0);
    for (const instruction *at = outermost ? outermost : loop; at;) {
        const instruction *other = at == loop ? loop : NULL;
        if (at->op == OP_LOAD && at->object == array) {
            for (other = at->list->owner;
                 other && !fitcl_is_within(loop, other) &&
                 (other->op != OP_LOOP || !writes_first(facts, other, array));)
                other = other->list->owner;
            if (!other || fitcl_is_within(loop, other))
                return false;
        }
        at = other ? fitcl_past(other) : fitcl_following(at);
    }
    return true;
}

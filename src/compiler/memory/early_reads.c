/*
 * Finds the elements of an array that may be read before they are written. The code is played
 * through, with the counters of its loops, keeping the elements that are written on every path so
 * far. They stand in a log, so that a branch can take back its own.
 */
#include "base/checked.h"
#include "compiler/memory/memory.h"

#include <limits.h>
#include <string.h>

enum { LONGEST_PLAYED = 1 << 23, STEPS_FOR_AN_ELEMENT = 48 };

typedef struct element_list {
    uint32_t *items;
    size_t count, room;
} element_list;

/* An access to the array, an exit, or a construct that holds either. */
typedef struct step {
    struct step *next, *outer, *body, *otherwise;
    const instruction *at;

    bool has_index; /* the counters give it */
    linear_sum index;
    struct step *loops[MOST_TERMS]; /* of the terms; or the target of an exit, if that is played */

    counted_loop count;
    int64_t value; /* of the counter */
    bool is_counter_used;

    /* Of the log from `start` on, what is written on every way to the end of the construct. */
    bool is_left;
    element_list kept;
    size_t start, unchanged; /* the log has never been shorter than the second since the last way */
} step;

typedef struct player {
    const read_question *question;
    workspace *space;
    size_t length, steps_left;
    uint64_t *written, *early;
    element_list log;
    step *inner;
    size_t accesses;
    unsigned outermost_target;
} player;

static void find_index(const player *self, step *access)
{
    access->index = fitcl_index_as_sum(access->at, NULL);
    for (size_t i = 0; i < access->index.count; i++) {
        step *loop = self->inner;
        while (loop && loop->count.counter != access->index.terms[i].value)
            loop = loop->outer;
        if (!(access->loops[i] = loop))
            return;
    }
    for (size_t i = 0; i < access->index.count; i++)
        access->loops[i]->is_counter_used = true;
    access->has_index = true;
}

static step *plan(player *self, const instruction *first, step *rest);

/* A loop that counts has its passes as `body`, and the way out behind them as `otherwise`. */
static bool plan_construct(player *self, step *own)
{
    const instruction *at = own->at;
    size_t accesses = self->accesses;
    unsigned target_before = self->outermost_target;
    self->outermost_target = UINT_MAX;
    self->inner = own;
    const counted_loop count = own->count = fitcl_count_loop(at);
    own->count.counter = NULL;
    own->otherwise = plan(self,
                          count.passes > 0 ? count.test->body->first
                          : at->otherwise  ? at->otherwise->first
                                           : NULL,
                          NULL);
    own->count.counter = count.passes > 0 ? count.counter : NULL;
    own->body = count.passes > 0
                    ? plan(self, count.test->otherwise->first, plan(self, count.test->next, NULL))
                    : plan(self, at->body->first, NULL);
    self->inner = own->outer;
    bool matters = self->accesses > accesses || self->outermost_target < at->position;
    self->outermost_target = (unsigned)fitcl_min(self->outermost_target, target_before);
    return matters;
}

static step *plan(player *self, const instruction *first, step *rest)
{
    const read_question *question = self->question;
    step *steps = NULL, **end = &steps;
    for (const instruction *at = first; at && at->position <= question->last; at = at->next) {
        bool is_access = fitcl_is_access(at) && at->object == question->array &&
                         fitcl_accessed_type(at) == question->type;
        if (!is_access && !at->body && at->op != OP_EXIT)
            continue;
        step *own = BORROW(self->space, step);
        *own = (step){.at = at, .outer = self->inner};
        if (is_access) {
            self->accesses++;
            find_index(self, own);
        } else if (at->op == OP_EXIT) {
            self->outermost_target =
                (unsigned)fitcl_min(self->outermost_target, at->target->position);
            for (step *each = self->inner; each; each = each->outer)
                own->loops[0] = each->at == at->target ? each : own->loops[0];
        } else if (!plan_construct(self, own)) {
            continue;
        }
        *end = own;
        end = &own->next;
    }
    *end = rest;
    return steps;
}

static bool spend(player *self, size_t steps)
{
    self->steps_left -= fitcl_min(steps, self->steps_left);
    return self->steps_left;
}

static void write_element(player *self, uint32_t index)
{
    if (!fitcl_has_bit(self->written, index))
        self->log.items[self->log.count++] = index;
    self->written[index / 64] |= (uint64_t)1 << index % 64;
}

static void read_elements(player *self, bounds read)
{
    if (read.high < 0 || read.low >= (int64_t)self->length)
        return;
    size_t low = read.low > 0 ? (size_t)read.low : 0,
           high = fitcl_min((size_t)read.high, self->length - 1);
    for (size_t word = low / 64; word <= high / 64 && spend(self, 1); word++)
        self->early[word] |= ~self->written[word] &
                             UINT64_MAX << (word == low / 64 ? low % 64 : 0) &
                             UINT64_MAX >> (word == high / 64 ? 63 - high % 64 : 0);
}

static void play_access(player *self, const step *access)
{
    uint32_t index = (uint32_t)access->index.constant;
    for (size_t i = 0; access->has_index && i < access->index.count; i++)
        index += (uint32_t)access->index.terms[i].factor * (uint32_t)access->loops[i]->value;
    if (access->at->op == OP_LOAD)
        read_elements(self, access->has_index
                                ? (bounds){index, index}
                                : self->question->bounds[access->at->position].operands[INDEX]);
    else if (access->has_index && index < self->length)
        write_element(self, index);
}

/* Notes one more way to the end of a construct. */
static void arrive(player *self, step *construct)
{
    element_list *kept = &construct->kept;
    if (!construct->is_left) {
        kept->count = self->log.count - construct->start;
        if (kept->count >= kept->room)
            kept->items =
                fitcl_borrow(self->space, kept->room = 2 * kept->count + 1, sizeof(uint32_t));
        memcpy(kept->items, self->log.items + construct->start, kept->count * sizeof(uint32_t));
        construct->unchanged = self->log.count;
        construct->is_left = true;
        spend(self, kept->count);
        return;
    }
    size_t count = construct->unchanged - construct->start;
    spend(self, kept->count - count);
    for (size_t i = count; i < kept->count; i++)
        if (fitcl_has_bit(self->written, kept->items[i]))
            kept->items[count++] = kept->items[i];
    kept->count = count;
}

/* To where the innermost construct started. */
static void take_back(player *self)
{
    size_t start = self->inner->start;
    spend(self, self->log.count - start);
    while (self->log.count > start) {
        uint32_t index = self->log.items[--self->log.count];
        self->written[index / 64] &= ~((uint64_t)1 << index % 64);
    }
    for (step *each = self->inner; each; each = each->outer)
        each->unchanged = fitcl_min(each->unchanged, start);
}

static bool play(player *self, step *first);

static void play_passes(player *self, step *loop)
{
    const counted_loop *count = &loop->count;
    loop->value = count->start;
    /* Where no index depends on the counter, the other passes do as the first. */
    for (int64_t pass = 0; pass < (loop->is_counter_used ? count->passes : 1); pass++) {
        if (!spend(self, 1) || !play(self, loop->body))
            return;
        loop->value += count->step;
    }
    play(self, loop->otherwise);
}

static bool play_construct(player *self, step *own)
{
    self->inner = own;
    own->start = self->log.count;
    own->is_left = false;
    if (own->count.counter)
        play_passes(self, own);
    else if (play(self, own->body) && own->at->op != OP_LOOP)
        arrive(self, own);
    if (own->at->op == OP_IF) {
        take_back(self);
        if (play(self, own->otherwise))
            arrive(self, own);
    }
    take_back(self);
    for (size_t i = 0; own->is_left && i < own->kept.count; i++)
        write_element(self, own->kept.items[i]);
    self->inner = own->outer;
    return own->is_left;
}

/* Returns whether the end of the steps is reached. */
static bool play(player *self, step *first)
{
    for (step *each = first; each && spend(self, 1); each = each->next) {
        if (each->at->op == OP_EXIT) {
            if (each->loops[0])
                arrive(self, each->loops[0]);
            return false;
        }
        if (!each->at->body)
            play_access(self, each);
        else if (!play_construct(self, each))
            return false;
    }
    return true;
}

const uint64_t *fitcl_find_early_reads(workspace *space, const read_question *question)
{
    player self = {question, space, .length = question->array->bytes / fitcl_width(question->type)};
    if (self.length > LONGEST_PLAYED)
        return NULL;
    self.steps_left = question->patience + STEPS_FOR_AN_ELEMENT * self.length;
    self.written = fitcl_borrow(space, self.length / 64 + 1, sizeof(uint64_t));
    self.early = fitcl_borrow(space, self.length / 64 + 1, sizeof(uint64_t));
    self.log.items = fitcl_borrow(space, self.length, sizeof(uint32_t));
    play(&self, plan(&self, question->first, NULL));
    return self.steps_left ? self.early : NULL;
}

/*
 * Cuts a GPU's loops along the genome into strips, each of which starts by fetching its genes: a
 * few wide loads into registers, or a window in local memory that the whole group fills with
 * coalesced loads. See cl/function/function_group.cl.
 */
#include "base/checked.h"
#include "compiler/gpu/dependence.h"

enum {
    LONGEST_STRIDE = 4, /* genes from one pass to the next */
    WIDEST_SPAN = 8,
    FEWEST_PASSES = 8,
    HEAVIEST_STRIP = 700,
};

/* Pass p of the loop reads genes from `first` + p * `stride` on, and up to `span` more. */
typedef struct walk {
    instruction *loop;
    counted_loop count;
    int64_t first, stride, span;
    int64_t passes; /* of a strip */
    int64_t genes;  /* that a strip fetches */
} walk;

/* The gene that `read` takes in the first pass; -1 unless it moves with the counter. */
static int64_t first_gene(walk *self, const instruction *read)
{
    if (read->op != OP_GENE || read->position < self->count.test->end)
        return -1;
    const linear_sum sum = fitcl_index_as_sum(read, NULL);
    int64_t factor =
        sum.count == 1 && sum.terms->value == self->count.counter ? sum.terms->factor : 0;
    if (factor < -LONGEST_STRIDE || factor > LONGEST_STRIDE)
        return -1;
    int64_t stride = factor * self->count.step;
    if (stride < 1 || stride > LONGEST_STRIDE || (self->stride && stride != self->stride))
        return -1;
    self->stride = stride;
    return factor * self->count.start + sum.constant;
}

static bool find_walk(walk *self, instruction *loop)
{
    *self = (walk){loop, fitcl_count_loop(loop), .first = INT64_MAX};
    int64_t last = -1;
    if (self->count.passes < FEWEST_PASSES || self->count.test->otherwise->first)
        return false;
    FOR_EACH_WITHIN (at, loop) {
        int64_t gene = first_gene(self, at);
        self->first = gene >= 0 && gene < self->first ? gene : self->first;
        last = gene > last ? gene : last;
    }
    self->span = last - self->first;
    return self->stride && last >= 0 && self->span <= WIDEST_SPAN;
}

/* The group meets at each window, so all of its threads must run every pass. */
static bool is_run_by_all(const program *code, const instruction *loop, bool drops_guards)
{
    for (const instruction *outer = loop->list->owner; outer; outer = outer->list->owner)
        if (outer->op != OP_BLOCK)
            return false;
    for (const instruction *at = code->body.first; at && at->position <= loop->end;
         at = fitcl_following(at))
        if ((at->op == OP_GUARD && !drops_guards) ||
            (at->op == OP_EXIT && at->target != loop && fitcl_is_within(loop, at->target)))
            return false;
    return fitcl_runs_to_its_count(loop);
}

/* Whether nothing happens at the loop's test but that it ends. */
static bool just_ends(const walk *self)
{
    return self->count.test->body->first->op == OP_EXIT;
}

static void plan_window(const program *code, walk *self)
{
    self->genes = (int64_t)fitcl_window_genes(code->gene_type);
    self->passes = (self->genes - 1 - self->span) / self->stride + 1;
}

static bool suits_window(const program *code, walk *self, bool drops_guards)
{
    plan_window(code, self);
    return self->count.passes > self->passes / 2 && just_ends(self) &&
           is_run_by_all(code, self->loop, drops_guards);
}

/* A strip starts at a whole vector, and is written out so that its genes stay in registers. */
static bool plan_several(const program *code, walk *self)
{
    int64_t width = (int64_t)fitcl_width(code->gene_type), vector = width == 8 ? 2 : 4;
    int64_t weight = fitcl_weight_from(self->loop->body->first, HEAVIEST_STRIP);
    self->span += self->first % vector;
    self->first -= self->first % vector;
    self->passes = 1;
    while (self->passes * self->stride % vector)
        self->passes *= 2;
    if (self->passes * self->stride < 2 * vector && 2 * self->passes * weight < HEAVIEST_STRIP)
        self->passes *= 2;
    self->genes = (int64_t)fitcl_round_up(
        (size_t)((self->passes - 1) * self->stride + self->span + 1), (size_t)vector);
    return self->passes * weight < HEAVIEST_STRIP;
}

static void read_from(program *code, walk *self, object *strip, instruction *pass)
{
    for (instruction *at = self->loop->body->first; at && fitcl_contains(self->loop->body, at);
         at = fitcl_following(at)) {
        int64_t gene = first_gene(self, at);
        if (gene < 0)
            continue;
        fitcl_insert_before(code, at);
        instruction *index = fitcl_with(
            code, OP_ADD, fitcl_with(code, OP_MULTIPLY, pass, self->stride), gene - self->first);
        fitcl_replace(at, fitcl_load(code, strip, at->type, index));
    }
}

/* The loop becomes the outer one, and so remains the target of its exits. */
static void cut(program *code, walk *self, object *strip)
{
    instruction *loop = self->loop, *body = loop->body->first, *test = self->count.test;
    const int64_t all = self->count.passes, rest = all % self->passes;
    const bool is_unrolled = strip->home == HOME_PRIVATE;
    fitcl_insert_before(code, loop);
    variable *done = fitcl_variable_from(code, fitcl_int(code, 0));
    fitcl_insert_before(code, body);
    instruction *before = fitcl_get(code, done),
                *after = fitcl_with(code, OP_ADD, before, self->passes);
    instruction *first =
        fitcl_with(code, OP_ADD, fitcl_with(code, OP_MULTIPLY, before, self->stride), self->first);
    fitcl_append(code, OP_FETCH, TYPE_NONE, first, NULL, NULL)->object = strip;
    instruction *count = fitcl_int(code, self->passes);
    if (rest && !is_unrolled)
        count = fitcl_select(code, fitcl_with(code, OP_AT_MOST, after, all), count,
                             fitcl_int(code, rest));
    instruction *pass = fitcl_open_count_to(code, count);
    pass->list->owner->loop.unrolling = is_unrolled ? UNROLL_WHOLE : 0;
    fitcl_move(body, NULL, pass->list, NULL);
    fitcl_close_count(code, pass);
    fitcl_set(code, done, after);
    if (just_ends(self) && !(rest && is_unrolled)) {
        fitcl_exit_if(code, fitcl_unary(code, OP_NOT, fitcl_with(code, OP_LESS, after, all)), loop);
        fitcl_unlink(test);
    } else {
        /* The loop can end at only one place of a strip. */
        fitcl_insert_before(code, test);
        test->operands[0] =
            fitcl_binary(code, OP_AND, test->operands[0], fitcl_with(code, OP_EQUAL, pass, rest));
    }
    read_from(code, self, strip, pass);
}

static object *new_strip(program *code, const walk *self, object_home home)
{
    object *strip = fitcl_new_object(code, "strip", home);
    strip->bytes = (size_t)self->genes * fitcl_width(code->gene_type);
    strip->is_sized = true;
    return strip;
}

void fitcl_find_strips(const program *code, function_traits *traits)
{
    FOR_EACH_INSTRUCTION (at, code) {
        walk found;
        if (at->op != OP_LOOP || code->gene_type == FITCL_BIT || !find_walk(&found, at))
            continue;
        traits->fits_window = traits->fits_window || suits_window(code, &found, true);
        traits->fits_strips |= plan_several(code, &found);
    }
}

void fitcl_cut_strips(program *code, const code_form *form)
{
    const mark_table gets_window = NEW_TABLE(code);
    object *window = NULL;
    for (instruction *at = code->body.first, *next; at; at = next) {
        walk found;
        bool walks = at->op == OP_LOOP && find_walk(&found, at);
        NOTE(gets_window, at) =
            walks && form->fetches == FETCH_WINDOW && suits_window(code, &found, false);
        next = walks ? fitcl_past(at) : fitcl_following_usual(at);
    }
    for (instruction *at = code->body.first, *next; at; at = next) {
        walk found;
        bool walks = at->op == OP_LOOP && find_walk(&found, at);
        next = walks ? fitcl_past(at) : fitcl_following_usual(at);
        if (walks && NOTE(gets_window, at)) {
            plan_window(code, &found);
            window = window ? window : new_strip(code, &found, HOME_LOCAL);
            /* One more than the group, so that its rows and its columns both lie in all banks. */
            window->pitch = form->threads + 1;
            cut(code, &found, window);
        } else if (walks && plan_several(code, &found)) {
            cut(code, &found, new_strip(code, &found, HOME_PRIVATE));
        }
    }
}

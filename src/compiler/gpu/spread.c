/*
 * Spreads loops over the threads of a team. Each becomes rounds of one pass for each thread:
 *
 *     for (done = 0; done < passes; done += threads) {
 *         meet
 *         the map of pass done + thread, which leaves its values in slots
 *         meet
 *         the folds of this round's passes, in their order, by all threads
 *     }
 *     the pass in which the loop's test fails
 *
 * The map only notes a guard that fails, or an exit that it takes. The fold repeats either in its
 * place, and so comes to the same end as the plain loop. Only a round in which some guard has
 * failed takes the fold that looks for it.
 */
#include "compiler/gpu/dependence.h"

#include <stdlib.h>

enum { HEAVIEST_UNROLLED_FOLD = 8 };

/* A variable of the map, whose last value goes to the fold. */
typedef struct handover {
    struct handover *next;
    variable *held;
    object *slots;
    const instruction *origin; /* the value that it holds or the exit that it notes; may be NULL */
    instruction *taken;        /* in the fold that is being made */
} handover;

typedef struct spreader {
    program *code;
    const loop_facts *facts;
    const division *divided;
    const pass_count *count;
    copier copying;
    instruction *whole, *map;
    instruction *starts[MOST_COUNTERS];
    handover *handovers, *way, *index;
    bool checks; /* the fold that is being made repeats the map's guards */
} spreader;

static instruction *constant_like(program *code, const instruction *model, int64_t value)
{
    return fitcl_integer(code, model->type, value);
}

/* What a counter's expression, or one that no pass changes, comes to in front of the loop. */
static instruction *first_value(const spreader *self, instruction *value)
{
    if (!value || !fitcl_is_within(value, self->divided->loop))
        return value;
    instruction *operands[OPERANDS];
    for (size_t i = 0; i < OPERANDS; i++)
        operands[i] = first_value(self, value->operands[i]);
    instruction *made = fitcl_copy_alone(&self->copying, value);
    NOTE(self->copying.copies, value) = NULL;
    for (size_t i = 0; i < OPERANDS; i++)
        made->operands[i] = operands[i];
    fitcl_defuse(self->code, made);
    fitcl_insert_after(self->code, made);
    return made;
}

static instruction *count_passes(const spreader *self)
{
    program *code = self->code;
    const pass_count *count = self->count;
    fitcl_type type = count->most < 0x1p30 ? FITCL_I32 : FITCL_U64;
    if (count->certain >= 0)
        return fitcl_integer(code, type, count->certain);
    instruction *first = first_value(self, count->moving), *limit = first_value(self, count->limit);
    instruction *lower = count->step > 0 ? first : limit, *upper = count->step > 0 ? limit : first;
    fitcl_type wraps = fitcl_unsigned_type(first->type);
    instruction *span = fitcl_binary(code, OP_SUBTRACT, fitcl_convert(code, upper, wraps),
                                     fitcl_convert(code, lower, wraps));
    instruction *passes =
        fitcl_with(code, OP_DIVIDE, fitcl_with(code, OP_ADD, span, -(count->relation == OP_LESS)),
                   llabs(count->step));
    if (count->relation != OP_UNEQUAL)
        passes = fitcl_select(code, fitcl_binary(code, count->relation, lower, upper),
                              fitcl_with(code, OP_ADD, passes, 1), constant_like(code, passes, 0));
    /* There are more only if a guard or another exit ends the loop first. */
    if (type == FITCL_I32 && fitcl_width(wraps) >= sizeof(int32_t))
        passes = fitcl_select(code, fitcl_with(code, OP_LESS, passes, (int64_t)count->most), passes,
                              constant_like(code, passes, (int64_t)count->most));
    return fitcl_convert(code, passes, type);
}

/* Gives the counters the values with which that pass starts. */
static void set_counters(const spreader *self, instruction *pass)
{
    program *code = self->code;
    for (size_t i = 0; i < self->count->counter_count; i++) {
        const loop_counter *counter = &self->count->counters[i];
        variable *held = counter->write->variable;
        fitcl_type type = fitcl_width(held->type) < sizeof(int32_t) ? FITCL_I32 : held->type;
        instruction *moved =
            fitcl_with(code, OP_MULTIPLY, fitcl_convert(code, pass, type), counter->step);
        moved = fitcl_binary(code, OP_ADD, moved, fitcl_convert(code, self->starts[i], type));
        fitcl_set(code, held, fitcl_convert(code, moved, held->type));
    }
}

static handover *hand_over(spreader *self, variable *held, const instruction *origin)
{
    program *code = self->code;
    handover *made = NEW(code->space, handover);
    *made = (handover){self->handovers, held, fitcl_new_slots(code, held->type, code->threads),
                       origin, NULL};
    return self->handovers = made;
}

/* Keeps a value of the map for the fold. Where the map does not get there, it is zero. */
static void keep(spreader *self, const instruction *origin, instruction *value)
{
    program *code = self->code;
    instruction *set = fitcl_set(code, fitcl_new_variable(code, value->type), value);
    hand_over(self, set->variable, origin);
    fitcl_insert_before(code, self->map);
    fitcl_set(code, set->variable, constant_like(code, value, 0));
    fitcl_insert_after(code, set);
}

static bool is_left_out(const spreader *self, const instruction *at)
{
    return at == self->count->branch || at == self->count->test || at->op == OP_DECLARE;
}

static void copy_arms(spreader *self, const instruction *at, instruction *made,
                      void (*copy)(spreader *, const instruction_list *))
{
    for (size_t arm = 0; at->body && arm < 1U + (at->op == OP_IF); arm++) {
        fitcl_insert_into(self->code, arm ? made->otherwise : made->body);
        copy(self, arm ? at->otherwise : at->body);
        fitcl_insert_after(self->code, made);
    }
}

/* The map reads its variables for a construct of the fold, which cannot change them. */
static void read_for_fold(spreader *self, const instruction *construct)
{
    FOR_EACH_WITHIN (at, construct)
        if (fitcl_role(self->divided, at)->is_passed)
            keep(self, at, fitcl_get(self->code, at->variable));
}

static void copy_map(spreader *self, const instruction_list *list)
{
    program *code = self->code;
    const division *divided = self->divided;
    for (instruction *at = list->first; at; at = at->next) {
        const pass_role *role = fitcl_role(divided, at);
        code->place = at->place;
        if (role->cause && at->body)
            read_for_fold(self, at);
        if (role->cause || is_left_out(self, at))
            continue;
        if (at->op == OP_EXIT && fitcl_is_within(at->target, divided->loop) &&
            fitcl_holds_fold(divided, at->target))
            keep(self, at, fitcl_integer(code, TYPE_TRUTH, 1));
        /* Such an index belongs to a pass that the fold never reaches. */
        if (divided->is_blind && fitcl_is_access(at))
            fitcl_exit_if(
                code,
                fitcl_is_outside(code, at, fitcl_copy_of(&self->copying, at->operands[INDEX])),
                self->map);
        instruction *made = fitcl_copy_alone(&self->copying, at);
        if (divided->is_blind && fitcl_may_trap(made))
            fitcl_defuse(code, made);
        fitcl_insert_after(code, made);
        copy_arms(self, at, made, copy_map);
        if (role->is_passed)
            keep(self, at, made);
    }
}

/* What was proved of the body holds only for counters that the plain loop may reach. */
static void leave_beyond_bounds(const spreader *self)
{
    program *code = self->code;
    for (size_t i = 0; i < self->count->counter_count; i++) {
        const instruction *read = self->count->counters[i].read;
        const bounds known = self->facts->bounds[read->position].value;
        instruction *now = fitcl_get(code, read->variable);
        fitcl_exit_if(code, fitcl_with(code, OP_LESS, now, known.low), self->map);
        if (known.high < INT64_MAX)
            fitcl_exit_if(code,
                          fitcl_binary(code, OP_LESS, constant_like(code, now, known.high), now),
                          self->map);
    }
}

static bool is_exported(const spreader *self, const instruction *leaves, const variable *held)
{
    return held->id <= self->divided->variable_count && self->divided->map_sets[held->id] &&
           fitcl_has_bit(self->facts->live.at_end[leaves->target->position], held->id);
}

static bool leaves_from_map(const spreader *self, const instruction *at)
{
    const instruction *branch = self->count->branch;
    return at->op == OP_EXIT && !fitcl_is_within(at->target, self->divided->loop) &&
           !fitcl_role(self->divided, at)->cause && !(branch && fitcl_is_within(at, branch));
}

/* The map's variables that are read behind one of its exits. */
static void hand_over_exports(spreader *self)
{
    program *code = self->code;
    for (variable *each = code->variables; each; each = each->next) {
        bool is_needed = false;
        if (each->id > self->divided->variable_count || !self->divided->map_sets[each->id])
            continue;
        FOR_EACH_WITHIN (at, self->divided->loop)
            is_needed |= leaves_from_map(self, at) && is_exported(self, at, each);
        if (is_needed)
            hand_over(self, each, NULL);
    }
}

/* Returns whether a guard has failed in this thread. */
static instruction *make_map(spreader *self, instruction *done, instruction *passes)
{
    program *code = self->code;
    const division *divided = self->divided;
    instruction *thread = fitcl_append(code, OP_THREAD, FITCL_I32, NULL, NULL, NULL);
    const departure noted = fitcl_new_departure(code);
    self->way = hand_over(self, noted.way, NULL);
    self->index = hand_over(self, noted.index, NULL);
    hand_over_exports(self);
    for (const listed_object *own = divided->own_arrays; own; own = own->next) {
        object *twin = NOTE(self->copying.twins, own->listed) = fitcl_new_twin(code, own->listed);
        twin->home = HOME_PRIVATE;
        twin->is_shared = false;
    }
    instruction *pass = fitcl_binary(code, OP_ADD, done, fitcl_convert(code, thread, done->type));
    self->map = fitcl_open(code, OP_BLOCK, NULL);
    fitcl_exit_if(code, fitcl_unary(code, OP_NOT, fitcl_binary(code, OP_LESS, pass, passes)),
                  self->map);
    set_counters(self, pass);
    if (divided->has_guards || divided->leaves_early)
        leave_beyond_bounds(self);
    copy_map(self, divided->loop->body);
    fitcl_catch_departures(code, self->map, noted);
    for (const listed_object *own = divided->own_arrays; own; own = own->next)
        NOTE(self->copying.twins, own->listed) = NULL;
    for (const handover *each = self->handovers; each; each = each->next)
        fitcl_put_slot(code, each->slots, thread, fitcl_get(code, each->held));
    return fitcl_with(code, OP_LESS, fitcl_get(code, noted.way), 0);
}

/* Does in the fold what a guard of the map, or an exit beyond `outermost`, has done there. */
static void repeat_departure(spreader *self, const instruction *at, const instruction *outermost)
{
    program *code = self->code;
    if (at->op == OP_GUARD && self->checks)
        fitcl_repeat_guard(code, at, self->way->taken, self->index->taken);
    if (at->op != OP_EXIT || (outermost->body && at->target->position >= outermost->position))
        return;
    bool leaves_loop = leaves_from_map(self, at);
    instruction *branch = leaves_loop ? fitcl_open_departure(code, at, self->way->taken) : NULL;
    for (const handover *each = self->handovers; each; each = each->next) {
        if (each->origin == at)
            branch = fitcl_open(code, OP_IF, each->taken);
        else if (leaves_loop && is_exported(self, at, each->held))
            fitcl_set(code, each->held, each->taken);
    }
    fitcl_exit(code, fitcl_copy_of(&self->copying, at->target));
    fitcl_insert_after(code, branch);
}

static void copy_fold(spreader *self, const instruction_list *list)
{
    for (instruction *at = list->first; at; at = at->next) {
        self->code->place = at->place;
        if (is_left_out(self, at))
            continue;
        if (fitcl_holds_fold(self->divided, at) || fitcl_role(self->divided, at)->is_cheap) {
            copy_arms(self, at, fitcl_copy_alone(&self->copying, at), copy_fold);
            continue;
        }
        repeat_departure(self, at, at);
        FOR_EACH_WITHIN (inner, at)
            repeat_departure(self, inner, at);
    }
}

static instruction *make_fold(spreader *self, instruction *done, instruction *count, bool checks)
{
    program *code = self->code;
    self->checks = checks;
    instruction *now = fitcl_open_count_to(code, count);
    set_counters(self, fitcl_binary(code, OP_ADD, done, fitcl_convert(code, now, done->type)));
    for (handover *each = self->handovers; each; each = each->next) {
        each->taken = fitcl_take_slot(code, each->slots, now, each->held->type);
        if (each->origin)
            NOTE(self->copying.copies, each->origin) = each->taken;
    }
    copy_fold(self, self->divided->loop->body);
    fitcl_close_count(code, now);
    return now->list->owner;
}

static bool is_fold_light(const division *divided)
{
    unsigned weight = 0;
    FOR_EACH_WITHIN (at, divided->loop)
        if (fitcl_role(divided, at)->cause)
            weight += at->op == OP_LOOP || at->op == OP_STORE ? HEAVIEST_UNROLLED_FOLD + 1
                                                              : fitcl_weight(at);
    return weight <= HEAVIEST_UNROLLED_FOLD;
}

/* A light fold is written out for whole rounds, so that its loads run ahead of its chain. */
static void make_folds(spreader *self, instruction *done, instruction *passes, instruction *failed)
{
    program *code = self->code;
    const int64_t threads = (int64_t)code->threads, certain = self->count->certain;
    instruction *left = fitcl_binary(code, OP_SUBTRACT, passes, done);
    instruction *is_short = fitcl_with(code, OP_LESS, left, threads);
    instruction *count = fitcl_select(code, is_short, fitcl_convert(code, left, FITCL_I32),
                                      fitcl_int(code, threads));
    instruction *either = fitcl_open(code, OP_IF, failed);
    make_fold(self, done, count, true)->loop.unrolling = UNROLL_NEVER;
    fitcl_insert_into(code, either->otherwise);
    if (is_fold_light(self->divided)) {
        instruction *split = fitcl_open(code, OP_IF, is_short);
        make_fold(self, done, certain < 0 ? count : fitcl_int(code, certain % threads), false)
            ->loop.unrolling = certain >= 0 ? UNROLL_WHOLE : 0;
        fitcl_insert_into(code, split->otherwise);
        make_fold(self, done, fitcl_int(code, threads), false)->loop.unrolling = UNROLL_WHOLE;
    } else {
        make_fold(self, done, count, false);
    }
    fitcl_insert_after(code, either);
}

static void make_rounds(spreader *self, instruction *passes)
{
    program *code = self->code;
    const division *divided = self->divided;
    bool folds =
        divided->has_guards || divided->leaves_early || fitcl_holds_fold(divided, divided->loop);
    variable *done = fitcl_variable_from(code, constant_like(code, passes, 0));
    /* Without a fold, no thread waits for another until the end. */
    instruction *apart = folds ? NULL : fitcl_open_apart(code);
    instruction *rounds = fitcl_open(code, OP_LOOP, NULL), *now = fitcl_get(code, done);
    fitcl_exit_if(code, fitcl_unary(code, OP_NOT, fitcl_binary(code, OP_LESS, now, passes)),
                  rounds);
    if (folds) {
        variable *has_failed = fitcl_new_variable(code, TYPE_TRUTH);
        instruction *round = fitcl_open_apart(code);
        fitcl_set(code, has_failed, make_map(self, now, passes));
        instruction *failed =
            fitcl_close_apart(code, round, divided->has_guards ? has_failed : NULL);
        make_folds(self, now, passes, failed);
    } else {
        make_map(self, now, passes);
    }
    fitcl_set(code, done, fitcl_with(code, OP_ADD, now, (int64_t)code->threads));
    if (self->count->most <= (double)code->threads)
        fitcl_exit(code, rounds);
    fitcl_insert_after(code, rounds);
    if (apart)
        fitcl_close_apart(code, apart, NULL);
}

static void spread(const loop_facts *facts, const division *divided)
{
    program *code = facts->code;
    instruction *loop = divided->loop;
    const pass_count *count = divided->count;
    spreader self = {code, facts, divided, count, .copying = fitcl_new_copier(code)};
    fitcl_insert_before(code, loop);
    self.whole = fitcl_open(code, OP_BLOCK, NULL);
    for (size_t i = 0; i < count->counter_count; i++)
        self.starts[i] = fitcl_get(code, count->counters[i].write->variable);
    instruction *passes = count_passes(&self);
    NOTE(self.copying.copies, loop) = self.whole;
    NOTE(self.copying.copies, count->test) = fitcl_integer(code, TYPE_TRUTH, count->goes_on_if);
    make_rounds(&self, passes);
    set_counters(&self, passes);
    if (count->is_exact)
        fitcl_replace(count->test, fitcl_integer(code, TYPE_TRUTH, !count->goes_on_if));
    fitcl_move(loop, loop->next, self.whole->body, NULL);
}

void fitcl_spread_loops(program *code, const code_form *form)
{
    const loop_facts facts = fitcl_study_loops(code);
    division **chosen = fitcl_choose_loops(&facts, form, &(gpu_work){0}, NULL);
    for (object *each = code->objects; each; each = each->next) {
        each->is_shared = each->home == HOME_PRIVATE;
        each->home = each->is_shared ? HOME_LOCAL : each->home;
    }
    for (instruction *at = code->body.first, *next; at; at = next) {
        const division *divided = chosen[at->position];
        next = divided ? fitcl_past(at) : fitcl_following(at);
        if (divided)
            spread(&facts, divided);
    }
}

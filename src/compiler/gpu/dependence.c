/*
 * Divides a loop's body into the map, which depends on no earlier pass, and the fold. The fold
 * starts from the variables and arrays that one pass leaves to another, and takes in:
 *
 * - what uses one of its values, or stands under one of its conditions;
 * - what one of its exits skips within the pass. The map runs on past those that leave the loop;
 * - every other access to a variable or an array that it writes;
 * - the whole of an inner loop, since the map hands over each value only once for a pass.
 */
#include "compiler/gpu/dependence.h"

#include <stdio.h>
#include <string.h>

/* An inner loop that may run longer than this is not run ahead of an exit. */
static const double LONGEST_RUN_AHEAD = 1 << 20;

typedef struct array_role {
    struct array_role *next;
    object *array;
    const char *cause;
    bool is_own;
} array_role;

typedef struct divider {
    const loop_facts *facts;
    division *made;
    const char **variable_causes; /* by id */
    array_role *arrays;           /* that the loop stores to */
    unsigned skipped_until;       /* by an exit of the fold */
    const char *skip_cause;
    bool stops_itself; /* by an assert or by exit() */
    bool changed;
} divider;

static const char *phrase(const divider *self, const char *before, const char *name,
                          const char *after)
{
    enum { LONGEST = 160 };
    char *text = fitcl_borrow(self->facts->code->space, LONGEST, 1);
    if (name && fitcl_is_identifier(name))
        snprintf(text, LONGEST, "%s`%.60s`%s", before, name, after);
    else
        snprintf(text, LONGEST, "%sa value%s", before, after);
    return text;
}

static void blame(divider *self, const char **place, const char *cause)
{
    self->changed |= cause && !*place;
    *place = *place ? *place : cause;
}

static array_role *role_of_array(const divider *self, const object *array)
{
    array_role *each = self->arrays;
    while (each && each->array != array)
        each = each->next;
    return each;
}

/* The arm by which the count ends the loop is no part of the passes that are spread. */
static bool is_in_passes(const division *divided, const instruction *at)
{
    const instruction *branch = divided->count->branch;
    return !branch || at->position < branch->position || at->position > branch->end;
}

static bool leaves_loop(const division *divided, const instruction *at)
{
    return at->op == OP_EXIT && !fitcl_is_within(at->target, divided->loop);
}

/* Stores that ran ahead of an exit do no harm if nothing is read behind it. */
static bool is_read_after_exit(const divider *self, const object *array)
{
    unsigned from = UINT32_MAX;
    FOR_EACH_WITHIN (at, self->made->loop) {
        if (!is_in_passes(self->made, at) || !leaves_loop(self->made, at))
            continue;
        const instruction *around = fitcl_loop_since(at->target, 0);
        unsigned next = around ? around->position : at->target->end;
        from = next < from ? next : from;
    }
    if (from < self->made->loop->position)
        return true;
    for (const instruction *at = self->made->loop; at && from != UINT32_MAX;
         at = fitcl_following(at))
        if (at->op == OP_LOAD && at->object == array && at->position > from)
            return true;
    return false;
}

static void judge_arrays(divider *self)
{
    const division *made = self->made;
    for (array_role *each = self->arrays; each; each = each->next) {
        const char *name = each->array->name;
        if (each->cause || each->is_own)
            continue;
        bool collides = fitcl_passes_collide(self->facts, made->loop, each->array, !made->is_blind);
        bool outlasts = !collides && is_read_after_exit(self, each->array);
        each->is_own =
            (collides || outlasts) && fitcl_is_scratch_of(self->facts, made->loop, each->array);
        if (collides && !each->is_own)
            blame(self, &each->cause,
                  phrase(self, "several passes may reach the same element of ", name, ""));
        else if (outlasts && !each->is_own)
            blame(self, &each->cause,
                  phrase(self, "no pass behind an early exit may write to ", name, ""));
    }
}

static void find_carried(divider *self)
{
    division *made = self->made;
    workspace *space = self->facts->code->space;
    const uint64_t *live = self->facts->live.at_start[made->loop->position];
    FOR_EACH_WITHIN (at, made->loop) {
        const loop_counter *counter = fitcl_counter_at(made->count, at);
        if (!is_in_passes(made, at))
            continue;
        made->leaves_early |= leaves_loop(made, at);
        self->stops_itself |= at->op == OP_GUARD && fitcl_is_deliberate(at->site);
        if (at->op == OP_SET && !counter) {
            const char **cause = &self->variable_causes[at->variable->id];
            made->map_sets[at->variable->id] = true;
            if (!*cause && fitcl_has_bit(live, at->variable->id))
                *cause = phrase(self, "", at->variable->name, " is carried from pass to pass");
        }
        if (at->op == OP_STORE && !role_of_array(self, at->object)) {
            const instruction *declaration = at->object->declaration;
            array_role *added = BORROW(space, array_role);
            *added = (array_role){self->arrays, at->object, NULL,
                                  declaration && fitcl_is_within(declaration, made->loop) &&
                                      fitcl_is_scratch_of(self->facts, made->loop, at->object)};
            self->arrays = added;
        }
    }
}

static const char *cause_of(const divider *self, const instruction *at, const char *around)
{
    const division *made = self->made;
    const char *cause = at->variable ? self->variable_causes[at->variable->id] : NULL;
    /* The fold does not change the map's variables, so the map can read them in its place. */
    if (at->op == OP_GET || at == made->count->test)
        return cause;
    cause = cause ? cause : around ? around : fitcl_role(made, at)->cause;
    if (!cause && at->position <= self->skipped_until)
        cause = self->skip_cause;
    for (size_t i = 0; i < OPERANDS && !cause; i++)
        if (at->operands[i] && fitcl_is_within(at->operands[i], made->loop))
            cause = fitcl_role(made, at->operands[i])->cause;
    const array_role *array = at->object ? role_of_array(self, at->object) : NULL;
    cause = cause || !array ? cause : array->cause;
    if (!cause && at->op == OP_RESULT)
        return "it gives the scores";
    const pass_count *inner = at->op == OP_LOOP ? self->facts->counts[at->position] : NULL;
    /* A blind map has lost the bounds that the fold's exits gave. */
    if (!cause && inner && (made->leaves_early || self->stops_itself) &&
        (!inner->test || inner->most > LONGEST_RUN_AHEAD ||
         !(made->is_blind ? inner->certain >= 0 : inner->is_exact)))
        return "an inner loop might never end if it ran ahead of the early exit";
    return cause;
}

/* The map runs on behind such an exit, and so cannot tell what its variables held there. */
static void fold_exit(divider *self, const instruction *leaves, const char *cause)
{
    const uint64_t *live = self->facts->live.at_end[leaves->target->position];
    for (const variable *each = self->facts->code->variables; each; each = each->next)
        if (self->made->map_sets[each->id] && fitcl_has_bit(live, each->id))
            blame(self, &self->variable_causes[each->id], cause);
}

static void add_to_fold(divider *self, const instruction *at, const char *cause)
{
    division *made = self->made;
    const instruction *inner = fitcl_loop_since(at, made->loop->position);
    array_role *array = fitcl_is_access(at) ? role_of_array(self, at->object) : NULL;
    blame(self, &fitcl_role(made, at)->cause, cause);
    if (inner)
        blame(self, &fitcl_role(made, inner)->cause, cause);
    if (array)
        blame(self, &array->cause, cause);
    if (at->op == OP_SET)
        blame(self, &self->variable_causes[at->variable->id], cause);
    if (at->op == OP_GUARD || leaves_loop(made, at)) {
        self->changed |= !made->is_blind;
        made->is_blind = made->leaves_early = true;
    }
    if (leaves_loop(made, at)) {
        fold_exit(self, at, cause);
    } else if (at->op == OP_EXIT && at->target->end > self->skipped_until) {
        self->skipped_until = at->target->end;
        self->skip_cause = cause;
    }
}

static void sweep(divider *self, const instruction_list *list, const char *around)
{
    for (const instruction *at = list ? list->first : NULL; at; at = at->next) {
        if (at == self->made->count->branch || at->op == OP_DECLARE)
            continue;
        const char *cause = cause_of(self, at, around);
        if (cause)
            add_to_fold(self, at, cause);
        sweep(self, at->body, cause);
        sweep(self, at->otherwise, cause);
    }
}

static bool is_cheap(const division *made, const instruction *at)
{
    if (at == made->count->test || fitcl_counter_at(made->count, at))
        return true;
    if (at->op == OP_GET)
        return !made->map_sets[at->variable->id];
    if (at->op > OP_SELECT || at->op == OP_DIVIDE || at->op == OP_REMAINDER ||
        fitcl_type_is_real(at->type))
        return false;
    for (size_t i = 0; i < OPERANDS; i++)
        if (at->operands[i] && fitcl_is_within(at->operands[i], made->loop) &&
            !fitcl_role(made, at->operands[i])->is_cheap)
            return false;
    return true;
}

bool fitcl_holds_fold(const division *divided, const instruction *construct)
{
    for (unsigned position = construct->position; position <= construct->end; position++)
        if (divided->roles[position - divided->loop->position].cause)
            return true;
    return false;
}

static void find_passed_values(division *made)
{
    FOR_EACH_WITHIN (at, made->loop) {
        pass_role *role = fitcl_role(made, at);
        if (!is_in_passes(made, at))
            continue;
        role->is_cheap = !role->cause && is_cheap(made, at);
        made->has_guards |= at->op == OP_GUARD && !role->cause;
        bool is_in_fold = fitcl_holds_fold(made, at) || (at->op == OP_SET && role->is_cheap);
        for (size_t i = 0; i < OPERANDS && is_in_fold; i++) {
            if (!at->operands[i] || !fitcl_is_within(at->operands[i], made->loop))
                continue;
            pass_role *used = fitcl_role(made, at->operands[i]);
            used->is_passed = !used->cause && !used->is_cheap;
        }
    }
}

division *fitcl_divide_loop(const loop_facts *facts, instruction *loop)
{
    const program *code = facts->code;
    workspace *space = code->space;
    division *made = BORROW(space, division);
    *made =
        (division){.loop = loop,
                   .count = facts->counts[loop->position],
                   .roles = fitcl_borrow(space, loop->end - loop->position + 1, sizeof(pass_role)),
                   .variable_count = code->variable_count,
                   .map_sets = fitcl_borrow(space, code->variable_count + 1, sizeof(bool))};
    divider self = {facts, made,
                    .variable_causes =
                        fitcl_borrow(space, code->variable_count + 1, sizeof(char *))};
    find_carried(&self);
    judge_arrays(&self);
    for (bool was_blind = false;; was_blind = made->is_blind) {
        self.changed = false;
        self.skipped_until = 0;
        sweep(&self, loop->body, NULL);
        if (made->is_blind && !was_blind)
            judge_arrays(&self);
        if (!self.changed)
            break;
    }
    find_passed_values(made);
    for (const variable *each = code->variables; each; each = each->next)
        made->map_sets[each->id] &= !self.variable_causes[each->id];
    for (const array_role *each = self.arrays; each; each = each->next) {
        if (each->cause || !each->is_own)
            continue;
        listed_object *own = BORROW(space, listed_object);
        *own = (listed_object){made->own_arrays, each->array};
        made->own_arrays = own;
    }
    return made;
}

loop_facts fitcl_study_loops(program *code)
{
    loop_facts facts = {code, fitcl_find_bounds(code), fitcl_find_liveness(code),
                        fitcl_borrow(code->space, code->body.end, sizeof(pass_count *))};
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOOP)
            *(facts.counts[at->position] = BORROW(code->space, pass_count)) =
                fitcl_count_passes(at, facts.bounds);
    return facts;
}

/* Sums up what the choice of a form and of a way to the genes depends on. */
#include "base/checked.h"
#include "compiler/gpu/gpu.h"
#include "compiler/ir/builtins.h"

/* A core starts two operations per cycle, and each takes about four. */
enum { OPERATIONS_IN_FLIGHT = 8 };

typedef struct timer {
    size_t *values, *variables; /* the step at which each is ready, by position and by id */
} timer;

/* Runs through a loop once. Returns the step at which its last value is ready. */
static size_t time_pass(const timer *self, const instruction *loop, size_t *operations)
{
    size_t finish = 0;
    FOR_EACH_WITHIN (at, loop) {
        size_t ready = at->op == OP_GET ? self->variables[at->variable->id] : 0;
        for (size_t i = 0; i < OPERANDS; i++)
            if (at->operands[i] && at->operands[i]->position > loop->position)
                ready = fitcl_max(ready, self->values[at->operands[i]->position]);
        bool computes = at->varies && at->op >= OP_ADD && at->op <= OP_BUILTIN;
        *operations += computes;
        finish = fitcl_max(finish, self->values[at->position] = ready + computes);
        if (at->op == OP_SET)
            self->variables[at->variable->id] = ready;
    }
    return finish;
}

/* Where each pass waits for the last, only more individuals in flight keep the arithmetic busy. */
static size_t vectors_to_fill(const timer *self, const instruction_list *list)
{
    size_t most = 0;
    for (const instruction *at = list ? list->first : NULL; at; at = at->next) {
        size_t inner =
            fitcl_max(vectors_to_fill(self, at->body), vectors_to_fill(self, at->otherwise));
        if (!inner && at->op == OP_LOOP) {
            size_t operations = 0, once = time_pass(self, at, &operations),
                   twice = time_pass(self, at, &(size_t){0});
            inner = operations && twice > once
                        ? fitcl_divide_up(OPERATIONS_IN_FLIGHT * (twice - once), operations)
                        : 1;
        }
        most = fitcl_max(most, inner);
    }
    return most;
}

static void note(function_traits *traits, const instruction *at)
{
    unsigned loops = at->list->loops;
    traits->uses_double |=
        at->type == FITCL_F64 || (at->op == OP_STORE && fitcl_accessed_type(at) == FITCL_F64);
    traits->has_double_math |= at->op == OP_BUILTIN && at->operands[0]->type == FITCL_F64;
    traits->inlined_bulk += fitcl_bulk(at);
    traits->prints = traits->prints || at->op != OP_PRINT ? traits->prints : at->place;
    traits->uses_runtimes_math |= at->op == OP_BUILTIN && fitcl_weight(at) == WEIGHT_BY_LANE;
    if (at->op == OP_PRINT && !traits->prints_freely && !fitcl_is_warning(at))
        traits->prints_freely = at->place;
    traits->has_guards |= at->op == OP_GUARD;
    traits->guards_loops |= at->op == OP_GUARD && loops;
    traits->gene_reads += at->op == OP_GENE ? fitcl_likely_runs(at) : 0;
    traits->diverges |= at->body && at->divides;
    traits->looks_up |= loops && fitcl_is_access(at) && at->operands[INDEX]->varies;
    traits->works_by_lane |= loops && fitcl_goes_by_lane(at);
    traits->is_costly |= loops && at->varies && (at->op == OP_BUILTIN || at->op == OP_DRAW) &&
                         fitcl_weight(at) >= WEIGHT_ROOT;
    if (at->op == OP_GENE && !fitcl_is_constant(at->operands[INDEX])) {
        const instruction *index = at->operands[INDEX];
        traits->loops_over_genes |= loops > 0;
        traits->streams_genes &= loops <= 1 && !index->varies && index->op != OP_LOAD;
    }
}

/* What the device's compiler gets to see. */
static void measure_text(program *code, function_traits *traits)
{
    /* One that prints stays in one piece. */
    const mark_table is_repeat =
        traits->prints ? (mark_table)NEW_TABLE(code) : fitcl_find_repeats(code);
    for (instruction *at = code->body.first; at;
         at = NOTE(is_repeat, at) ? fitcl_past(at) : fitcl_following(at)) {
        traits->bulk += fitcl_bulk(at);
        traits->operations += fitcl_weight(at);
        traits->calls += at->op == OP_BUILTIN && fitcl_weight(at) == WEIGHT_HEAVY;
        traits->lookups += fitcl_is_access(at) && at->operands[INDEX]->varies;
        if (traits->bulk > MOST_VECTOR_BULK && !traits->grows_long)
            traits->grows_long = at->place;
    }
}

static void measure_arrays(const program *code, function_traits *traits)
{
    size_t most = 0;
    for (const object *each = code->objects; each; each = each->next) {
        if (each->home != HOME_PRIVATE)
            continue;
        size_t bytes = fitcl_bytes_of_arrays(each);
        *(each->varies ? &traits->lane_bytes : &traits->shared_bytes) += bytes;
        traits->largest_array = bytes > most ? each->place : traits->largest_array;
        most = fitcl_max(most, bytes);
    }
}

void fitcl_find_traits(program *code, function_traits *traits)
{
    fitcl_find_lookups(code, traits);
    fitcl_find_strips(code, traits);
    traits->streams_genes = true;
    measure_arrays(code, traits);
    double by_width[2] = {0};
    FOR_EACH_INSTRUCTION (at, code) {
        note(traits, at);
        if (at->varies && at->type && at->type != TYPE_TRUTH)
            by_width[fitcl_width(at->type) > sizeof(float)] +=
                fitcl_weight(at) * (double)(1U << 3 * fitcl_min(at->list->loops, 8));
    }
    measure_text(code, traits);
    traits->widest_number = 3 * by_width[1] > by_width[0] ? sizeof(double) : sizeof(float);
    const timer clock = {fitcl_borrow(code->space, code->body.end, sizeof(size_t)),
                         fitcl_borrow(code->space, code->variable_count + 1, sizeof(size_t))};
    traits->vectors_to_fill = vectors_to_fill(&clock, &code->body);
}

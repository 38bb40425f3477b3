/*
 * Which part of a loop depends on its earlier passes. dependence.c tells, from the analyses that
 * stand above it here. None of them changes the program, and all rely on its positions.
 */
#ifndef FITCL_COMPILER_GPU_DEPENDENCE_H
#define FITCL_COMPILER_GPU_DEPENDENCE_H

#include "compiler/gpu/gpu.h"

/* liveness.c: the variables whose values may yet be read, as bits by their ids. */
typedef struct liveness {
    uint64_t **at_start, **at_end; /* by position: of a loop's pass, and of a loop or a block */
} liveness;
liveness fitcl_find_liveness(program *code);

/* counters.c */
enum { MOST_COUNTERS = 8 };
/* A variable to which each pass adds the same constant, once. */
typedef struct loop_counter {
    const instruction *read, *write;
    int64_t step;
    bool never_wraps;
} loop_counter;

typedef struct pass_count {
    loop_counter counters[MOST_COUNTERS];
    size_t counter_count;

    /* The comparison that ends the loop at the latest; NULL if that is not known at its start. */
    instruction *test;
    bool goes_on_if;           /* its outcome in the passes that count */
    const instruction *branch; /* the IF that those passes never take; may be NULL */
    /* Passes count while `moving` is below, up to, or other than `limit`, as seen from its step. */
    instruction *moving, *limit;
    operation relation; /* OP_LESS, OP_AT_MOST or OP_UNEQUAL */
    int64_t step;
    bool is_exact;   /* nothing wraps round, so the pass after them does leave */
    double most;     /* passes */
    int64_t certain; /* the same where it is a constant, or else -1 */
} pass_count;
pass_count fitcl_count_passes(const instruction *loop, const bounds_at *known);
/* The counter that `at` reads or writes; NULL if there is none. */
const loop_counter *fitcl_counter_at(const pass_count *count, const instruction *at);

/* What the analyses found for a whole program. */
typedef struct loop_facts {
    program *code;
    const bounds_at *bounds;
    liveness live;
    pass_count **counts; /* by the position of a loop */
} loop_facts;

/* overlap.c: whether one pass may store to an element that another pass reaches. */
bool fitcl_passes_collide(const loop_facts *facts, const instruction *loop, const object *array,
                          bool trusts_bounds);

/* coverage.c: whether no pass leaves anything in the array that is read after that pass. */
bool fitcl_is_scratch_of(const loop_facts *facts, const instruction *loop, const object *array);

/* dependence.c */
typedef struct pass_role {
    const char *cause; /* why it belongs to the fold; NULL for the map */
    bool is_cheap;     /* it follows from the counters, so the fold repeats it */
    bool is_passed;    /* the map leaves its value for the fold */
} pass_role;

typedef struct listed_object {
    struct listed_object *next;
    object *listed;
} listed_object;

typedef struct division {
    instruction *loop;
    const pass_count *count;
    pass_role *roles;          /* by position, from that of the loop on */
    unsigned variable_count;   /* that the program had */
    bool *map_sets;            /* by id: the variables that the map writes, counters aside */
    listed_object *own_arrays; /* of which each thread needs one for itself */
    bool has_guards;           /* in the map */
    bool leaves_early;         /* by an exit, or by a guard of the fold */
    /* The map cannot tell where the loop ends, so what was proved of its values may not hold. */
    bool is_blind;
} division;

loop_facts fitcl_study_loops(program *code);
/* For a loop whose count has a `test`. */
division *fitcl_divide_loop(const loop_facts *facts, instruction *loop);

static inline bool fitcl_is_within(const instruction *at, const instruction *construct)
{
    return !fitcl_is_constant(at) && at->position > construct->position &&
           at->position <= construct->end;
}

static inline pass_role *fitcl_role(const division *divided, const instruction *at)
{
    return &divided->roles[at->position - divided->loop->position];
}

/* Whether `construct` belongs to the fold, or holds something that does. */
bool fitcl_holds_fold(const division *divided, const instruction *construct);

/* team_cost.c: the loops that a team had better spread, by position; and what that comes to. */
division **fitcl_choose_loops(const loop_facts *facts, const code_form *form, gpu_work *work,
                              fitcl_text *report);

/* departures.c: how a region that only some threads run tells the others where it was left. */
typedef struct departure {
    variable *way;   /* 0, the position of an exit, or that of a guard with a minus sign */
    variable *index; /* that the guard reports */
} departure;
departure fitcl_new_departure(program *code);
/* Makes each guard of `block`, and each exit beyond it, note itself and go to the block's end. */
void fitcl_catch_departures(program *code, instruction *block, departure noted);
/* Fails as the guard does, or opens the IF that holds where the exit was taken. */
void fitcl_repeat_guard(program *code, const instruction *guard, instruction *way,
                        instruction *index);
instruction *fitcl_open_departure(program *code, const instruction *leaves, instruction *way);
/* Returns a new array in which the threads hand over `count` values of that type. */
object *fitcl_new_slots(program *code, fitcl_type type, size_t count);
void fitcl_put_slot(program *code, object *slots, instruction *index, instruction *value);
instruction *fitcl_take_slot(program *code, object *slots, instruction *index, fitcl_type type);

/* sharing.c: a block between two meetings. Closing it returns whether `vote` holds in any thread.
 */
instruction *fitcl_open_apart(program *code);
instruction *fitcl_close_apart(program *code, instruction *block, variable *vote);

#endif

/*
 * What is known of each value before pointers are resolved: whether it is constant, which integers
 * it may be, and which objects it may be the address of.
 *
 * The trace is optimistic. It takes code for unreachable and memory for unwritten until it finds
 * otherwise, so it sees through a flag that is set only where it is clear, and through a header
 * whose own pointer leads to the arrays behind it.
 */
#ifndef FITCL_COMPILER_MEMORY_TRACE_H
#define FITCL_COMPILER_MEMORY_TRACE_H

#include "compiler/memory/memory.h"

/* `base` and its neighbours, `step` apart; with a floor only those above it. */
typedef struct progression {
    int64_t base, step;
    bool has_floor;
    unsigned scalings; /* the products on the way to it that may have wrapped round */
} progression;

static const progression ANY_NUMBER = {.step = 1};

typedef struct target {
    const struct target *next;
    object *reached;
} target;

/* Starts as zeros, and only ever grows. */
typedef struct knowledge {
    bool is_reached;
    instruction *constant; /* that it always is; or NULL */
    progression numbers;
    const target *targets;
    bool may_stray; /* as an address it may be null, or name no object */
    unsigned falls; /* of its floor, so far */
} knowledge;

typedef struct tracer {
    program *code;
    const bounds_at *bounds;
    SIDE_TABLE(knowledge) values; /* a construct counts as reached once an exit leads behind it */
    SIDE_TABLE(knowledge) variables;
    SIDE_TABLE(struct contents *) contents; /* by object: see contents.c */
    size_t changes;
} tracer;

/* trace.c */
tracer fitcl_trace(program *code);
/* One that knows nothing. */
tracer fitcl_new_tracer(program *code);
/* Whether it has an access through a pointer, an open size, or a setup's state. */
bool fitcl_needs_trace(const program *code);
knowledge fitcl_knowledge_of(const tracer *self, const instruction *value);
/* Returns whether it has grown. */
bool fitcl_learn(const tracer *self, knowledge *known, const knowledge *added);
/* `direct` gets the one target of an access that names its object. */
const target *fitcl_targets_of(const tracer *self, const instruction *access, target *direct);
footprint fitcl_footprint_of(const tracer *self, const instruction *access);

/* Whether any individual may get there. */
static inline bool fitcl_is_reached(const tracer *self, const instruction *at)
{
    return NOTE(self->values, at).is_reached;
}

static inline bool fitcl_has_open_address(const instruction *at)
{
    return at->operands[ADDRESS] && fitcl_takes_address(at);
}

/* progression.c */
progression fitcl_progression_of(int64_t number);
progression fitcl_joined_progressions(progression a, progression b);
/* Without its members below `least`. */
progression fitcl_progression_from(progression all, int64_t least);
/* For an operation on integers. `b` is not read if it has one operand. */
progression fitcl_progression_after(const instruction *at, progression a, progression b);
bool fitcl_footprints_meet(footprint a, footprint b);

/* contents.c */
void fitcl_trace_store(tracer *self, const instruction *store, object *reached);
void fitcl_trace_load(tracer *self, const instruction *load, object *reached, knowledge *into);
bool fitcl_may_be_written(const tracer *self, const instruction *load, object *reached);
/* Whether the load can only read the object's first content. */
bool fitcl_reads_image(const tracer *self, const instruction *load, object *reached);
/* Whether the store may reach one of the loads that have been noted. */
void fitcl_note_read(const tracer *self, const instruction *load, object *reached);
bool fitcl_may_be_read(const tracer *self, const instruction *store, object *reached);
/* A constant object with that content, for such loads. */
object *fitcl_image_table(const tracer *self, object *holder);
/* The objects whose addresses may be stored in it. */
const target *fitcl_stored_targets(const tracer *self, const object *holder);

#endif

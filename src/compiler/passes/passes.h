/* The passes, one to a file. order.c has their order. Each starts from a numbered program. */
#ifndef FITCL_COMPILER_PASSES_PASSES_H
#define FITCL_COMPILER_PASSES_PASSES_H

#include "compiler/interface.h"
#include "compiler/ir/build.h"

/* These three return whether they changed something that may let another do more. */
bool fitcl_separate_variables(program *code);
bool fitcl_fold(program *code);
bool fitcl_remove_dead_code(program *code);

/* These two return whether they unrolled anything, which only simplifying makes use of. */
bool fitcl_unroll_short_loops(program *code);
bool fitcl_unroll_for_sizes(program *code);
/* Returns whether there is anything to simplify. */
bool fitcl_quote_messages(program *code);
void fitcl_hoist_invariants(program *code);
void fitcl_copy_exit_values(program *code);
void fitcl_apply_ranges(program *code);
void fitcl_round_constant_products(program *code);
/* Drops what can only lead to a refusal, so that it tells the other passes nothing. */
bool fitcl_clear_dead_ends(program *code);
/* Stops at a refusal that every individual reaches, and returns whether it made guards of any. */
bool fitcl_settle_refusals(program *code, const function_interface *interface);
/* Stops at a program that is too large, and at reads in OpenCL C that must fail. */
void fitcl_check_refusals(program *code, const function_interface *interface);
/* Refuses a list that was given as a row, of which a loop over the rows would see one value. */
void fitcl_check_row_vectors(program *code, const compile_request *request,
                             const function_interface *interface);

/* For FORM_INTERLEAVED, whatever is written where individuals part counts as varying. */
void fitcl_find_variation(program *code, form_kind form);
/* Needs to know what varies, like all that follow. Returns whether it merged any. */
bool fitcl_merge_stores(program *code);
/* Notes the passes of loops, and marks the walk. */
void fitcl_shape_loops(program *code, bool *walks);
void fitcl_drop_walk(program *code);
/* Lets what follows a loop's exit stand behind its IF, and not in the other arm. */
void fitcl_unnest_exits(program *code);
void fitcl_find_traits(program *code, function_traits *traits);
vector_gain fitcl_estimate_gain(const program *code, size_t vector_bytes);
void fitcl_mark_reciprocals(program *code);
void fitcl_mark_index_remainders(program *code);
void fitcl_add_masks(program *code, const code_form *form);

/* What several passes need. */

/* dead_code.c: a set of instructions, each of which is taken once. Starts with a new table. */
typedef struct worklist {
    link_table below; /* in the stack of those to be taken; the lowest has itself */
    instruction *top;
} worklist;
/* Passes over NULL, constants, and what it has had before. */
void fitcl_add_work(worklist *self, instruction *at);
instruction *fitcl_take_work(worklist *self);

static inline bool fitcl_has_had(const worklist *self, const instruction *at)
{
    return NOTE(self->below, at) != NULL;
}

/* Puts `at` first in the list that `chain` leads through from `head`. */
static inline void fitcl_chain(link_table chain, const instruction *head, instruction *at)
{
    NOTE(chain, at) = NOTE(chain, head);
    NOTE(chain, head) = at;
}

/* variables.c, for a walk in the order of the text. The tables start empty. */
/* The first SET of its variable behind `read`. `passed` keeps the last one in front of it. */
const instruction *fitcl_next_set(link_table passed, const instruction *read);
/* The last SET that always precedes a GET; or NULL. It has to see each SET too, and returns it. */
const instruction *fitcl_sure_set(link_table latest, link_table earlier, instruction *at);

/* unroll.c: adds what the instructions are computed from, and the constructs around that. False if
 * that includes what no unrolling can tell. */
bool fitcl_add_sources(program *code, worklist *found);

/* calls.c */
void fitcl_seal_calls(program *code);
/* The sealed blocks that look like an earlier one. */
mark_table fitcl_find_repeats(program *code);
/* What an instruction gives a device's compiler to do, without what it contains. */
size_t fitcl_bulk(const instruction *at);

static inline uint64_t fitcl_mix(uint64_t hash, uint64_t word)
{
    hash = (hash + word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

static inline bool fitcl_has_bit(const uint64_t *bits, size_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

/* branches.c, for fitcl_fold. Each takes a construct whose lists are done, and may unlink it. */
bool fitcl_tidy_branch(program *code, instruction *branch, link_table known_by);
/* `exits` leads from the block through its exits, from the last to the first. */
bool fitcl_tidy_block(instruction *block, link_table exits);
bool fitcl_falls_through(const instruction_list *list);

/* messages.c: whether an exit in it leads beyond its own end. */
bool fitcl_is_left_for_outside(const instruction *construct);
/* The piece that goes on with the line: `print` if it ends one; NULL if none is sure. */
instruction *fitcl_rest_of_line(const instruction *print);
/* Part of a whole line that only some individuals print, which the lanes can do in turn. */
bool fitcl_is_warning(const instruction *print);

/* fold.c: replaces an OP_BOUND by a guard for an object, or one of its instances, of `bytes`. */
void fitcl_guard_bound(program *code, const instruction *bound, const object *target, size_t bytes);
/* Notes what an OP_VIEW tells of an object that it may mean, and returns if that is new. */
bool fitcl_apply_view(const instruction *cast, object *target);

/* ranges.c: by position, what holds for integers whenever the instruction has run. Borrowed. */
typedef struct bounds {
    int64_t low, high; /* INT64_MAX stands for all above it too */
} bounds;
typedef struct bounds_at {
    bounds value, operands[2];
} bounds_at;
const bounds_at *fitcl_find_bounds(program *code);

/* Whether an OP_DECLARE may simply get the largest size that it can ask for. */
static inline bool fitcl_has_small_bound(const instruction *declaration, const bounds_at *known)
{
    return known[declaration->position].operands[0].high <= 16 << 20;
}

/* linear.c: an integer as a sum of multiples of other values, which is right in its low 32 bits. */
enum { MOST_TERMS = 8 };
typedef struct linear_term {
    const instruction *value;
    int64_t factor;
    bounds within; /* of the value, where it is used */
} linear_term;
typedef struct linear_sum {
    int64_t constant;
    linear_term terms[MOST_TERMS];
    size_t count;
} linear_sum;
/* `known` may be NULL, which leaves `within` unset. */
linear_sum fitcl_index_as_sum(const instruction *access, const bounds_at *known);
linear_sum fitcl_value_as_sum(instruction *value);
/* Of the sum without the term for one value. */
bounds fitcl_bounds_without(const linear_sum *sum, const instruction *left_out);
/* As an int32, at the point of insertion. */
instruction *fitcl_compute_sum(program *code, const linear_sum *sum);
/* Whether a sum of such terms cannot wrap round on its way to an index. */
bool fitcl_is_modest(const linear_term *term);
/* The greatest; 0 counts as a multiple of anything. */
int64_t fitcl_common_divisor(int64_t a, int64_t b);

/* loops.c */
typedef struct counted_loop {
    instruction *counter; /* its value in each pass; NULL for a loop that does not count */
    instruction *test;    /* the IF that leaves the loop */
    int64_t step;
    int64_t passes; /* at most; -1 where that is not known */
    int64_t start;  /* of the counter, where the passes are known */
} counted_loop;
/* Takes NULL and other instructions for loops that do not count. */
counted_loop fitcl_count_loop(const instruction *loop);

bool fitcl_has_one_exit(const instruction *loop);
/* Whether it counts to a constant, and has no other exit. */
bool fitcl_runs_to_its_count(const instruction *loop);

/* travel.c: how far a GET's variable can be from what it was first set to. False if not known. */
bool fitcl_find_travel(const instruction *read, bounds *travel);

/* What every estimate assumes of a loop whose passes cannot be counted. */
static const double UNKNOWN_PASSES = 16;

static inline double fitcl_likely_passes(const instruction *at)
{
    return at->op != OP_LOOP ? 1 : at->loop.passes < 0 ? UNKNOWN_PASSES : (double)at->loop.passes;
}

/* cost.c: operations, roughly. The count of a list stops at `limit`, which any loop reaches. */
unsigned fitcl_weight(const instruction *at);
unsigned fitcl_weight_from(const instruction *first, unsigned limit);
bool fitcl_goes_by_lane(const instruction *at);
/* The choice in `a[c ? i : j]`, where all individuals share i and j; NULL for any other access. */
const instruction *fitcl_either_index(const instruction *access);
/* The elements among which an access had better choose than look one up; or 0. */
size_t fitcl_choices_of(const instruction *access, size_t vector_bytes);

static inline size_t fitcl_length_of(const program *code, const instruction *access)
{
    return access->op == OP_GENE ? code->genes
                                 : access->object->bytes / fitcl_width(fitcl_accessed_type(access));
}

static inline bool fitcl_takes_address(const instruction *at)
{
    return at->op == OP_LOAD || at->op == OP_STORE || at->op == OP_BOUND || at->op == OP_VIEW ||
           at->op == OP_EXTENT;
}

static inline bool fitcl_is_access(const instruction *at)
{
    return at->op == OP_LOAD || at->op == OP_STORE || at->op == OP_GENE;
}

/* Whether memcpy or its kin, if the access is theirs, take the object for what it is. */
static inline bool fitcl_is_plain_view(const instruction *at, const object *target)
{
    const byte_layout *view = at->access.view;
    return !view || (view == target->layout && !view->is_open && !target->is_mixed);
}

/* Whether an access may reach bytes of `target` that are also reached as another type. */
static inline bool fitcl_may_overlay(const instruction *at, const object *target)
{
    fitcl_type type = fitcl_storage_type(fitcl_accessed_type(at));
    access_kind kind = at->access.kind;
    if (kind >= ACCESS_OVERLAID || target->is_punned || !fitcl_is_plain_view(at, target))
        return true;
    if (at->access.view || kind >= ACCESS_CHECKED)
        return false;
    return !(target->leaf_types >> type & 1) || (fitcl_width(type) == 1 && kind == ACCESS_TYPED);
}

static inline bool fitcl_is_read_only(const object *read)
{
    return read && read->home >= HOME_CONSTANT && read->home <= HOME_DATA;
}

/* A value that may be computed where the source would not have, and always gives the same. */
static inline bool fitcl_is_harmless(const program *code, const instruction *at)
{
    if (at->op == OP_GENE || (at->op == OP_LOAD && fitcl_is_read_only(at->object)))
        return fitcl_is_constant(at->operands[INDEX]) &&
               (size_t)at->operands[INDEX]->integer < fitcl_length_of(code, at);
    return at->op <= OP_ANY && !fitcl_may_trap(at);
}

/* rejection.c. The first guard that rejects an individual; whether there are others, or a kind. */
instruction *fitcl_first_rejection(const program *code);
bool fitcl_may_fail_batch(const program *code);
bool fitcl_has_guard(const program *code, fault_kind kind);
/* Guards the start of a term() against an earlier row's fault, if a row might not end. */
bool fitcl_skip_rows_behind_fault(program *code, const function_interface *interface);
/* Turns the guards that reject into exits to a common end. */
void fitcl_leave_at_guards(program *code, const function_interface *interface);

#endif

/* The passes that only a GPU's forms need. */
#ifndef FITCL_COMPILER_GPU_GPU_H
#define FITCL_COMPILER_GPU_GPU_H

#include "compiler/passes/passes.h"

/* In their order. */
/* Returns whether there was any. */
bool fitcl_guard_endless_loops(program *code, int64_t most_passes);
/* Leaves one SET of a counter that a pass advances several times. */
void fitcl_merge_steps(program *code);
void fitcl_choose_terms(program *code);
void fitcl_gather_sums(program *code);
void fitcl_spread_loops(program *code, const code_form *form);
void fitcl_share_memory(program *code);
void fitcl_clamp_guards(program *code, bool names_fault);
void fitcl_house_lookups(program *code, const code_form *form);
void fitcl_cut_strips(program *code, const code_form *form);
void fitcl_hint_unrolling(program *code);

/* Moves arrays to scratch memory until the rest fit the form's limits. Returns the bytes there. */
size_t fitcl_place_objects(program *code, const code_form *form);
/* Gives each table its place in one buffer. Returns the bytes of that. */
size_t fitcl_lay_out_tables(program *code);

/* What several of them need. */

/* Like fitcl_following, but passes over what only a fault leads to. */
static inline instruction *fitcl_following_usual(const instruction *at)
{
    return at->op == OP_IF && at->branch.is_rare ? fitcl_past(at) : fitcl_following(at);
}

/* placement.c */
void fitcl_note_used_types(program *code);
size_t fitcl_bytes_in(const program *code, object_home home);

/* lookups.c and strips.c, for the traits. */
void fitcl_find_lookups(program *code, function_traits *traits);
double fitcl_likely_runs(const instruction *at);
void fitcl_find_strips(const program *code, function_traits *traits);

/* clamps.c */
instruction *fitcl_is_outside(program *code, const instruction *access, instruction *index);
/* Keeps an access inside its array and a division from trapping, whatever their operands are. */
void fitcl_defuse(program *code, instruction *at);

#endif

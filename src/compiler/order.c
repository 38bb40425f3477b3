#include "compiler/order.h"

#include "compiler/gpu/gpu.h"
#include "compiler/memory/trace.h"

#include <stdio.h>
#include <string.h>

enum { HUGE_PROGRAM = 100000 }; /* instructions, as the front end leaves them */
enum { MOST_ROUNDS = 24, MOST_UNROLLINGS = 8, MOST_SETTLINGS = 6, MOST_DIMENSIONS = 3 };

/* Checks and numbers what a pass has left, and shows it if that was asked for. */
static void finish(program *code, const compile_request *request, const char *pass)
{
    fitcl_number(code);
    fitcl_verify(code, pass);
    const char *wanted = request->shown_pass;
    if (!wanted || (strcmp(wanted, pass) != 0 && strcmp(wanted, "all") != 0))
        return;
    fitcl_text text = {0};
    fitcl_show_program(code, &text);
    fprintf(stderr, "after %s:\n%s", pass, text.length ? text.data : "");
    fitcl_text_free(&text);
}

/* Lifetimes hold only once no instruction has gone since. */
static void renew_lifetimes(program *code, const compile_request *request)
{
    for (bool changed = true; changed;) {
        changed = fitcl_separate_variables(code);
        finish(code, request, "variables");
    }
}

/* Checking would take a third of the time, so simplify() leaves that to its end. */
static bool run(program *code, const compile_request *request, const char *name,
                bool (*pass)(program *code))
{
    size_t made = code->instruction_count;
    bool changed = pass(code);
    if (request->shown_pass)
        finish(code, request, name);
    else if (changed || made != code->instruction_count || pass == fitcl_separate_variables)
        fitcl_number(code);
    return changed;
}

/* Each of these opens ways for the others: a constant index lets a struct be split, and so on. */
static void simplify(program *code, const compile_request *request, const char *after)
{
    finish(code, request, after);
    bool has_folded = true, has_split = true;
    for (int round = 0; (has_folded || has_split) && round < MOST_ROUNDS; round++) {
        has_folded = run(code, request, "fold", fitcl_fold);
        has_folded |= run(code, request, "refusals", fitcl_clear_dead_ends);
        has_folded |= run(code, request, "dead_code", fitcl_remove_dead_code);
        if (has_folded || has_split) {
            has_split = run(code, request, "split", fitcl_split_objects);
            has_split |= run(code, request, "variables", fitcl_separate_variables);
        }
    }
    if (has_folded || has_split)
        renew_lifetimes(code, request);
    fitcl_verify(code, "simplify");
}

/* What one round settles may make an index constant, and so tell the next more. */
static void settle(program *code, const compile_request *request)
{
    for (int round = 0; round < MOST_SETTLINGS && fitcl_settle(code); round++)
        simplify(code, request, "settle");
}

static void unroll(program *code, const compile_request *request, bool (*pass)(program *code))
{
    for (int tries = 0; tries < MOST_UNROLLINGS && pass(code); tries++) {
        simplify(code, request, "unroll");
        settle(code, request);
    }
}

/* The ranges remove the tests that a pass has added without need. */
static void tighten(program *code, const compile_request *request, const char *after)
{
    simplify(code, request, after);
    fitcl_apply_ranges(code);
    simplify(code, request, "ranges");
}

static void flatten_rows(program *code, const compile_request *request)
{
    tighten(code, request, "memory");
    if (fitcl_fill_row_tables(code))
        simplify(code, request, "rows");
    for (int depth = 0; depth < MOST_DIMENSIONS && fitcl_compute_rows(code); depth++)
        tighten(code, request, "rows");
}

void fitcl_run_shared_passes(program *code, const compile_request *request,
                             const function_interface *interface, function_traits *traits)
{
    code->has_seals = request->sealing == SEAL_IF_HUGE ? code->instruction_count > HUGE_PROGRAM
                                                       : request->sealing == SEAL_ALWAYS;
    if (code->has_seals) {
        fitcl_number(code);
        fitcl_seal_calls(code);
    }
    /* Simplifying would drop the guards that output leads to. */
    if (code->is_unchecked) {
        fitcl_number(code);
        fitcl_quote_messages(code);
    }
    simplify(code, request, "front");
    if (fitcl_quote_messages(code))
        simplify(code, request, "messages");
    if (fitcl_share_given(code))
        simplify(code, request, "given");
    if (fitcl_check_unseen_writes(code))
        simplify(code, request, "unseen");
    settle(code, request);
    unroll(code, request, fitcl_unroll_short_loops);
    for (int round = 0; round < MOST_SETTLINGS && fitcl_fix_lengths(code, request, interface);
         round++) {
        simplify(code, request, "lengths");
        settle(code, request);
        unroll(code, request, fitcl_unroll_short_loops);
    }
    unroll(code, request, fitcl_unroll_for_sizes);
    bool has_pointers = fitcl_needs_trace(code);
    fitcl_resolve_pointers(code);
    simplify(code, request, "pointers");
    if (fitcl_check_views(code))
        simplify(code, request, "views");
    if (fitcl_partition_objects(code))
        simplify(code, request, "partition");
    fitcl_lay_out_memory(code);
    simplify(code, request, "memory");
    if (has_pointers)
        flatten_rows(code, request);
    fitcl_hoist_invariants(code);
    finish(code, request, "hoist");
    fitcl_copy_exit_values(code);
    simplify(code, request, "exit_values");
    if (fitcl_carry_series(code))
        simplify(code, request, "series");
    if (fitcl_form_rings(code)) {
        simplify(code, request, "rings");
        fitcl_hoist_invariants(code);
        finish(code, request, "hoist");
    }
    if (fitcl_fill_arrays(code))
        simplify(code, request, "fill");
    fitcl_apply_ranges(code);
    simplify(code, request, "ranges");
    if (fitcl_settle_refusals(code, interface) && fitcl_quote_messages(code))
        simplify(code, request, "messages");
    if (fitcl_guard_endless_loops(code, interface->most_passes))
        tighten(code, request, "endless");
    fitcl_check_refusals(code, interface);
    fitcl_check_row_vectors(code, request, interface);

    fitcl_find_variation(code, FORM_LANES);
    if (fitcl_merge_stores(code)) {
        simplify(code, request, "stores");
        fitcl_find_variation(code, FORM_LANES);
    }
    fitcl_round_constant_products(code);
    fitcl_shape_loops(code, &traits->walks);
    finish(code, request, "loops");
    fitcl_find_traits(code, traits);
}

void fitcl_prepare_for_team(program *code, const compile_request *request)
{
    fitcl_merge_steps(code);
    fitcl_drop_walk(code);
    fitcl_unnest_exits(code);
    fitcl_choose_terms(code);
    simplify(code, request, "terms");
    fitcl_gather_sums(code);
    simplify(code, request, "sums");
    fitcl_find_variation(code, FORM_LANES);
}

static void run_gpu_passes(program *code, const compile_request *request, const code_form *form)
{
    code->threads = form->threads;
    if (form->kind == FORM_TEAM) {
        fitcl_prepare_for_team(code, request);
        fitcl_spread_loops(code, form);
        finish(code, request, "spread");
        fitcl_share_memory(code);
        tighten(code, request, "sharing");
    } else {
        fitcl_drop_walk(code);
        simplify(code, request, "walk");
    }
    if (form->clamps) {
        fitcl_clamp_guards(code, !request->rejects || fitcl_may_fail_batch(code));
        tighten(code, request, "clamps");
    }
    fitcl_find_variation(code, FORM_LANES);
    fitcl_house_lookups(code, form);
    simplify(code, request, "lookups");
    if (form->fetches) {
        fitcl_cut_strips(code, form);
        simplify(code, request, "strips");
    }
    fitcl_find_variation(code, FORM_SINGLE);
    fitcl_hint_unrolling(code);
}

static void reject_at_guards(program *code, const compile_request *request,
                             const function_interface *interface, const code_form *form)
{
    if (!request->rejects || !fitcl_first_rejection(code))
        return;
    /* Exits would part interleaved individuals, which is worth it only if some stop on purpose. */
    if (form->kind == FORM_INTERLEAVED && !fitcl_has_guard(code, FAULT_EXIT)) {
        fitcl_drop_walk(code);
        simplify(code, request, "walk");
        fitcl_clamp_guards(code, fitcl_may_fail_batch(code));
        tighten(code, request, "clamps");
    }
    fitcl_leave_at_guards(code, interface);
    finish(code, request, "rejection");
    if (form->is_for_gpu)
        return;
    renew_lifetimes(code, request);
    fitcl_find_variation(code, FORM_LANES);
}

void fitcl_run_form_passes(program *code, const compile_request *request,
                           const function_interface *interface, const code_form *form)
{
    if (request->rejects && fitcl_skip_rows_behind_fault(code, interface)) {
        fitcl_number(code);
        renew_lifetimes(code, request);
    }
    if (form->is_for_gpu)
        run_gpu_passes(code, request, form);
    else if (form->kind != FORM_LANES)
        fitcl_mark_index_remainders(code);
    reject_at_guards(code, request, interface, form);
    if (form->kind == FORM_LANES) {
        fitcl_mark_reciprocals(code);
        fitcl_add_masks(code, form);
        finish(code, request, "masks");
    } else if (!form->is_for_gpu) {
        fitcl_find_variation(code, form->kind);
    }
    finish(code, request, "last");
}

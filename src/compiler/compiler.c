/* The order of the passes. */
#include "compiler/compiler.h"

#include "base/error.h"
#include "compiler/emit/printer.h"
#include "compiler/passes/passes.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_ROUNDS = 24,
    MOST_UNROLLINGS = 8,
    /* A device's compiler survives any nesting in a source of this many tokens. */
    LONGEST_UNREAD = 8192,
};

/* Each of these opens ways for the others: a constant index lets a struct be split, and so on. */
static void simplify(program *code)
{
    static const struct {
        const char *name;
        bool (*run)(program *code);
    } passes[] = {{"fold", fitcl_fold},
                  {"dead code", fitcl_remove_dead_code},
                  {"split", fitcl_split_objects},
                  {"variables", fitcl_separate_variables}};
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
            fitcl_verify(code, passes[(i + 3) % 4].name);
            changed |= passes[i].run(code);
        }
    }
    fitcl_verify(code, "variables");
}

static void run_shared_passes(void *user)
{
    compilation *self = user;
    const compile_request *request = self->front.request;
    program *code = &self->code;
    fitcl_read_body(&self->front);
    simplify(code);
    for (int tries = 0; tries < MOST_UNROLLINGS && fitcl_unroll_short_loops(code); tries++)
        simplify(code);
    fitcl_number(code);
    for (int tries = 0; tries < MOST_UNROLLINGS && fitcl_unroll_for_sizes(code); tries++)
        simplify(code);
    fitcl_number(code);
    fitcl_resolve_pointers(code);
    simplify(code);
    fitcl_lay_out_memory(code);
    simplify(code);
    fitcl_hoist_invariants(code);
    fitcl_verify(code, "hoist");
    fitcl_copy_exit_values(code);
    simplify(code);
    fitcl_find_ranges(code, self->interface.by_rows ? request->data[0].rows : 1);
    simplify(code);
    fitcl_check_refusals(code, request, &self->interface);

    fitcl_find_variation(code, FORM_LANES);
    if (fitcl_merge_stores(code)) {
        simplify(code);
        fitcl_find_variation(code, FORM_LANES);
    }
    fitcl_shape_loops(code, &self->traits.walks);
    fitcl_verify(code, "loops");
    fitcl_place_objects(code, SIZE_MAX);
    fitcl_find_traits(code, &self->traits);
}

typedef struct emission {
    compilation *source;
    printer printer;
} emission;

static void run_passes_for_form(void *user)
{
    emission *self = user;
    program *code = &self->source->code;
    const code_form *form = self->printer.form;
    if (form->kind != FORM_LANES && !form->is_for_gpu)
        fitcl_mark_index_remainders(code);
    if (form->kind == FORM_LANES) {
        fitcl_mark_reciprocals(code);
        fitcl_add_masks(code, form);
    } else {
        fitcl_find_variation(code, form->kind);
    }
    fitcl_verify(code, "masks");
    self->source->scratch_bytes =
        fitcl_place_objects(code, form->kind == FORM_SINGLE ? form->private_limit : SIZE_MAX);
    self->printer.sites = fitcl_take(code->space, code->body.end, sizeof(fault_site *));
    fitcl_print_program(&self->printer, self->source->scratch_bytes);
}

static void read_signature(void *user)
{
    fitcl_read_unit(user);
    fitcl_read_signature(user);
}

static void match_data(void *user)
{
    fitcl_match_data(user);
}

fitcl_status fitcl_compile_signature(compilation *self, const compile_request *request,
                                     fitcl_error *error)
{
    self->code = (program){
        .space = &self->space, .genes = request->genes, .is_unchecked = request->unchecked};
    self->front =
        (front_end){.request = request, .code = &self->code, .interface = &self->interface};
    fitcl_insert_into(&self->code, &self->code.body);
    return fitcl_attempt(&self->space, read_signature, &self->front)
               ? fitcl_report_stop(&self->space, error)
               : FITCL_OK;
}

/* OpenCL C is larger than what the parser knows, so its device may yet compile what failed here. */
static bool may_run_as_written(const compilation *self)
{
    fitcl_status status = self->space.status;
    return !self->interface.is_plain_c && !self->front.state.is_final &&
           (status == FITCL_ERROR_BUILD ||
            (status == FITCL_ERROR_LIMIT && self->front.tokens.count < LONGEST_UNREAD));
}

static draw_kind find_draws(const token_list *tokens)
{
    if (fitcl_tokens_call(tokens, "fit_uniform", false) ||
        fitcl_tokens_call(tokens, "fit_normal", false))
        return DRAWS_OWN;
    return fitcl_tokens_call(tokens, "fit_shared_uniform", false) ||
                   fitcl_tokens_call(tokens, "fit_shared_normal", false)
               ? DRAWS_SHARED
               : DRAWS_NONE;
}

fitcl_status fitcl_compile(compilation *self, const compile_request *request, fitcl_error *error)
{
    fitcl_status status = fitcl_compile_signature(self, request, error);
    if (status)
        return status;
    self->interface.draws = find_draws(&self->front.tokens);
    if (fitcl_attempt(&self->space, match_data, &self->front))
        return fitcl_report_stop(&self->space, error);
    if (!fitcl_attempt(&self->space, run_shared_passes, self))
        return FITCL_OK;
    if (!may_run_as_written(self))
        return fitcl_report_stop(&self->space, error);
    const source_place *place =
        self->space.place ? self->space.place : &self->front.entry->name->place;
    const char *slash = strrchr(place->file, '/');
    snprintf(self->as_written, sizeof self->as_written, "%.90s:%u: %s",
             slash ? slash + 1 : place->file, place->line, self->space.cause);
    self->traits = (function_traits){0};
    return FITCL_OK;
}

double fitcl_compilation_gain(const compilation *self, size_t vector_bytes)
{
    return fitcl_estimate_gain(&self->code, vector_bytes);
}

fitcl_status fitcl_emit(compilation *self, const code_form *form, fitcl_text *output,
                        fitcl_error *error)
{
    emission job = {
        self, {.code = &self->code, .interface = &self->interface, .form = form, .output = output}};
    if (fitcl_attempt(&self->space, run_passes_for_form, &job))
        return fitcl_report_stop(&self->space, error);
    self->sites = job.printer.sites;
    self->site_count = job.printer.site_count;
    return output->failed ? fitcl_fail_memory(error) : FITCL_OK;
}

void fitcl_compilation_free(compilation *self)
{
    fitcl_tokens_free(&self->front.tokens);
    fitcl_arena_free(&self->space.arena);
}

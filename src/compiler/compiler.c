/* One compilation, from its source to its code. */
#include "compiler/compiler.h"

#include "base/checked.h"
#include "base/error.h"
#include "compiler/emit/printer.h"
#include "compiler/gpu/dependence.h"
#include "compiler/order.h"

#include <stdio.h>
#include <string.h>

/* A device's compiler survives any nesting in a source of this many tokens. */
enum { LONGEST_UNREAD = 8192 };

static void run_shared_passes(void *user)
{
    compilation *self = user;
    const compile_request *request = self->front.request;
    self->code.rows = self->interface.by_rows ? request->data[self->interface.passed[0]].rows : 1;
    self->code.part_bulk = request->part_bulk ? request->part_bulk : PART_BULK;
    fitcl_read_body(&self->front);
    fitcl_run_shared_passes(&self->code, request, &self->interface, &self->traits);
    self->table_bytes = fitcl_lay_out_tables(&self->code);
}

typedef struct emission {
    compilation *source;
    printer printer;
} emission;

static void emit(void *user)
{
    emission *self = user;
    compilation *source = self->source;
    program *code = &source->code;
    fitcl_run_form_passes(code, source->front.request, &source->interface, self->printer.form);
    source->scratch_bytes = fitcl_place_objects(code, self->printer.form);
    source->has_tables = fitcl_bytes_in(code, HOME_TABLES);
    fitcl_number_sites(code, &self->printer);
    /* The other forms never get a very long function. PoCL hangs, or leaves the scores zero, if
     * a routine calls printf. */
    form_kind kind = self->printer.form->kind;
    bool has_parts = (kind == FORM_SINGLE || kind == FORM_LANES) && !source->traits.prints &&
                     fitcl_cut_parts(code);
    fitcl_print_program(&self->printer,
                        has_parts ? fitcl_find_routines(code, kind == FORM_LANES) : NULL,
                        source->scratch_bytes);
}

typedef struct inquiry {
    compilation *source;
    team_survey *found;
    bool spreads_all;
} inquiry;

static void survey_teams(void *user)
{
    const inquiry *self = user;
    program *code = &self->source->code;
    fitcl_prepare_for_team(code, self->source->front.request);
    const loop_facts facts = fitcl_study_loops(code);
    for (size_t i = 0; i < TEAM_SIZES; i++) {
        const code_form form = {.threads = (size_t)SMALLEST_TEAM << i,
                                .spreads_all = self->spreads_all};
        fitcl_choose_loops(&facts, &form, &self->found->work[i], &self->found->loops[i]);
    }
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
    return self->interface.may_run_as_written && !self->front.state.is_final &&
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

vector_gain fitcl_compilation_gain(const compilation *self, size_t vector_bytes)
{
    return fitcl_estimate_gain(&self->code, vector_bytes);
}

fitcl_status fitcl_survey_teams(compilation *self, bool spreads_all, team_survey *survey,
                                fitcl_error *error)
{
    return fitcl_attempt(&self->space, survey_teams, &(inquiry){self, survey, spreads_all})
               ? fitcl_report_stop(&self->space, error)
               : FITCL_OK;
}

fitcl_status fitcl_emit(compilation *self, const code_form *form, fitcl_text *heading,
                        fitcl_text *output, fitcl_error *error)
{
    emission job = {self,
                    {.code = &self->code,
                     .interface = &self->interface,
                     .form = form,
                     .heading = heading,
                     .output = output}};
    if (fitcl_attempt(&self->space, emit, &job))
        return fitcl_report_stop(&self->space, error);
    self->sites = job.printer.sites;
    self->site_count = job.printer.site_count;
    return heading->failed || output->failed ? fitcl_fail_memory(error) : FITCL_OK;
}

/* All of them, so that the buffer is the same for each form that needs one. */
void fitcl_gather_tables(const compilation *self, unsigned char *tables)
{
    for (const object *each = self->code.objects; each; each = each->next)
        if (each->is_listed && each->image_bytes)
            memcpy(tables + each->offset, each->image, fitcl_min(each->image_bytes, each->bytes));
}

void fitcl_compilation_free(compilation *self)
{
    fitcl_tokens_free(&self->front.tokens);
    fitcl_arena_free(&self->space.arena);
}

#include "function/translation.h"

#include "base/error.h"
#include "runtime/source.h"

#include <stdlib.h>
#include <string.h>

/* Puts the defines, the shapes and the source with its includes into the variant. */
static fitcl_status assemble(translation *self, const fitcl_function *function, bool for_gpu,
                             fitcl_error *error)
{
    fitcl_text shapes = {0};
    fitcl_text_printf(&shapes, "#define FIT_GENES %zu\n", function->genes ? function->genes : 1);
    for (const fitcl_data_set *set = self->data; set < self->data + function->data.count; set++)
        fitcl_text_printf(&shapes, "#define %s_rows %zu\n#define %s_cols %zu\n", set->name,
                          set->rows, set->name, set->columns);
    const fitcl_stage stage = {.source = function->source,
                               .path = function->path,
                               .options = function->options,
                               .defines = function->defines};
    fitcl_source source = {0};
    fitcl_text_printf(&source.text, "%s", self->option_macros);
    fitcl_status status =
        shapes.failed ? fitcl_fail_memory(error)
                      : fitcl_source_assemble(&source, FITCL_DEVICE_INFO(.gpu_variant = for_gpu),
                                              &(fitcl_quirks){0}, &stage, shapes.data, error);
    fitcl_text_free(&shapes);
    self->variants[for_gpu].source = source.text;
    self->variants[for_gpu].request = (compile_request){
        .source = source.text.data,
        .path = fitcl_arena_string(&self->arena, function->path ? function->path : "source"),
        .entry = fitcl_arena_string(&self->arena, function->entry),
        .gene_type = function->gene_type,
        .precision = function->precision,
        .genes = function->genes,
        .data = self->given,
        .data_count = function->data.count,
        .unchecked = function->unchecked,
        .unreadable = self->unreadable,
        .shown_pass = fitcl_arena_string(&self->arena, getenv("FITCL_SHOW_IR"))};
    return !status && self->arena.failed ? fitcl_fail_memory(error) : status;
}

static fitcl_status prepare(translation *self, const fitcl_function *function, fitcl_error *error)
{
    self->wanted_lanes = function->lanes;
    self->interface = &self->variants->compiled.interface;
    if (!fitcl_read_options(self, function->options ? function->options : ""))
        return fitcl_fail_memory(error);
    fitcl_status status = fitcl_data_sets_read(self->data, function->data, &self->arena, error);
    memcpy(self->given, self->data, sizeof self->given);
    return status ? status : assemble(self, function, false, error);
}

fitcl_status fitcl_translate_signature(translation *self, const fitcl_function *function,
                                       fitcl_error *error)
{
    fitcl_status status = prepare(self, function, error);
    return status ? status
                  : fitcl_compile_signature(&self->variants->compiled, &self->variants->request,
                                            error);
}

static fitcl_status compile_for_gpu(translation *self, const fitcl_function *function,
                                    fitcl_error *error)
{
    variant *other = &self->variants[1];
    fitcl_status status = assemble(self, function, true, error);
    if (status || (status = fitcl_compile(&other->compiled, &other->request, error)))
        return status;
    const function_interface *first = self->interface, *second = &other->compiled.interface;
    bool agree = first->columns == second->columns && first->by_rows == second->by_rows &&
                 first->score_type == second->score_type && first->gene_type == second->gene_type;
    for (size_t i = 0; i < first->data_count; i++)
        agree &= first->data[i].element == second->data[i].element;
    if (second->draws > first->draws)
        self->variants->compiled.interface.draws = second->draws;
    return agree
               ? FITCL_OK
               : fitcl_fail(
                     error, FITCL_ERROR_SIGNATURE,
                     "%s: FIT_COLUMNS and the parameters of %s() must be the same on every device",
                     first->file, first->entry);
}

fitcl_status fitcl_translate(translation *self, const fitcl_function *function,
                             fitcl_arena *converted, fitcl_error *error)
{
    variant *first = self->variants;
    fitcl_status status = prepare(self, function, error);
    if (status || (status = fitcl_compile(&first->compiled, &first->request, error)))
        return status;
    /* The first mention is the definition. */
    const char *defined = strstr(first->source.data, "FIT_GPU");
    if (defined && strstr(defined + 1, "FIT_GPU") &&
        (status = compile_for_gpu(self, function, error)))
        return status;
    return fitcl_data_sets_convert(self->data, self->interface, converted, error);
}

void fitcl_translation_free(translation *self)
{
    for (size_t i = 0; i < 2; i++) {
        fitcl_text_free(&self->variants[i].source);
        fitcl_compilation_free(&self->variants[i].compiled);
    }
    fitcl_arena_free(&self->arena);
}

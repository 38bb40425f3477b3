#include "function/translation.h"

#include "base/checked.h"
#include "base/error.h"
#include "native/native.h"

#include <stdlib.h>
#include <string.h>

/* Puts the defines, the shapes and the source with its includes into the variant. */
static fitcl_status assemble(translation *self, const fitcl_function *function, size_t number,
                             fitcl_error *error)
{
    fitcl_text shapes = {0};
    if (number & WITHOUT_FP64)
        fitcl_text_printf(&shapes, "#undef cl_khr_fp64\n");
    fitcl_text_printf(&shapes, "#define FIT_GENES %zu\n", function->genes ? function->genes : 1);
    for (const fitcl_data_set *set = self->data; set < self->data + function->data.count; set++)
        fitcl_text_printf(&shapes, "#define %s_rows %zu\n#define %s_cols %zu\n", set->name,
                          set->rows, set->name, set->columns);
    fitcl_source source = self->visitor;
    size_t *ends = fitcl_arena_allocate(&self->arena, self->file_count, sizeof *ends);
    fitcl_status status = shapes.failed || !ends ? fitcl_fail_memory(error) : FITCL_OK;
    for (size_t i = 0; !status && i < self->file_count; i++) {
        const fitcl_stage stage = {.source = self->files[i].source,
                                   .path = self->files[i].path,
                                   .options = function->options,
                                   .defines = function->defines};
        fitcl_text_printf(&source.text, "%s", self->option_macros);
        status = fitcl_source_assemble(&source, FITCL_DEVICE_INFO(.gpu_variant = number & FOR_GPU),
                                       &(fitcl_quirks){0}, &stage, shapes.data, error);
        ends[i] = source.text.length;
    }
    fitcl_text_free(&shapes);
    self->variants[number].source = source.text;
    self->variants[number].request =
        (compile_request){.source = source.text.data,
                          .ends = ends,
                          .further_files = self->file_count - 1,
                          .path = self->files->path ? self->files->path : "source",
                          .entry = fitcl_arena_string(&self->arena, function->entry),
                          .gene_type = function->gene_type,
                          .precision = function->precision,
                          .genes = function->genes,
                          .data = self->given,
                          .data_count = function->data.count,
                          .ignores_shapes = self->ignores_shapes,
                          .state = self->state.blocks ? &self->state : NULL,
                          .unchecked = function->unchecked,
                          .rejects = self->rejects,
                          .unreadable = self->unreadable,
                          .shown_pass = fitcl_arena_string(&self->arena, getenv("FITCL_SHOW_IR"))};
    return !status && self->arena.failed ? fitcl_fail_memory(error) : status;
}

fitcl_status fitcl_translate_files(translation *self, const fitcl_function *function,
                                   fitcl_error *error)
{
    self->wanted_lanes = function->lanes;
    self->interface = &self->variants->compiled.interface;
    if (!fitcl_read_options(self, function->options ? function->options : ""))
        return fitcl_fail_memory(error);
    fitcl_status status =
        fitcl_data_sets_read(self->data, self->has_structs, function->data, &self->arena, error);
    memcpy(self->given, self->data, sizeof self->given);
    if (status || (status = fitcl_list_files(self, function, error)))
        return status;
    return assemble(self, function, 0, error);
}

fitcl_status fitcl_translate_signature(translation *self, const fitcl_function *function,
                                       fitcl_error *error)
{
    fitcl_status status = fitcl_translate_files(self, function, error);
    return status ? status
                  : fitcl_compile_signature(&self->variants->compiled, &self->variants->request,
                                            error);
}

static fitcl_status compile_again(variant *self, seal_kind sealing, fitcl_error *error)
{
    fitcl_compilation_free(&self->compiled);
    self->compiled = (compilation){0};
    self->request.sealing = sealing;
    return fitcl_compile(&self->compiled, &self->request, error);
}

/* Sealed calls hide a little from the passes, so only a long function gets them. */
static fitcl_status compile(variant *self, fitcl_error *error)
{
    const char *forced = getenv("FITCL_PARTS");
    self->request.part_bulk = forced ? fitcl_min(strtoul(forced, NULL, 10), PART_BULK) : 0;
    const compilation *compiled = &self->compiled;
    fitcl_error failure;
    fitcl_status status =
        compile_again(self, self->request.part_bulk ? SEAL_ALWAYS : SEAL_IF_HUGE, &failure);
    bool is_long = !status && !compiled->code.has_seals && compiled->traits.bulk > MOST_WHOLE_BULK;
    if (is_long)
        status = compile_again(self, SEAL_ALWAYS, &failure);
    if (compiled->code.has_seals &&
        (status == FITCL_ERROR_BUILD || (status && is_long) || compiled->as_written[0]))
        return compile_again(self, SEAL_NEVER, error);
    return status ? fitcl_error_pass(error, &failure) : FITCL_OK;
}

static fitcl_status compile_variant(translation *self, const fitcl_function *function,
                                    size_t number, fitcl_error *error)
{
    variant *other = &self->variants[number];
    fitcl_status status = assemble(self, function, number, error);
    if (status || (status = compile(other, error)))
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

static void free_variant(variant *self)
{
    fitcl_text_free(&self->source);
    fitcl_compilation_free(&self->compiled);
    *self = (variant){0};
}

/* A source may keep its doubles under `#ifdef cl_khr_fp64`. One that needs them is refused later.
 */
static fitcl_status read_without_fp64(translation *self, const fitcl_function *function,
                                      size_t number, fitcl_error *error)
{
    const variant *usual = &self->variants[number];
    if (!usual->compiled.traits.uses_double || !strstr(usual->source.data, "cl_khr_fp64"))
        return FITCL_OK;
    variant *other = &self->variants[number | WITHOUT_FP64];
    fitcl_status status = compile_variant(self, function, number | WITHOUT_FP64, NULL);
    if (status || other->compiled.as_written[0])
        free_variant(other);
    return status == FITCL_ERROR_MEMORY ? fitcl_fail_memory(error) : FITCL_OK;
}

/* Each file has one mention in its definition. */
static bool mentions_gpu(const translation *self)
{
    size_t count = 0;
    for (const char *at = self->variants->source.data; (at = strstr(at, "FIT_GPU")); at++)
        count++;
    return count > self->file_count;
}

static fitcl_status take_state(translation *self, const fitcl_function *function,
                               fitcl_error *error)
{
    if (!function->state)
        return FITCL_OK;
    const packed_state own = {
        fitcl_arena_copy(&self->arena, function->state, function->state_bytes),
        function->state_bytes};
    return own.bytes ? fitcl_state_unpack(own, &self->arena, &self->state, &self->state_hash, error)
                     : fitcl_fail_memory(error);
}

fitcl_status fitcl_translate(translation *self, const fitcl_function *function,
                             fitcl_arena *converted, fitcl_error *error)
{
    variant *first = self->variants;
    fitcl_status status = take_state(self, function, error);
    if (status || (status = fitcl_translate_files(self, function, error)) ||
        (status = compile(first, error)))
        return status;
    if (mentions_gpu(self) && (status = compile_variant(self, function, FOR_GPU, error)))
        return status;
    for (size_t number = 0; number <= FOR_GPU; number++)
        if ((status = read_without_fp64(self, function, number, error)))
            return status;
    if ((status = fitcl_data_sets_keep(self->given, self->interface, &self->arena, error)))
        return status;
    return fitcl_data_sets_convert(self->data, self->has_structs, self->interface, converted,
                                   error);
}

void fitcl_translation_free(translation *self)
{
    for (size_t i = 0; i < VARIANTS; i++)
        free_variant(&self->variants[i]);
    fitcl_arena_free(&self->arena);
}

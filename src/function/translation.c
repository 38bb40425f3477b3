#include "function/translation.h"

#include "base/checked.h"
#include "base/error.h"
#include "function/advice.h"
#include "function/builtins.h"
#include "runtime/source.h"

#include <stdio.h>
#include <string.h>

/* Built-ins without a vector form whose names people give to their own helpers. */
static const char *const tempting_names[] = {"distance", "length", "normalize", "dot",    "cross",
                                             "all",      "any",    "fract",     "shuffle"};

static const char *entry_name(const translation *self)
{
    return self->interface.entry->text;
}

/* Puts the defines, the shapes and the source with its includes into `as_written`. */
static fitcl_status assemble(translation *self, const fitcl_function *function, fitcl_error *error)
{
    fitcl_text shapes = {0};
    fitcl_text_printf(&shapes, "#define FIT_GENES %zu\n", self->genes);
    for (const fitcl_data_set *set = self->data; set < self->data + function->data.count; set++)
        fitcl_text_printf(&shapes, "#define %s_rows %zu\n#define %s_cols %zu\n", set->name,
                          set->rows, set->name, set->columns);
    const fitcl_stage stage = {.source = function->source,
                               .path = function->path,
                               .options = function->options,
                               .defines = function->defines};
    fitcl_status status = shapes.failed ? fitcl_fail_memory(error) : FITCL_OK;
    for (size_t gpu = 0; gpu < 2 && !status; gpu++) {
        fitcl_source source = {0};
        status = fitcl_source_assemble(&source, FITCL_DEVICE_INFO(.gpu_variant = gpu), &stage,
                                       shapes.data, error);
        self->as_written[gpu] = source.text;
    }
    fitcl_text_free(&shapes);
    return status;
}

static fitcl_status read_tokens(translation *self, fitcl_error *error)
{
    fitcl_text input = {0};
    fitcl_text_printf(&input, "#define cl_khr_fp64 1\n#define FIT_PRECISION %d\n",
                      self->precision == FITCL_F64 ? 64 : 32);
    fitcl_text_printf(&input, "%s%s" SETTINGS_PROBE, self->option_macros, self->as_written[0].data);
    fitcl_status status = input.failed ? fitcl_fail_memory(error)
                                       : fitcl_preprocess(input.data, &self->arena, &self->tokens,
                                                          &self->refusal, error);
    fitcl_text_free(&input);
    return status;
}

/* A helper of the user's hides the built-in of its name, as it does in the vector form. */
static bool hide_builtin(const translation *self, const char *name, fitcl_text *text)
{
    bool hidden = fitcl_tokens_call(&self->tokens, name, true);
    if (hidden && !strstr(self->as_written[0].data, "overloadable"))
        fitcl_text_printf(text, "#undef %s\n#define %s own_%s\n", name, name, name);
    return hidden;
}

/* Sends the built-ins that the source calls through FIT_CALL_n of function_scalar.cl. */
static void route_builtins(const translation *self, bool gpu, fitcl_text *text)
{
    static const char *const parameters[] = {"", "a", "a, b", "a, b, c"};
    for (size_t i = 0; i < FITCL_COUNT_OF(tempting_names); i++)
        hide_builtin(self, tempting_names[i], text);
    const builtin *known;
    for (size_t i = 0; (known = fitcl_builtin_at(i)); i++) {
        if (known->kind >= BUILTIN_GENE || !fitcl_tokens_call(&self->tokens, known->name, false) ||
            hide_builtin(self, known->name, text))
            continue;
        if (known->kind == BUILTIN_SELECT)
            fitcl_text_printf(text,
                              "#ifdef select\n#define _cl_select(a, b, c) FIT_SELECT(a, b, c)\n"
                              "#else\n#define select(a, b, c) FIT_SELECT(a, b, c)\n#endif\n");
        if (strcmp(known->name, "abs") == 0)
            fitcl_text_printf(text, "#ifdef abs\n#define _cl_abs(a) FIT_ABS(_cl_abs, a)\n"
                                    "#else\n#define abs(a) FIT_ABS(abs, a)\n#endif\n");
        if (known->kind > BUILTIN_NUMBER)
            continue;
        /* PoCL makes each built-in a macro for its name with _cl_ in front. */
        for (int renamed = 1; renamed >= 0; renamed--) {
            char name[32];
            snprintf(name, sizeof name, "%s%s", renamed ? "_cl_" : "", known->name);
            bool replaced = known->replacement && !gpu;
            fitcl_text_printf(
                text, "#%s %s\n#define %s(%s) FIT_CALL_%u(%s, %s%s, %s, %s)\n#endif\n",
                renamed ? "ifdef" : "ifndef", known->name, name, parameters[known->arguments],
                known->arguments, name, replaced ? "fitcl_" : "",
                replaced ? known->replacement : name,
                known->kind == BUILTIN_REAL ? "fit_real" : "int", parameters[known->arguments]);
        }
    }
}

static const node *first_data_parameter(const translation *self)
{
    const node *parameter = self->tree.entry->routine->parameters;
    for (int skipped = 1 + self->interface.by_rows + self->interface.fills_scores;
         parameter && skipped; skipped--)
        parameter = parameter->next;
    return parameter;
}

/* fit_call of function_kernel.cl. A call that does not fit is reported at the user's function. */
static void append_call(const translation *self, bool on_vectors, fitcl_text *text)
{
    const function_interface *interface = &self->interface;
    if (!on_vectors) {
        fitcl_text_line_marker(text, interface->entry->line, interface->entry->file);
        fitcl_text_printf(text, "#if defined(FIT_COLUMNS) && FIT_COLUMNS != FIT_SCORES\n#error "
                                "FIT_COLUMNS must be the same on every device\n#endif");
        fitcl_text_line_marker(text, interface->entry->line, interface->entry->file);
    }
    bool converts = on_vectors && !interface->fills_scores;
    /* A vector holds true as -1. */
    bool negates = converts && self->tree.entry->type.element == TYPE_TRUTH;
    fitcl_text_printf(
        text,
        "FIT_INLINE void fit_call(fit_genome fit_g, int fit_row, fit_reals *fit_scores "
        "FIT_DATA_PARAMETERS) { %s%s%s%s(fit_g%s%s",
        interface->fills_scores ? "" : "*fit_scores = ", converts ? "FIT_CONVERT(" : "",
        negates ? "-" : "", on_vectors ? "fit_entry" : entry_name(self),
        interface->by_rows ? ", fit_row" : "", interface->fills_scores ? ", fit_scores" : "");
    const node *parameter = on_vectors ? first_data_parameter(self) : NULL;
    for (size_t i = 0; i < interface->data_count;
         i++, parameter = parameter ? parameter->next : NULL) {
        const data_parameter *data = &interface->data[i];
        if (parameter && parameter->variable->varies)
            fitcl_text_printf(text, ", (fit_ulongs)((ulong)fit_data%zu)", i);
        else
            fitcl_text_printf(
                text, ", (%s %s%.0u *)fit_data%zu", data->is_constant ? "constant" : "global",
                fitcl_type_kernel_name(data->element), data->width > 1 ? data->width : 0, i);
    }
    fitcl_text_printf(text, ")%s; }\n", converts ? ", fit_reals)" : "");
}

static void note_table_sizes(translation *self)
{
    const node *parameter = self->tree.entry->routine->parameters;
    for (; parameter; parameter = parameter->next)
        if (fitcl_is_private_memory(parameter->variable->type))
            parameter->variable->elements = self->interface.columns;
    parameter = first_data_parameter(self);
    for (size_t i = 0; parameter && i < self->interface.data_count;
         i++, parameter = parameter->next)
        parameter->variable->elements = self->data[i].rows * self->data[i].columns;
}

static void make_vector_form(translation *self)
{
    if (!self->refusal.reason[0])
        fitcl_parse(self->tokens.items, entry_name(self), self->precision, self->gene_type,
                    &self->arena, &self->tree, &self->refusal);
    self->is_parsed = !self->refusal.reason[0];
    if (self->is_parsed) {
        note_table_sizes(self);
        fitcl_find_variation(&self->tree, &self->refusal);
    }
    if (!self->refusal.reason[0])
        fitcl_emit_lanes(&self->tree, self->precision, &self->vector_form, &self->refusal);
    if (!self->refusal.reason[0])
        append_call(self, true, &self->vector_form);
}

static bool make_scalar_forms(translation *self)
{
    fitcl_text forms[2] = {0};
    for (size_t gpu = 0; gpu < 2; gpu++) {
        route_builtins(self, gpu, &forms[gpu]);
        fitcl_text_printf(&forms[gpu], "%s%s\n", self->option_macros, self->as_written[gpu].data);
        append_call(self, false, &forms[gpu]);
    }
    for (size_t gpu = 0; gpu < 2; gpu++) {
        fitcl_text_free(&self->as_written[gpu]);
        self->as_written[gpu] = forms[gpu];
    }
    return !forms[0].failed && !forms[1].failed;
}

fitcl_status fitcl_translate(translation *self, const fitcl_function *function,
                             fitcl_arena *converted, fitcl_error *error)
{
    self->gene_type = function->gene_type;
    self->precision = function->precision;
    self->genes = function->genes;
    self->wanted_lanes = function->lanes;
    if (!fitcl_read_options(self, function->options ? function->options : ""))
        return fitcl_fail_memory(error);
    fitcl_status status = fitcl_data_sets_read(self->data, function->data, &self->arena, error);
    if (status || (status = assemble(self, function, error)) || (status = read_tokens(self, error)))
        return status;
    status = fitcl_interface_read(&self->interface, &self->tokens,
                                  function->path ? function->path : "source", self->precision,
                                  &self->arena, error);
    if (status && !self->interface.entry && self->refusal.reason[0])
        fitcl_error_prefix(error, "%s, and ", self->refusal.reason);
    if (status || (status = fitcl_check_reads(self, function->data.count, error)) ||
        (status = fitcl_data_sets_convert(self->data, function->data.count, &self->interface,
                                          converted, error)) ||
        (status = fitcl_check_return(self, error)))
        return status;
    make_vector_form(self);
    return make_scalar_forms(self) && !self->vector_form.failed && !self->arena.failed
               ? FITCL_OK
               : fitcl_fail_memory(error);
}

void fitcl_translation_free(translation *self)
{
    fitcl_text_free(&self->as_written[0]);
    fitcl_text_free(&self->as_written[1]);
    fitcl_text_free(&self->vector_form);
    fitcl_tokens_free(&self->tokens);
    fitcl_arena_free(&self->arena);
}

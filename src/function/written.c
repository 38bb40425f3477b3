/* A `fit_genome` source that the compiler could not read goes to the device as it is. */
#include "base/checked.h"
#include "compiler/ir/builtins.h"
#include "function/translation.h"

#include <stdio.h>
#include <string.h>

/* Built-ins without a vector form whose names people give to their own helpers. */
static const char *const tempting_names[] = {"distance", "length", "normalize", "dot",    "cross",
                                             "all",      "any",    "fract",     "shuffle"};

/* A helper of the user's hides the built-in of its name, as it does in the vector form. */
static bool hide_builtin(const variant *self, const char *name, fitcl_text *text)
{
    bool hidden = fitcl_tokens_call(&self->compiled.front.tokens, name, true);
    if (hidden && !strstr(self->source.data, "overloadable"))
        fitcl_text_printf(text, "#undef %s\n#define %s own_%s\n", name, name, name);
    return hidden;
}

/* Sends the built-ins that the source calls through FIT_CALL_n of function_written.cl. */
static void route_builtins(const variant *self, bool gpu, fitcl_text *text)
{
    static const char *const parameters[] = {"", "a", "a, b", "a, b, c"};
    for (size_t i = 0; i < FITCL_COUNT_OF(tempting_names); i++)
        hide_builtin(self, tempting_names[i], text);
    const builtin *known;
    for (size_t i = 0; (known = fitcl_builtin_at(i)); i++) {
        if (known->kind >= BUILTIN_GENE ||
            !fitcl_tokens_call(&self->compiled.front.tokens, known->name, false) ||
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

/* fit_call of function_kernel.cl. A call that does not fit is reported at the user's function. */
static void append_call(const function_interface *interface, fitcl_text *text)
{
    fitcl_text_line_marker(text, interface->line, interface->file);
    fitcl_text_printf(text, "#if defined(FIT_COLUMNS) && FIT_COLUMNS != FIT_SCORES\n#error "
                            "FIT_COLUMNS must be the same on every device\n#endif");
    fitcl_text_line_marker(text, interface->line, interface->file);
    fitcl_text_printf(
        text,
        "FIT_INLINE void fit_call(fit_genome fit_g, int fit_row, fit_totals *fit_scores "
        "FIT_DATA_PARAMETERS) { %s%s(fit_g%s%s",
        interface->fills_scores ? "" : "*fit_scores = ", interface->entry,
        interface->by_rows ? ", fit_row" : "", interface->fills_scores ? ", fit_scores" : "");
    for (size_t i = 0; i < interface->data_count; i++) {
        const data_parameter *data = &interface->data[interface->passed[i]];
        fitcl_text_printf(text, ", (%s %s%.0u *)fit_data%zu",
                          data->is_constant ? "constant" : "global",
                          fitcl_type_kernel_name(data->element), data->width > 1 ? data->width : 0,
                          interface->passed[i]);
    }
    fitcl_text_printf(text, "); }\n");
}

void fitcl_append_as_written(const variant *function, bool for_gpu, fitcl_text *text)
{
    route_builtins(function, for_gpu, text);
    /* The source defines it again, and as 0 unless it asks. */
    fitcl_text_printf(text, "#undef FIT_GPU\n%s\n", function->source.data);
    append_call(&function->compiled.interface, text);
}

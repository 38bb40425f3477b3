/* Calls that no device can make, and what to do about each. */
#include "compiler/front/parser.h"
#include "compiler/ir/builtins.h"

#include <string.h>

#define OF_CHANCE                                                                                  \
    "would make scores differ from run to run; use fit_uniform(x, draw) or fit_normal(x, draw)"
#define OF_FILES                                                                                   \
    "works on files, which a device does not have; read them in a setup, or pass the values as a " \
    "data set"
#define OF_TEXT "converts text, which a device does not; do that in a setup"

/* The type of a result decides that of `?:`, also where the call is never made. */
static const struct {
    const char *names;
    fitcl_type result; /* TYPE_NONE for a pointer */
    const char *remedy;
} known[] = {
    {"rand srand srandom srand48 rand_r", FITCL_I32, OF_CHANCE},
    {"random lrand48 mrand48", FITCL_I64, OF_CHANCE},
    {"drand48 erand48", FITCL_F64, OF_CHANCE},
    {"fopen freopen fgets", TYPE_NONE, OF_FILES},
    {"fclose fscanf scanf fgetc getc getchar fprintf vfprintf fputs fputc putc fseek rewind feof "
     "open close",
     FITCL_I32, OF_FILES},
    {"fread fwrite", FITCL_U64, OF_FILES},
    {"read write ftell", FITCL_I64, OF_FILES},
    {"sprintf snprintf vsprintf vsnprintf sscanf atoi", FITCL_I32, OF_TEXT},
    {"atol strtol", FITCL_I64, OF_TEXT},
    {"atof strtod", FITCL_F64, OF_TEXT},
    {"time clock", FITCL_I64, "reads a clock, which a device does not have; leave it out"},
    {"realloc", TYPE_NONE, "is not supported; allocate the largest size at once"},
};

operand fitcl_refused_call(parser *state, const token *name, const c_type *result,
                           const char *cause)
{
    cause = fitcl_phrase(state, "the function `%.100s` %s", name->text, cause);
    if (!fitcl_may_tolerate(state) || !result || result->kind == KIND_OPAQUE)
        fitcl_reject(state, name, "%s", cause);
    fitcl_locate(state, name);
    fitcl_refuse_here(state, cause);
    return fitcl_unreached_value(state, result);
}

static bool takes_long_double(parser *state, const token *name)
{
    int length = (int)strlen(name->text);
    const builtin *stem =
        name->text[length - 1] == 'l'
            ? fitcl_builtin_find(fitcl_phrase(state, "%.*s", length - 1, name->text))
            : NULL;
    return stem && stem->is_in_c;
}

bool fitcl_call_unavailable(parser *state, const token *name, operand *result)
{
    if (takes_long_double(state, name))
        fitcl_reject(state, name,
                     "`%s` takes a `long double`, which no device has; leave out the final l",
                     name->text);
    if (fitcl_token_is(name, "va_arg"))
        fitcl_reject(state, name, "the arguments for `...` cannot be read; pass an array");
    if (fitcl_builtin_stem(name->text) != name->text)
        fitcl_reject(state, name,
                     "`%.100s` is a built-in function that fitcl lacks; write it in plain C",
                     name->text);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (!fitcl_token_among(name, known[i].names))
            continue;
        *result = fitcl_refused_call(
            state, name,
            known[i].result ? fitcl_number_type(known[i].result)
                            : fitcl_derived_type(state->space, KIND_POINTER, &fitcl_void),
            known[i].remedy);
        return true;
    }
    return false;
}

operand fitcl_undefined_call(parser *state, const token *name, const symbol *declared)
{
    if (!declared && fitcl_may_tolerate(state) && !fitcl_header_may_declare(state->headers, name))
        fitcl_warn(state, name,
                   "no file or header declares %s(), so an individual that calls it fails");
    return fitcl_refused_call(state, name, declared ? declared->operand.type->base : NULL,
                              "is not known; define it in the source, or give "
                              "the file that does");
}

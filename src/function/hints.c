/* What to write where the compiler refuses a habit of C. Every known runtime has Clang's words. */
#include "base/checked.h"
#include "compiler/ir/builtins.h"
#include "function/advice.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *complaint, *hint;
} complaints[] = {
    {"program scope variable must reside",
     "Write `constant` in place of `const` or `static const`; only constants can be outside a "
     "function"},
    {"static local variable must reside", "Leave out `static`"},
    {"changes address space of pointer",
     "A pointer into a data set is a `global const T *`, and one into a `constant` table a "
     "`constant T *`, also in a helper"},
    {"subscripted value is not an array",
     "A gene is read as fit_gene(g, j), and a data set as t[row * t_cols + column]"},
    {"array subscript is not an integer", "fit_int_gene(g, j) gives a gene as an integer"},
    {"invalid operands to binary expression ('fit_real'",
     "fit_int_gene(g, j) gives a gene as an integer"},
    {"'assert.h' file not found",
     "assert needs a source that fitcl can read, without vector types"},
    {"variable length arrays", "Size the array by a macro, FIT_GENES or NAME_rows"},
    {"function definition is not allowed here", "A `}` is missing above"},
    {"'stdlib.h' file not found", "OpenCL has no C library: leave the line out"},
    {"'stdio.h' file not found", "OpenCL has no C library: leave the line out; printf is built in"},
    {"'string.h' file not found", "OpenCL has no C library: leave the line out"},
    {"declaration specifier",
     "If a variable is called `half`, rename it: that is a type in OpenCL"},
    {"expected identifier or '('",
     "If a variable is called `local`, `global`, `constant`, `private` or `kernel`, rename it"},
};

static const struct {
    const char *names, *hint;
} missing_names[] = {
    {"rand random drand48 RAND_MAX", "fit_uniform(g, draw) and fit_normal(g, draw) give noise"},
    {"malloc calloc free", "There is no heap: use an array of constant size"},
    {"memset memcpy", "Use a loop, or `= {0}` for a new array"},
    {"int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
     "Add #include <stdint.h>"},
    {"lround lroundf lrint lrintf", "Add #include <math.h>"},
};

static bool ends_with(const char *name, const char *ending)
{
    size_t length = strlen(name), ending_length = strlen(ending);
    return length > ending_length && strcmp(name + length - ending_length, ending) == 0;
}

/* `complaint` goes on to the name, in single quotes. */
static const char *hint_for_name(const char *complaint)
{
    char name[64];
    if (sscanf(complaint, "%*[^']'%63[^']", name) != 1)
        return NULL;
    for (size_t i = 0; i < FITCL_COUNT_OF(missing_names); i++)
        if (fitcl_token_among(&(token){.text = name}, missing_names[i].names))
            return missing_names[i].hint;
    if (ends_with(name, "_rows") || ends_with(name, "_cols") || ends_with(name, "_columns"))
        return "The shape of a data set is NAME_rows and NAME_cols, by the name given with its "
               "values";
    if (!ends_with(name, "f"))
        return NULL;
    name[strlen(name) - 1] = '\0';
    return fitcl_builtin_find(name) ? "Add #include <math.h>, or leave out the final f" : NULL;
}

static const char *hint_for(const char *message)
{
    static const char *const about_names[] = {"undeclared identifier", "unknown type name",
                                              "implicit declaration of function",
                                              "call to undeclared", "Unresolved extern function"};
    for (size_t i = 0; i < FITCL_COUNT_OF(about_names); i++) {
        const char *complaint = strstr(message, about_names[i]);
        if (complaint)
            return hint_for_name(complaint);
    }
    for (size_t i = 0; i < FITCL_COUNT_OF(complaints); i++)
        if (strstr(message, complaints[i].complaint))
            return complaints[i].hint;
    return NULL;
}

void fitcl_add_build_hint(fitcl_error *error)
{
    if (!error || error->status != FITCL_ERROR_BUILD)
        return;
    /* The generated kernel's name means nothing to the function's author. */
    static const char kernel[] = "kernel \"fit_score\": ";
    char *named = strstr(error->message, kernel);
    if (named)
        memmove(named, named + strlen(kernel), strlen(named + strlen(kernel)) + 1);
    const char *hint = hint_for(error->message);
    if (!hint)
        return;
    /* The compiler's guess at a name is wrong where a hint is known: `false` for `fabsf`. */
    const char *guess = strstr(error->message, "; did you mean");
    size_t length = guess ? (size_t)(guess - error->message) : strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length, ". %s", hint);
}

/*
 * #include, for the files that are not pasted in. C's own headers are sections of
 * cl/c_headers/c_standard.cl, and their types and functions are the library's.
 */
#include "compiler/front/preprocess/preprocessor.h"

#include <string.h>
#include <strings.h>

/* Definitions that the headers of these names make. */
typedef struct section {
    struct section *next;
    const char *headers;
    const token *first, *end;
    bool is_included;
} section;

typedef struct inclusion {
    struct inclusion *next;
    const char *header;
    bool is_followed; /* its sections are defined */
} inclusion;

typedef struct implied_macro {
    const struct implied_macro *next;
    const char *name;
    const token *value;
} implied_macro;

static void define_all(macro_table *table, const section *from)
{
    for (const token *at = from->first, *end; at < from->end; at = end) {
        for (end = at + 1; !end->starts_line;)
            end++;
        fitcl_macro_define(table, at + 2, end);
    }
}

const token *fitcl_read_section(preprocessor *state, const token *names, const token *end)
{
    const token *at = end;
    while (fitcl_token_is(at, "#") && fitcl_token_is(at + 1, "define") && !at[2].starts_line)
        for (at++; !at->starts_line;)
            at++;
    section *read = fitcl_arena_allocate(state->macros.arena, 1, sizeof *read);
    if (!read)
        return at;
    *read = (section){state->sections, fitcl_spell(state, names, end), end, at, false};
    define_all(&state->standard, state->sections = read);
    return at;
}

const token *fitcl_implied_value(const preprocessor *state, const token *name)
{
    const implied_macro *found = state->implied;
    while (found && !fitcl_token_is(name, found->name))
        found = found->next;
    return found ? found->value : NULL;
}

void fitcl_imply_macro(preprocessor *state, const token *name)
{
    if (!fitcl_macro_exists(&state->standard, name) || fitcl_implied_value(state, name))
        return;
    token_list value = {0}, complete = {0};
    fitcl_macros_expand(&state->standard, name, 1, &value);
    /* The second round is for gcc's own macros. */
    state->macros.depth++;
    fitcl_macros_expand(&state->macros, value.items, value.count, &complete);
    state->macros.depth--;
    implied_macro *added = fitcl_arena_allocate(state->macros.arena, 1, sizeof *added);
    token *kept = fitcl_arena_allocate(state->macros.arena, complete.count + 1, sizeof *kept);
    if (added && kept && complete.count &&
        (complete.count > 1 || complete.items->kind == TOKEN_NUMBER)) {
        memcpy(kept, complete.items, (complete.count + 1) * sizeof *kept);
        *added = (implied_macro){state->implied, name->text, kept};
        state->implied = added;
    }
    state->macros.arena->failed |= value.failed || complete.failed;
    fitcl_tokens_free(&value);
    fitcl_tokens_free(&complete);
}

/* Without its quotes or brackets; "" if it has neither. */
static const char *name_of(preprocessor *state, const token *header, const token *end)
{
    const char *spelled = fitcl_spell(state, header, end);
    size_t length = *spelled == '<' || *spelled == '"' ? strcspn(spelled + 1, ">\"") : 0;
    char *name = length ? fitcl_arena_allocate(state->macros.arena, length + 1, 1) : NULL;
    return name ? memcpy(name, spelled + 1, length) : "";
}

static bool is_standard(const preprocessor *state, const char *header)
{
    const section *at = state->sections;
    while (at && !fitcl_token_among(&(token){.text = header}, at->headers))
        at = at->next;
    return at != NULL;
}

bool fitcl_has_include(preprocessor *state, const token *header, const token *end)
{
    const char *name = name_of(state, header, end);
    return is_standard(state, name) || fitcl_is_installed(state, name);
}

static void note_inclusion(preprocessor *state, const char *header, bool is_followed)
{
    inclusion **end = &state->inclusions;
    while (*end && strcmp((*end)->header, header) != 0)
        end = &(*end)->next;
    if (!*end && (*end = fitcl_arena_allocate(state->macros.arena, 1, sizeof **end)))
        (*end)->header = header;
    if (*end)
        (*end)->is_followed |= is_followed;
}

void fitcl_forget_includes(preprocessor *state)
{
    for (section *each = state->sections; each; each = each->next)
        each->is_included = false;
    for (inclusion *moved; (moved = state->inclusions); state->earlier_inclusions = moved) {
        state->inclusions = moved->next;
        moved->next = state->earlier_inclusions;
    }
}

bool fitcl_header_may_declare(preprocessor *state, const token *name)
{
    fitcl_forget_includes(state);
    for (const inclusion *at = state->earlier_inclusions; at; at = at->next)
        if (!fitcl_is_installed(state, at->header) ||
            fitcl_installed_mentions(state, at->header, name->text))
            return true;
    return false;
}

void fitcl_doubt_include(preprocessor *state, const token *header, const token *end)
{
    note_inclusion(state, name_of(state, header, end), false);
}

/* Unlike any other header, it looks at NDEBUG each time that it is included. */
static void include_assert(preprocessor *state)
{
    static const token enabled[] = {{.text = "assert"}, {.text = "assert", .kind = TOKEN_NAME}};
    static const token disabled[] = {{.text = "assert"},
                                     {.text = "("},
                                     {.text = "..."},
                                     {.text = ")"},
                                     {.text = "0", .kind = TOKEN_NUMBER}};
    if (fitcl_macro_is_defined(&state->macros, &(token){.text = "NDEBUG"}))
        fitcl_macro_define(&state->macros, disabled, disabled + sizeof disabled / sizeof *disabled);
    else
        fitcl_macro_define(&state->macros, enabled, enabled + 2);
}

void fitcl_follow_include(preprocessor *state, const token *header, const token *end)
{
    const char *name = name_of(state, header, end);
    fitcl_refusal *refusal = state->macros.refusal;
    if (strcmp(name, "assert.h") == 0)
        include_assert(state);
    else if (state->language->may_run_as_written)
        fitcl_refuse(refusal, header, "only the compiler can follow this #include");
    else if (!*name)
        fitcl_refuse(refusal, header, "an #include of a macro is not supported; name the file");
    else if (header->kind == TOKEN_QUOTED && !is_standard(state, name))
        fitcl_refuse(
            refusal, header,
            "the header %s was not found; name its folder with -I, or with `include` in Python",
            header->text);
    else if (!strpbrk(name, "./"))
        fitcl_refuse(refusal, header, "<%s> belongs to C++, " ONLY_C, name);
    for (section *each = state->sections; each; each = each->next) {
        if (each->is_included || !fitcl_token_among(&(token){.text = name}, each->headers))
            continue;
        each->is_included = true;
        define_all(&state->macros, each);
    }
    state->generic_math |= strcmp(name, "tgmath.h") == 0;
    note_inclusion(state, name, is_standard(state, name));
}

/* Names that a build or another platform sets, and that no header would. */
static bool is_switch(const token *name)
{
    return strncmp(name->text, "FIT_", strlen("FIT_")) == 0 ||
           fitcl_token_among(name, "FP_FAST_FMA FP_FAST_FMAF FP_FAST_FMAL") ||
           fitcl_token_among(name,
                             "__cplusplus _WIN32 _WIN64 WIN32 _MSC_VER __MINGW32__ __CYGWIN__ "
                             "__APPLE__ __clang__ __INTEL_COMPILER __CUDACC__ __CUDA_ARCH__ "
                             "__OPENCL_VERSION__ _OPENMP NDEBUG DEBUG _DEBUG VERBOSE");
}

/* <math.h> has these only on request, so programs often bring their own. */
static bool is_unrequested(preprocessor *state, const token *name)
{
    return fitcl_token_among(name,
                             "MAXFLOAT M_PIf M_PIl M_PI_2f M_PI_4f M_Ef M_El M_SQRT2f M_LN2f") &&
           !fitcl_macro_is_defined(&state->macros, &(token){.text = "_GNU_SOURCE"}) &&
           !fitcl_macro_is_defined(&state->macros, &(token){.text = "_XOPEN_SOURCE"});
}

/* A library's macros mostly start like its header, as GSL_VERSION does. */
static bool is_named_after(const token *name, const char *header)
{
    enum { TELLING_LETTERS = 3 };
    return strncasecmp(name->text + strspn(name->text, "_"), header, TELLING_LETTERS) == 0;
}

const char *fitcl_header_defining(preprocessor *state, const token *name, bool has_default)
{
    if (is_switch(name) || is_unrequested(state, name))
        return NULL;
    for (const inclusion *at = state->inclusions; at; at = at->next) {
        bool is_own = strncmp(at->header, "fitcl/", strlen("fitcl/")) == 0;
        /* Of a header that is not on this machine, anything may be expected. */
        if (fitcl_is_installed(state, at->header)
                ? fitcl_installed_defines(state, at->header, name->text)
            : is_standard(state, at->header)
                ? !at->is_followed && fitcl_macro_exists(&state->standard, name)
                : (!has_default && !is_own) || is_named_after(name, at->header))
            return at->header;
    }
    return NULL;
}

/* The conditions of #if and its kin. */
#include "compiler/front/parser.h"
#include "compiler/front/preprocess/preprocessor.h"
#include "compiler/ir/builtins.h"

#include <string.h>

/* How those of gcc's macros start that cl/c_headers/c_predefined.cl leaves out. */
#define GCC_FAMILIES                                                                               \
    "__GCC_ __GXX_ABI __GNUC_EXEC __GNUC_WIDE __FLT __DBL_ __LDBL_ __DEC __INT_ __INT8 __INT16 "   \
    "__INT32 __INTMAX_ __UINT __ATOMIC_ __STDC_IEC _STDC_PREDEF_H __INCLUDE_LEVEL__ "              \
    "__BASE_FILE__ "                                                                               \
    "__k8 __code_model_small __SEG_ __MMX_WITH __HAVE_SPECULATION __PRAGMA_ __REGISTER_PREFIX__"

typedef struct question {
    preprocessor *state;
    const source_obstacle *doubt;
    const token *next_line;
} question;

/* `prefixes` are separated by blanks. */
static bool starts_with_any(const token *name, const char *prefixes)
{
    for (size_t length; (length = strcspn(prefixes, " "));
         prefixes += length + (prefixes[length] == ' '))
        if (strncmp(name->text, prefixes, length) == 0)
            return true;
    return false;
}

/* Whether OpenCL's compiler or runtime may give this name a meaning that is not known here. */
static bool may_be_predefined(const token *name)
{
    if (fitcl_token_among(
            name, "__cplusplus cl_khr_fp64 FIT_PLAIN_C FIT_COLUMNS FIT_REDUCE FIT_MOST_PASSES"))
        return false;
    if (starts_with_any(name, "__ cl_ CL_ CLK_ cles_ FP_ FIT_ FITCL_ fit_ fitcl_ POCL_ NV_ LLVM_"))
        return true;
    return fitcl_builtin_find(name->text) || fitcl_conversion_type(name->text) ||
           fitcl_token_among(name, "linux unix true false");
}

/* For a name that is no macro here. */
static void look_for_doubt(question *self, const token *name, bool has_default)
{
    if (self->state->language->may_run_as_written) {
        if (may_be_predefined(name))
            fitcl_refuse(self->state->macros.refusal, name, "only the compiler knows the macro %s",
                         name->text);
        return;
    }
    if (self->doubt || fitcl_macro_is_defined(&self->state->undefined, name))
        return;
    if (starts_with_any(name, GCC_FAMILIES)) {
        self->doubt = fitcl_new_obstacle(
            self->state, name,
            "fitcl lacks gcc's macro %.60s; #define or #undef it above this test", name->text);
        return;
    }
    const char *header = fitcl_header_defining(self->state, name, has_default);
    if (header)
        self->doubt = fitcl_new_obstacle(
            self->state, name,
            "<%.60s> may define %.60s, but fitcl does not read that header; #define or #undef it "
            "above this test, or give the header's folder with -I",
            header, name->text);
}

static bool is_defined(question *self, const token *name)
{
    const token *follows = self->next_line;
    preprocessor *state = self->state;
    if (!self->doubt)
        self->doubt = fitcl_macro_doubt_about(&state->macros, name);
    if (fitcl_macro_is_defined(&state->macros, name) ||
        fitcl_token_among(name, state->language->compiler_macros))
        return true;
    bool has_default = fitcl_token_is(follows, "#") && fitcl_token_is(follows + 1, "define") &&
                       fitcl_token_is(follows + 2, name->text);
    if ((has_default && follows[3].starts_line) || starts_with_any(name, "FIT_ONCE_"))
        return false; /* a header's guard */
    look_for_doubt(self, name, has_default);
    return false;
}

static bool has_builtin(preprocessor *state, const token *name)
{
    const char *stem = fitcl_builtin_stem(name->text);
    return fitcl_token_among(name, BUILTIN_KEYWORDS) || fitcl_is_library_function(stem) ||
           (stem != name->text && fitcl_macro_exists(&state->macros, name));
}

/* `query` is __has_include or one of its kin, and its operand lies in front of `end`. */
static const char *answer(question *self, const token *query, const token *end)
{
    const token *name = end - 1;
    if (fitcl_token_among(query, "__has_include __has_include_next"))
        return fitcl_has_include(self->state, query + 2, end) ? "1" : "0";
    const char *known =
        !fitcl_token_is(query, "__has_builtin")
            ? fitcl_attribute_version(name, fitcl_token_is(query, "__has_c_attribute") &&
                                                name == query + 2)
        : has_builtin(self->state, name) ? "1"
        : fitcl_token_among(name, "__builtin_assume __builtin_debugtrap "
                                  "__builtin_unpredictable __builtin_rotateleft32 "
                                  "__builtin_rotateleft64 __builtin_rotateright32 "
                                  "__builtin_rotateright64 __builtin_bitreverse32 "
                                  "__builtin_bitreverse64")
            ? "0" /* clang's */
            : NULL;
    if (!known && !self->doubt)
        self->doubt = fitcl_new_obstacle(
            self->state, query, "fitcl does not know whether gcc has `%.60s`; leave out this test",
            name->text);
    return known ? known : "0";
}

/* Reads a name with its operand, if it takes one, and gives the number that it stands for. */
static const char *value_of_name(question *self, const token **cursor)
{
    preprocessor *state = self->state;
    const token *name = *cursor, *close = name + 1;
    if (fitcl_token_is(name, "defined") && name[1].kind == TOKEN_NAME)
        return is_defined(self, ++*cursor) ? "1" : "0";
    bool takes_operand = fitcl_token_is(name, "defined") ||
                         fitcl_token_among(name, state->language->compiler_macros);
    while (takes_operand && close->kind != TOKEN_END && !fitcl_token_is(close, ")"))
        close++;
    if (takes_operand && fitcl_token_is(name + 1, "(") && close->kind != TOKEN_END &&
        close > name + 2) {
        *cursor = close;
        return !fitcl_token_is(name, "defined") ? answer(self, name, close)
               : is_defined(self, name + 2)     ? "1"
                                                : "0";
    }
    if (!fitcl_macro_is_defined(&state->macros, name))
        look_for_doubt(self, name, false);
    return "0";
}

static bool evaluate(question *self, const token *directive, const token *end)
{
    preprocessor *state = self->state;
    token_list expanded = {0}, decided = {0};
    state->macros.in_condition = true;
    fitcl_macros_expand(&state->macros, directive + 1, (size_t)(end - directive - 1), &expanded);
    state->macros.in_condition = false;
    for (const token *at = expanded.items; at && at->kind != TOKEN_END; at++) {
        token next = *at;
        self->doubt = self->doubt ? self->doubt : at->obstacle;
        if (at->kind == TOKEN_NAME)
            next = (token){
                .text = value_of_name(self, &at), .kind = TOKEN_NUMBER, .place = next.place};
        fitcl_tokens_add(&decided, next);
    }
    int64_t value = 0;
    if ((!decided.count ||
         !fitcl_evaluate_condition(state->space, decided.items, state->language, &value)) &&
        !self->doubt)
        fitcl_refuse(state->macros.refusal, directive, "this #%s is not a plain integer condition",
                     directive->text);
    state->macros.arena->failed |= decided.failed || expanded.failed;
    fitcl_tokens_free(&decided);
    fitcl_tokens_free(&expanded);
    return value != 0;
}

bool fitcl_condition_holds(preprocessor *state, const token *directive, const token *end,
                           const source_obstacle **doubt)
{
    question self = {state, *doubt, end};
    bool negates = fitcl_token_among(directive, "ifndef elifndef");
    bool holds = fitcl_token_among(directive, "if elif") || directive + 1 == end
                     ? evaluate(&self, directive, end)
                     : is_defined(&self, directive + 1) != negates;
    *doubt = self.doubt;
    return holds;
}

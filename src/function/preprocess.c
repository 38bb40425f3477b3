/* Directives: definitions and conditional parts. */
#include "base/error.h"
#include "function/builtins.h"
#include "function/macros.h"
#include "function/syntax.h"

#include <string.h>

enum { DEEPEST_CONDITION = 256 };

typedef enum branch { BRANCH_TAKEN, BRANCH_AWAITED, BRANCH_PASSED } branch;

typedef struct preprocessor {
    macro_table macros;
    branch branches[DEEPEST_CONDITION + 1]; /* entry 0 is the file itself */
    size_t depth;
} preprocessor;

/* Whether the compiler or the runtime may give this name a meaning that is not known here. */
static bool may_be_predefined(const token *name)
{
    static const char *const prefixes[] = {"__",    "cl_",  "CL_",    "CLK_", "cles_",
                                           "FP_",   "FIT_", "FITCL_", "fit_", "fitcl_",
                                           "POCL_", "NV_",  "LLVM_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return fitcl_builtin_find(name->text) || fitcl_token_among(name, "NULL linux unix");
}

static bool is_defined(preprocessor *state, const token *name)
{
    if (fitcl_macro_is_defined(&state->macros, name) || fitcl_constant_type(name, FITCL_F32) ||
        fitcl_token_among(name, "__OPENCL_VERSION__ __OPENCL_C_VERSION__"))
        return true;
    bool guards = fitcl_token_is(name - 1, "ifndef") && fitcl_token_is(name + 1, "#") &&
                  fitcl_token_is(name + 2, "define") && fitcl_token_is(name + 3, name->text) &&
                  name[4].starts_line;
    if (!guards && may_be_predefined(name) &&
        !fitcl_token_among(name, "__cplusplus FIT_COLUMNS FIT_REDUCE"))
        fitcl_refuse(state->macros.refusal, name, "only the compiler knows whether %s is defined",
                     name->text);
    return false;
}

static token number_at(const token *place, bool one)
{
    return (token){
        .text = one ? "1" : "0", .kind = TOKEN_NUMBER, .file = place->file, .line = place->line};
}

static bool condition_holds(preprocessor *state, const token *directive, const token *end)
{
    token_list decided = {0}, expanded = {0};
    for (const token *at = directive + 1; at < end; at++) {
        bool enclosed = at + 3 < end && fitcl_token_is(at + 1, "(");
        if (fitcl_token_is(at, "defined") && at + 1 < end) {
            fitcl_tokens_add(&decided, number_at(at, is_defined(state, at + 1 + enclosed)));
            at += enclosed ? 3 : 1;
        } else {
            fitcl_tokens_add(&decided, *at);
        }
    }
    fitcl_macros_expand(&state->macros, decided.items, decided.count, &expanded);
    for (size_t i = 0; i < expanded.count; i++) {
        token *at = &expanded.items[i];
        if (at->kind == TOKEN_NAME && (may_be_predefined(at) || fitcl_constant_type(at, FITCL_F32)))
            fitcl_refuse(state->macros.refusal, at, "only the compiler knows the value of %s",
                         at->text);
        if (at->kind == TOKEN_NAME)
            *at = number_at(at, false);
    }
    int64_t value = 0;
    if (!expanded.count || !fitcl_evaluate_tokens(expanded.items, state->macros.arena, &value))
        fitcl_refuse(state->macros.refusal, directive, "this #%s is not a plain integer condition",
                     directive->text);
    state->macros.arena->failed |= decided.failed || expanded.failed;
    fitcl_tokens_free(&decided);
    fitcl_tokens_free(&expanded);
    return value != 0;
}

static branch choose_branch(preprocessor *state, const token *directive, const token *end)
{
    bool holds = fitcl_token_is(directive, "else");
    if (fitcl_token_among(directive, "if elif"))
        holds = condition_holds(state, directive, end);
    else if (!holds && directive + 1 < end)
        holds = is_defined(state, directive + 1) == fitcl_token_is(directive, "ifdef");
    return holds ? BRANCH_TAKEN : BRANCH_AWAITED;
}

static bool is_harmless_pragma(const token *directive, const token *end)
{
    return fitcl_token_is(directive, "pragma") && directive + 1 < end &&
           (fitcl_token_among(directive + 1, "unroll nounroll") ||
            (fitcl_token_is(directive + 1, "OPENCL") &&
             fitcl_token_is(directive + 2, "EXTENSION")));
}

static void follow_directive(preprocessor *state, const token *directive, const token *end)
{
    branch *current = &state->branches[state->depth];
    if (fitcl_token_among(directive, "if ifdef ifndef") && state->depth < DEEPEST_CONDITION) {
        current[1] =
            *current == BRANCH_TAKEN ? choose_branch(state, directive, end) : BRANCH_PASSED;
        state->depth++;
    } else if (fitcl_token_among(directive, "elif else") && state->depth) {
        *current =
            *current == BRANCH_AWAITED ? choose_branch(state, directive, end) : BRANCH_PASSED;
    } else if (fitcl_token_is(directive, "endif") && state->depth) {
        state->depth--;
    } else if (*current != BRANCH_TAKEN &&
               !fitcl_token_among(directive, "if ifdef ifndef elifdef elifndef")) {
        return;
    } else if (fitcl_token_is(directive, "define") && directive + 1 < end) {
        fitcl_macro_define(&state->macros, directive + 1, end);
    } else if (fitcl_token_is(directive, "undef") && directive + 1 < end) {
        fitcl_macro_undefine(&state->macros, directive + 1);
    } else if (!is_harmless_pragma(directive, end)) {
        fitcl_refuse(state->macros.refusal, directive, "only the compiler can follow this #%s",
                     directive->text);
    }
}

static bool starts_directive(const token *at)
{
    return at->starts_line && fitcl_token_is(at, "#");
}

fitcl_status fitcl_preprocess(const char *source, fitcl_arena *arena, token_list *expanded,
                              fitcl_refusal *refusal, fitcl_error *error)
{
    preprocessor state = {.macros = {.arena = arena, .refusal = refusal}};
    token_list raw = {0};
    fitcl_tokens_read(&raw, source, arena);
    const token *at = raw.items;
    for (const token *end; at && at->kind != TOKEN_END; at = end) {
        bool is_directive = starts_directive(at);
        for (end = at + 1;
             end->kind != TOKEN_END && !(is_directive ? end->starts_line : starts_directive(end));)
            end++;
        if (is_directive && at + 1 < end)
            follow_directive(&state, at + 1, end);
        else if (!is_directive && state.branches[state.depth] == BRANCH_TAKEN)
            fitcl_macros_expand(&state.macros, at, (size_t)(end - at), expanded);
    }
    if (at && state.depth)
        fitcl_refuse(refusal, at, "an #if is left open");
    if (at && strstr(source, "?\?/"))
        fitcl_refuse(refusal, at, "a trigraph may join lines");
    bool failed = raw.failed || expanded->failed || arena->failed;
    fitcl_tokens_free(&raw);
    if (state.macros.exhausted)
        return fitcl_fail(
            error, FITCL_ERROR_LIMIT,
            "a fitness function is limited to %d tokens with its macros expanded, %d deep",
            LONGEST_EXPANSION, DEEPEST_EXPANSION);
    return failed ? fitcl_fail_memory(error) : FITCL_OK;
}

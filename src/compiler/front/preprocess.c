/* Directives: definitions and conditional parts. */
#include "compiler/front/preprocess.h"

#include "base/checked.h"
#include "compiler/front/parser.h"
#include "compiler/ir/builtins.h"
#include "compiler/lexical/macros.h"

#include <string.h>

enum { DEEPEST_CONDITION = 256 };

typedef enum branch { BRANCH_TAKEN, BRANCH_AWAITED, BRANCH_PASSED } branch;

typedef struct preprocessor {
    workspace *space;
    bool is_plain_c, unfused;
    macro_table macros;
    branch branches[DEEPEST_CONDITION + 1]; /* entry 0 is the file itself */
    size_t depth;
} preprocessor;

/* Whether the compiler or the runtime may give this name a meaning that is not known here. */
static bool may_be_predefined(const preprocessor *state, const token *name)
{
    if (state->is_plain_c)
        return false;
    static const char *const prefixes[] = {"__",    "cl_",  "CL_",    "CLK_", "cles_",
                                           "FP_",   "FIT_", "FITCL_", "fit_", "fitcl_",
                                           "POCL_", "NV_",  "LLVM_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return fitcl_builtin_find(name->text) || fitcl_conversion_type(name->text) ||
           fitcl_token_among(name, "linux unix true false");
}

static bool is_defined(preprocessor *state, const token *name)
{
    if (fitcl_macro_is_defined(&state->macros, name) ||
        (!state->is_plain_c && fitcl_token_among(name, "__OPENCL_VERSION__ __OPENCL_C_VERSION__")))
        return true;
    bool guards = fitcl_token_is(name - 1, "ifndef") && fitcl_token_is(name + 1, "#") &&
                  fitcl_token_is(name + 2, "define") && fitcl_token_is(name + 3, name->text) &&
                  name[4].starts_line;
    if (!guards && may_be_predefined(state, name) &&
        !fitcl_token_among(name, "__cplusplus FIT_PLAIN_C FIT_COLUMNS FIT_REDUCE"))
        fitcl_refuse(state->macros.refusal, name, "only the compiler knows whether %s is defined",
                     name->text);
    return false;
}

static token number_at(const token *place, bool one)
{
    return (token){.text = one ? "1" : "0", .kind = TOKEN_NUMBER, .place = place->place};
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
        if (at->kind == TOKEN_NAME && may_be_predefined(state, at))
            fitcl_refuse(state->macros.refusal, at, "only the compiler knows the value of %s",
                         at->text);
        if (at->kind == TOKEN_NAME)
            *at = number_at(at, fitcl_token_is(at, "true"));
    }
    int64_t value = 0;
    if (!expanded.count || !fitcl_evaluate_condition(state->space, expanded.items, &value))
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

static void follow_pragma(preprocessor *state, const token *directive, const token *end)
{
    const token *word = directive + 1;
    if (end - word >= 3 && fitcl_token_is(word + 1, "FP_CONTRACT")) {
        state->unfused = fitcl_token_is(word + 2, "OFF");
        return;
    }
    bool is_harmless = state->is_plain_c ? !fitcl_token_is(word, "pack")
                                         : fitcl_token_among(word, "unroll nounroll") ||
                                               fitcl_token_is(word + 1, "EXTENSION");
    if (!is_harmless)
        fitcl_refuse(state->macros.refusal, directive, "#pragma %s is not supported; leave it out",
                     word->text);
}

/* The files that could be found are pasted in by now. C's own headers are the library's prelude. */
static void follow_include(preprocessor *state, const token *directive, const token *end)
{
    static const token disabled[] = {{.text = "assert"},
                                     {.text = "("},
                                     {.text = "..."},
                                     {.text = ")"},
                                     {.text = "0", .kind = TOKEN_NUMBER}};
    static const token complex[] = {{.text = "complex"}, {.text = "_Complex", .kind = TOKEN_NAME}};
    static const token generic = {.text = GENERIC_MATH};
    const token *header = directive + 1;
    bool is_system = end - header >= 3 && fitcl_token_is(header, "<");
    if (is_system && fitcl_token_is(header + 1, "assert")) {
        fitcl_macro_undefine(&state->macros, disabled);
        if (fitcl_macro_is_defined(&state->macros, &(token){.text = "NDEBUG"}))
            fitcl_macro_define(&state->macros, disabled, disabled + FITCL_COUNT_OF(disabled));
    } else if (!state->is_plain_c) {
        fitcl_refuse(state->macros.refusal, directive,
                     "only the compiler can follow this #include");
    } else if (is_system && fitcl_token_is(header + 1, "complex")) {
        fitcl_macro_define(&state->macros, complex, complex + FITCL_COUNT_OF(complex));
    } else if (is_system && fitcl_token_is(header + 1, "tgmath")) {
        fitcl_macro_define(&state->macros, &generic, &generic + 1);
    } else if (!is_system &&
               !fitcl_token_among(header, "\"stdio.h\" \"stdlib.h\" \"string.h\" \"time.h\" "
                                          "\"assert.h\" \"omp.h\"")) {
        fitcl_refuse(state->macros.refusal, directive,
                     "the header %s was not found; put it beside the source", header->text);
    }
}

static void follow_error(preprocessor *state, const token *directive, const token *end)
{
    fitcl_text words = {0};
    for (const token *at = directive; at < end; at++)
        fitcl_text_printf(&words, "%s%s", at->after_space && at > directive ? " " : "", at->text);
    fitcl_refuse(state->macros.refusal, directive, "#%s", words.failed ? "error" : words.data);
    fitcl_text_free(&words);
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
    } else if (fitcl_token_is(directive, "pragma") && directive + 1 < end) {
        follow_pragma(state, directive, end);
    } else if (fitcl_token_is(directive, "include")) {
        follow_include(state, directive, end);
    } else if (fitcl_token_is(directive, "error")) {
        follow_error(state, directive, end);
    } else if (!fitcl_token_among(directive, "warning line")) {
        fitcl_refuse(state->macros.refusal, directive, "this #%s cannot be followed",
                     directive->text);
    }
}

static bool starts_directive(const token *at)
{
    return at->starts_line && fitcl_token_is(at, "#");
}

static void expand(preprocessor *state, const token *first, const token *end, token_list *expanded)
{
    size_t start = expanded->count;
    fitcl_macros_expand(&state->macros, first, (size_t)(end - first), expanded);
    for (size_t i = start; i < expanded->count; i++)
        expanded->items[i].unfused = state->unfused;
}

void fitcl_preprocess(workspace *space, const char *source, bool is_plain_c, token_list *expanded,
                      fitcl_refusal *refusal)
{
    preprocessor *state = NEW(space, preprocessor);
    state->space = space;
    state->is_plain_c = is_plain_c;
    state->macros.arena = &space->arena;
    state->macros.refusal = refusal;
    token_list raw = {0};
    fitcl_tokens_read(&raw, source, &space->arena);
    const token *at = raw.items;
    for (const token *end; at && at->kind != TOKEN_END; at = end) {
        bool is_directive = starts_directive(at);
        for (end = at + 1;
             end->kind != TOKEN_END && !(is_directive ? end->starts_line : starts_directive(end));)
            end++;
        if (is_directive && at + 1 < end)
            follow_directive(state, at + 1, end);
        else if (!is_directive && state->branches[state->depth] == BRANCH_TAKEN)
            expand(state, at, end, expanded);
    }
    if (at && state->depth)
        fitcl_refuse(refusal, at, "an #if is left open");
    if (at && !is_plain_c && strstr(source, "?\?/"))
        fitcl_refuse(refusal, at, "a trigraph may join lines");
    bool failed = raw.failed || expanded->failed || space->arena.failed;
    fitcl_tokens_free(&raw);
    if (state->macros.exhausted)
        fitcl_stop(space, FITCL_ERROR_LIMIT, NULL,
                   "a fitness function is limited to %d tokens with its macros expanded, %d deep",
                   LONGEST_EXPANSION, DEEPEST_EXPANSION);
    if (failed)
        fitcl_stop(space, FITCL_ERROR_MEMORY, NULL, "out of host memory");
}

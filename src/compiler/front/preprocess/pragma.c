/* Pragmas. Each is understood, known to be harmless, or an obstacle to the code behind it. */
#include "base/checked.h"
#include "compiler/front/parser.h"
#include "compiler/front/preprocess/preprocessor.h"

#include <stdlib.h>
#include <string.h>

/* `word` is the pragma's last name. Each returns false for a form that it does not know. */
typedef bool follower(preprocessor *state, const token *word, const token *end);

static void push(preprocessor *state, pragma_state **stack)
{
    pragma_state *saved = fitcl_arena_allocate(state->macros.arena, 1, sizeof *saved);
    if (!saved)
        return;
    *saved = state->current;
    saved->outer = *stack;
    saved->braces = state->braces;
    *stack = saved;
}

static void restore_options(preprocessor *state, pragma_state **stack)
{
    state->current.unfused = (*stack)->unfused;
    state->current.obstacle = (*stack)->obstacle;
    *stack = (*stack)->outer;
}

/* What is set next lasts to the end of the block. */
static void confine_to_block(preprocessor *state)
{
    if (state->braces && (!state->blocks || state->blocks->braces != state->braces))
        push(state, &state->blocks);
}

void fitcl_leave_braces(preprocessor *state)
{
    if (state->blocks && state->blocks->braces == state->braces)
        restore_options(state, &state->blocks);
    state->braces--;
}

static bool follow_contraction(preprocessor *state, const token *word, const token *end)
{
    confine_to_block(state);
    state->current.unfused = fitcl_token_is(word + 1, "OFF");
    return end - word == 2 && fitcl_token_among(word + 1, "ON OFF DEFAULT");
}

static bool follow_packing(preprocessor *state, const token *word, const token *end)
{
    if (end - word < 3 || !fitcl_token_is(word + 1, "("))
        return false;
    const token *at = word + 2;
    bool pops = fitcl_token_is(at, "pop"), pushes = fitcl_token_is(at, "push");
    if (pushes)
        push(state, &state->packings);
    if (pops && state->packings) {
        state->current.packing = state->packings->packing;
        state->packings = state->packings->outer;
    }
    at += pops || pushes ? 1 + fitcl_token_is(at + 1, ",") : 0;
    if (at < end && !pops && fitcl_token_among(at, "0 1 2 4 8 16"))
        state->current.packing = (unsigned char)strtoul(at++->text, NULL, 10);
    else if (at == word + 2)
        state->current.packing = 0;
    return at + 1 == end && fitcl_token_is(at, ")");
}

static bool follow_macro_stack(preprocessor *state, const token *word, const token *end)
{
    if (end - word != 4 || word[2].text[0] != '"' || word[2].is_unclosed)
        return false;
    char *text = fitcl_arena_string(state->macros.arena, word[2].text + 1);
    if (text)
        text[strcspn(text, "\"")] = '\0';
    const token name = {.text = text ? text : ""};
    if (fitcl_token_is(word, "push_macro"))
        fitcl_macro_save(&state->macros, &name);
    else
        fitcl_macro_restore(&state->macros, &name);
    return true;
}

static bool follow_options(preprocessor *state, const token *word, const token *end)
{
    if (fitcl_token_is(word, "push_options"))
        push(state, &state->options);
    else if (fitcl_token_is(word, "pop_options") && state->options)
        restore_options(state, &state->options);
    else if (fitcl_token_is(word, "reset_options"))
        state->current = (pragma_state){.packing = state->current.packing};
    else if (end - word <= 4 && strstr(fitcl_spell(state, word, end), "fp-contract=off\"") &&
             !strchr(fitcl_spell(state, word, end), ','))
        state->current.unfused = true;
    else
        return fitcl_are_harmless_options(word, end);
    return true;
}

static bool follow_error(preprocessor *state, const token *word, const token *end)
{
    fitcl_refuse(state->macros.refusal, word, "#pragma GCC %s", fitcl_spell(state, word, end));
    return true;
}

static bool follow_own(preprocessor *state, const token *word, const token *end)
{
    if (!fitcl_token_is(word, "include"))
        state->macros.hides = fitcl_token_is(word, "hide");
    else if (word + 1 < end)
        fitcl_follow_include(state, word + 1, end);
    return true;
}

static const struct {
    const char *family, *names; /* `family` is a word in front of the name, or NULL */
    follower *follow;           /* NULL for the harmless */
} pragmas[] = {
    {"STDC OPENCL", "FP_CONTRACT", follow_contraction},
    {NULL, "pack", follow_packing},
    {NULL, "push_macro pop_macro", follow_macro_stack},
    {"GCC", "optimize target push_options pop_options reset_options", follow_options},
    {"GCC", "error", follow_error},
    {"fitcl", "include hide show", follow_own},
    {"OPENCL", "EXTENSION", NULL},
    {NULL, "unroll nounroll", NULL},
    /* Nothing that they govern can be used. */
    {"STDC", "FENV_ACCESS CX_LIMITED_RANGE", NULL},
    /* Messages, linking and speed. Files are pasted in with `once` in mind. */
    {"GCC", "diagnostic warning poison system_header dependency visibility unroll ivdep novector",
     NULL},
    {NULL, "message once", NULL},
    /* gcc ignores these two without an option, and those of other compilers always. */
    {NULL,
     "omp acc clang warning comment region endregion mark ident ivdep vector novector simd loop "
     "loop_count unroll_and_jam nounroll_and_jam distribute_point prefetch noprefetch inline "
     "noinline forceinline intrinsic function optimize float_control fenv_access fp_contract "
     "hdrstop argsused deprecated nv_diag_suppress diag_suppress HLS scop endscop",
     NULL},
};

/* Returns whether the pragma is understood or harmless. */
static bool follow(preprocessor *state, const token *word, const token *end)
{
    const source_obstacle *doubt = state->groups[state->depth].doubt;
    for (size_t i = 0; i < FITCL_COUNT_OF(pragmas); i++) {
        const token *name = word + (pragmas[i].family != NULL);
        if (name >= end || (pragmas[i].family && !fitcl_token_among(word, pragmas[i].family)) ||
            !fitcl_token_among(name, pragmas[i].names))
            continue;
        if (!pragmas[i].follow)
            return true;
        if (!doubt)
            return pragmas[i].follow(state, name, end);
        if (fitcl_token_is(name, "include"))
            fitcl_doubt_include(state, name + 1, end);
        else
            state->lasting = doubt;
        return true;
    }
    return false;
}

static void refuse(preprocessor *state, const token *word, const token *end)
{
    const char *words = fitcl_spell(state, word, end);
    const source_obstacle *made = fitcl_new_obstacle(
        state, word,
        "#pragma %.100s is not supported; leave it out, or put it under #ifndef FIT_PLAIN_C",
        words);
    /* These take no notice of blocks. */
    if (fitcl_token_among(word,
                          "pack push_macro pop_macro scalar_storage_order redefine_extname")) {
        state->lasting = made;
        return;
    }
    confine_to_block(state);
    state->current.obstacle = made;
}

void fitcl_follow_pragma(preprocessor *state, const token *word, const token *end)
{
    if (word >= end)
        return;
    if (!state->language->may_run_as_written) {
        if (!follow(state, word, end))
            refuse(state, word, end);
    } else if (!fitcl_token_among(word, "STDC OPENCL unroll nounroll") ||
               !follow(state, word, end)) {
        fitcl_refuse(state->macros.refusal, word, "only the compiler can follow #pragma %.100s",
                     fitcl_spell(state, word, end));
    }
}

bool fitcl_follow_pragma_operator(preprocessor *state, token_list *output)
{
    if (output->count < 4 || output->items[output->count - 1].text[0] != ')')
        return false;
    token *start = output->items + output->count - 4;
    const char *quote = start[2].kind == TOKEN_QUOTED ? strchr(start[2].text, '"') : NULL;
    if (!quote || !fitcl_token_is(start, "_Pragma") || !fitcl_token_is(start + 1, "("))
        return false;
    char *text = fitcl_arena_allocate(state->macros.arena, strlen(quote), 1), *end = text;
    for (const char *at = quote + 1; text && *at && at[1]; at++)
        *end++ = *(at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\'));
    token_list words = {0};
    fitcl_tokens_read(&words, text ? text : "", state->macros.arena);
    for (size_t i = 0; i < words.count; i++)
        words.items[i].place = start->place;
    *start = start[4];
    output->count -= 4;
    /* It comes too late to keep a file from being pasted twice. */
    if (words.count && fitcl_token_is(words.items, "once"))
        fitcl_refuse(state->macros.refusal, words.items, "write _Pragma(\"once\") as #pragma once");
    else if (words.count)
        fitcl_follow_pragma(state, words.items, words.items + words.count);
    output->failed |= words.failed;
    fitcl_tokens_free(&words);
    return true;
}

/* Directives, and the text between them. */
#include "base/text.h"
#include "compiler/front/preprocess/preprocessor.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const source_obstacle *fitcl_new_obstacle(preprocessor *state, const token *at, const char *format,
                                          ...)
{
    source_obstacle *made = fitcl_arena_allocate(state->macros.arena, 1, sizeof *made);
    if (!made)
        return NULL;
    made->place = at->place;
    va_list values;
    va_start(values, format);
    vsnprintf(made->reason, sizeof made->reason, format, values);
    va_end(values);
    return made;
}

const char *fitcl_spell(preprocessor *state, const token *first, const token *end)
{
    fitcl_text words = {0};
    for (const token *at = first; at < end; at++)
        fitcl_text_printf(&words, "%s%s", at->after_space && at > first ? " " : "", at->text);
    state->macros.arena->failed |= words.failed;
    const char *kept = words.failed ? NULL : fitcl_arena_string(state->macros.arena, words.data);
    fitcl_text_free(&words);
    return kept ? kept : "";
}

static void choose_branch(preprocessor *state, group *chosen, const token *directive,
                          const token *end)
{
    bool holds = fitcl_token_is(directive, "else") ||
                 fitcl_condition_holds(state, directive, end, &chosen->doubt);
    chosen->branch = holds ? BRANCH_TAKEN : BRANCH_AWAITED;
}

/* Returns false for any other directive. */
static bool follow_conditional(preprocessor *state, const token *directive, const token *end)
{
    group *current = &state->groups[state->depth];
    if (fitcl_token_among(directive, "if ifdef ifndef") && state->depth < DEEPEST_CONDITION) {
        current[1] = (group){BRANCH_PASSED, current->doubt};
        if (current->branch == BRANCH_TAKEN)
            choose_branch(state, current + 1, directive, end);
        state->depth++;
    } else if (fitcl_token_among(directive, "elif else elifdef elifndef") && state->depth) {
        if (current->branch == BRANCH_AWAITED)
            choose_branch(state, current, directive, end);
        else
            current->branch = BRANCH_PASSED;
    } else if (fitcl_token_is(directive, "endif") && state->depth) {
        state->depth--;
    } else {
        return false;
    }
    return true;
}

/* Whichever branch gcc takes, all that any of them sets is in doubt from here on. */
static void follow_in_doubt(preprocessor *state, const token *directive, const token *end)
{
    const group *current = &state->groups[state->depth];
    if (directive + 1 == end)
        return;
    if (fitcl_token_among(directive, "define undef"))
        fitcl_macro_doubt(&state->macros, directive + 1, current->doubt);
    else if (fitcl_token_is(directive, "include"))
        fitcl_doubt_include(state, directive + 1, end);
    else if (fitcl_token_is(directive, "pragma"))
        fitcl_follow_pragma(state, directive + 1, end);
}

/* Returns the token at which to go on. */
static const token *follow_directive(preprocessor *state, const token *directive, const token *end)
{
    const group *current = &state->groups[state->depth];
    const token *operand = directive + 1;
    if (follow_conditional(state, directive, end))
        return end;
    if (current->branch == BRANCH_TAKEN && !current->doubt && operand < end &&
        fitcl_token_is(directive, "undef"))
        fitcl_macro_define(&state->undefined, operand, operand + 1);
    if (current->doubt)
        follow_in_doubt(state, directive, end);
    else if (current->branch != BRANCH_TAKEN && !fitcl_token_among(directive, "if ifdef ifndef"))
        return end;
    else if (fitcl_token_is(directive, "define") && operand < end)
        fitcl_macro_define(&state->macros, operand, end);
    else if (fitcl_token_is(directive, "undef") && operand < end)
        fitcl_macro_undefine(&state->macros, operand);
    else if (fitcl_token_is(directive, "pragma") && end - operand > 2 &&
             fitcl_token_is(operand, "fitcl") && fitcl_token_is(operand + 1, "header"))
        return fitcl_read_section(state, operand + 2, end);
    else if (fitcl_token_is(directive, "pragma"))
        fitcl_follow_pragma(state, operand, end);
    else if (fitcl_token_is(directive, "include") && operand < end)
        fitcl_follow_include(state, operand, end);
    else if (fitcl_token_is(directive, "error"))
        fitcl_refuse(state->macros.refusal, directive, "#%s", fitcl_spell(state, directive, end));
    else if (!fitcl_token_among(directive, "warning ident sccs"))
        fitcl_refuse(state->macros.refusal, directive, "this #%s cannot be followed",
                     directive->text);
    return end;
}

static bool starts_directive(const token *at)
{
    return at->starts_line && fitcl_token_is(at, "#");
}

/* Gives each token that comes out what the directives have set. */
static void watch_output(void *user, token_list *output)
{
    preprocessor *state = user;
    if (fitcl_follow_pragma_operator(state, output))
        return;
    token *last = &output->items[output->count - 1];
    const source_obstacle *doubt = state->groups[state->depth].doubt;
    last->unfused = state->current.unfused;
    last->packing = state->current.packing;
    last->generic_math = state->generic_math;
    if (!last->obstacle)
        last->obstacle = doubt ? doubt : state->lasting ? state->lasting : state->current.obstacle;
    if (last->kind == TOKEN_NAME)
        fitcl_imply_macro(state, last);
    state->braces += last->text[0] == '{';
    if (last->text[0] == '}' && state->braces)
        fitcl_leave_braces(state);
}

/* Each name that the text would declare gets a declaration which cannot be read. */
static void doubt_declarations(preprocessor *state, const token *at, const token *end,
                               token_list *expanded)
{
    for (; at < end; at++) {
        state->skipped_brackets += fitcl_token_among(at, "( [ {") - fitcl_token_among(at, ") ] }");
        if (state->skipped_brackets > 0 || at->kind != TOKEN_NAME || fitcl_token_is(at - 1, "=") ||
            !fitcl_token_among(at + 1, "( [ = ;") || fitcl_macro_exists(&state->macros, at))
            continue;
        fitcl_tokens_add(expanded, fitcl_barrier(state->groups[state->depth].doubt));
        fitcl_tokens_add(expanded, *at);
        fitcl_tokens_add(expanded, (token){.text = ";", .kind = TOKEN_SYMBOL, .place = at->place});
    }
}

static void read_text(preprocessor *state, const token *at, const token *end, token_list *expanded)
{
    const group *current = &state->groups[state->depth];
    bool in_declaration =
        state->braces ||
        (expanded->count &&
         !fitcl_token_among(&expanded->items[expanded->count - 1], "; } fit_source"));
    /* Text that gcc may or may not read spoils the declaration that it stands in. */
    if (current->doubt && in_declaration)
        fitcl_tokens_add(expanded, fitcl_barrier(current->doubt));
    if (current->branch == BRANCH_TAKEN) {
        state->skipped_brackets = 0;
        fitcl_macros_expand(&state->macros, at, (size_t)(end - at), expanded);
    } else if (current->doubt && !in_declaration) {
        doubt_declarations(state, at, end, expanded);
    }
}

static const token *read_source(preprocessor *state, const token *at, token_list *expanded)
{
    for (const token *end; at->kind != TOKEN_END; at = end) {
        bool is_directive = starts_directive(at);
        for (end = at + 1;
             end->kind != TOKEN_END && !(is_directive ? end->starts_line : starts_directive(end));)
            end++;
        if (is_directive && at + 1 < end)
            end = follow_directive(state, at + 1, end);
        else if (!is_directive)
            read_text(state, at, end, expanded);
    }
    return at;
}

/* Macros point into `raw`. */
static void read_file(preprocessor *state, const char *text, token_list *raw, token_list *expanded)
{
    size_t first = expanded->count;
    fitcl_tokens_read(raw, text, state->macros.arena);
    const token *end = raw->items ? read_source(state, raw->items, expanded) : NULL;
    if (end && state->depth)
        fitcl_refuse(state->macros.refusal, end, "an #if is left open");
    if (end && state->language->may_run_as_written && strstr(text, "?\?/"))
        fitcl_refuse(state->macros.refusal, end, "a trigraph may join lines");
    for (size_t i = first; i < expanded->count; i++)
        expanded->items[i].unit = state->unit;
    expanded->failed |= raw->failed;
}

/* Goes back to what the library has left, but for what was learnt of the machine and was spent. */
static void start_unit(preprocessor *state, preprocessor *library, size_t unit)
{
    library->implied = state->implied;
    library->inclusions = state->inclusions;
    library->earlier_inclusions = state->earlier_inclusions;
    library->installed = state->installed;
    library->folders = state->folders;
    library->searches = state->searches;
    library->macros.work = state->macros.work;
    library->macros.exhausted = state->macros.exhausted;
    library->unit = (unsigned short)unit;
    *state = *library;
    fitcl_macros_detach(&state->macros);
    fitcl_macros_detach(&state->undefined);
    fitcl_forget_includes(state);
}

preprocessor *fitcl_preprocess(workspace *space, const char *const *texts, const language *rules,
                               token_list *expanded, fitcl_refusal *refusal)
{
    preprocessor *state = NEW(space, preprocessor), *library = NEW(space, preprocessor);
    state->space = space;
    state->language = rules;
    state->undefined.arena = state->macros.arena = state->standard.arena = &space->arena;
    state->macros.refusal = state->standard.refusal = refusal;
    state->macros.watch = watch_output;
    state->macros.user = state;
    token_list library_tokens = {0};
    read_file(state, texts[0], &library_tokens, expanded);
    *library = *state;
    for (size_t unit = 0; texts[unit + 1]; unit++) {
        token_list raw = {0};
        start_unit(state, library, unit);
        read_file(state, texts[unit + 1], &raw, expanded);
        fitcl_tokens_free(&raw);
    }
    bool failed = expanded->failed || space->arena.failed;
    fitcl_tokens_free(&library_tokens);
    if (state->macros.exhausted)
        fitcl_stop(space, FITCL_ERROR_LIMIT, NULL,
                   "a fitness function is limited to %d tokens with its macros expanded, %d deep",
                   LONGEST_EXPANSION, DEEPEST_EXPANSION);
    if (failed)
        fitcl_stop(space, FITCL_ERROR_MEMORY, NULL, "out of host memory");
    return state;
}

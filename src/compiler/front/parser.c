/* The parser's cursor, its messages and its scopes. */
#include "compiler/front/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Tokens passed, which inlining multiplies. */
enum { MOST_WORK = 40000000 };

static const token *blamed(const parser *state, const token *at)
{
    return state->frame && state->frame->blamed ? state->frame->blamed : at;
}

void fitcl_check_obstacle(parser *state, const token *at)
{
    if (!at->obstacle)
        return;
    state->is_mistake = true;
    fitcl_stop(state->space, FITCL_ERROR_BUILD, &at->obstacle->place, "%s", at->obstacle->reason);
}

void fitcl_reject(parser *state, const token *at, const char *format, ...)
{
    fitcl_check_obstacle(state, state->at);
    char cause[sizeof state->space->cause];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    fitcl_stop(state->space, FITCL_ERROR_BUILD, at ? &blamed(state, at)->place : state->code->place,
               "%s", cause);
}

void fitcl_reject_mistake(parser *state, const token *at, const char *format, ...)
{
    char cause[sizeof state->space->cause];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    state->is_mistake = true;
    fitcl_reject(state, at, "%s", cause);
}

void fitcl_unexpected(parser *state, const char *wanted)
{
    state->is_mistake = true;
    if (state->at->kind == TOKEN_END)
        fitcl_reject(state, state->at - (state->at > state->first), "expected %s before the end",
                     wanted);
    fitcl_reject(state, state->at, "expected %s, not `%.60s`", wanted, state->at->text);
}

const char *fitcl_phrase(parser *state, const char *format, ...)
{
    char phrase[sizeof state->space->cause];
    va_list values;
    va_start(values, format);
    vsnprintf(phrase, sizeof phrase, format, values);
    va_end(values);
    return memcpy(fitcl_take(state->space, strlen(phrase) + 1, 1), phrase, strlen(phrase) + 1);
}

void fitcl_warn(parser *state, const token *at, const char *format)
{
    const char *gap = strstr(format, "%s");
    int before = (int)(gap - format);
    warning **end = &state->warnings;
    for (; *end; end = &(*end)->next)
        if (strncmp((*end)->text, format, (size_t)before) == 0)
            return;
    const char *text = fitcl_phrase(state, "%.*s%s%s", before, format, at->text, gap + 2);
    *(*end = NEW(state->space, warning)) = (warning){.place = &at->place, .text = text};
}

static void count_work(parser *state, size_t tokens)
{
    if ((state->work += tokens) > MOST_WORK)
        fitcl_stop(
            state->space, FITCL_ERROR_LIMIT, &state->at->place,
            "with its calls inlined, the function is too large; put repeated code into a loop");
}

bool fitcl_accept(parser *state, const char *text)
{
    if (state->at->text[0] != text[0] || !fitcl_token_is(state->at, text))
        return false;
    count_work(state, 1);
    state->at++;
    return true;
}

void fitcl_expect(parser *state, const char *text)
{
    if (!fitcl_accept(state, text))
        fitcl_unexpected(state, fitcl_phrase(state, "`%s`", text));
}

const token *fitcl_expect_name(parser *state)
{
    if (state->at->kind != TOKEN_NAME)
        fitcl_unexpected(state, "a name");
    return state->at++;
}

const token *fitcl_behind_brackets(parser *state, const token *open)
{
    const token *at = open;
    for (size_t depth = 0; at == open || depth; at++) {
        if (at->kind == TOKEN_END || at->unit != open->unit)
            fitcl_reject_mistake(state, open, "this `%s` is never closed", open->text);
        if (at->kind == TOKEN_SYMBOL)
            depth =
                depth + (strchr("([{", at->text[0]) != NULL) - (strchr(")]}", at->text[0]) != NULL);
    }
    count_work(state, (size_t)(at - open));
    return at;
}

void fitcl_locate(parser *state, const token *at)
{
    state->code->place = &blamed(state, at)->place;
}

void fitcl_descend(parser *state)
{
    count_work(state, 1);
    if (++state->depth > DEEPEST_NESTING)
        fitcl_stop(state->space, FITCL_ERROR_LIMIT, &blamed(state, state->at)->place,
                   "brackets, statements and calls are limited to a nesting of %d",
                   DEEPEST_NESTING);
}

symbol **fitcl_bucket_of(const parser *state, const char *name)
{
    return &state->buckets[fitcl_hash_name(name) % state->bucket_count];
}

static unsigned current_unit(const parser *state)
{
    return state->frame ? state->frame->function->unit : state->unit;
}

static bool is_global_here(const parser *state, const symbol *given)
{
    return !given->frame && (given->scope == SCOPE_LIBRARY || given->unit == current_unit(state));
}

/* A function sees neither its caller's names nor, in the library, the user's. */
symbol *fitcl_find_symbol(const parser *state, const char *name, bool is_tag)
{
    bool in_library = state->frame && state->frame->blamed;
    symbol *at = state->buckets ? *fitcl_bucket_of(state, name) : NULL;
    for (; at; at = at->in_bucket)
        if ((at->frame    ? at->frame == state->frame
             : in_library ? at->scope == SCOPE_LIBRARY
                          : is_global_here(state, at)) &&
            (at->kind == SYMBOL_TAG) == is_tag && fitcl_token_is(at->name, name))
            break;
    return at;
}

symbol *fitcl_find_global(const parser *state, const char *name)
{
    symbol *at = *fitcl_bucket_of(state, name);
    while (at && (!is_global_here(state, at) || at->kind == SYMBOL_TAG ||
                  !fitcl_token_is(at->name, name)))
        at = at->in_bucket;
    return at;
}

symbol *fitcl_add_symbol(parser *state, const token *name, symbol_kind kind, const c_type *type)
{
    symbol *added = NEW(state->space, symbol), **bucket = fitcl_bucket_of(state, name->text);
    *added = (symbol){.in_bucket = *bucket,
                      .earlier = state->newest,
                      .name = name,
                      .kind = kind,
                      .frame = state->frame,
                      .scope = state->scope,
                      .unit = current_unit(state),
                      .operand.type = type};
    return *bucket = state->newest = added;
}

symbol *fitcl_enter_scope(parser *state)
{
    state->scope++;
    return state->newest;
}

void fitcl_leave_scope(parser *state, symbol *newest)
{
    for (; state->newest != newest; state->newest = state->newest->earlier)
        *fitcl_bucket_of(state, state->newest->name->text) = state->newest->in_bucket;
    state->scope--;
}

parser_position fitcl_position(const parser *state)
{
    return (parser_position){.at = state->at,
                             .newest = state->newest,
                             .scope = state->scope,
                             .depth = state->depth,
                             .choices = state->choices,
                             .frame = state->frame,
                             .breaks = state->frame ? state->frame->breaks : NULL,
                             .continues = state->frame ? state->frame->continues : NULL,
                             .before = state->code->before,
                             .into = state->code->into,
                             .place = state->code->place};
}

void fitcl_resume(parser *state, const parser_position *position)
{
    fitcl_leave_scope(state, position->newest);
    state->at = position->at;
    state->scope = position->scope;
    state->depth = position->depth;
    state->choices = position->choices;
    if ((state->frame = position->frame)) {
        state->frame->breaks = position->breaks;
        state->frame->continues = position->continues;
    }
    state->code->before = position->before;
    state->code->into = position->into;
    state->code->place = position->place;
}

bool fitcl_try(parser *state, void (*step)(void *user), void *user)
{
    const parser_position start = fitcl_position(state);
    state->is_mistake = false;
    fitcl_status status = fitcl_attempt(state->space, step, user);
    if (status && status != FITCL_ERROR_BUILD)
        fitcl_stop_again(state->space);
    if (status)
        fitcl_resume(state, &start);
    return !status;
}

/* What becomes of text that is not read: a failed declaration, and a source that is not C. */
#include "compiler/front/front.h"
#include "compiler/front/preprocess/preprocess.h"

#include <string.h>

#define TYPE_WORDS "void char short int long float double unsigned bool size_t"

const token *fitcl_behind(const token *at)
{
    int depth = 0;
    do
        depth += fitcl_token_among(at, "( [ {") - fitcl_token_among(at, ") ] }");
    while ((++at)->kind != TOKEN_END && !fitcl_token_is(at, "fit_settings") && depth > 0);
    return at;
}

static const token *behind_attributes(const token *at)
{
    while (fitcl_starts_attribute(at) || fitcl_token_among(at, ASSEMBLY_WORDS " _Alignas"))
        at = at->kind != TOKEN_NAME        ? fitcl_behind(at)
             : fitcl_token_is(at + 1, "(") ? fitcl_behind(at + 1)
                                           : at + 1;
    return at;
}

/* For `name(a, b) int a, b; {`, that brace. Otherwise NULL. */
static const token *old_style_body(const token *name)
{
    const token *at = name + 1;
    if (!fitcl_token_is(at, "("))
        return NULL;
    while (fitcl_token_among(at, "( ,") && at[1].kind == TOKEN_NAME)
        at += 2;
    if (!fitcl_token_is(at, ")") || at[1].kind != TOKEN_NAME)
        return NULL;
    while (at->kind != TOKEN_END && !fitcl_token_among(at, "{ ="))
        at++;
    return fitcl_token_is(at, "{") && fitcl_token_is(at - 1, ";") ? at : NULL;
}

/* What other files cannot mean. */
static bool is_private(const token *start)
{
    while (start->kind == TOKEN_NAME && !fitcl_token_among(start, "static typedef"))
        start = behind_attributes(start + 1);
    return start->kind == TOKEN_NAME;
}

static void mark_broken(parser *state, const token *name, const char *complaint)
{
    const symbol *known = fitcl_find_symbol(state, name->text, false);
    if (known && known->is_lasting)
        return;
    symbol *broken = fitcl_add_symbol(state, name, SYMBOL_BROKEN, &fitcl_void);
    broken->complaint = complaint;
    broken->place = state->space->place;
    broken->is_static = is_private(behind_attributes(state->at));
    broken->is_lasting = state->refusal_lasts;
}

/* Whether a declarator's name may stand here. `depth` counts the brackets around it. */
static bool may_declare(parser *state, const token *at, const token *before, int depth)
{
    const token *next = behind_attributes(at + 1);
    if (at->kind != TOKEN_NAME || fitcl_token_among(before, "struct union enum") ||
        fitcl_is_type_word(at))
        return false;
    if (depth)
        return depth == 1 && fitcl_token_is(before, "*") && fitcl_token_is(at - 2, "(") &&
               fitcl_token_among(next, ") [");
    return fitcl_token_among(next, "[ = , ;") ||
           (fitcl_token_is(next, "(") && !fitcl_starts_type(state, at));
}

static void mark_enumerators(parser *state, const token *open, const char *complaint)
{
    for (const token *at = open + 1, *end = fitcl_behind(open); at < end; at = fitcl_behind(at))
        if (at->kind == TOKEN_NAME && fitcl_token_among(at - 1, "{ ,"))
            mark_broken(state, at, complaint);
}

void fitcl_skip_declaration(parser *state, const char *complaint)
{
    static const token nothing = {.text = ""};
    const token *at = state->at, *before = &nothing;
    bool in_value = false, in_enumeration = false, ends = false;
    for (int depth = 0; !ends;) {
        at = behind_attributes(at);
        if (at->kind == TOKEN_END || fitcl_token_is(at, "fit_settings"))
            break;
        const token *body = depth || in_value || at->kind != TOKEN_NAME ? NULL : old_style_body(at);
        if (body) {
            state->space->place = &at->place;
            mark_broken(state, at,
                        "it is defined in the old K&R style, which is not supported; put the "
                        "types of its parameters inside the parentheses");
            at = fitcl_behind(body);
            break;
        }
        if (!in_value && may_declare(state, at, before, depth))
            mark_broken(state, at, complaint);
        bool opens = fitcl_token_is(at, "{");
        if (opens && in_enumeration)
            mark_enumerators(state, at, complaint);
        in_enumeration = fitcl_token_is(at, "enum") || (in_enumeration && at->kind == TOKEN_NAME &&
                                                        fitcl_token_is(before, "enum"));
        depth += fitcl_token_among(at, "( [") - fitcl_token_among(at, ") ]");
        if (depth <= 0 && fitcl_token_among(at, "= ,"))
            in_value = fitcl_token_is(at, "=");
        ends = depth <= 0 && (fitcl_token_among(at, "; }") ||
                              (opens && !in_value && (before->kind != TOKEN_NAME)));
        before = at;
        at = opens ? fitcl_behind(at) : at + 1;
    }
    state->at = at;
}

/* Each of these would be a mistake in C wherever it stood. */
static bool starts_cplusplus(const token *at)
{
    const token *next = at + 1;
    if (at->kind != TOKEN_NAME || next->kind == TOKEN_END)
        return false;
    bool starts_declaration = fitcl_token_among(at - 1, "; } fit_source");
    if (next->kind == TOKEN_QUOTED)
        return fitcl_token_is(at, "extern");
    if (next->kind == TOKEN_NAME)
        return (fitcl_token_is(at, "using") && fitcl_token_is(next, "namespace")) ||
               (fitcl_token_is(at, "new") && fitcl_token_is(at - 1, "=")) ||
               (fitcl_token_among(at, "class namespace") && fitcl_token_is(next + 1, "{"));
    if (next->text[0] == '<')
        return fitcl_token_among(at, "static_cast reinterpret_cast") ||
               (starts_declaration && fitcl_token_is(at, "template"));
    if (fitcl_token_is(next, "&"))
        return fitcl_token_among(at, TYPE_WORDS) && fitcl_is_type_word(at);
    return next->text[0] == ':' && next[1].text[0] == ':' && next[2].kind == TOKEN_NAME;
}

/* `at` follows `fit_source`. */
static void check_file(workspace *space, const token *at)
{
    while (at->kind != TOKEN_END && !fitcl_token_among(at, "fit_settings fit_source")) {
        if (at->is_unclosed)
            fitcl_stop(space, FITCL_ERROR_BUILD, &at->place,
                       "this %s is not closed in its line. Write a line break in it as \\n, which "
                       "is \\\\n if the source is itself in a string",
                       *strpbrk(at->text, "\"'") == '"' ? "string" : "character constant");
        /* Even what looks like C may mean something else there, as abs(0.5) does. */
        if (starts_cplusplus(at))
            fitcl_stop(space, FITCL_ERROR_BUILD, &at->place, "`%.40s%s%s` is C++, " ONLY_C,
                       at->text, at[1].after_space ? " " : "",
                       at[1].text[0] == ':' ? "::" : at[1].text);
        at = fitcl_starts_attribute(at) ? behind_attributes(at) : at + 1;
    }
    if (!fitcl_token_is(at, "fit_settings"))
        fitcl_stop(space, FITCL_ERROR_BUILD, &at[-1].place,
                   "a comment or an #if that starts behind this is left open");
}

void fitcl_check_language(workspace *space, const token *first)
{
    for (const token *at = first; at->kind != TOKEN_END; at++)
        if (fitcl_token_is(at, "fit_source"))
            check_file(space, at + 1);
}

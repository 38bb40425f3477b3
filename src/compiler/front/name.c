/* Names in expressions. */
#include "compiler/front/parser.h"

#include <string.h>

/* Returns false unless a header that is not included would define the name. */
static bool parse_implied(parser *state, const token *name, operand *result)
{
    const token *resumed = state->at,
                *value = state->headers ? fitcl_implied_value(state->headers, name) : NULL;
    if (!value)
        return false;
    state->at = value;
    *result = fitcl_parse_assignment(state);
    state->at = resumed;
    fitcl_locate(state, name);
    return true;
}

/* To gcc, `__builtin_sqrt` is the library's `sqrt`, whatever the source calls so. */
static const symbol *find_built_in(parser *state, const token **name)
{
    const char *stem = fitcl_builtin_stem((*name)->text);
    if (stem == (*name)->text || state->language->machine == MACHINE_DEVICE ||
        !fitcl_is_library_function(stem))
        return NULL;
    token *renamed = NEW(state->space, token);
    *renamed = (token){.text = stem, .kind = TOKEN_NAME, .place = (*name)->place};
    *name = renamed;
    const symbol *found = fitcl_find_global(state, stem);
    while (found && (found->scope != SCOPE_LIBRARY || !fitcl_token_is(found->name, stem)))
        found = found->in_bucket;
    return found;
}

static _Noreturn void reject_unknown(parser *state, const token *name)
{
    if (fitcl_token_is(name, "errno"))
        fitcl_reject(state, name,
                     "fitcl's functions do not set `errno`; test their results, or put its use "
                     "under `#ifndef FIT_PLAIN_C`");
    if (state->headers && fitcl_header_may_declare(state->headers, name))
        fitcl_reject(state, name,
                     "`%.100s` is not declared%s, unless in a header that fitcl does not read",
                     name->text, state->at->kind == TOKEN_NAME ? " as a type" : "");
    const char *ending = strrchr(name->text, '_');
    fitcl_reject_mistake(
        state, name, "`%.100s` is not declared%s", name->text,
        ending && fitcl_token_among(&(token){.text = ending}, "_rows _cols _columns")
            ? ". The shape of a data set is NAME_rows and NAME_cols, by the name given "
              "with its values"
        : state->at->kind == TOKEN_NAME ? " as a type"
                                        : "");
}

static operand operand_of(parser *state, const token *name, const symbol *found)
{
    if (found->kind == SYMBOL_BROKEN)
        fitcl_stop(state->space, FITCL_ERROR_BUILD, found->place ? found->place : &name->place,
                   "`%s` cannot be used: %s", name->text, found->complaint);
    if (found->kind == SYMBOL_FUNCTION && found->is_weak && !found->body && state->frame)
        fitcl_reject(state, name,
                     "`%s` cannot be used: it is `weak`, and defined in no file that is given; "
                     "define it",
                     name->text);
    if (found->kind == SYMBOL_FUNCTION)
        return (operand){.type = found->operand.type, .function = found, .name = name};
    bool is_global = found->scope == SCOPE_FILE && found->operand.is_place;
    if (is_global)
        fitcl_check_constructor(state, name, found->operand.type);
    if (is_global || found->kind == SYMBOL_EXTERN)
        return fitcl_global_operand(state, name, found);
    if (found->kind != SYMBOL_OPERAND ||
        (!found->operand.value && found->operand.type->kind != KIND_OPAQUE))
        fitcl_reject_mistake(state, name, "`%s` is not a value", name->text);
    return found->operand;
}

operand fitcl_parse_name(parser *state)
{
    const token *name = state->at++;
    const symbol *found =
        fitcl_linked_symbol(state, name, fitcl_find_symbol(state, name->text, false));
    operand result;
    if (!found &&
        (fitcl_parse_keyword(state, name, &result) || parse_implied(state, name, &result)))
        return result;
    found = found ? found : find_built_in(state, &name);
    if (!found && fitcl_token_is(state->at, "("))
        return fitcl_parse_call(state, name, NULL);
    if (!found && !(found = fitcl_math_function(state, name)))
        reject_unknown(state, name);
    return operand_of(state, name, found);
}

/* A name that is not known may be a function of another file's. */
static bool may_call(const parser *state, const token *at)
{
    if (at->kind != TOKEN_NAME)
        return fitcl_token_is(at + 1, "(") &&
               (fitcl_token_is(at, "]") || (fitcl_token_is(at, ")") && at[-1].kind == TOKEN_NAME &&
                                            !fitcl_starts_type(state, at - 1)));
    const symbol *named = fitcl_find_symbol(state, at->text, false);
    if (!fitcl_token_is(at + 1, "("))
        return named && named->body && named->scope != SCOPE_LIBRARY;
    return named ? named->scope != SCOPE_LIBRARY && named->kind != SYMBOL_TYPE
                 : fitcl_token_among(at - 1, ". ->") || fitcl_find_exported(state, at->text);
}

bool fitcl_may_have_effects(const parser *state, const token *first, const token *end)
{
    for (const token *at = first; at < end; at++)
        if (fitcl_token_among(at, "++ -- " ASSIGNMENTS) || may_call(state, at))
            return true;
    return false;
}

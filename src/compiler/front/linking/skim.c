#include "compiler/front/linking/skim.h"

#include <string.h>

bool fitcl_starts_initializer(const token *brace)
{
    while (fitcl_token_is(brace, "{"))
        brace--;
    return fitcl_token_among(brace, "= ,");
}

bool fitcl_is_prefix(const token *at, const char *sign)
{
    return fitcl_token_is(at, sign) &&
           (fitcl_token_among(at - 1, "return else do") ||
            (at[-1].kind == TOKEN_SYMBOL && !fitcl_token_is(at - 1, "]") &&
             (!fitcl_token_is(at - 1, ")") || sign[0] == '*' || fitcl_token_is(at - 2, "*"))));
}

bool fitcl_passes_no_genome(const token *name)
{
    const token *end = fitcl_token_is(name + 1, "(") ? fitcl_behind(name + 1) : name;
    for (const token *at = name + 2; at < end; at++)
        if (fitcl_token_among(at, "0 NULL")
                ? fitcl_token_among(at - 1, "( , )")
                : fitcl_token_is(at, "-") && fitcl_token_is(at - 1, ","))
            return true;
    return false;
}

const token *fitcl_declared_name(const token *at)
{
    const token *name = NULL;
    for (; at->kind != TOKEN_END && !fitcl_token_among(at, ", ; = [ )"); at++) {
        if (fitcl_token_is(at, "{") || (fitcl_token_is(at, "(") && !fitcl_token_is(at + 1, "*")))
            at = fitcl_behind(at) - 1;
        else if (at->kind == TOKEN_NAME)
            name = at;
    }
    return name;
}

const token *fitcl_end_of_scope(const token *at)
{
    bool is_in_for = fitcl_token_is(at - 1, "(");
    at = is_in_for ? fitcl_behind(at - 1) : at;
    if (is_in_for && fitcl_token_is(at, "{"))
        return fitcl_behind(at);
    while (at->kind != TOKEN_END && !fitcl_token_among(at, is_in_for ? "; }" : "}"))
        at = fitcl_behind(at);
    return at;
}

const token *fitcl_pass_disabled(parser *state, const token *at)
{
    if (!fitcl_token_is(at, "if") || !fitcl_token_is(at + 1, "("))
        return at;
    const token *end = fitcl_behind(at + 1);
    for (const token *each = at + 1; each < end; each++)
        if (each->kind == TOKEN_NAME)
            return at;
    token *condition = fitcl_take(state->space, (size_t)(end - at), sizeof *condition);
    memcpy(condition, at + 1, (size_t)(end - at - 1) * sizeof *condition);
    condition[end - at - 1] = (token){.text = "", .place = at->place};
    int64_t holds;
    if (!fitcl_evaluate_condition(state->space, condition, state->language, &holds) || holds)
        return at;
    while (end->kind != TOKEN_END && !fitcl_token_among(end, "; { }"))
        end = fitcl_behind(end);
    return fitcl_token_is(end, "{") ? fitcl_behind(end) - 1 : end;
}

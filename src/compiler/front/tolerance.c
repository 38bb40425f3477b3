/*
 * Code in a function that cannot be run. It becomes a refusal, which counts only if it is reached.
 * What would be a mistake to gcc too is reported at once, and so is text that gcc may read
 * otherwise.
 */
#include "base/checked.h"
#include "compiler/front/front.h"

#include <string.h>

const token *fitcl_end_of_operand(parser *state, const token *at, const char *stops)
{
    for (int choices = 0; at->kind != TOKEN_END && !fitcl_token_among(at, "; ) ] }") &&
                          (choices > 0 || !fitcl_token_among(at, stops));) {
        choices += fitcl_token_is(at, "?") - fitcl_token_is(at, ":");
        at = fitcl_token_among(at, "( [ {") ? fitcl_behind_brackets(state, at) : at + 1;
    }
    return at;
}

/* A barrier may stand for a `case` or a brace, and so change the meaning of what does run. */
static void pass_to(parser *state, const token *end)
{
    for (; state->at < end; state->at++)
        if (state->at->text[0] == '@')
            fitcl_check_obstacle(state, state->at);
}

bool fitcl_may_tolerate(const parser *state)
{
    return state->frame && !state->language->may_run_as_written;
}

bool fitcl_tolerate(parser *state, void (*step)(void *user), void *user)
{
    if (!fitcl_may_tolerate(state)) {
        step(user);
        return true;
    }
    const bookmark start = fitcl_bookmark(state);
    if (fitcl_try(state, step, user))
        return true;
    instruction *made = fitcl_made_since(state, start);
    if (state->is_mistake || (start.last && start.last->list != state->code->into))
        fitcl_stop_again(state->space);
    fitcl_move(made, state->code->before, NEW(state->space, instruction_list), NULL);
    return false;
}

void fitcl_refuse_here(parser *state, const char *cause)
{
    const frame *helper = fitcl_frame_with_format(state);
    const char *call =
        helper ? fitcl_phrase(state, " (in %s(\"%.*s\") at %s:%u)", helper->site->text,
                              (int)fitcl_min(strcspn(helper->format, "\n"), 80), helper->format,
                              helper->site->place.file, helper->site->place.line)
               : "";
    fitcl_append_refusal(state->code, fitcl_phrase(state, "%s%s", cause, call));
    state->frame->has_return = true;
    /* The rest of the program may call them too, and then gets further. */
    for (const frame *each = state->frame; each->caller; each = each->caller)
        ((symbol *)each->function)->is_read = false;
}

void fitcl_refuse_failure(parser *state)
{
    const source_place *resumed = state->code->place;
    state->code->place = state->space->place ? state->space->place : resumed;
    fitcl_refuse_here(state, state->space->cause);
    state->code->place = resumed;
}

typedef struct reading {
    parser *state;
    operand (*parse)(parser *state);
    operand result;
} reading;

static void read_operand(void *user)
{
    reading *self = user;
    self->result = self->parse(self->state);
}

operand fitcl_parse_or_refuse(parser *state, operand (*parse)(parser *state), const char *stops)
{
    reading self = {.state = state, .parse = parse};
    if (fitcl_tolerate(state, read_operand, &self))
        return self.result;
    fitcl_refuse_failure(state);
    pass_to(state, fitcl_end_of_operand(state, state->at, stops));
    return (operand){0};
}

instruction *fitcl_parse_truth_or_refuse(parser *state, operand (*parse)(parser *state),
                                         const char *stops)
{
    operand read = fitcl_parse_or_refuse(state, parse, stops);
    return read.type ? fitcl_as_truth(state, read) : fitcl_integer(state->code, TYPE_TRUTH, 0);
}

operand fitcl_unreached_value(parser *state, const c_type *type)
{
    return type->kind == KIND_RECORD && fitcl_is_complete(type)
               ? fitcl_new_place(state, type, NULL)
               : fitcl_converted(state, fitcl_number_operand(fitcl_int(state->code, 0)), type);
}

static bool starts_label(const token *at)
{
    return at->kind == TOKEN_NAME && (fitcl_token_is(at, "case") || fitcl_token_is(at + 1, ":"));
}

static const token *behind_statement(parser *state, const token *at, bool in_switch);

static const token *behind_block(parser *state, const token *open, bool in_switch)
{
    const token *close = fitcl_behind_brackets(state, open) - 1;
    for (const token *at = open + 1; at < close;)
        at = behind_statement(state, at, in_switch);
    return close + 1;
}

/* `in_switch` if one that is passed too is around it. The other cases would be lost. */
static const token *behind_statement(parser *state, const token *at, bool in_switch)
{
    fitcl_descend(state);
    for (bool goes_on = true; goes_on;) {
        for (; starts_label(at); at = fitcl_end_of_operand(state, at, ":") + 1)
            if (!in_switch && fitcl_token_among(at, "case default"))
                fitcl_reject_stray_case(state, at);
        const token *word = at;
        if (fitcl_token_is(word, "{"))
            at = behind_block(state, word, in_switch);
        else if (fitcl_token_among(word, "if for while switch") && fitcl_token_is(word + 1, "("))
            at = behind_statement(state, fitcl_behind_brackets(state, word + 1),
                                  in_switch || fitcl_token_is(word, "switch"));
        else if (fitcl_token_is(word, "do"))
            at = behind_statement(state, behind_statement(state, word + 1, in_switch), in_switch);
        else if (!fitcl_token_is(at = fitcl_end_of_operand(state, word, ""), ";"))
            fitcl_reject_mistake(state, at - (at > word), "expected `;` behind this");
        else
            at++;
        goes_on = fitcl_token_is(word, "if") && fitcl_token_is(at, "else");
        at += goes_on;
    }
    state->depth--;
    return at;
}

/* A name that is not known may be a type from a header that is not read. */
static bool looks_declared(parser *state)
{
    const token *at = state->at, *next = at + 1;
    if (fitcl_starts_declaration(state))
        return true;
    const symbol *known = at->kind == TOKEN_NAME ? fitcl_find_symbol(state, at->text, false) : NULL;
    if (at->kind != TOKEN_NAME || (known && known->kind != SYMBOL_BROKEN) ||
        fitcl_token_among(at, "return goto do else case sizeof " ASSEMBLY_WORDS))
        return false;
    while (fitcl_token_is(next, "*"))
        next++;
    return next->kind == TOKEN_NAME;
}

/* Whether a declaration does no more than give its names their first values. */
static bool only_declares(const token *at, const token *end)
{
    bool in_value = false;
    for (int depth = 0; at < end; at++) {
        depth += fitcl_token_among(at, "( [ {") - fitcl_token_among(at, ") ] }");
        if (fitcl_token_among(at, "++ -- += -= *= /= %= &= |= ^= <<= >>=") ||
            (fitcl_token_is(at, "=") && (in_value || depth)) ||
            (fitcl_token_is(at, "{") && (!in_value || fitcl_token_is(at - 1, "("))) ||
            (fitcl_token_is(at, "(") &&
             (at[-1].kind == TOKEN_NAME || fitcl_token_among(at - 1, ") ]"))))
            return false;
        in_value = !depth && fitcl_token_among(at, "= ,") ? fitcl_token_is(at, "=") : in_value;
    }
    return true;
}

bool fitcl_pass_failed_item(parser *state)
{
    const token *start = state->at;
    const char *complaint = fitcl_phrase(state, "%s", state->space->cause);
    const token *end = behind_statement(state, start, false);
    bool declares = looks_declared(state), goes_on = declares && only_declares(start, end);
    if (!goes_on)
        fitcl_refuse_failure(state);
    state->refusal_lasts = false;
    if (declares)
        fitcl_skip_declaration(state, complaint);
    state->at = start;
    pass_to(state, end);
    return goes_on;
}

void fitcl_pass_dead_items(parser *state)
{
    const token *at = state->at;
    while (!fitcl_token_is(at, "}") && !starts_label(at))
        at = behind_statement(state, at, false);
    /* What follows a label may need their declarations. */
    if (fitcl_token_is(at, "}"))
        pass_to(state, at);
}

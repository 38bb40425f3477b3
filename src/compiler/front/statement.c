/* Statements. */
#include "compiler/front/parser.h"

static void parse_declaration(void *state)
{
    fitcl_parse_declaration(state);
}

static bool parse_statement(parser *state);

bool fitcl_parse_block_item(parser *state)
{
    if (!fitcl_starts_declaration(state))
        return parse_statement(state);
    return fitcl_tolerate(state, parse_declaration, state) || fitcl_pass_failed_item(state);
}

static instruction *parse_condition(parser *state)
{
    fitcl_expect(state, "(");
    instruction *condition = fitcl_parse_truth_or_refuse(state, fitcl_parse_expression, "");
    fitcl_expect(state, ")");
    return condition;
}

/* A long chain of `else if` stays flat: from the third on, each arm leaves a block around the rest.
 */
static void parse_if(parser *state)
{
    enum { MOST_NESTED = 3 };
    program *code = state->code;
    instruction *first = NULL, *rest = NULL;
    for (unsigned arm = 1;; arm++) {
        instruction *test = fitcl_open(code, OP_IF, parse_condition(state));
        first = first ? first : test;
        fitcl_parse_statement(state);
        if (!fitcl_accept(state, "else"))
            break;
        if (rest)
            fitcl_exit(code, rest);
        if (rest)
            fitcl_insert_after(code, test);
        else
            fitcl_insert_into(code, test->otherwise);
        if (!fitcl_accept(state, "if")) {
            fitcl_parse_statement(state);
            break;
        }
        if (arm == MOST_NESTED)
            rest = fitcl_open(code, OP_BLOCK, NULL);
    }
    fitcl_insert_after(code, first);
}

/* Whether the expression up to `end` is nothing but operands of `&&`. */
static bool is_conjunction(parser *state, const char *end)
{
    const token *at = state->at;
    while (at->kind != TOKEN_END && !fitcl_token_is(at, end) &&
           !fitcl_token_among(at, "|| ? , " ASSIGNMENTS))
        at = fitcl_token_among(at, "( [ {") ? fitcl_behind_brackets(state, at) : at + 1;
    return fitcl_token_is(at, end);
}

/* Each operand of `&&` gets its own exit, so that `j > 0 && ...` is still known in the body. */
static void parse_loop_test(parser *state, instruction *loop, const char *end)
{
    bool splits = is_conjunction(state, end);
    do {
        instruction *holds = splits
                                 ? fitcl_parse_truth_or_refuse(state, fitcl_parse_conjunct, "&&")
                                 : fitcl_parse_truth_or_refuse(state, fitcl_parse_expression, "");
        fitcl_exit_if(state->code, fitcl_unary(state->code, OP_NOT, holds), loop);
    } while (splits && fitcl_accept(state, "&&"));
    fitcl_expect(state, end);
}

static void parse_loop_body(parser *state, instruction *loop)
{
    frame *call = state->frame;
    instruction *breaks = call->breaks, *continues = call->continues;
    call->breaks = loop;
    call->continues = fitcl_open(state->code, OP_BLOCK, NULL);
    fitcl_parse_statement(state);
    fitcl_insert_after(state->code, call->continues);
    call->breaks = breaks;
    call->continues = continues;
}

static void parse_for(parser *state)
{
    symbol *outside = fitcl_enter_scope(state);
    const token *open = state->at;
    fitcl_expect(state, "(");
    if (fitcl_starts_declaration(state)) {
        fitcl_parse_declaration(state);
    } else if (!fitcl_accept(state, ";")) {
        fitcl_parse_expression(state);
        fitcl_expect(state, ";");
    }
    fitcl_locate(state, open);
    instruction *loop = fitcl_open(state->code, OP_LOOP, NULL);
    if (!fitcl_accept(state, ";"))
        parse_loop_test(state, loop, ";");
    const token *step = state->at;
    state->at = fitcl_behind_brackets(state, open);
    parse_loop_body(state, loop);
    const token *end = state->at;
    state->at = step;
    if (!fitcl_token_is(step, ")"))
        fitcl_parse_or_refuse(state, fitcl_parse_expression, "");
    fitcl_expect(state, ")");
    state->at = end;
    fitcl_insert_after(state->code, loop);
    fitcl_leave_scope(state, outside);
}

static void parse_while(parser *state, bool tests_first)
{
    instruction *loop = fitcl_open(state->code, OP_LOOP, NULL);
    if (!tests_first) {
        parse_loop_body(state, loop);
        fitcl_expect(state, "while");
    }
    fitcl_expect(state, "(");
    parse_loop_test(state, loop, ")");
    if (tests_first)
        parse_loop_body(state, loop);
    else
        fitcl_expect(state, ";");
    fitcl_insert_after(state->code, loop);
}

static void parse_jump(parser *state, const token *word)
{
    frame *call = state->frame;
    bool returns = fitcl_token_is(word, "return");
    instruction *target = returns                         ? call->whole
                          : fitcl_token_is(word, "break") ? call->breaks
                                                          : call->continues;
    if (!target)
        fitcl_reject_mistake(state, word, "this `%s` is not in a loop", word->text);
    call->has_return |= returns;
    if (returns && !fitcl_token_is(state->at, ";"))
        fitcl_assign(state, call->result, fitcl_parse_expression(state));
    else if (returns && call->result.type->kind != KIND_VOID)
        fitcl_reject(state, word, "this `return` needs a value");
    fitcl_exit(state->code, target);
    fitcl_expect(state, ";");
}

static void parse_block(parser *state)
{
    symbol *outside = fitcl_enter_scope(state);
    while (!fitcl_accept(state, "}"))
        if (!fitcl_parse_block_item(state))
            fitcl_pass_dead_items(state);
    fitcl_leave_scope(state, outside);
}

operand fitcl_parse_valued_block(parser *state)
{
    if (!state->frame)
        fitcl_reject(state, state->at, "gcc's ({ ... }) can stand only in a function");
    fitcl_expect(state, "{");
    symbol *outside = fitcl_enter_scope(state);
    operand value = {.type = &fitcl_void};
    while (!fitcl_accept(state, "}")) {
        const token *at = state->at;
        value = (operand){.type = &fitcl_void};
        if (fitcl_starts_declaration(state) || fitcl_starts_attribute(at) || at->obstacle ||
            (at->kind == TOKEN_NAME && fitcl_token_is(at + 1, ":")) ||
            fitcl_token_among(at, "{ ; if for while do switch goto return break continue case")) {
            fitcl_parse_block_item(state);
            continue;
        }
        value = fitcl_parse_expression(state);
        fitcl_expect(state, ";");
        if (fitcl_token_is(state->at, "}"))
            value = fitcl_value_of(state, value);
    }
    fitcl_leave_scope(state, outside);
    return value;
}

void fitcl_reject_stray_case(parser *state, const token *word)
{
    fitcl_reject_mistake(state, word,
                         "this `%s` is not directly in the braces of a `switch`; move it there",
                         word->text);
}

static void parse_attributes(void *state)
{
    fitcl_parse_attributes(state, NULL);
}

/* Labels and attributes. */
static void parse_prefixes(parser *state)
{
    for (;; state->at += 2) {
        if (fitcl_starts_attribute(state->at) && !fitcl_starts_declaration(state) &&
            !fitcl_tolerate(state, parse_attributes, state)) {
            fitcl_refuse_failure(state);
            state->at = fitcl_behind_attributes(state, state->at);
        }
        const token *at = state->at;
        fitcl_check_obstacle(state, at);
        if (at->kind == TOKEN_NAME && fitcl_token_among(at, "case default"))
            fitcl_reject_stray_case(state, at);
        if (at->kind != TOKEN_NAME || !fitcl_token_is(at + 1, ":"))
            return;
        fitcl_place_label(state, at);
    }
}

static void parse_unlabelled(void *user)
{
    parser *state = user;
    const token *word = state->at;
    if (fitcl_accept(state, "{")) {
        parse_block(state);
    } else if (fitcl_accept(state, "if")) {
        parse_if(state);
    } else if (fitcl_accept(state, "for")) {
        parse_for(state);
    } else if (fitcl_accept(state, "while") || fitcl_accept(state, "do")) {
        parse_while(state, fitcl_token_is(word, "while"));
    } else if (fitcl_accept(state, "switch")) {
        fitcl_parse_switch(state);
    } else if (fitcl_accept(state, "goto")) {
        fitcl_parse_goto(state);
    } else if (fitcl_token_among(word, "return break continue")) {
        parse_jump(state, state->at++);
    } else if (!fitcl_accept(state, ";")) {
        fitcl_parse_expression(state);
        fitcl_expect(state, ";");
    }
}

static bool parse_statement(parser *state)
{
    fitcl_descend(state);
    const token *start = state->at;
    parse_prefixes(state);
    const token *word = state->at;
    fitcl_locate(state, word);
    /* C23 lets a label stand in front of either. */
    bool is_empty = word != start && (fitcl_token_is(word, "}") || fitcl_starts_declaration(state));
    bool goes_on =
        is_empty || fitcl_tolerate(state, parse_unlabelled, state) || fitcl_pass_failed_item(state);
    state->depth--;
    return goes_on;
}

void fitcl_parse_statement(parser *state)
{
    parse_statement(state);
}

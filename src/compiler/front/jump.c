/* `switch` and `goto`, as blocks and exits. */
#include "compiler/front/parser.h"

typedef struct waiting_exit {
    struct waiting_exit *next;
    instruction *jump;
} waiting_exit;

typedef struct label {
    struct label *next;
    const token *name;
    waiting_exit *first, *last;
    bool is_placed;
} label;

static label *label_named(parser *state, const token *name)
{
    label *found = state->frame->labels;
    for (; found && !fitcl_token_is(found->name, name->text); found = found->next)
        state->work++;
    if (found)
        return found;
    found = NEW(state->space, label);
    *found = (label){.next = state->frame->labels, .name = name};
    return state->frame->labels = found;
}

void fitcl_parse_goto(parser *state)
{
    const token *name = fitcl_expect_name(state);
    label *wanted = label_named(state, name);
    if (wanted->is_placed)
        fitcl_reject(state, name, "a `goto` that jumps back is not supported; write a loop");
    waiting_exit *added = NEW(state->space, waiting_exit);
    added->jump = fitcl_exit(state->code, NULL);
    *(wanted->last ? &wanted->last->next : &wanted->first) = added;
    wanted->last = added;
    fitcl_expect(state, ";");
}

/* What holds `jump` in the list that is being filled. */
static instruction *holder_of(parser *state, instruction *jump)
{
    const source_place *place = jump->place;
    instruction *at = jump;
    while (at && at->list != state->code->into)
        at = at->list->owner;
    state->is_mistake |= !at;
    if (!at)
        fitcl_stop(state->space, FITCL_ERROR_BUILD, place,
                   "a `goto` into a loop, a branch or another case is not supported; put its label "
                   "behind that statement, or use a flag");
    return at;
}

void fitcl_place_label(parser *state, const token *name)
{
    label *placed = label_named(state, name);
    if (placed->is_placed)
        fitcl_reject_mistake(state, name, "there are two labels `%s`", name->text);
    placed->is_placed = true;
    if (!placed->first)
        return;
    instruction *first = holder_of(state, placed->first->jump);
    instruction *block = fitcl_append(state->code, OP_BLOCK, TYPE_NONE, NULL, NULL, NULL);
    for (const waiting_exit *each = placed->first; each; each = each->next) {
        holder_of(state, each->jump);
        each->jump->target = block;
    }
    fitcl_move(first, block, block->body, NULL);
}

void fitcl_check_labels(parser *state)
{
    for (const label *each = state->frame->labels; each; each = each->next)
        if (!each->is_placed)
            fitcl_reject_mistake(state, each->name, "there is no label `%s`", each->name->text);
}

/* The arms of a switch are IFs in a row, each taken by the values that reach it. */
typedef struct cases {
    instruction *whole, *value;
    instruction *matched; /* whether any case has the value; computed in front of the arms */
    instruction *arm;
    variable *unmatched; /* stands for `default` until all cases are known */
} cases;

static instruction *parse_case(parser *state, cases *self)
{
    program *code = state->code;
    if (fitcl_accept(state, "default")) {
        fitcl_expect(state, ":");
        return fitcl_get(code, self->unmatched);
    }
    fitcl_expect(state, "case");
    int64_t low = fitcl_parse_constant(state, "a case");
    int64_t high = fitcl_accept(state, "...") ? fitcl_parse_constant(state, "a case") : low;
    fitcl_expect(state, ":");
    low = fitcl_integer(code, self->value->type, low)->integer;
    high = fitcl_integer(code, self->value->type, high)->integer;
    if (self->value->type == FITCL_U64 ? (uint64_t)high < (uint64_t)low : high < low)
        return fitcl_integer(code, TYPE_TRUTH, 0);
    instruction *tests[2];
    for (int in_front = 1; in_front >= 0; in_front--) {
        if (in_front)
            fitcl_insert_before(code, self->whole);
        else
            fitcl_insert_into(code, self->whole->body);
        instruction *above = fitcl_convert(code, fitcl_with(code, OP_SUBTRACT, self->value, low),
                                           fitcl_unsigned_type(self->value->type));
        tests[in_front] = low == high ? fitcl_with(code, OP_EQUAL, self->value, low)
                                      : fitcl_with(code, OP_AT_MOST, above,
                                                   (int64_t)((uint64_t)high - (uint64_t)low));
        if (in_front)
            self->matched = fitcl_binary(code, OP_OR, self->matched, tests[in_front]);
    }
    return tests[0];
}

static void open_arm(parser *state, cases *self)
{
    program *code = state->code;
    instruction *last = self->arm ? self->arm->body->last : NULL;
    bool falls_through = self->arm && !(last && last->op == OP_EXIT);
    if (last && last->op == OP_EXIT && last->target == self->whole)
        last->is_optional = true;
    fitcl_insert_into(code, self->whole->body);
    instruction *taken =
        falls_through ? self->arm->operands[0] : fitcl_integer(code, TYPE_TRUTH, 0);
    while (fitcl_token_among(state->at, "case default")) {
        instruction *matches = parse_case(state, self);
        taken = fitcl_binary(code, OP_OR, taken, matches);
    }
    self->arm = fitcl_open(code, OP_IF, taken);
}

void fitcl_parse_switch(parser *state)
{
    program *code = state->code;
    frame *call = state->frame;
    fitcl_expect(state, "(");
    operand value = fitcl_value_of(state, fitcl_parse_expression(state));
    if (!fitcl_is_integer_type(value.type))
        fitcl_reject_operand(state, value, "the value of a `switch`");
    fitcl_expect(state, ")");
    cases self = {
        .value = fitcl_as_number(state, value, fitcl_common_type(value.type->number, FITCL_I32)),
        .matched = fitcl_integer(code, TYPE_TRUTH, 0),
        .unmatched = fitcl_new_variable(code, TYPE_TRUTH)};
    instruction *breaks = call->breaks;
    call->breaks = self.whole = fitcl_open(code, OP_BLOCK, NULL);
    /* Nothing in front of the first case is ever run. */
    fitcl_open(code, OP_IF, self.matched);
    symbol *outside = fitcl_enter_scope(state);
    bool has_braces = fitcl_accept(state, "{");
    while (!has_braces || !fitcl_accept(state, "}")) {
        if (fitcl_token_among(state->at, "case default"))
            open_arm(state, &self);
        if (!has_braces || !fitcl_token_is(state->at, "}"))
            fitcl_parse_block_item(state);
        if (!has_braces)
            break;
    }
    fitcl_leave_scope(state, outside);
    call->breaks = breaks;
    fitcl_insert_before(code, self.whole);
    fitcl_set(code, self.unmatched, fitcl_unary(code, OP_NOT, self.matched));
    fitcl_insert_after(code, self.whole);
}

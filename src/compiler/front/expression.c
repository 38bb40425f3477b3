/* The grammar of expressions. */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <string.h>

/* From the loosest to the tightest. */
static const char *const binary_levels[] = {"||",    "&&",        "|",     "^",   "&",
                                            "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
enum {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_BITS,
    LEVEL_SHIFT = 7,
    LEVELS = sizeof binary_levels / sizeof *binary_levels
};

static operand parse_unary(parser *state);

const c_type *fitcl_parse_unevaluated(parser *state, operand (*parse)(parser *state),
                                      bool if_variable)
{
    instruction_list *resumed = state->code->into, *apart = NEW(state->space, instruction_list);
    fitcl_insert_into(state->code, apart);
    const c_type *type = parse(state).type, *inner = type;
    fitcl_insert_into(state->code, resumed);
    /* sizeof has no need of a length behind a pointer, and typeof has. */
    while (inner->kind == KIND_POINTER && parse == fitcl_parse_expression)
        inner = inner->base;
    if (if_variable && fitcl_is_variable_length(inner))
        fitcl_move(apart->first, NULL, resumed, NULL);
    return type;
}

static operand parse_value(parser *state)
{
    return fitcl_value_of(state, fitcl_parse_assignment(state));
}

static operand parse_primary(parser *state)
{
    fitcl_locate(state, state->at);
    if (state->at->kind == TOKEN_NUMBER)
        return fitcl_parse_number(state);
    if (state->at->kind == TOKEN_QUOTED)
        return fitcl_parse_quoted(state);
    if (state->at->kind == TOKEN_NAME)
        return fitcl_parse_name(state);
    if (!fitcl_accept(state, "("))
        fitcl_unexpected(state, "an expression");
    operand inner = fitcl_token_is(state->at, "{") ? fitcl_parse_valued_block(state)
                                                   : fitcl_parse_expression(state);
    fitcl_expect(state, ")");
    return inner;
}

static void require_writable(parser *state, const token *at, const operand *place)
{
    if (!place->is_place || place->type->kind == KIND_ARRAY)
        fitcl_reject_mistake(state, at, "what stands before `%s` cannot be assigned to", at->text);
    if (place->type->is_const)
        fitcl_reject_mistake(state, at, "`%s` writes to something that is const", at->text);
}

/* `place op= value`, `++` or `--`. `old` receives what the place held. */
static operand update(parser *state, const token *at, operand place, operand value, operand *old)
{
    char sign[4];
    fitcl_copy_string(sign, strlen(at->text), at->text);
    require_writable(state, at, &place);
    fitcl_locate(state, at);
    *old = fitcl_value_of(state, place);
    return fitcl_assign(state, place, fitcl_apply_binary(state, at, sign, *old, value));
}

static operand parse_member(parser *state, operand whole)
{
    const token *name = fitcl_expect_name(state);
    if (whole.type->kind != KIND_RECORD)
        fitcl_reject_operand(state, whole, "a struct");
    for (;;) {
        const member *part = fitcl_find_member(whole.type->record, name->text);
        if (!whole.type->record->is_complete)
            fitcl_reject(state, name, "there is no member `%s` in a struct that no file defines",
                         name->text);
        if (!part)
            fitcl_reject_mistake(state, name, "there is no member `%s`", name->text);
        whole = fitcl_member_of(state, whole, part);
        if (part->name)
            return whole;
    }
}

static operand parse_postfixes(parser *state, operand value)
{
    for (const token *at = state->at;; at = state->at) {
        if (fitcl_accept(state, "[")) {
            operand index = fitcl_parse_expression(state);
            fitcl_locate(state, at);
            value = fitcl_element_of(state, value, index);
            fitcl_expect(state, "]");
        } else if (fitcl_accept(state, ".")) {
            value = parse_member(state, value);
        } else if (fitcl_accept(state, "->")) {
            value = parse_member(state, fitcl_pointed_to(state, value));
        } else if (fitcl_accept(state, "++") || fitcl_accept(state, "--")) {
            update(state, at, value, fitcl_number_operand(fitcl_int(state->code, 1)), &value);
        } else if (!fitcl_token_is(at, "(")) {
            return value;
        } else if (value.function) {
            value = fitcl_parse_call(state, value.name ? value.name : value.function->name,
                                     value.function);
        } else {
            value = fitcl_parse_indirect_call(state, value);
        }
    }
}

static bool starts_cast(const parser *state)
{
    return fitcl_token_is(state->at, "(") && fitcl_starts_type(state, state->at + 1) &&
           !fitcl_token_is(state->at + 1, "__extension__");
}

static const c_type *parse_enclosed_type(parser *state)
{
    fitcl_expect(state, "(");
    const c_type *type = fitcl_parse_type_name(state);
    fitcl_expect(state, ")");
    return type;
}

static operand parse_cast(parser *state)
{
    const token *at = state->at;
    const c_type *type = parse_enclosed_type(state);
    fitcl_locate(state, at);
    if (type->kind == KIND_OPAQUE)
        fitcl_reject_operand(state, (operand){.type = type}, "a cast");
    if (fitcl_token_is(state->at, "{")) {
        bookmark start = fitcl_bookmark(state);
        operand place = fitcl_new_place(state, type, NULL);
        fitcl_parse_initializer(state, &place);
        place.call = type->record ? fitcl_made_since(state, start) : NULL;
        return parse_postfixes(state, place);
    }
    operand value = parse_unary(state);
    fitcl_locate(state, at);
    return fitcl_converted(state, value, type);
}

static operand parse_size(parser *state, const token *at)
{
    bool names_type =
        starts_cast(state) && !fitcl_token_is(fitcl_behind_brackets(state, state->at), "{");
    const c_type *type =
        names_type ? parse_enclosed_type(state)
                   : fitcl_parse_unevaluated(state, parse_unary, fitcl_token_is(at, "sizeof"));
    if (!fitcl_is_complete(type) || type->kind == KIND_GENOME)
        fitcl_reject_operand(state, (operand){.type = type}, "something with a size");
    if (fitcl_token_is(at, "sizeof"))
        return fitcl_number_operand(fitcl_bytes_of(state, type));
    /* The library asks in order to know whether two pointers count in the same steps. */
    size_t alignment = state->frame && state->frame->blamed ? fitcl_alignment_of(type)
                       : type->object_alignment             ? type->object_alignment
                                                            : fitcl_stated_alignment(type);
    return fitcl_number_operand(fitcl_integer(state->code, FITCL_U64, (int64_t)alignment));
}

/* `long long` outranks `long`, though they compute alike. */
static operand ranked(parser *state, operand result, const c_type *first, const c_type *second)
{
    if (fitcl_is_integer_type(result.type) && fitcl_width(result.type->number) == sizeof(int64_t) &&
        first->kind == KIND_NUMBER && second->kind == KIND_NUMBER &&
        (first->spelling == SPELLED_LONG_LONG || second->spelling == SPELLED_LONG_LONG))
        result.type = fitcl_spelled_type(state->space, result.type->number, SPELLED_LONG_LONG);
    return result;
}

static operand parse_prefixed(parser *state)
{
    const token *at = state->at;
    if (fitcl_accept(state, "__extension__"))
        return parse_unary(state);
    if (starts_cast(state))
        return parse_cast(state);
    if (at->kind == TOKEN_NAME && fitcl_token_among(at, "sizeof _Alignof __alignof__"))
        return parse_size(state, state->at++);
    if (at->kind != TOKEN_SYMBOL || !fitcl_token_among(at, "+ - ~ ! * & ++ --"))
        return parse_postfixes(state, parse_primary(state));
    state->at++;
    operand value = parse_unary(state);
    fitcl_locate(state, at);
    if (fitcl_token_among(at, "++ --"))
        return update(state, at, value, fitcl_number_operand(fitcl_int(state->code, 1)),
                      &(operand){0});
    if (fitcl_token_is(at, "*"))
        return fitcl_pointed_to(state, value);
    if (!fitcl_token_is(at, "&"))
        return ranked(state, fitcl_apply_unary(state, at, value), value.type, value.type);
    if (!value.function && (!value.is_place || value.bits))
        fitcl_reject(state, at, "this has no address");
    return value.function ? value : fitcl_pointer_to(state, value);
}

static operand parse_unary(parser *state)
{
    fitcl_descend(state);
    operand value = parse_prefixed(state);
    state->depth--;
    return value;
}

/* A constant condition leaves only its own side, so that constant expressions stay constants. */
static bool is_decided(const instruction *test)
{
    return fitcl_is_constant(test->operands[0]);
}

static void dissolve(parser *state, instruction *test)
{
    instruction_list *taken = test->operands[0]->integer ? test->body : test->otherwise;
    fitcl_move(taken->first, NULL, test->list, test);
    fitcl_insert_after(state->code, test);
    fitcl_unlink(test);
}

/* Makes one operand of the two that the sides of `test` give. */
static operand join(parser *state, instruction *test, const c_type *type, operand yes, operand no)
{
    program *code = state->code;
    if (is_decided(test)) {
        operand taken = test->operands[0]->integer ? yes : no;
        dissolve(state, test);
        return fitcl_converted(state, taken, type);
    }
    operand result = {.type = type};
    if (fitcl_is_complete(type)) {
        fitcl_insert_before(code, test);
        result = fitcl_new_place(state, type->is_comparison ? fitcl_number_type(TYPE_TRUTH) : type,
                                 NULL);
        result.address->object->is_joint = type->kind == KIND_NUMBER;
        fitcl_insert_into(code, test->body);
        fitcl_assign(state, result, yes);
        fitcl_insert_into(code, test->otherwise);
        fitcl_assign(state, result, no);
    }
    fitcl_insert_after(code, test);
    result = fitcl_value_of(state, result);
    result.type = type;
    return result;
}

/* LEVELS for anything but a binary operator. */
static size_t level_of(const token *at)
{
    size_t level = at->kind == TOKEN_SYMBOL ? 0 : LEVELS;
    while (level < LEVELS && !fitcl_token_among(at, binary_levels[level]))
        level++;
    return level;
}

static operand parse_binary(parser *state, size_t loosest);

static operand parse_disjunct(parser *state)
{
    return parse_binary(state, LEVEL_AND);
}

static operand parse_logical(parser *state, operand left, size_t level)
{
    program *code = state->code;
    instruction *test = fitcl_open(code, OP_IF, fitcl_as_truth(state, left));
    fitcl_insert_into(code, level == LEVEL_AND ? test->body : test->otherwise);
    operand right = fitcl_number_operand(
        level == LEVEL_AND
            ? fitcl_parse_truth_or_refuse(state, fitcl_parse_conjunct, "&& || ? : , " ASSIGNMENTS)
            : fitcl_parse_truth_or_refuse(state, parse_disjunct, "|| ? : , " ASSIGNMENTS));
    operand decided = fitcl_number_operand(fitcl_integer(code, TYPE_TRUTH, level == LEVEL_OR));
    return level == LEVEL_AND ? join(state, test, &fitcl_comparison, right, decided)
                              : join(state, test, &fitcl_comparison, decided, right);
}

static operand parse_binary(parser *state, size_t loosest)
{
    operand left = parse_unary(state);
    for (size_t level; (level = level_of(state->at)) >= loosest && level < LEVELS;) {
        const token *at = state->at++;
        const operand unread = left;
        const size_t calls = state->calls;
        left = fitcl_value_of(state, left);
        if (level <= LEVEL_AND) {
            left = parse_logical(state, left, level);
            continue;
        }
        operand right = parse_binary(state, level + 1);
        if (state->calls != calls && fitcl_is_read_last(at, &unread, &right))
            left = fitcl_value_of(state, unread);
        left = ranked(state, fitcl_apply_binary(state, at, at->text, left, right), left.type,
                      level == LEVEL_SHIFT ? left.type : right.type);
    }
    return left;
}

operand fitcl_parse_conjunct(parser *state)
{
    return parse_binary(state, LEVEL_BITS);
}

static const c_type *type_of_choice(const parser *state, const operand *yes, const operand *no)
{
    if (yes->type->is_comparison && no->type->is_comparison)
        return yes->type;
    if (yes->type->kind == KIND_NUMBER && no->type->kind == KIND_NUMBER)
        return fitcl_number_type(
            fitcl_common_type(fitcl_common_type(yes->type->number, no->type->number),
                              state->in_directive ? FITCL_I64 : FITCL_I32));
    if (no->type->kind == KIND_VOID || no->type->kind == KIND_OPAQUE ||
        yes->type->kind == KIND_NUMBER)
        return no->type;
    if (yes->type->kind != KIND_POINTER || no->type->kind != KIND_POINTER)
        return yes->type;
    bool takes_no = fitcl_equals(yes->address, 0) ||
                    (no->type->base->kind == KIND_VOID && !fitcl_equals(no->address, 0));
    return takes_no ? no->type : yes->type;
}

static operand parse_choice(parser *state);

static operand parse_first_arm(parser *state)
{
    return fitcl_value_of(state, fitcl_parse_expression(state));
}

static operand parse_second_arm(parser *state)
{
    return fitcl_value_of(state, parse_choice(state));
}

/* The type of an arm that was refused is not known, and might have widened a number in the other.
 */
static operand like_other_arm(parser *state, instruction_list *arm, const c_type *other)
{
    const instruction *refusal = arm->last;
    if (!other || (other->kind == KIND_NUMBER &&
                   (other->number != FITCL_F64 || strstr(refusal->refusal.cause, "long double"))))
        fitcl_stop(state->space, FITCL_ERROR_BUILD, refusal->place, "%s", refusal->refusal.cause);
    fitcl_insert_into(state->code, arm);
    return fitcl_unreached_value(state, other);
}

static operand parse_choice(parser *state)
{
    operand value = parse_binary(state, LEVEL_OR);
    if (!fitcl_accept(state, "?"))
        return value;
    fitcl_descend(state);
    value = fitcl_value_of(state, value);
    instruction *test = fitcl_open(state->code, OP_IF, fitcl_as_truth(state, value));
    operand yes =
        fitcl_token_is(state->at, ":") ? value : fitcl_parse_or_refuse(state, parse_first_arm, ":");
    fitcl_expect(state, ":");
    fitcl_insert_into(state->code, test->otherwise);
    operand no = fitcl_parse_or_refuse(state, parse_second_arm, ": , " ASSIGNMENTS);
    yes = yes.type ? yes : like_other_arm(state, test->body, no.type);
    no = no.type ? no : like_other_arm(state, test->otherwise, yes.type);
    state->depth--;
    return ranked(state, join(state, test, type_of_choice(state, &yes, &no), yes, no), yes.type,
                  no.type);
}

operand fitcl_parse_assignment(parser *state)
{
    const bookmark start = fitcl_bookmark(state);
    operand left = parse_choice(state);
    const token *at = state->at;
    if (at->kind != TOKEN_SYMBOL || !fitcl_token_among(at, ASSIGNMENTS))
        return left;
    state->at++;
    fitcl_descend(state);
    const bookmark middle = fitcl_bookmark(state);
    operand right = parse_value(state);
    state->depth--;
    fitcl_order_assignment(state, start, middle, &left, fitcl_token_is(at, "=") ? &right : NULL);
    if (!fitcl_token_is(at, "="))
        return update(state, at, left, right, &(operand){0});
    require_writable(state, at, &left);
    fitcl_locate(state, at);
    return fitcl_assign(state, left, right);
}

operand fitcl_parse_expression(parser *state)
{
    operand value = fitcl_parse_assignment(state);
    while (fitcl_accept(state, ",")) {
        value = parse_value(state);
        value.is_product = false;
    }
    return value;
}

instruction *fitcl_parse_typed_constant(parser *state, const char *what)
{
    const token *start = state->at;
    operand value = fitcl_value_of(state, parse_choice(state));
    if (!fitcl_is_integer_type(value.type) || !fitcl_is_constant(value.value))
        fitcl_reject(state, start, "%s must be an integer constant", what);
    return value.value;
}

int64_t fitcl_parse_constant(parser *state, const char *what)
{
    return fitcl_parse_typed_constant(state, what)->integer;
}

typedef struct directive {
    parser state;
    int64_t value;
} directive;

static void parse_directive(void *user)
{
    directive *self = user;
    self->value = fitcl_parse_constant(&self->state, "a condition");
    if (self->state.at->kind != TOKEN_END)
        fitcl_unexpected(&self->state, "the end");
}

bool fitcl_evaluate_condition(workspace *space, const token *tokens, const language *rules,
                              int64_t *value)
{
    program code = {.space = space, .into = &code.body};
    directive self = {.state = {.space = space,
                                .code = &code,
                                .first = tokens,
                                .at = tokens,
                                .language = rules,
                                .in_directive = true}};
    fitcl_status status = fitcl_attempt(space, parse_directive, &self);
    space->place = NULL; /* the tokens are about to go */
    space->arena.failed |= status == FITCL_ERROR_MEMORY;
    *value = self.value;
    return !status;
}

/*
 * A call through a pointer is a choice among the functions of a fitting type whose address is taken
 * anywhere in the sources. The passes drop those that the pointer cannot hold.
 */
#include "compiler/front/parser.h"

/* Of the functions in a choice, times those in the choices around it. */
enum { WIDEST_CHOICE = 1024 };

typedef struct candidate {
    struct candidate *next;
    const symbol *function;
    signature takes;
} candidate;

static void add_candidate(parser *state, const symbol *function)
{
    candidate **end = &state->candidates;
    for (; *end; end = &(*end)->next, state->work++)
        if (fitcl_is_same_function((*end)->function, function))
            return;
    *(*end = NEW(state->space, candidate)) =
        (candidate){NULL, function, fitcl_signature_of(state, function->operand.type)};
}

static void consider_name(void *user)
{
    parser *state = user;
    const token *name = state->at++;
    state->unit = name->unit;
    const symbol *found =
        fitcl_linked_symbol(state, name, fitcl_find_symbol(state, name->text, false));
    found = found ? found : fitcl_math_function(state, name);
    if (found && found->kind == SYMBOL_FUNCTION)
        add_candidate(state, found);
}

/* Also in functions that are never read, such as a setup. A variable of such a name does no harm.
 */
static void find_candidates(parser *state)
{
    const parser_position resumed = fitcl_position(state);
    const token *at = state->first;
    while (!fitcl_token_is(at, "fit_source"))
        at++;
    state->frame = NULL;
    for (; at->kind != TOKEN_END; at++) {
        state->at = at;
        if (at->kind == TOKEN_NAME && !fitcl_token_is(at + 1, "(") &&
            !fitcl_token_among(at - 1, ". ->"))
            fitcl_try(state, consider_name, state);
    }
    state->has_candidates = true;
    state->is_mistake = false;
    fitcl_resume(state, &resumed);
}

static bool is_untyped(const c_type *type)
{
    return type->kind == KIND_VOID || (type->kind == KIND_NUMBER && fitcl_size_of(type) == 1);
}

/* Programs cast between functions that differ in a sign or in a `void *`, and gcc lets them. */
static bool passes_for(parser *state, const c_type *wanted, const c_type *own)
{
    if (wanted->kind == KIND_NUMBER && own->kind == KIND_NUMBER)
        return fitcl_storage_type(wanted->number) == fitcl_storage_type(own->number);
    return own->kind == KIND_INFERRED || fitcl_types_agree(state, wanted, own) ||
           (wanted->kind == KIND_POINTER && own->kind == KIND_POINTER &&
            (is_untyped(wanted->base) || is_untyped(own->base)));
}

typedef struct choice {
    parser *state;
    const token *site;
    const c_type *result_type;
    signature wanted; /* with the promoted arguments, where the pointer's type states none */
    call_argument *arguments;
    operand result;
    const symbol *chosen;
} choice;

static bool fits(const choice *self, const candidate *given)
{
    const signature *own = &given->takes, *wanted = &self->wanted;
    bool all = own->count == wanted->count && own->is_variadic == wanted->is_variadic &&
               (self->result_type->kind == KIND_VOID ||
                passes_for(self->state, self->result_type, given->function->operand.type->base));
    for (size_t i = 0; all && i < own->count; i++)
        all = passes_for(self->state, wanted->types[i], own->types[i]);
    return all;
}

static void convert_arguments(choice *self)
{
    parser *state = self->state;
    signature *wanted = &self->wanted;
    size_t count = 0, index = 0;
    for (const call_argument *each = self->arguments; each; each = each->next)
        count++;
    if (!wanted->is_stated)
        *wanted = (signature){fitcl_take(state->space, count, sizeof(c_type *)), .count = count};
    if (count < wanted->count || (count > wanted->count && !wanted->is_variadic))
        fitcl_reject_mistake(state, self->site, "this call is given too %s arguments",
                             count < wanted->count ? "few" : "many");
    for (call_argument *each = self->arguments; index < wanted->count; each = each->next, index++) {
        const c_type *own = each->value.type, **type = &wanted->types[index];
        if (!*type)
            *type = own->kind != KIND_NUMBER ? own
                    : fitcl_type_is_real(own->number)
                        ? fitcl_number_type(FITCL_F64)
                        : fitcl_number_type(fitcl_common_type(own->number, FITCL_I32));
        if ((*type)->kind == KIND_NUMBER || own->kind == KIND_NUMBER)
            each->value = fitcl_converted(state, each->value, *type);
    }
}

static void call_chosen(void *user)
{
    choice *self = user;
    token *name = NEW(self->state->space, token);
    *name =
        (token){.text = self->chosen->name->text, .kind = TOKEN_NAME, .place = self->site->place};
    operand value = fitcl_call_function(self->state, name, self->chosen, self->arguments);
    if (self->result.is_place)
        fitcl_assign(self->state, self->result, value);
}

static instruction *holds(parser *state, operand pointer, const candidate *given)
{
    return fitcl_binary(state->code, OP_EQUAL, pointer.address,
                        fitcl_function_address(state, given->function));
}

/* Returns how many there are. */
static size_t list_fitting(const choice *self, candidate **end)
{
    size_t count = 0;
    for (const candidate *each = self->state->candidates; each; each = each->next) {
        if (!fits(self, each))
            continue;
        *(*end = NEW(self->state->space, candidate)) = (candidate){.function = each->function};
        end = &(*end)->next;
        count++;
    }
    return count;
}

static void choose(choice *self, operand pointer, const candidate *fitting, const char *stray)
{
    parser *state = self->state;
    program *code = state->code;
    instruction *holds_any = fitcl_integer(code, TYPE_TRUTH, 0);
    for (const candidate *each = fitting; each; each = each->next)
        holds_any = fitcl_binary(code, OP_OR, holds_any, holds(state, pointer, each));
    instruction *test = fitcl_open(code, OP_IF, fitcl_unary(code, OP_NOT, holds_any));
    fitcl_refuse_here(state, stray);
    for (const candidate *each = fitting; each; each = each->next) {
        fitcl_insert_after(code, test);
        test = fitcl_open(code, OP_IF,
                          fitting->next ? holds(state, pointer, each)
                                        : fitcl_integer(code, TYPE_TRUTH, 1));
        self->chosen = each->function;
        if (!fitcl_tolerate(state, call_chosen, self))
            fitcl_refuse_failure(state);
    }
    fitcl_insert_after(code, test);
}

operand fitcl_parse_indirect_call(parser *state, operand pointer)
{
    choice self = {.state = state, .site = state->at};
    const char *name = pointer.name ? pointer.name->text : "*";
    pointer = fitcl_value_of(state, pointer);
    if (pointer.type->kind != KIND_POINTER || pointer.type->base->kind != KIND_FUNCTION)
        fitcl_reject_operand(state, pointer, "a function");
    if (!fitcl_may_tolerate(state))
        fitcl_reject(state, self.site, "a call through a pointer needs a function in plain C");
    if (!state->has_candidates)
        find_candidates(state);
    self.result_type = pointer.type->base->base;
    self.wanted = fitcl_signature_of(state, pointer.type->base);
    self.arguments = fitcl_parse_arguments(state);
    fitcl_locate(state, self.site);
    convert_arguments(&self);
    if (self.result_type->kind != KIND_VOID && !fitcl_is_complete(self.result_type))
        fitcl_reject_operand(state, (operand){.type = self.result_type}, "a result");

    candidate *fitting = NULL;
    size_t count = list_fitting(&self, &fitting), outer = state->choices;
    if (outer > 1 && count * outer > WIDEST_CHOICE) {
        fitcl_refuse_here(state, "calls through pointers lie too deep within each other for the "
                                 "functions that they may hold; call some by their names");
        return fitcl_unreached_value(state, self.result_type);
    }
    const bookmark start = fitcl_bookmark(state);
    self.result = self.result_type->kind == KIND_VOID
                      ? (operand){.type = self.result_type}
                      : fitcl_new_place(state, self.result_type, NULL);
    state->choices = count * (outer ? outer : 1);
    choose(&self, pointer, fitting,
           fitcl_phrase(state, "the pointer `%.100s` is null, or holds no function of its type",
                        name));
    state->choices = outer;
    fitcl_locate(state, self.site);
    operand result = fitcl_value_of(state, self.result);
    result.call = fitcl_made_since(state, start);
    return result;
}

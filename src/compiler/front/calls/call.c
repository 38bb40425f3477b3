/* Calls. Each one reads its function's body anew, so that no function is left in the program. */
#include "compiler/front/parser.h"

call_argument *fitcl_parse_arguments(parser *state)
{
    const token *behind = fitcl_behind_brackets(state, state->at);
    call_argument *first = NULL, *last = NULL;
    for (const token *at = state->at + 1; at < behind && (last || at + 1 < behind);
         at = last->end + 1) {
        call_argument *added = NEW(state->space, call_argument);
        added->previous = last;
        added->first = at;
        added->end = fitcl_end_of_operand(state, at, ",");
        last = *(last ? &last->next : &first) = added;
    }
    /* C leaves the order open, and programs come to depend on gcc's. */
    bool from_last = state->language->machine == MACHINE_X86_64;
    for (call_argument *each = from_last ? last : first; each;
         each = from_last ? each->previous : each->next) {
        state->at = each->first;
        each->value = fitcl_value_of(state, fitcl_parse_assignment(state));
        if (state->at != each->end || !fitcl_token_among(state->at, ", )"))
            fitcl_unexpected(state, "`,` or `)`");
    }
    state->at = behind - 1;
    fitcl_expect(state, ")");
    return first;
}

void fitcl_begin_call(parser *state, frame *call, const symbol *function, const token *site)
{
    *call = (frame){.caller = state->frame, .function = function, .site = site};
    if (function->scope == SCOPE_LIBRARY)
        call->blamed = state->frame && state->frame->blamed ? state->frame->blamed : site;
    state->frame = call;
    ((symbol *)function)->is_read = true;
    state->at = function->operand.type->parameters + 1;
}

/* The library's generic functions take a pointer as one to its smallest elements. */
static const c_type *inferred(parser *state, const c_type *given)
{
    if (given->kind != KIND_POINTER)
        return given;
    const c_type *element = fitcl_innermost(given->base);
    c_type *writable =
        fitcl_copy_type(state->space, element->kind == KIND_VOID || element->number == TYPE_TRUTH
                                          ? fitcl_number_type(FITCL_U8)
                                          : element);
    writable->is_const = false;
    return fitcl_derived_type(state->space, KIND_POINTER, writable);
}

void fitcl_bind_parameter(parser *state, const token *name, const c_type *type, operand value)
{
    if (!name)
        return;
    operand bound = {.type = type};
    if (type->kind == KIND_INFERRED && value.function) {
        bound = value;
    } else if (type->kind != KIND_OPAQUE) {
        type = type->kind == KIND_INFERRED ? inferred(state, value.type) : type;
        if (!fitcl_is_complete(type))
            fitcl_reject_operand(state, bound, "a parameter");
        bound = fitcl_new_place(state, type, name);
        fitcl_assign(state, bound, value);
    }
    fitcl_add_symbol(state, name, SYMBOL_OPERAND, type)->operand = bound;
}

operand fitcl_finish_call(parser *state, bool must_return)
{
    program *code = state->code;
    frame *call = state->frame;
    const c_type *type = call->function->operand.type->base;
    if (type->kind != KIND_VOID && !fitcl_is_complete(type))
        fitcl_reject_operand(state, (operand){.type = type}, "a result");
    call->result =
        type->kind == KIND_VOID ? (operand){.type = type} : fitcl_new_place(state, type, NULL);
    call->whole = fitcl_open(code, OP_BLOCK, NULL);
    call->whole->block.function = call->function->name->text;
    state->at = call->function->body;
    fitcl_parse_statement(state);
    fitcl_check_labels(state);
    fitcl_locate(state, state->at - 1);
    if (must_return && !call->has_return)
        fitcl_stop(state->space, FITCL_ERROR_SIGNATURE, code->place,
                   "%s() ends without a `return` of its score", call->function->name->text);
    if (must_return)
        fitcl_guard(code, (fault_site){.kind = FAULT_RETURN}, fitcl_integer(code, TYPE_TRUTH, 1),
                    NULL);
    fitcl_insert_after(code, call->whole);
    state->frame = call->caller;
    return fitcl_value_of(state, call->result);
}

static bool is_being_called(const parser *state, const symbol *function)
{
    const frame *outer = state->frame;
    while (outer && outer->function != function)
        outer = outer->caller;
    return outer && function->scope != SCOPE_LIBRARY;
}

static void bind_parameters(parser *state, const token *name, const call_argument *given)
{
    const char *format = NULL;
    while (!fitcl_token_is(state->at, "...")) {
        const token *parameter;
        const c_type *type = fitcl_parse_parameter(state, &parameter);
        if (!type != !given)
            fitcl_reject_mistake(state, name, "`%s` is given too %s arguments", name->text,
                                 type ? "few" : "many");
        if (!type)
            return;
        fitcl_locate(state, given->first);
        fitcl_bind_parameter(state, parameter, type, given->value);
        format = given->value.text;
        given = given->next;
    }
    state->frame->format = format;
    state->frame->rest = given;
}

const frame *fitcl_frame_with_format(const parser *state)
{
    const frame *found = state->frame;
    while (found && !found->format)
        found = found->caller;
    return found;
}

static operand inline_call(parser *state, const token *name, const symbol *callee,
                           const call_argument *given)
{
    if (is_being_called(state, callee)) {
        state->is_final = true;
        return fitcl_refused_call(state, name, callee->operand.type->base,
                                  "calls itself, and recursion is not supported, since a GPU has "
                                  "no call stack; write a loop, with an array for what is pending");
    }
    const token *resumed = state->at;
    frame *call = NEW(state->space, frame);
    bookmark start = fitcl_bookmark(state);
    state->calls += callee->scope != SCOPE_LIBRARY;
    symbol *outside = fitcl_enter_scope(state);
    fitcl_begin_call(state, call, callee, name);
    bind_parameters(state, name, given);
    operand result = fitcl_finish_call(state, false);
    result.call = fitcl_made_since(state, start);
    fitcl_leave_scope(state, outside);
    state->at = resumed;
    return result;
}

/* As in `if (bad) { fprintf(stderr, ...); exit(1); }`, where exit() reports the line. */
static bool writes_errors(parser *state, const token *name)
{
    return fitcl_token_among(name, "perror fflush") ||
           (fitcl_token_among(name, "fprintf vfprintf") &&
            fitcl_token_is(state->at + 1, "stderr")) ||
           (fitcl_token_among(name, "fputs fputc putc") &&
            fitcl_token_is(fitcl_behind_brackets(state, state->at) - 2, "stderr"));
}

/* The arguments may name what is not known, so only those with effects are read. */
static operand omitted_call(parser *state, const token *name)
{
    if (fitcl_token_among(name, "vfprintf vprintf"))
        fitcl_note_passed_output(state, fitcl_token_is(name, "vfprintf"));
    else if (!fitcl_token_among(name, "va_start va_end va_copy"))
        fitcl_note_error_output(state, name);
    const token *behind = fitcl_behind_brackets(state, state->at);
    for (const token *first = state->at + 1, *end = first; first < behind; first = ++end) {
        while (end + 1 < behind && !fitcl_token_is(end, ","))
            end = fitcl_token_among(end, "( [ {") ? fitcl_behind_brackets(state, end) : end + 1;
        state->at = first;
        if (fitcl_may_have_effects(state, first, end))
            fitcl_parse_assignment(state);
    }
    state->at = behind;
    return fitcl_token_is(name, "fflush") ? fitcl_number_operand(fitcl_int(state->code, 0))
                                          : fitcl_unknown_count(state, name);
}

/* Under <tgmath.h>, floats choose the library's function for floats. */
static const symbol *specialised(parser *state, const token *name, const symbol *callee,
                                 const call_argument *given)
{
    if (!name->generic_math || callee->scope != SCOPE_LIBRARY || !given ||
        given->value.type->number != FITCL_F32 ||
        !fitcl_token_among(
            name, "lround llround lrint llrint nearbyint scalbn scalbln ilogb frexp remquo") ||
        (fitcl_token_is(name, "remquo") && given->next &&
         given->next->value.type->number != FITCL_F32))
        return callee;
    const symbol *found = fitcl_find_global(state, fitcl_phrase(state, "%sf", name->text));
    return found && found->body ? found : callee;
}

/* Every object lasts as long as it is needed, and is aligned for all that it may hold. */
static const token *as_malloc(parser *state, const token *name, call_argument **arguments)
{
    if (!fitcl_token_among(name, "alloca aligned_alloc"))
        return name;
    if (*arguments && fitcl_token_is(name, "aligned_alloc"))
        *arguments = (*arguments)->next;
    token *renamed = NEW(state->space, token);
    *renamed = *name;
    renamed->text = "malloc";
    return renamed;
}

operand fitcl_call_function(parser *state, const token *name, const symbol *callee,
                            call_argument *arguments)
{
    bool has_body = callee && callee->body;
    name = has_body ? name : as_malloc(state, name, &arguments);
    fitcl_locate(state, name);
    operand result;
    if (has_body)
        result = inline_call(state, name, specialised(state, name, callee, arguments), arguments);
    else if (!state->language->call_builtin(state, name, arguments, &result) &&
             !fitcl_call_output(state, name, arguments, &result) &&
             !fitcl_call_intrinsic(state, name, arguments, &result) &&
             !fitcl_call_unavailable(state, name, &result))
        result = fitcl_undefined_call(state, name, callee);
    fitcl_locate(state, name);
    return result;
}

operand fitcl_parse_call(parser *state, const token *name, const symbol *callee)
{
    bool has_body = callee && callee->body;
    if (!has_body &&
        (writes_errors(state, name) || fitcl_token_among(name, "va_start va_end va_copy vprintf")))
        return omitted_call(state, name);
    /* Its arguments may name what is not known. */
    operand result;
    if (has_body || !fitcl_call_unavailable(state, name, &result))
        return fitcl_call_function(state, name, callee, fitcl_parse_arguments(state));
    state->at = fitcl_behind_brackets(state, state->at);
    return result;
}

void fitcl_count_arguments(parser *state, const token *name, const call_argument *arguments,
                           unsigned count)
{
    unsigned given = 0;
    for (; arguments; arguments = arguments->next)
        given++;
    if (given != count)
        fitcl_reject_mistake(state, name, "`%s` takes %u argument%s, not %u", name->text, count,
                             count == 1 ? "" : "s", given);
}

/* Calls. Each one reads its function's body anew, so that no function is left in the program. */
#include "compiler/front/parser.h"
#include "compiler/ir/builtins.h"

#include <string.h>

static const struct {
    const char *names, *remedy;
} remedies[] = {
    {"rand srand random srandom drand48 lrand48 erand48 rand_r",
     "would make scores differ from run to run; use fit_uniform(x, draw) or fit_normal(x, draw)"},
    {"fopen fclose fread fwrite fscanf scanf fgets fgetc getc getchar fprintf fputs fputc fflush "
     "perror "
     "open read write",
     "works on files, which a device does not have; pass the values as a data set, or use printf"},
    {"realloc", "is not supported; allocate the largest size at once"},
};

static const token *end_of_argument(parser *state, const token *at)
{
    for (int choices = 0; !fitcl_token_among(at, choices > 0 ? ") ] }" : ", ) ] }");) {
        choices += fitcl_token_is(at, "?") - fitcl_token_is(at, ":");
        at = fitcl_token_among(at, "( [ {") ? fitcl_behind_brackets(state, at) : at + 1;
    }
    return at;
}

static call_argument *parse_arguments(parser *state)
{
    const token *behind = fitcl_behind_brackets(state, state->at);
    call_argument *first = NULL, *last = NULL;
    for (const token *at = state->at + 1; at < behind && (last || at + 1 < behind);
         at = last->end + 1) {
        call_argument *added = NEW(state->space, call_argument);
        added->previous = last;
        added->first = at;
        added->end = end_of_argument(state, at);
        last = *(last ? &last->next : &first) = added;
    }
    /* C leaves the order open, and programs come to depend on gcc's. */
    bool from_last = state->machine == MACHINE_X86_64 && state->is_plain_c;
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
    for (const frame *outer = state->frame; outer; outer = outer->caller) {
        if (outer->function != function || function->scope == SCOPE_LIBRARY)
            continue;
        state->is_final = true;
        fitcl_reject(state, site,
                     "`%s` calls itself, and recursion is not supported, since a GPU has no call "
                     "stack; write a loop, with an array for what is pending",
                     function->name->text);
    }
    *call = (frame){.caller = state->frame, .function = function};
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

static operand inline_call(parser *state, const token *name, const symbol *callee,
                           const call_argument *given)
{
    const token *resumed = state->at, *parameter;
    frame *call = NEW(state->space, frame);
    bookmark start = fitcl_bookmark(state);
    state->calls += callee->scope != SCOPE_LIBRARY;
    symbol *outside = fitcl_enter_scope(state);
    fitcl_begin_call(state, call, callee, name);
    const c_type *type;
    for (; (type = fitcl_parse_parameter(state, &parameter)) && given; given = given->next) {
        fitcl_locate(state, given->first);
        fitcl_bind_parameter(state, parameter, type, given->value);
    }
    if (type || given)
        fitcl_reject(state, name, "`%s` is given too %s arguments", name->text,
                     type ? "few" : "many");
    operand result = fitcl_finish_call(state, false);
    result.call = fitcl_made_since(state, start);
    fitcl_leave_scope(state, outside);
    state->at = resumed;
    return result;
}

/* The refusal counts only if the call can be reached. The arguments may name what is not known. */
static operand refused_call(parser *state, const token *name, const char *remedy)
{
    state->at = fitcl_behind_brackets(state, state->at);
    fitcl_append(state->code, OP_REFUSE, TYPE_NONE, NULL, NULL, NULL)->text =
        fitcl_phrase(state, "`%s` %s", name->text, remedy);
    if (!fitcl_token_is(name, "fopen") && !fitcl_token_is(name, "realloc"))
        return fitcl_number_operand(fitcl_int(state->code, 0));
    return fitcl_converted(state, fitcl_number_operand(fitcl_int(state->code, 0)),
                           fitcl_derived_type(state->space, KIND_POINTER, &fitcl_void));
}

/* As in `if (bad) { fprintf(stderr, ...); exit(1); }`, where exit() reports the line. */
static bool writes_errors(parser *state, const token *name)
{
    return fitcl_token_among(name, "perror fflush") ||
           (fitcl_token_is(name, "fprintf") && fitcl_token_is(state->at + 1, "stderr")) ||
           (fitcl_token_is(name, "fputs") &&
            fitcl_token_is(fitcl_behind_brackets(state, state->at) - 2, "stderr"));
}

static bool takes_long_double(parser *state, const token *name)
{
    int length = (int)strlen(name->text);
    const builtin *stem =
        name->text[length - 1] == 'l'
            ? fitcl_builtin_find(fitcl_phrase(state, "%.*s", length - 1, name->text))
            : NULL;
    return stem && stem->is_in_c;
}

/* The arguments may name what is not known, so only those with effects are read. */
static operand omitted_call(parser *state, const token *name)
{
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

operand fitcl_parse_call(parser *state, const token *name, const symbol *callee)
{
    bool has_body = callee && callee->body;
    if (!has_body && writes_errors(state, name))
        return omitted_call(state, name);
    for (size_t i = 0; !has_body && i < sizeof remedies / sizeof *remedies; i++)
        if (fitcl_token_among(name, remedies[i].names))
            return refused_call(state, name, remedies[i].remedy);
    if (!has_body && takes_long_double(state, name))
        return refused_call(state, name,
                            "takes a `long double`, which no device has; leave out the final l");
    if (!has_body && fitcl_builtin_stem(name->text) != name->text)
        return refused_call(state, name,
                            "is a built-in function that fitcl lacks; write it in plain C");
    call_argument *arguments = parse_arguments(state);
    name = has_body || !state->is_plain_c ? name : as_malloc(state, name, &arguments);
    fitcl_locate(state, name);
    operand result;
    if (has_body)
        result = inline_call(state, name, specialised(state, name, callee, arguments), arguments);
    else if (!fitcl_call_builtin(state, name, arguments, &result) &&
             !fitcl_call_output(state, name, arguments, &result) &&
             !fitcl_call_intrinsic(state, name, arguments, &result))
        fitcl_reject(
            state, name,
            "the function `%.100s` is not known; define it in the source, or include the file "
            "that does",
            name->text);
    fitcl_locate(state, name);
    return result;
}

void fitcl_count_arguments(parser *state, const token *name, const call_argument *arguments,
                           unsigned count)
{
    unsigned given = 0;
    for (; arguments; arguments = arguments->next)
        given++;
    if (given != count)
        fitcl_reject(state, name, "`%s` takes %u argument%s, not %u", name->text, count,
                     count == 1 ? "" : "s", given);
}

/* What a name means across files. A declaration finds its definition when it is first used. */
#include "compiler/front/parser.h"

/* A variable whose initialiser names another that only a later file may define. */
typedef struct late_value {
    struct late_value *next;
    symbol *global;
    const token *start;
} late_value;

/* The first symbol of that name at file scope, from `at` on in its bucket. */
static symbol *next_global(symbol *at, const char *name)
{
    while (at && (at->scope != SCOPE_FILE || at->frame || at->kind == SYMBOL_TAG ||
                  !fitcl_token_is(at->name, name)))
        at = at->in_bucket;
    return at;
}
#define FOR_EACH_GLOBAL(each, state, name)                                                         \
    for (symbol * (each) = next_global(*fitcl_bucket_of(state, name), name); (each);               \
         (each) = next_global((each)->in_bucket, name))

static bool is_definition(const symbol *given)
{
    return given->kind == SYMBOL_FUNCTION
               ? given->body != NULL
               : given->kind == SYMBOL_OPERAND && given->operand.is_place;
}

static bool is_strong(const symbol *given)
{
    return is_definition(given) && !given->is_static && !given->is_weak && !given->is_inline;
}

symbol *fitcl_find_exported(const parser *state, const char *name)
{
    symbol *weak = NULL, *inlined = NULL, *broken = NULL;
    FOR_EACH_GLOBAL (each, state, name) {
        /* A tentative definition is not all, if a later one in its file cannot be read. */
        if (is_strong(each))
            return broken && broken->unit == each->unit ? broken : each;
        if (!each->is_static && each->kind == SYMBOL_BROKEN)
            broken = each;
        else if (!each->is_static && is_definition(each))
            *(each->is_inline ? &inlined : &weak) = each;
    }
    return broken ? broken : weak ? weak : inlined;
}

symbol *fitcl_find_definition(parser *state, const char *name)
{
    symbol *found = fitcl_find_exported(state, name);
    if (found)
        return found;
    FOR_EACH_GLOBAL (each, state, name) {
        if (!is_definition(each) && each->kind != SYMBOL_BROKEN)
            continue;
        if (found && found->unit != each->unit)
            fitcl_stop(state->space, FITCL_ERROR_SIGNATURE, &found->name->place,
                       "`%.100s` is static here and at %s:%u, so it is not clear which one is "
                       "meant; rename one of them",
                       name, each->name->place.file, each->name->place.line);
        found = found ? found : each;
    }
    return found;
}

static void check_agreement(parser *state, const symbol *declared, const symbol *defined)
{
    if (defined->kind != SYMBOL_BROKEN &&
        !fitcl_types_agree(state, declared->operand.type, defined->operand.type))
        fitcl_reject_mistake(
            state, declared->name,
            "`%.100s` is declared here with another type than it is defined with at %s:%u; "
            "declare it in a header that both files include",
            declared->name->text, defined->name->place.file, defined->name->place.line);
}

/* gcc takes a function that is not declared to return an int. */
static void check_undeclared(parser *state, const token *name, const symbol *defined)
{
    const c_type *result = defined->operand.type->base;
    if (defined->kind == SYMBOL_FUNCTION && result->kind != KIND_VOID &&
        result->number != FITCL_I32 && !fitcl_is_library_function(name->text))
        fitcl_reject_mistake(
            state, name,
            "`%.100s` is defined at %s:%u, but not declared in this file; include a "
            "header with its prototype",
            name->text, defined->name->place.file, defined->name->place.line);
}

/* The file's own definition may stand behind the declaration, which then stands for it. */
static const symbol *definition_for(parser *state, const symbol *declared)
{
    const char *name = declared->name->text;
    FOR_EACH_GLOBAL (each, state, name)
        if (each->unit == declared->unit && is_definition(each) && !each->is_weak)
            return each;
    return declared->is_static ? NULL : fitcl_find_exported(state, name);
}

const symbol *fitcl_linked_symbol(parser *state, const token *name, symbol *found)
{
    if (found && found->revealed)
        found = found->revealed;
    if (!state->is_linked || (state->frame && state->frame->blamed))
        return found;
    if (!found || (found->scope == SCOPE_LIBRARY && found->kind == SYMBOL_FUNCTION)) {
        const symbol *defined =
            found || fitcl_token_is(state->at, "(") || fitcl_is_library_function(name->text)
                ? fitcl_find_exported(state, name->text)
                : NULL;
        if (!defined ||
            (defined->kind != SYMBOL_FUNCTION && !fitcl_token_is(defined->name + 1, "(")) ||
            (defined->kind == SYMBOL_BROKEN && (found || fitcl_is_library_function(name->text))))
            return found;
        if (!found)
            check_undeclared(state, name, defined);
        return defined;
    }
    bool is_declaration =
        found->kind == SYMBOL_EXTERN || (found->kind == SYMBOL_FUNCTION && !found->body);
    if (!found->definition && (is_declaration || (found->is_weak && is_definition(found)))) {
        const symbol *defined = definition_for(state, found);
        if (defined)
            check_agreement(state, found, defined);
        found->definition = defined;
    }
    return found->definition ? found->definition : found;
}

operand fitcl_global_operand(parser *state, const token *name, const symbol *global)
{
    if (!state->is_linked)
        state->awaits_link |=
            global->kind == SYMBOL_EXTERN || global->is_weak || global->awaits_link;
    if (global->kind != SYMBOL_EXTERN)
        return global->operand;
    if (state->is_linked)
        fitcl_reject(state, name,
                     "`%s` cannot be used: it is `extern`, and defined in no file that is given; "
                     "give that file too, or a data set of this name",
                     name->text);
    /* It stands in until the initialiser is read again. */
    return fitcl_new_place(state, global->operand.type, name);
}

void fitcl_parse_global_initializer(parser *state, symbol *global)
{
    const token *start = state->at;
    instruction_list *resumed = state->code->into, *apart = NEW(state->space, instruction_list);
    state->awaits_link = false;
    fitcl_insert_into(state->code, apart);
    fitcl_parse_initializer(state, &global->operand);
    fitcl_insert_into(state->code, resumed);
    if (!(global->awaits_link = state->awaits_link)) {
        fitcl_move(apart->first, NULL, resumed, NULL);
        return;
    }
    late_value *added = NEW(state->space, late_value);
    *added = (late_value){state->late_values, global, start};
    state->late_values = added;
}

static void parse_late_value(void *user)
{
    parser *state = user;
    fitcl_parse_initializer(state, &state->late_values->global->operand);
}

/* One that fails spoils those that point to it, so all are read until none does. */
void fitcl_read_late_values(parser *state)
{
    late_value *first = state->late_values;
    instruction_list *made = NULL;
    for (bool failed = true; failed;) {
        failed = false;
        made = NEW(state->space, instruction_list);
        for (late_value *each = first; each; each = each->next) {
            if (each->global->kind == SYMBOL_BROKEN)
                continue;
            state->late_values = each;
            state->unit = each->global->unit;
            state->at = each->start;
            fitcl_insert_into(state->code, made);
            if (fitcl_try(state, parse_late_value, state))
                continue;
            failed = true;
            each->global->kind = SYMBOL_BROKEN;
            each->global->operand.is_place = false;
            each->global->complaint = fitcl_phrase(state, "%s", state->space->cause);
            each->global->place = state->space->place;
        }
    }
    fitcl_insert_into(state->code, &state->code->body);
    fitcl_move(made->first, NULL, &state->code->body, NULL);
}

static void check_redefinition(parser *state, const symbol *later)
{
    for (symbol *each = later->in_bucket; (each = next_global(each, later->name->text));
         each = each->in_bucket)
        if (each->unit != later->unit && is_strong(each))
            fitcl_stop(state->space, FITCL_ERROR_BUILD, &later->name->place,
                       "`%.100s` is defined twice: here and at %s:%u; %s", later->name->text,
                       each->name->place.file, each->name->place.line,
                       later->body ? "remove one, or make it `static`"
                                   : "make it `extern` in all files but one, or `static`");
}

/*
 * A stored pointer counts steps of what it points to, so all files must know the same of a struct.
 * Where the tag has several meanings, stored pointers count bytes.
 */
static void complete_record(parser *state, const symbol *tag)
{
    record *found = NULL;
    for (const symbol *each = *fitcl_bucket_of(state, tag->name->text); each;
         each = each->in_bucket) {
        record *other = each->tagged ? each->tagged->record : NULL;
        if (!other || !other->is_complete || !fitcl_token_is(each->name, tag->name->text))
            continue;
        if (found && !fitcl_same_record(found, other)) {
            state->mixes_pointers = true;
            return;
        }
        found = other;
    }
    if (!found)
        return;
    *tag->tagged->record = *found;
    tag->tagged->record->twin = found;
}

void fitcl_link_units(parser *state)
{
    for (const symbol *each = state->newest; each && each->scope == SCOPE_FILE;
         each = each->earlier) {
        if (each->tagged && each->tagged->record && !each->tagged->record->is_complete)
            complete_record(state, each);
        else if (is_strong(each))
            check_redefinition(state, each);
    }
    state->is_linked = true;
}

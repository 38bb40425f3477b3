/* Declarations of variables, types and functions, at any scope. */
#include "compiler/front/parser.h"

#include <string.h>

bool fitcl_starts_declaration(parser *state)
{
    const token *at = state->at;
    while (at->text[0] == '_' && fitcl_token_is(at, "__extension__"))
        at++;
    at = fitcl_behind_attributes(state, at);
    return fitcl_token_is(at, "_Static_assert") ||
           (fitcl_starts_type(state, at) && !fitcl_token_is(at + 1, ":"));
}

bool fitcl_parse_static_assertion(parser *state)
{
    const token *start = state->at;
    if (!fitcl_accept(state, "_Static_assert"))
        return false;
    fitcl_expect(state, "(");
    bool holds = fitcl_parse_constant(state, "a static assertion") != 0;
    const char *text = fitcl_accept(state, ",") ? fitcl_parse_quoted(state).text : NULL;
    if (!holds)
        fitcl_reject_mistake(state, start, "a static assertion fails: %s", text ? text : "");
    fitcl_expect(state, ")");
    fitcl_expect(state, ";");
    return true;
}

void fitcl_check_constructor(parser *state, const token *name, const c_type *type)
{
    if (state->constructor && state->frame && !state->frame->blamed &&
        (!fitcl_innermost(type)->is_const || fitcl_has_pointers(type)))
        fitcl_reject(state, state->constructor,
                     "a constructor is not run, but may set `%.60s`, which is used in line %u; "
                     "make that const, or pass it as a data set",
                     name->text, name->place.line);
}

/* `extern` in a block, or a prototype there, names what is at file scope. */
static bool reveal_global(parser *state, const token *name)
{
    symbol *global = state->frame ? fitcl_find_global(state, name->text) : NULL;
    if (!global || global->kind == SYMBOL_TYPE)
        return false;
    if (global != fitcl_find_symbol(state, name->text, false))
        fitcl_add_symbol(state, name, SYMBOL_OPERAND, &fitcl_void)->revealed = global;
    return true;
}

static symbol *in_this_scope(const parser *state, const token *name)
{
    symbol *found = fitcl_find_symbol(state, name->text, false);
    return found && found->scope == state->scope && found->frame == state->frame &&
                   found->kind != SYMBOL_BROKEN
               ? found
               : NULL;
}

/* What one declaration says of linking also holds for the others in its file. */
static void set_linkage(symbol *declared, const symbol *earlier, const specifiers *given)
{
    bool follows = earlier && earlier->scope == SCOPE_FILE && earlier->kind != SYMBOL_TYPE;
    declared->is_static = given->is_static || (follows && earlier->is_static);
    declared->is_weak = given->attributes.is_weak || (follows && earlier->is_weak);
    declared->is_inline = given->is_inline && given->is_extern == given->attributes.is_gnu_inline &&
                          (!follows || earlier->is_inline);
}

/* Returns whether it has a body, which ends the declaration. */
static bool declare_function(parser *state, const specifiers *given, const token *name,
                             const c_type *type)
{
    bool defines = fitcl_token_is(state->at, "{");
    if (defines && state->frame)
        fitcl_reject_mistake(
            state, name, "`%s` is defined inside a function: a `}` is missing above", name->text);
    symbol *known = fitcl_find_symbol(state, name->text, false);
    if (defines && in_this_scope(state, name) && known->body)
        fitcl_reject(state, name, "`%s` is defined twice", name->text);
    if (!defines && known && known->kind == SYMBOL_FUNCTION && in_this_scope(state, name))
        set_linkage(known, known, given);
    if (!defines && (reveal_global(state, name) || (known && known->kind == SYMBOL_BROKEN) ||
                     (known && known->kind == SYMBOL_FUNCTION &&
                      (known->scope != SCOPE_LIBRARY || !given->is_static))))
        return false;
    const token *body = state->at;
    state->at = defines ? fitcl_behind_brackets(state, body) : body;
    symbol *declared = fitcl_add_symbol(state, name, SYMBOL_FUNCTION, type);
    declared->body = defines ? body : NULL;
    set_linkage(declared, known, given);
    return defines;
}

/* The constant that was stored last, if that is all there is to a `const` number. */
static instruction *known_value(parser *state, const operand *place)
{
    const object *holder = place->address->object;
    if (place->type->kind != KIND_NUMBER || !place->type->is_const || !holder->image_bytes)
        return NULL;
    return fitcl_image_element(state->code, holder, place->type->number, 0);
}

static void define_variable(parser *state, symbol *declared, bool starts_zero)
{
    operand *place = &declared->operand;
    const c_type *type = place->type;
    if (type->kind == KIND_INFERRED) {
        fitcl_expect(state, "=");
        operand value = fitcl_value_of(state, fitcl_parse_assignment(state));
        c_type *inferred = fitcl_copy_type(state->space, value.type);
        inferred->is_const = type->is_const;
        if (inferred->kind == KIND_OPAQUE)
            fitcl_reject_operand(state, value, "a variable");
        *place = fitcl_new_place(state, inferred, declared->name);
        fitcl_assign(state, *place, value);
        return;
    }
    if (fitcl_innermost(type)->kind == KIND_OPAQUE)
        fitcl_reject_operand(state, (operand){.type = fitcl_innermost(type)}, "a variable");
    if (!place->address)
        *place = fitcl_new_place(state, type, declared->name);
    place->address->object->starts_filled |= starts_zero;
    bool has_initializer = fitcl_accept(state, "=");
    if (has_initializer && state->frame)
        fitcl_parse_initializer(state, place);
    else if (has_initializer)
        fitcl_parse_global_initializer(state, declared);
    if (!fitcl_is_complete(place->type))
        fitcl_reject(state, declared->name, "the size of `%s` is not known", declared->name->text);
    place->constant = known_value(state, place);
}

/* One that every call of its function shares, and that each individual gets afresh. */
static void define_static(parser *state, symbol *declared)
{
    fitcl_check_constructor(state, declared->name, declared->operand.type);
    symbol **kept = &state->statics[declared->name - state->first];
    if (*kept) {
        c_type *type = fitcl_copy_type(state->space, declared->operand.type);
        declared->operand = (*kept)->operand;
        type->length = declared->operand.type->length;
        /* A struct that the function defines is a new type in each call. */
        declared->operand.type = type->kind == KIND_INFERRED ? declared->operand.type : type;
        while (state->at->kind != TOKEN_END && !fitcl_token_among(state->at, ", ;"))
            state->at = fitcl_token_among(state->at, "( [ {")
                            ? fitcl_behind_brackets(state, state->at)
                            : state->at + 1;
        return;
    }
    instruction_list *resumed = state->code->into;
    fitcl_insert_into(state->code, state->prologue);
    define_variable(state, declared, true);
    fitcl_insert_into(state->code, resumed);
    fitcl_take_first_value(state, declared);
    *kept = declared;
}

static void declare_extern(parser *state, const specifiers *given, const token *name,
                           const c_type *type)
{
    symbol *known = state->frame ? NULL : fitcl_find_global(state, name->text);
    if (known && known->scope == SCOPE_LIBRARY && known->kind != SYMBOL_OPERAND)
        known = NULL;
    if (known && known->kind == SYMBOL_EXTERN && fitcl_is_complete(type))
        known->operand.type = type;
    if (!known && !reveal_global(state, name))
        set_linkage(fitcl_add_symbol(state, name, SYMBOL_EXTERN, type), NULL, given);
}

static bool stands_in_header(const token *name)
{
    const char *ending = strrchr(name->place.file, '.');
    return ending && strcmp(ending, ".h") == 0;
}

static void declare_variable(parser *state, const specifiers *given, const token *name,
                             const c_type *type)
{
    if (given->is_extern && !fitcl_token_is(state->at, "=")) {
        declare_extern(state, given, name, type);
        return;
    }
    bool at_file_scope = !state->frame;
    symbol *announced = in_this_scope(state, name), *earlier = announced;
    if (announced && announced->kind == SYMBOL_EXTERN && at_file_scope) {
        earlier = NULL;
        if (!fitcl_types_agree(state, announced->operand.type, type))
            fitcl_reject(state, name, "`%s` is declared with another type at %s:%u", name->text,
                         announced->name->place.file, announced->name->place.line);
        if (type->kind == KIND_ARRAY && !fitcl_is_complete(type))
            type = announced->operand.type;
    }
    if (earlier && (!at_file_scope || earlier->kind != SYMBOL_OPERAND ||
                    !earlier->operand.is_place || !fitcl_types_match(earlier->operand.type, type)))
        fitcl_reject_mistake(state, name, "`%s` is declared twice", name->text);
    if ((at_file_scope || given->is_static) && fitcl_is_variable_length(type))
        fitcl_reject(state, name, "the length of `%s` must be a constant", name->text);
    symbol *declared = earlier ? earlier : fitcl_add_symbol(state, name, SYMBOL_OPERAND, type);
    bool has_initializer = fitcl_token_is(state->at, "=");
    set_linkage(declared, announced, given);
    /* A header's `int count;` is one variable for all files, as under -fcommon. */
    if (at_file_scope && !earlier && !has_initializer && !declared->is_static)
        declared->is_weak |= declared->is_common = stands_in_header(name);
    if (declared->is_common && has_initializer)
        declared->is_weak = declared->is_common = false;
    if (given->is_static && !at_file_scope)
        define_static(state, declared);
    else
        define_variable(state, declared, at_file_scope);
    if (at_file_scope && (!earlier || has_initializer))
        declared->is_blank = !has_initializer && !fitcl_innermost(type)->is_const;
}

/* A refused attribute on a prototype also holds for the definition. */
static void repeat_refusal(parser *state, const token *name)
{
    const symbol *known = state->frame ? NULL : fitcl_find_global(state, name->text);
    if (known && known->is_lasting)
        fitcl_stop(state->space, FITCL_ERROR_BUILD, known->place, "%s", known->complaint);
}

void fitcl_parse_declaration(parser *state)
{
    fitcl_check_obstacle(state, state->at);
    if (fitcl_parse_static_assertion(state))
        return;
    const specifiers given = fitcl_parse_specifiers(state, !state->frame);
    if (fitcl_accept(state, ";"))
        return;
    do {
        const token *name = NULL;
        specifiers own = given;
        fitcl_locate(state, state->at);
        const c_type *type = fitcl_parse_declarator(state, given.type, &name, &own.attributes);
        if (!name)
            fitcl_unexpected(state, "a name");
        fitcl_locate(state, name);
        repeat_refusal(state, name);
        type = fitcl_apply_attributes(state, type, &own.attributes, !given.is_typedef);
        if (!fitcl_token_among(state->at, "= , ; {"))
            fitcl_unexpected(state, "`;`");
        if (given.is_typedef)
            fitcl_add_symbol(state, name, SYMBOL_TYPE, type);
        else if (type->kind != KIND_FUNCTION)
            declare_variable(state, &own, name, type);
        else if (declare_function(state, &own, name, type))
            return;
    } while (fitcl_accept(state, ","));
    fitcl_expect(state, ";");
}

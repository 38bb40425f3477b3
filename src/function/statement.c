/* Parsing types, declarations, statements and functions. */
#include "base/checked.h"
#include "base/type.h"
#include "function/parser.h"

#define IGNORED_WORDS "static inline __inline __inline__ private __private"
#define RESERVED_WORDS                                                                             \
    "if else for while do switch case default break continue return goto sizeof "                  \
    "struct union enum typedef volatile local __local kernel __kernel half"

static const value_type no_type = {0};

static node *parse_statement(parser *state);

static bool read_qualifier(parser *state, value_type *type)
{
    if (fitcl_parser_accept(state, "const"))
        type->is_const = true;
    else if (fitcl_parser_accept(state, "global __global"))
        type->space = SPACE_GLOBAL;
    else if (fitcl_parser_accept(state, "constant __constant"))
        type->space = SPACE_CONSTANT;
    else
        return fitcl_parser_accept(state, IGNORED_WORDS);
    return true;
}

static bool read_integer_words(parser *state, value_type *type)
{
    const token *first = state->at;
    fitcl_type element = FITCL_I32;
    bool is_unsigned = false;
    for (; fitcl_token_among(state->at, "signed unsigned char short int long"); state->at++) {
        if (fitcl_token_is(state->at, "long") && element == FITCL_I64)
            return fitcl_parser_unexpected(state) != NULL;
        is_unsigned |= fitcl_token_is(state->at, "unsigned");
        if (fitcl_token_among(state->at, "char short long"))
            element = fitcl_type_parse(state->at->text, &(unsigned){0});
    }
    type->element = element + is_unsigned;
    return state->at != first;
}

static bool read_type_name(parser *state, value_type *type)
{
    const token *name = state->at;
    const variable *alias = fitcl_parser_find(state, name);
    unsigned width = 1;
    type->shape = fitcl_token_is(name, "void")         ? SHAPE_VOID
                  : fitcl_token_is(name, "fit_genome") ? SHAPE_GENOME
                                                       : SHAPE_SCALAR;
    if (read_integer_words(state, type))
        return true;
    if (alias)
        type->element = alias->is_type_name ? alias->type.element : FITCL_TYPE_DEFAULT;
    else if (fitcl_token_among(name, "fit_real bool size_t"))
        type->element = fitcl_token_is(name, "bool")     ? TYPE_TRUTH
                        : fitcl_token_is(name, "size_t") ? FITCL_U64
                                                         : state->precision;
    else
        type->element = fitcl_type_parse(name->text, &width);
    bool found = width == 1 && (type->element || type->shape != SHAPE_SCALAR);
    state->at += found;
    return found;
}

static bool read_base_type(parser *state, value_type *type)
{
    const token *first = state->at;
    *type = no_type;
    while (read_qualifier(state, type))
        continue;
    if (!read_type_name(state, type))
        return state->at != first && fitcl_parser_unexpected(state);
    while (read_qualifier(state, type))
        continue;
    return true;
}

static value_type read_pointer(parser *state, value_type type)
{
    if (type.shape == SHAPE_SCALAR && fitcl_parser_accept(state, "*")) {
        type.shape = SHAPE_POINTER;
        while (fitcl_parser_accept(state, "const restrict __restrict __restrict__"))
            continue;
    }
    return type;
}

bool fitcl_parse_type(parser *state, value_type *type)
{
    bool found = read_base_type(state, type);
    *type = found ? read_pointer(state, *type) : no_type;
    return found;
}

/* A parameter of a prototype may lack its name. */
static variable *declare(parser *state, value_type type)
{
    variable *declared = fitcl_arena_allocate(state->arena, 1, sizeof *declared);
    bool named = state->at->kind == TOKEN_NAME;
    if (!declared || fitcl_token_among(state->at, RESERVED_WORDS) ||
        !(named || fitcl_token_among(state->at, ", )"))) {
        fitcl_parser_unexpected(state);
        return &state->spare_variable;
    }
    *declared = (variable){.outer = state->scope,
                           .name = state->at,
                           .number = ++state->variables,
                           .type = type,
                           .elements = 1,
                           .may_move = true};
    state->at += named;
    state->scope = declared;
    return declared;
}

static void read_sizes(parser *state, variable *array)
{
    for (node **link = &array->sizes; fitcl_parser_accept(state, "[");) {
        if (array->type.shape != SHAPE_SCALAR && array->type.shape != SHAPE_ARRAY)
            fitcl_parser_stop(state, array->name, "the elements of `%s` have no vector form");
        const token *place = state->at;
        *link = fitcl_token_is(place, "]") ? fitcl_literal(state, place, "", FITCL_I32)
                                           : fitcl_parse_assignment(state);
        int64_t size = 1;
        if (!fitcl_token_is(place, "]") && (!fitcl_node_value(*link, &size) || size < 1))
            fitcl_parser_stop(state, array->name, "the size of `%s` is not a plain constant");
        array->elements = fitcl_saturating_multiply(array->elements, (size_t)size);
        array->type.shape = SHAPE_ARRAY;
        array->type.rank++;
        array->may_move = false;
        link = &(*link)->next;
        fitcl_parser_expect(state, "]");
    }
}

static node *parse_braces(parser *state, const variable *array, size_t *count)
{
    const token *place = state->at;
    node *items = NULL, **link = &items;
    fitcl_parser_descend(state);
    fitcl_parser_expect(state, "{");
    do {
        if (link != &items && fitcl_token_is(state->at, "}"))
            break;
        *link = fitcl_token_is(state->at, "{")
                    ? parse_braces(state, array, &(size_t){0})
                    : fitcl_converted(state, fitcl_parse_assignment(state),
                                      fitcl_scalar_type(array->type.element));
        link = &(*link)->next;
        ++*count;
    } while (fitcl_parser_accept(state, ","));
    fitcl_parser_expect(state, "}");
    state->depth--;
    return fitcl_node(state, NODE_BRACES, no_type, place, items, NULL, NULL);
}

static node *declaration_of(parser *state, variable *declared, node *value)
{
    node *declaration =
        fitcl_node(state, NODE_DECLARATION, no_type, declared->name, value, NULL, NULL);
    declaration->variable = declared;
    return declaration;
}

static node *parse_variable(parser *state, value_type type)
{
    bool at_top = !state->function;
    if (at_top && (type.shape != SHAPE_SCALAR || type.space != SPACE_CONSTANT))
        fitcl_parser_stop(state, state->at, "`%s` is outside any function and not `constant`");
    if (!at_top && type.shape == SHAPE_SCALAR && type.space != SPACE_PRIVATE)
        fitcl_parser_stop(state, state->at, "`%s` is inside a function and not private");

    variable *declared = declare(state, type);
    read_sizes(state, declared);
    if (!fitcl_parser_accept(state, "="))
        return declaration_of(state, declared, NULL);
    if (declared->type.shape != SHAPE_ARRAY)
        return declaration_of(state, declared,
                              fitcl_converted(state, fitcl_parse_assignment(state), type));
    size_t count = 0;
    node *values = parse_braces(state, declared, &count);
    if (declared->sizes && !declared->sizes->text[0])
        declared->elements = fitcl_saturating_multiply(declared->elements, count);
    return declaration_of(state, declared, values);
}

static node *parse_parameters(parser *state)
{
    node *parameters = NULL, **link = &parameters;
    fitcl_parser_expect(state, "(");
    if (fitcl_token_is(state->at, "void") && fitcl_token_is(state->at + 1, ")"))
        state->at++;
    for (value_type type; !fitcl_token_is(state->at, ")") && fitcl_parse_type(state, &type);) {
        variable *parameter = declare(state, type);
        read_sizes(state, parameter);
        if (parameter->type.rank > 1)
            fitcl_parser_stop(state, parameter->name, "the parameter `%s` has several dimensions");
        if (parameter->type.rank)
            *parameter =
                (variable){.outer = parameter->outer,
                           .name = parameter->name,
                           .number = parameter->number,
                           .may_move = true,
                           .type = {SHAPE_POINTER, type.element, type.space, 0, type.is_const}};
        *link = declaration_of(state, parameter, NULL);
        link = &(*link)->next;
        if (!fitcl_parser_accept(state, ","))
            break;
    }
    fitcl_parser_expect(state, ")");
    return parameters;
}

static bool same_type(value_type first, value_type second)
{
    return first.shape == second.shape && first.element == second.element &&
           first.space == second.space;
}

/* Calls that were typed by a prototype must also fit the definition. */
static bool same_parameters(const node *first, const node *second)
{
    for (; first && second; first = first->next, second = second->next)
        if (!same_type(first->variable->type, second->variable->type))
            return false;
    return first == second;
}

static node *parse_function(parser *state, value_type type, const token *entry)
{
    const token *name = state->at;
    variable *earlier = fitcl_parser_find(state, name),
             *function = earlier ? earlier : declare(state, type);
    variable *outside = state->scope;
    state->at += earlier != NULL;
    node *parameters = parse_parameters(state);
    if (!earlier)
        function->routine = fitcl_arena_allocate(state->arena, 1, sizeof *function->routine);
    if (state->refusal->reason[0] || !function->routine || function->routine->body ||
        fitcl_is_private_memory(type) || !same_type(type, function->type) ||
        (earlier && !same_parameters(parameters, function->routine->parameters)))
        return fitcl_parser_stop(state, name, "this declaration of `%s` has no vector form");
    function->routine->parameters = parameters;
    for (const node *parameter = parameters; parameter; parameter = parameter->next)
        parameter->variable->may_move = !fitcl_token_is(name, entry->text);
    state->function = function;
    if (fitcl_token_is(state->at, "{"))
        function->routine->body = parse_statement(state);
    else
        fitcl_parser_expect(state, ";");
    state->function = NULL;
    state->scope = outside;
    node *declaration =
        fitcl_node(state, NODE_FUNCTION, no_type, name, function->routine->body, NULL, NULL);
    declaration->variable = function;
    return declaration;
}

static void parse_typedef(parser *state)
{
    value_type type;
    if (!read_base_type(state, &type) || type.shape != SHAPE_SCALAR || type.space != SPACE_PRIVATE)
        fitcl_parser_unexpected(state);
    declare(state, type)->is_type_name = true;
    fitcl_parser_expect(state, ";");
}

static void parse_enumeration(parser *state)
{
    state->at += state->at->kind == TOKEN_NAME;
    fitcl_parser_expect(state, "{");
    for (int64_t value = 0; state->at->kind == TOKEN_NAME; value++) {
        variable *constant = declare(state, fitcl_scalar_type(FITCL_I32));
        if ((fitcl_parser_accept(state, "=") &&
             !fitcl_node_value(fitcl_parse_assignment(state), &value)) ||
            value < INT32_MIN || value > INT32_MAX) {
            fitcl_parser_stop(state, constant->name, "`%s` is not a plain constant");
            return;
        }
        constant->is_enumerator = constant->is_known = true;
        constant->value = value;
        if (!fitcl_parser_accept(state, ","))
            break;
    }
    fitcl_parser_expect(state, "}");
    fitcl_parser_expect(state, ";");
}

/*
 * Appends a declaration's nodes to a list and returns the list's new end; NULL where there is no
 * declaration. `entry` is NULL inside a function.
 */
static node **parse_declaration(parser *state, node **link, const token *entry)
{
    value_type base;
    if (fitcl_token_among(state->at, "typedef enum")) {
        (fitcl_token_is(state->at++, "enum") ? parse_enumeration : parse_typedef)(state);
        return link;
    }
    if (!entry && fitcl_token_is(state->at, "static"))
        fitcl_parser_unexpected(state);
    if (!read_base_type(state, &base))
        return NULL;
    do {
        value_type type = read_pointer(state, base);
        if (entry && state->at->kind == TOKEN_NAME && fitcl_token_is(state->at + 1, "(")) {
            *link = parse_function(state, type, entry);
            return &(*link)->next;
        }
        *link = parse_variable(state, type);
        variable *declared = (*link)->variable;
        if (declared && (*link)->operands[0]) {
            declared->starts_known = fitcl_node_value((*link)->operands[0], &declared->value);
            declared->is_known =
                declared->starts_known && (type.is_const || type.space == SPACE_CONSTANT);
        }
        link = &(*link)->next;
    } while (fitcl_parser_accept(state, ","));
    fitcl_parser_expect(state, ";");
    return link;
}

static node *parse_block(parser *state, const token *place)
{
    variable *outside = state->scope;
    node *statements = NULL, **link = &statements;
    while (state->at->kind != TOKEN_END && !fitcl_token_is(state->at, "}")) {
        node **end = parse_declaration(state, link, NULL);
        if (!end)
            *link = parse_statement(state);
        link = end ? end : &(*link)->next;
    }
    fitcl_parser_expect(state, "}");
    state->scope = outside;
    return fitcl_node(state, NODE_BLOCK, no_type, place, statements, NULL, NULL);
}

/* An expression up to and including `end`; NULL where there is none. */
static node *parse_until(parser *state, const char *end)
{
    node *value = fitcl_token_is(state->at, end) ? NULL : fitcl_parse_expression(state);
    fitcl_parser_expect(state, end);
    return value;
}

static node *parse_condition(parser *state, bool as_truth)
{
    fitcl_parser_expect(state, "(");
    node *condition = fitcl_parse_expression(state);
    fitcl_parser_expect(state, ")");
    return as_truth ? fitcl_converted(state, condition, fitcl_scalar_type(TYPE_TRUTH)) : condition;
}

/* Becomes a block: the first clause, then the loop. */
static node *parse_for(parser *state, const token *place)
{
    variable *outside = state->scope;
    node *statements = NULL;
    fitcl_parser_expect(state, "(");
    node **link = parse_declaration(state, &statements, NULL);
    if (!link) {
        statements =
            fitcl_node(state, NODE_EXPRESSION, no_type, place, parse_until(state, ";"), NULL, NULL);
        link = &statements->next;
    }
    node *condition = parse_until(state, ";"), *step = parse_until(state, ")");
    condition = condition ? fitcl_converted(state, condition, fitcl_scalar_type(TYPE_TRUTH))
                          : fitcl_literal(state, place, "1", TYPE_TRUTH);
    *link = fitcl_node(state, NODE_LOOP, no_type, place, condition, parse_statement(state), step);
    state->scope = outside;
    return fitcl_node(state, NODE_BLOCK, no_type, place, statements, NULL, NULL);
}

static node *parse_conditional(parser *state, const token *place)
{
    node_kind kind = fitcl_token_is(place, "if")      ? NODE_IF
                     : fitcl_token_is(place, "while") ? NODE_LOOP
                                                      : NODE_SWITCH;
    node *condition = parse_condition(state, kind != NODE_SWITCH), *body = parse_statement(state);
    node *otherwise =
        kind == NODE_IF && fitcl_parser_accept(state, "else") ? parse_statement(state) : NULL;
    return fitcl_node(state, kind, no_type, place, condition, body, otherwise);
}

static node *parse_do(parser *state, const token *place)
{
    node *body = parse_statement(state);
    fitcl_parser_expect(state, "while");
    node *condition = parse_condition(state, true);
    fitcl_parser_expect(state, ";");
    return fitcl_node(state, NODE_DO, no_type, place, condition, body, NULL);
}

static node *parse_return(parser *state, const token *place)
{
    node *value = parse_until(state, ";");
    value = value ? fitcl_converted(state, value, state->function->type) : NULL;
    node *statement = fitcl_node(state, NODE_RETURN, no_type, place, value, NULL, NULL);
    statement->variable = state->function;
    return statement;
}

static node *parse_statement(parser *state)
{
    fitcl_parser_descend(state);
    const token *place = state->at;
    node *statement;
    if (fitcl_parser_accept(state, "{")) {
        statement = parse_block(state, place);
    } else if (fitcl_parser_accept(state, "for")) {
        statement = parse_for(state, place);
    } else if (fitcl_parser_accept(state, "if while switch")) {
        statement = parse_conditional(state, place);
    } else if (fitcl_parser_accept(state, "do")) {
        statement = parse_do(state, place);
    } else if (fitcl_parser_accept(state, "return")) {
        statement = parse_return(state, place);
    } else if (fitcl_parser_accept(state, "break continue")) {
        fitcl_parser_expect(state, ";");
        statement = fitcl_node(state, NODE_JUMP, no_type, place, NULL, NULL, NULL);
    } else if (fitcl_parser_accept(state, "case default")) {
        node *value = parse_until(state, ":");
        statement =
            fitcl_node(state, NODE_LABEL, no_type, place, value, parse_statement(state), NULL);
    } else {
        statement =
            fitcl_node(state, NODE_EXPRESSION, no_type, place, parse_until(state, ";"), NULL, NULL);
    }
    state->depth--;
    return statement;
}

void fitcl_parse(const token *tokens, const char *entry, fitcl_type precision, fitcl_type gene_type,
                 fitcl_arena *arena, syntax_tree *tree, fitcl_refusal *refusal)
{
    parser state = {.at = tokens,
                    .precision = precision,
                    .gene_type = gene_type,
                    .arena = arena,
                    .refusal = refusal};
    const token name = {.text = entry, .kind = TOKEN_NAME};
    state.spare_variable.name = tokens;
    *tree = (syntax_tree){0};
    for (node **link = &tree->top; link && state.at->kind != TOKEN_END;)
        if (!fitcl_parser_accept(&state, ";") && !(link = parse_declaration(&state, link, &name)))
            fitcl_parser_unexpected(&state);
    tree->entry = fitcl_parser_find(&state, &name);
    if (!tree->entry || !tree->entry->routine)
        fitcl_refuse(refusal, tokens, "`%s` is not a function", entry);
}

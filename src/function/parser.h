/* What the parts of the parser share. After a refusal it sees only the end of the source. */
#ifndef FITCL_FUNCTION_PARSER_H
#define FITCL_FUNCTION_PARSER_H

#include "function/syntax.h"

typedef struct parser {
    const token *at;
    fitcl_type precision, gene_type;
    fitcl_arena *arena;
    fitcl_refusal *refusal;
    variable *scope; /* the name declared last */
    variable *function;
    unsigned variables, depth;
    token end;
    /* Stand in for what could not be allocated. */
    node spare_node;
    variable spare_variable;
} parser;

/* parser.c */
/* Refuses with `format`, whose one %s is the text of `place`. Returns a harmless node. */
node *fitcl_parser_stop(parser *state, const token *place, const char *format);
node *fitcl_parser_unexpected(parser *state);
bool fitcl_parser_accept(parser *state, const char *words);
void fitcl_parser_expect(parser *state, const char *text);
/* Counts a level of nesting, which the caller takes off `depth` again. */
void fitcl_parser_descend(parser *state);
variable *fitcl_parser_find(const parser *state, const token *name);
node *fitcl_node(parser *state, node_kind kind, value_type type, const token *place, node *first,
                 node *second, node *third);
node *fitcl_literal(parser *state, const token *place, const char *text, fitcl_type type);

/* typing.c: each builds a node by the rules of C */
fitcl_type fitcl_common_type(fitcl_type first, fitcl_type second);
node *fitcl_converted(parser *state, node *value, value_type type);
node *fitcl_binary(parser *state, const token *place, const char *symbol, node *left, node *right);
node *fitcl_choice(parser *state, const token *place, node *condition, node *yes, node *no);
node *fitcl_assignment(parser *state, const token *place, node *target, node *value);
node *fitcl_indexed(parser *state, const token *place, node *base, node *index);
node *fitcl_called(parser *state, const token *name, node *arguments);

/* expression.c */
node *fitcl_parse_expression(parser *state);
node *fitcl_parse_assignment(parser *state);

/* statement.c: false, having read nothing, where no type begins */
bool fitcl_parse_type(parser *state, value_type *type);

static inline value_type fitcl_scalar_type(fitcl_type element)
{
    return (value_type){.shape = SHAPE_SCALAR, .element = element};
}

#endif

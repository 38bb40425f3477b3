/* From source text to instructions. Each call stops its attempt on an error. */
#ifndef FITCL_COMPILER_FRONT_FRONT_H
#define FITCL_COMPILER_FRONT_FRONT_H

#include "compiler/front/parser.h"
#include "compiler/interface.h"

/* Starts as zeros, but for the first three fields. The owner frees `tokens`. */
typedef struct front_end {
    const compile_request *request;
    program *code;
    function_interface *interface;

    token_list tokens;
    preprocessor *headers;
    parser state;
    fitcl_refusal refusal; /* the first thing at file scope that could not be read */
    const symbol *entry;
    frame call;
    operand scores;
} front_end;

/* unit.c: reads what is at file scope, and finds the entry and its settings. */
void fitcl_read_unit(front_end *self);
/* entry.c: reads the entry's parameters into the interface, and gives them their values. */
void fitcl_read_signature(front_end *self);
/* Checks that each data set has its parameter, and gives their objects a size. */
void fitcl_match_data(front_end *self);
void fitcl_read_body(front_end *self);

/* recovery.c: passes a declaration that has failed, and marks the names that it may declare. */
void fitcl_skip_declaration(parser *state, const char *complaint);
/* Stops at C++, and at a quote that is not closed. */
void fitcl_check_language(workspace *space, const token *first, bool is_plain_c);

/* Whether `name` is followed by a parenthesis anywhere; with `at_top`, outside all braces. */
bool fitcl_tokens_call(const token_list *tokens, const char *name, bool at_top);

#endif

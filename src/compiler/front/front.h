/* From source text to instructions. Each call stops its attempt on an error. */
#ifndef FITCL_COMPILER_FRONT_FRONT_H
#define FITCL_COMPILER_FRONT_FRONT_H

#include "compiler/front/parser.h"
#include "compiler/interface.h"

#define NO_SET SIZE_MAX

typedef enum parameter_role {
    ROLE_NONE, /* nothing can be passed for it */
    ROLE_GENOME,
    ROLE_LENGTH,
    ROLE_ROW,
    ROLE_SCORES,
    ROLE_DATA,
    ROLE_SPARE, /* a number that is not used, and takes only a data set of its own name */
} parameter_role;

typedef struct entry_parameter {
    const token *first, *name;
    const c_type *type; /* NULL behind the last */
    parameter_role role;
    size_t set;
} entry_parameter;

/* Starts as zeros, but for the first three fields. The owner frees `tokens`. */
typedef struct front_end {
    const compile_request *request;
    program *code;
    function_interface *interface;

    language language; /* with its machine and the type of its literals settled */
    token_list tokens;
    preprocessor *headers;
    parser state;
    fitcl_refusal refusal; /* the first thing at file scope that could not be read */
    const symbol *entry;
    entry_parameter *parameters;
    symbol *globals[MOST_DATA_SETS]; /* that each data set is named after, if it goes there */
    frame call;
    operand scores;
} front_end;

/* How a language writes its entry. Each function stops at what is wrong, and says how to mend it.
 */
typedef struct entry_rules {
    const symbol *(*choose)(front_end *self); /* NULL if there is none */
    bool (*can_be_data)(const c_type *element);
    void (*bind_genome)(front_end *self, const entry_parameter *given);
    /* `score` is what the entry returns or fills in, or NULL if that cannot hold the columns. */
    fitcl_type (*score_type)(front_end *self, const c_type *score);
    void (*bind_other)(front_end *self, const entry_parameter *given); /* that gets no data set */
    fitcl_type untyped_data; /* of a set that states no type; TYPE_NONE for that of its parameter */
    bool checks_certain_reads; /* these two go into the interface */
    const char *advice_on_doubles;
} entry_rules;

extern const entry_rules fitcl_pointer_entry, fitcl_genome_entry;

#define WRONG_SIGNATURE(self, at, ...)                                                             \
    fitcl_stop((self)->code->space, FITCL_ERROR_SIGNATURE, &(at)->place, __VA_ARGS__)

/* unit.c: reads what is at file scope, and finds the entry and its settings. */
void fitcl_read_unit(front_end *self);
/* Its definition, or else its declaration, or NULL. Stops if it could not be read. */
const symbol *fitcl_function_named(front_end *self, const char *name);
bool fitcl_calls_between(const token *first, const token *end, const symbol *function);

/* entry.c: reads the entry's parameters into the interface, and gives them their values. */
void fitcl_read_signature(front_end *self);
void fitcl_read_body(front_end *self);
const char *fitcl_parameter_name(const entry_parameter *given);
/* Whether the body does more with the parameter than `(void)name`. */
bool fitcl_is_used(front_end *self, const entry_parameter *given);
void fitcl_bind_object(front_end *self, const entry_parameter *to, object *target);

/* genome_entry.c: whether a list of parameters opens here, and starts with a fit_genome. */
bool fitcl_opens_genome(const token *open);

/* data.c */
size_t fitcl_data_set_named(const front_end *self, const token *name);
/* For what a parameter points to, or a global holds. */
bool fitcl_can_be_data(const front_end *self, const c_type *element);
/* Sets `globals`, and the `set` of the takers. One beyond those that are given is missing. */
void fitcl_assign_data(front_end *self, entry_parameter *takers, size_t count);
/* Fills in the interface and the object for a set that is taken as an array of `row`. */
void fitcl_describe_data(front_end *self, object *table, size_t set, const token *at,
                         const c_type *row);
void fitcl_check_room(front_end *self, const object *table, const token *at, const c_type *type);
void fitcl_give_globals(front_end *self);
/* Checks that each data set has its place, and each parameter its set. */
void fitcl_match_data(front_end *self);

/* adapter.c: a further sentence for a message about the entry's signature. */
const char *fitcl_adapter_hint(front_end *self);

/* recovery.c: passes a declaration that has failed, and marks the names that it may declare. */
void fitcl_skip_declaration(parser *state, const char *complaint);
/* Stops at C++, and at a quote that is not closed. */
void fitcl_check_language(workspace *space, const token *first);

/* Whether `name` is followed by a parenthesis anywhere; with `at_top`, outside all braces. */
bool fitcl_tokens_call(const token_list *tokens, const char *name, bool at_top);

#endif

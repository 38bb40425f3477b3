/* What a fitness function takes and gives, read from its tokens even where it cannot be parsed. */
#ifndef FITCL_FUNCTION_INTERFACE_H
#define FITCL_FUNCTION_INTERFACE_H

#include "base/text.h"
#include "function/tokens.h"

enum { MOST_DATA_SETS = 64, MOST_COLUMNS = 1024 };

/* Follows the source into the preprocessor, to bring out the values of these macros. */
#define SETTINGS_PROBE "\n\nfit_settings FIT_COLUMNS ; FIT_REDUCE ;\n"

/* The values of FIT_DRAWS in cl/function/function_common.cl. */
typedef enum draw_kind { DRAWS_NONE, DRAWS_SHARED, DRAWS_OWN } draw_kind;

typedef struct data_parameter {
    const token *name;
    fitcl_type element;
    unsigned width; /* 4 for float4 */
    bool is_constant;
} data_parameter;

typedef struct function_interface {
    const token *entry; /* fitness or term */
    bool by_rows;
    bool fills_scores; /* through a pointer, in place of returning one */
    size_t columns;
    const char *reductions; /* FIT_SUM and the like, separated by commas */
    draw_kind draws;
    data_parameter data[MOST_DATA_SETS];
    size_t data_count;
} function_interface;

/* Takes SETTINGS_PROBE off the end of `tokens`. `path` names the source in messages. */
fitcl_status fitcl_interface_read(function_interface *self, token_list *tokens, const char *path,
                                  fitcl_type precision, fitcl_arena *arena, fitcl_error *error);

/* Whether `name` is followed by a parenthesis anywhere; with `at_top`, outside all braces. */
bool fitcl_tokens_call(const token_list *tokens, const char *name, bool at_top);

#endif

/* The table of --variables: a name, bounds and a kind for each gene. */
#ifndef FORMATS_VARIABLES_H
#define FORMATS_VARIABLES_H

#include "formats/table.h"

enum { VARIABLE_NAME_BYTES = 64 };

/* Checkpoints and cl/evolve/breed_reals.cl hold these numbers. */
typedef enum variable_kind {
    VARIABLE_REAL,
    VARIABLE_LOG,
    VARIABLE_INTEGER,
    VARIABLE_UNSTATED, /* until the genes' type is known */
} variable_kind;

/* Checkpoints hold this struct as it is. */
typedef struct variable {
    char name[VARIABLE_NAME_BYTES]; /* padded with zeros; empty for a built-in problem's own */
    double low, high;
    uint32_t kind;
    uint32_t row; /* of the file, for messages */
} variable;

typedef struct variable_list {
    const char *file; /* for messages */
    variable *items;  /* the caller frees them, also after a failure */
    size_t count;
} variable_list;

/* Decodes the file. Of `request` it takes `note` and `user`. */
fitcl_status variables_parse(variable_list *self, input_file *file, const table_request *request,
                             fitcl_error *error);

#endif

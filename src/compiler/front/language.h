/* The settings in which plain C and the OpenCL C of a fit_genome differ. See language.c. */
#ifndef FITCL_COMPILER_FRONT_LANGUAGE_H
#define FITCL_COMPILER_FRONT_LANGUAGE_H

#include "compiler/front/types.h"
#include "compiler/interface.h"

struct parser;
struct operand;
struct call_argument;

typedef struct language {
    /* What only a device's compiler can read goes to it whole, so nothing is passed over. */
    bool may_run_as_written;
    machine_kind machine;    /* MACHINE_HOST leaves it to the request */
    fitcl_type literal_type; /* of 0.5; TYPE_NONE for the precision */

    const char *const *library;  /* the texts in front of the source, up to a NULL */
    const char *compiler_macros; /* count as defined without a #define */
    const char *address_spaces;
    /* For a name that no source declares: NULL and false unless the language has it built in. */
    const c_type *(*find_type)(workspace *space, const token *name);
    bool (*call_builtin)(struct parser *state, const token *name, struct call_argument *arguments,
                         struct operand *result);

    const struct entry_rules *entry;
} language;

extern const language fitcl_plain_c, fitcl_opencl_c;

#endif

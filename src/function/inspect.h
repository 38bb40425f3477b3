/*
 * What the command and the Python package ask about a function before it has an evaluator. They
 * link the library statically, so none of this is exported or promised.
 */
#ifndef FITCL_FUNCTION_INSPECT_H
#define FITCL_FUNCTION_INSPECT_H

#include <fitcl/function.h>

/* The elements of a data set, or a member of them, as the function declares it. */
typedef struct fitcl_member {
    fitcl_type type;  /* FITCL_BIT for a bit-field, and FITCL_TYPE_DEFAULT for a union */
    const char *name; /* the data set's at depth 0 */
    size_t depth;     /* how many structs it lies in */
    size_t offset;    /* within the innermost of them */
    size_t element_bytes;
    size_t count; /* of an array's elements in all its dimensions, and otherwise 1 */
} fitcl_member;

/* Set one. Only `needs_device` needs the genes, the data's true shapes, and a setup's `state`. */
typedef struct fitcl_question {
    fitcl_type *gene_type;
    bool *is_term;
    /* Finds all errors that show without OpenCL. True if a device's compiler may find others. */
    bool *needs_device;
    /* Sees each file that is read for an #include, as often as it is, whatever an #if says. */
    void (*visit_include)(const char *path, const char *text, void *user);
    /* Sees each data set's element type, and after each struct its members. */
    void (*visit_member)(const fitcl_member *member, void *user);
    void *user;
} fitcl_question;

/* Does not start OpenCL, so the process may still fork. A visitor only borrows its arguments. */
fitcl_status fitcl_function_inspect(const fitcl_function *function, fitcl_question asked,
                                    fitcl_error *error);

#endif

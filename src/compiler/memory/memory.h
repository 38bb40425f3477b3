/* The passes that turn pointers and bytes into named arrays and variables. */
#ifndef FITCL_COMPILER_MEMORY_MEMORY_H
#define FITCL_COMPILER_MEMORY_MEMORY_H

#include "compiler/passes/passes.h"

/* These return whether they changed something that may let another pass do more. */
bool fitcl_split_objects(program *code);
bool fitcl_check_unseen_writes(program *code);
/* Returns whether any global starts as a data set. */
bool fitcl_share_given(program *code);
/* Returns whether it has made a constant of any number in a data set. */
bool fitcl_fix_lengths(program *code, const compile_request *request,
                       const function_interface *interface);
bool fitcl_settle(program *code);
bool fitcl_check_views(program *code);
bool fitcl_partition_objects(program *code);
bool fitcl_fill_row_tables(program *code);
bool fitcl_compute_rows(program *code);
bool fitcl_carry_series(program *code);
bool fitcl_form_rings(program *code);
bool fitcl_fill_arrays(program *code);
void fitcl_resolve_pointers(program *code);
void fitcl_lay_out_memory(program *code);

/* memory.c: the integer that is as wide as the narrowest of `types`, which are bits by fitcl_type.
 */
fitcl_type fitcl_narrowest_word(unsigned types);
/* The same bits as another type, in which integers may differ in their width. */
instruction *fitcl_recast(program *code, instruction *value, fitcl_type type);

/* early_reads.c */
typedef struct read_question {
    const object *array;
    fitcl_type type;
    const instruction *first; /* the code goes from here to the end of its list */
    unsigned last;            /* no access can follow what stands behind this position */
    const bounds_at *bounds;
    size_t patience; /* in steps, beside some for each element */
} read_question;
/* A bit for each element that the code may read before it writes it; NULL if that took too long. */
const uint64_t *fitcl_find_early_reads(workspace *space, const read_question *question);

#endif

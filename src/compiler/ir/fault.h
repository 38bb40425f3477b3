/* What a failed guard tells the user. */
#ifndef FITCL_COMPILER_IR_FAULT_H
#define FITCL_COMPILER_IR_FAULT_H

#include "base/type.h"
#include "compiler/ir/workspace.h"

typedef enum fault_kind {
    FAULT_INDEX,
    FAULT_POINTER, /* the same, in an object whose length only the pointer tells */
    FAULT_GENE,
    FAULT_DATA,
    FAULT_DATA_WRITE,
    FAULT_NULL,
    FAULT_ALIGNMENT,
    FAULT_DIVISION,
    FAULT_ASSERT,
    FAULT_ENDLESS, /* `length` is the limit on a loop's passes */
    FAULT_EXIT,
    FAULT_REFUSAL, /* `name` is the whole cause. It stays where guards are dropped */
    FAULT_RETURN
} fault_kind;

typedef struct fault_site {
    fault_kind kind;
    const source_place *place;
    const char *name; /* of the array, or the text of the assertion */
    size_t length;
    size_t steps;        /* of the guard's index in one element */
    const char *message; /* what the function prints before it fails; may be NULL */
    fitcl_type number;   /* if set, the index holds its upper 32 bits, for message[number_at] */
    size_t number_at;
} fault_site;

/* The code itself stops there, so the guard has no index, and may be all that ends a loop. */
static inline bool fitcl_is_deliberate(const fault_site *site)
{
    return site->kind == FAULT_ASSERT || site->kind == FAULT_EXIT || site->kind == FAULT_REFUSAL;
}

#endif

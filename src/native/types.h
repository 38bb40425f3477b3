/* Types from the debugging information, as far as they tell pointers from numbers. */
#ifndef FITCL_NATIVE_TYPES_H
#define FITCL_NATIVE_TYPES_H

#include "base/arena.h"

#include <elfutils/libdw.h>

typedef enum type_shape {
    SHAPE_UNKNOWN, /* an incomplete type, or a function */
    SHAPE_BYTES,   /* void and the characters, which may stand for anything */
    SHAPE_NUMBER,
    SHAPE_POINTER,
    SHAPE_ARRAY,
    SHAPE_STRUCT,
    SHAPE_UNION,
    SHAPE_FILE,
} type_shape;

typedef struct native_member {
    const char *name;
    uint64_t offset;
    const struct native_type *type;
} native_member;

typedef struct native_type {
    type_shape shape;
    const char *name;
    uint64_t bytes;
    uint32_t step; /* the widest number or pointer in it */
    bool has_pointers;
    bool is_open;                      /* it is, or ends in, an array without a length */
    const struct native_type *element; /* of an array; for a pointer, see fitcl_pointee */
    const native_member *members;
    size_t member_count;
    Dwarf_Die entry;
} native_type;

/* Starts as zeros. When memory runs out, the arena says so, and types become unknown. */
typedef struct type_table {
    fitcl_arena arena;
    void *by_entry, *by_name; /* trees of tsearch */
} type_table;

/* The type of a variable or member. */
const native_type *fitcl_type_of(type_table *self, Dwarf_Die *owner);
const native_type *fitcl_pointee(type_table *self, const native_type *pointer);
/* Lets files in which a struct is incomplete have this definition of it. */
void fitcl_note_struct(type_table *self, Dwarf_Die *definition);
/* Each file describes its types anew. */
bool fitcl_is_same_native_type(const native_type *first, const native_type *second);
void fitcl_type_table_free(type_table *self);

static inline const native_type *fitcl_without_arrays(const native_type *type)
{
    while (type->shape == SHAPE_ARRAY)
        type = type->element;
    return type;
}

/* 0 if it has none. */
uint64_t fitcl_attribute_number(Dwarf_Die *entry, unsigned attribute);

#endif

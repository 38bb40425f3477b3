/* C's types, laid out as gcc does on a 64-bit machine. */
#ifndef FITCL_COMPILER_FRONT_TYPES_H
#define FITCL_COMPILER_FRONT_TYPES_H

#include "compiler/ir/ir.h"
#include "compiler/lexical/tokens.h"

typedef enum type_kind {
    KIND_VOID,
    KIND_NUMBER,
    KIND_POINTER,
    KIND_ARRAY,
    KIND_RECORD, /* a struct or a union */
    KIND_FUNCTION,
    KIND_GENOME,
    KIND_OPAQUE,   /* can be named and pointed to, but not computed with */
    KIND_INFERRED, /* __auto_type, which makes the library's functions generic */
} type_kind;

typedef enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT } address_space;

/* Tells apart types that are alike but to _Generic. */
typedef enum spelling { SPELLED_USUALLY, SPELLED_CHAR, SPELLED_LONG_LONG } spelling;

typedef struct c_type c_type;

typedef struct member {
    struct member *next;
    const token *name; /* NULL for an anonymous struct or union */
    const c_type *type;
    size_t offset;
    unsigned bits, shift; /* of a bit-field, within the number at `offset` */
} member;

typedef struct record {
    size_t stated_alignment; /* see fitcl_stated_alignment */
    member *members, *last;
    size_t bits, alignment;
    unsigned leaf_types, depth;
    const byte_layout *layout; /* once it has been asked for */
    struct record *next_laid_out;
    const token *tag;    /* may be NULL */
    unsigned unit;       /* the file that declares it */
    struct record *twin; /* of another file, which was found to be the same */
    bool is_union, is_complete, has_pointers;
    bool overlays_pointers; /* a union with pointers in several members */
} record;

struct c_type {
    type_kind kind;
    fitcl_type number;
    spelling spelling;
    bool is_const, is_volatile;
    bool is_comparison; /* a truth that C calls an int */
    address_space space;
    unsigned depth;     /* of types within it */
    const c_type *base; /* what it points to, holds or returns */

    size_t length;   /* of an array, 0 where that is not stated; of an OpenCL vector */
    variable *count; /* of a variable-length array, in place of `length` */
    record *record;
    /* By attributes, or 0: that of the type, and that of one variable or member of it. */
    size_t alignment, object_alignment;
    const token *parameters; /* of a function: its opening parenthesis */
    const token *name;       /* of an opaque type; of an enumeration its opening brace */
    const char *complaint;   /* likewise: why it cannot be used, and what to do */
    bool was_record;         /* likewise */
};

enum { POINTER_BYTES = 8, LARGEST_OBJECT = INT32_MAX };

extern const c_type fitcl_void, fitcl_comparison;
const c_type *fitcl_number_type(fitcl_type number);
const c_type *fitcl_spelled_type(workspace *space, fitcl_type number, spelling spelled);
c_type *fitcl_copy_type(workspace *space, const c_type *type);
c_type *fitcl_derived_type(workspace *space, type_kind kind, const c_type *base);

/* The elements of an array of any rank; other types themselves. */
const c_type *fitcl_innermost(const c_type *type);
bool fitcl_is_complete(const c_type *type);
bool fitcl_is_variable_length(const c_type *type);
/* Saturates. A variable length counts as 1. */
size_t fitcl_size_of(const c_type *type);
/* The step of a pointer's index: the width of the widest number in it, whatever attributes say. */
size_t fitcl_alignment_of(const c_type *type);
/* What gcc lays out structs by, and gives for _Alignof. */
size_t fitcl_stated_alignment(const c_type *type);
/* As in object.leaf_types. */
unsigned fitcl_leaf_types(const c_type *type);
bool fitcl_has_pointers(const c_type *type);
bool fitcl_types_match(const c_type *first, const c_type *second);

/* Places the member behind the others. `is_bit_field` also holds for one without bits. */
void fitcl_add_member(record *to, member *added, bool is_bit_field, size_t alignment);
/* The member of that name, or the anonymous one that has it; NULL if there is none. */
const member *fitcl_find_member(const record *in, const char *name);

/* The type in which C's arithmetic meets. */
fitcl_type fitcl_common_type(fitcl_type first, fitcl_type second);

static inline bool fitcl_is_integer_type(const c_type *type)
{
    return type->kind == KIND_NUMBER && !fitcl_type_is_real(type->number);
}

static inline bool fitcl_is_aggregate(const c_type *type)
{
    return type->kind == KIND_ARRAY || type->kind == KIND_RECORD;
}

#endif

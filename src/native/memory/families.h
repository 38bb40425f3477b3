/*
 * Unnamed pieces that play one part form a family: those behind one member of the pieces of another
 * family. A piece with the type of an ancestor joins that, so a list or a tree is one family.
 */
#ifndef FITCL_NATIVE_MEMORY_FAMILIES_H
#define FITCL_NATIVE_MEMORY_FAMILIES_H

#include "base/text.h"
#include "native/types.h"

/* For a text that holds an array. */
#define ITEMS_OF(T, text) ((T *)(void *)(text).data)
#define COUNT_IN(T, text) ((text).length / sizeof(T))
#define APPEND_TO(text, item) fitcl_text_append(&(text), (const char *)&(item), sizeof(item))

/* Where a pointer stands in an element. The elements of an array in it all count as the first. */
typedef struct slot {
    uint64_t offset;
    const char *name;
} slot;

typedef struct family {
    const char *name;
    const native_type *type;
    uint32_t parent;         /* 0 for that of a variable */
    uint32_t leader;         /* with which it has merged; at first itself */
    struct family_way *ways; /* the slots through which it leads to others */
} family;

/* Starts as zeros. When memory runs out, either field says so. The first family stands for none. */
typedef struct family_table {
    fitcl_text items;
    fitcl_arena arena;
} family_table;

uint32_t fitcl_new_family(family_table *self, uint32_t parent, const char *name,
                          const native_type *type);
uint32_t fitcl_family_behind(family_table *self, uint32_t parent, slot from,
                             const native_type *type);
/* For a pointer to a piece that was first reached in another way, such as through a cursor. */
void fitcl_meet_family(family_table *self, uint32_t parent, slot from, const native_type *type,
                       uint32_t met);
/* Merges what lies behind merged families. Afterwards each `leader` is final. */
void fitcl_settle_families(family_table *self);

#endif

/* The guest's malloc, which the C library and the user's code call too. */
#ifndef FITCL_NATIVE_GUEST_HEAP_H
#define FITCL_NATIVE_GUEST_HEAP_H

#include <stddef.h>

/* An allocation lies right behind this. */
typedef struct heap_block {
    struct heap_block *previous, *next;
    struct chunk *chunk; /* NULL once it is freed */
    char *start;
    size_t bytes, capacity;
} heap_block;

/* The head of the ring of live blocks. */
extern heap_block guest_heap;

#endif

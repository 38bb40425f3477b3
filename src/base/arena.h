/* Allocations that are freed together. */
#ifndef FITCL_BASE_ARENA_H
#define FITCL_BASE_ARENA_H

#include <fitcl/base.h>

/* Starts as {0}. A failed allocation returns NULL and sets `failed` for good. */
typedef struct fitcl_arena {
    struct fitcl_arena_block *last;
    bool failed;
} fitcl_arena;

/* Zeroed. */
void *fitcl_arena_allocate(fitcl_arena *arena, size_t count, size_t size);
void *fitcl_arena_copy(fitcl_arena *arena, const void *bytes, size_t size);
/* NULL stays NULL. */
char *fitcl_arena_string(fitcl_arena *arena, const char *string);
void fitcl_arena_free(fitcl_arena *arena);

#endif

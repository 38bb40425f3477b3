#include "base/arena.h"

#include "base/checked.h"

#include <stdlib.h>
#include <string.h>

struct fitcl_arena_block {
    struct fitcl_arena_block *previous;
    max_align_t bytes[];
};

void *fitcl_arena_allocate(fitcl_arena *arena, size_t count, size_t size)
{
    size_t total = fitcl_saturating_add(sizeof(struct fitcl_arena_block),
                                        fitcl_saturating_multiply(count, size));
    struct fitcl_arena_block *block = total <= PTRDIFF_MAX ? calloc(1, total) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->previous = arena->last;
    arena->last = block;
    return block->bytes;
}

void *fitcl_arena_copy(fitcl_arena *arena, const void *bytes, size_t size)
{
    void *copy = fitcl_arena_allocate(arena, 1, size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

char *fitcl_arena_string(fitcl_arena *arena, const char *string)
{
    return string ? fitcl_arena_copy(arena, string, strlen(string) + 1) : NULL;
}

void fitcl_arena_free(fitcl_arena *arena)
{
    while (arena->last) {
        struct fitcl_arena_block *previous = arena->last->previous;
        free(arena->last);
        arena->last = previous;
    }
    arena->failed = false;
}

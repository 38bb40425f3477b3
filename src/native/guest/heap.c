/*
 * Knows each live block and its exact size. It never hands out an address twice, so fresh memory is
 * zero, and a dangling pointer cannot be taken for one to a later block.
 */
#include "heap.h"

#include "protocol.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Blocks share a chunk, which goes back to the system with the last of them. */
enum { CHUNK_BYTES = 1 << 16, RESERVE_BYTES = 1 << 26, USUAL_ALIGNMENT = 16 };

_Static_assert(sizeof(heap_block) >= HEAP_GAP_BYTES, "a block's header is the gap in front of it");

typedef struct chunk {
    size_t bytes, used, users;
} chunk;

heap_block guest_heap = {.previous = &guest_heap, .next = &guest_heap};
static chunk *current;
static atomic_flag busy = ATOMIC_FLAG_INIT;

static void lock(void)
{
    while (atomic_flag_test_and_set(&busy))
        ;
}

static size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static chunk *new_chunk(size_t bytes)
{
    /* The same in every run, and unlike text, a usual real number or two small integers. */
    static uintptr_t next = 0x3ad79e370000, end;
    bytes = round_up(bytes, CHUNK_BYTES);
    if (next + bytes > end) {
        size_t reserved = round_up(bytes, RESERVE_BYTES);
        long start = syscall(SYS_mmap, end ? end : next, reserved, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
        if (start == -1)
            return NULL;
        next = (uintptr_t)start;
        end = next + reserved;
    }
    chunk *made = (chunk *)next; // NOLINT(performance-no-int-to-ptr)
    next += bytes;
    *made = (chunk){.bytes = bytes, .used = sizeof *made};
    return made;
}

static void leave(chunk *used)
{
    if (used && !--used->users)
        madvise(used, used->bytes, MADV_DONTNEED);
}

static chunk *chunk_with_room(size_t room)
{
    if (room > CHUNK_BYTES / 4)
        return new_chunk(sizeof(chunk) + room);
    if (current && current->used + room <= current->bytes)
        return current;
    leave(current);
    if ((current = new_chunk(CHUNK_BYTES)))
        current->users++;
    return current;
}

static void enlist(heap_block *block)
{
    block->next = &guest_heap;
    block->previous = guest_heap.previous;
    block->previous->next = guest_heap.previous = block;
}

static void *allocate(size_t bytes, size_t capacity, size_t alignment)
{
    alignment = alignment > USUAL_ALIGNMENT ? alignment : USUAL_ALIGNMENT;
    lock();
    /* The spare byte forgives a string without room for its end, as the C library mostly does. */
    chunk *home = capacity < SIZE_MAX / 4 && alignment < SIZE_MAX / 4
                      ? chunk_with_room(sizeof(heap_block) + alignment + capacity + 1)
                      : NULL;
    char *start = NULL;
    if (home) {
        uintptr_t base = (uintptr_t)home;
        size_t offset = round_up(base + home->used + sizeof(heap_block), alignment) - base;
        start = (char *)home + offset;
        home->used = offset + capacity + 1;
        home->users++;
        heap_block *block = (heap_block *)(void *)start - 1;
        *block = (heap_block){.chunk = home, .start = start, .bytes = bytes, .capacity = capacity};
        enlist(block);
    } else {
        errno = ENOMEM;
    }
    atomic_flag_clear(&busy);
    return start;
}

static heap_block *block_of(void *start)
{
    heap_block *block = (heap_block *)start - 1;
    if (block->start != start || !block->chunk) {
        fputs("free or realloc got a pointer that is not allocated, or was freed before\n", stderr);
        abort();
    }
    return block;
}

static void discard(heap_block *block)
{
    chunk *home = block->chunk;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    block->chunk = NULL;
    leave(home);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *malloc(size_t bytes)
{
    return allocate(bytes, bytes, 0);
}

void free(void *start)
{
    if (!start)
        return;
    heap_block *block = block_of(start);
    lock();
    discard(block);
    atomic_flag_clear(&busy);
}

void *calloc(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? allocate(0, SIZE_MAX, 0)
                                                       : allocate(bytes, bytes, 0);
}

void *realloc(void *start, size_t bytes)
{
    if (!start)
        return allocate(bytes, bytes, 0);
    heap_block *block = block_of(start);
    if (bytes && bytes <= block->capacity) {
        memset((char *)start + bytes, 0, bytes < block->bytes ? block->bytes - bytes : 0);
        block->bytes = bytes;
        return start;
    }
    /* With room to grow, an array that gains one element at a time is not copied each time. */
    void *moved =
        bytes ? allocate(bytes, bytes < SIZE_MAX / 4 ? bytes + bytes / 2 : bytes, 0) : NULL;
    if (moved)
        memcpy(moved, start, block->bytes);
    if (moved || !bytes)
        free(start);
    return moved;
}

void *memalign(size_t alignment, size_t bytes)
{
    return allocate(bytes, bytes, alignment);
}

void *aligned_alloc(size_t alignment, size_t bytes)
{
    return memalign(alignment, bytes);
}

int posix_memalign(void **start, size_t alignment, size_t bytes)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    return (*start = memalign(alignment, bytes)) ? 0 : ENOMEM;
}

void *valloc(size_t bytes)
{
    return memalign((size_t)getpagesize(), bytes);
}

size_t malloc_usable_size(void *start)
{
    return start ? block_of(start)->bytes : 0;
}

/* A table that the setup maps from a file is a block too. The C library calls neither of these. */
static heap_block *mappings[1024];

void *mmap(void *wanted, size_t bytes, int protection, int flags, int file, off_t offset)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    char *start = (char *)syscall(SYS_mmap, wanted, bytes, protection, flags, file, offset);
    if (start == MAP_FAILED || !(protection & PROT_READ) || (flags & MAP_FIXED))
        return start;
    heap_block *block = (heap_block *)allocate(0, 0, 0) - 1;
    lock();
    for (size_t i = 0; i < sizeof mappings / sizeof *mappings && block->start != start; i++)
        if (!mappings[i]) {
            mappings[i] = block;
            block->start = start;
            block->bytes = bytes;
        }
    atomic_flag_clear(&busy);
    return start;
}

void *mmap64(void *wanted, size_t bytes, int protection, int flags, int file, off_t offset)
{
    return mmap(wanted, bytes, protection, flags, file, offset);
}

int munmap(void *start, size_t bytes)
{
    lock();
    for (size_t i = 0; i < sizeof mappings / sizeof *mappings; i++)
        if (mappings[i] && mappings[i]->start < (char *)start + bytes &&
            (char *)start < mappings[i]->start + mappings[i]->bytes) {
            discard(mappings[i]);
            mappings[i] = NULL;
        }
    atomic_flag_clear(&busy);
    return (int)syscall(SYS_munmap, start, bytes);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

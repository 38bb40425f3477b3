/*
 * What fitcl and its guest tell each other. The guest is a small program that is built at run time.
 * It loads the user's files as a shared library, so their names cannot clash with its own.
 */
#ifndef FITCL_NATIVE_GUEST_PROTOCOL_H
#define FITCL_NATIVE_GUEST_PROTOCOL_H

#include <stdint.h>

/* The descriptors of files in memory. */
enum { GUEST_FILE = 3, LIBRARY_FILE, QUESTION_FILE, ANSWER_FILE, GUEST_FILES_END };

enum { MOST_STATE_BYTES = 1 << 30, MOST_STATE_BLOCKS = 1 << 23 };

/* So many bytes in front of an allocation belong to no other. */
enum { HEAP_GAP_BYTES = 48 };

typedef enum guest_stage { STAGE_LOADING, STAGE_RUNNING, STAGE_TOO_LARGE, STAGE_DONE } guest_stage;

/* The answer starts with this. */
typedef struct guest_report {
    uint32_t stage;
    int32_t status;                  /* as from wait(); -1 until the user's code has ended */
    uint64_t scored, individual;     /* how many have their scores, and the index of the next */
    uint64_t library, thread_locals; /* the addresses from which those count */
} guest_report;

/* Only the first two have content. */
typedef enum region_kind { REGION_STATIC, REGION_HEAP, REGION_MAPPED, REGION_IMPORT } region_kind;

/*
 * For a setup, the guest's arguments are the setup's place in the library and the names of imported
 * functions. Its answer goes on with these, each followed by its content, padded to 8 bytes. The
 * imports are in the order of the names.
 */
typedef struct guest_region {
    uint64_t kind, address, bytes;
} guest_region;

/*
 * For a check, the question has this, then the blocks, and then the index and the padded genome of
 * each individual. The answer goes on with the scores, as doubles.
 */
typedef struct guest_question {
    uint64_t entry; /* its place in the library */
    uint64_t seed, blocks, individuals, genome_bytes, columns;
    uint64_t rows; /* 0 unless the entry is a term */
} guest_question;

/* The content of an import is its name. */
typedef enum guest_home {
    GUEST_LIBRARY,
    GUEST_THREAD,
    GUEST_HEAP,
    GUEST_IMPORT,
    GUEST_NOWHERE
} guest_home;

/* Its padded content follows, and then its pointers. */
typedef struct guest_block {
    uint64_t home, place, bytes, content_bytes, pointer_count, may_change;
} guest_block;

typedef struct guest_pointer {
    uint64_t offset, target;
    int64_t target_offset;
} guest_pointer;

static inline uint64_t guest_padded(uint64_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

#endif

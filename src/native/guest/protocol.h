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

typedef enum guest_stage { STAGE_LOADING, STAGE_RUNNING, STAGE_TOO_LARGE, STAGE_DONE } guest_stage;

/* The answer starts with this. */
typedef struct guest_report {
    uint32_t stage;
    int32_t status; /* as from wait(); -1 until the user's code has ended */
    uint64_t individual;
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

static inline uint64_t guest_padded(uint64_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

#endif

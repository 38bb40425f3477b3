/* The memory of one compilation, and its way out on an error. */
#ifndef FITCL_COMPILER_IR_WORKSPACE_H
#define FITCL_COMPILER_IR_WORKSPACE_H

#include "base/arena.h"

#include <setjmp.h>

typedef struct source_place {
    const char *file;
    unsigned line, column;
} source_place;

/* Starts as {0}. Everything that a compilation makes lives here, so leaving by a jump loses
 * nothing. */
typedef struct workspace {
    fitcl_arena arena;
    char *room;
    size_t room_bytes, total_bytes;
    char *loan; /* what fitcl_borrow hands out, again and again */
    size_t loan_bytes, lent_bytes;

    /* The outcome of fitcl_attempt. */
    jmp_buf *escape;
    fitcl_status status;
    const source_place *place; /* may be NULL */
    char cause[400];
} workspace;

/* Runs `step`, and returns the status with which it stopped, if it did. Attempts may nest. */
fitcl_status fitcl_attempt(workspace *space, void (*step)(void *user), void *user);

/* Only within an attempt. */
__attribute__((format(printf, 4, 5))) _Noreturn void fitcl_stop(workspace *space,
                                                                fitcl_status status,
                                                                const source_place *place,
                                                                const char *format, ...);
/* Stops for the cause of the last attempt that failed. */
_Noreturn void fitcl_stop_again(workspace *space);
/* Zeroed. Stops when memory runs out. */
__attribute__((returns_nonnull)) void *fitcl_take(workspace *space, size_t count, size_t size);
#define NEW(space, T) ((T *)fitcl_take(space, 1, sizeof(T)))
/* The same for what one pass needs. It lasts until the program is numbered again. */
__attribute__((returns_nonnull)) void *fitcl_borrow(workspace *space, size_t count, size_t size);
#define BORROW(space, T) ((T *)fitcl_borrow(space, 1, sizeof(T)))

/* Fills `error` with the cause of the last attempt that failed, behind its place. */
fitcl_status fitcl_report_stop(const workspace *space, fitcl_error *error);

#endif

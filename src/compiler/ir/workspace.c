#include "compiler/ir/workspace.h"

#include "base/checked.h"
#include "base/thread.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_BYTES = 128 << 10, MOST_MEBIBYTES = 1024 };

static fitcl_status attempt_here(workspace *space, void (*step)(void *user), void *user)
{
    jmp_buf escape, *outer = space->escape;
    space->escape = &escape;
    if (setjmp(escape)) {
        space->escape = outer;
        return space->status;
    }
    step(user);
    space->escape = outer;
    return FITCL_OK;
}

typedef struct attempt {
    workspace *space;
    void (*step)(void *user);
    void *user;
    fitcl_status status;
} attempt;

static void *run_attempt(void *argument)
{
    attempt *self = argument;
    self->status = attempt_here(self->space, self->step, self->user);
    return NULL;
}

fitcl_status fitcl_attempt(workspace *space, void (*step)(void *user), void *user)
{
    if (space->escape)
        return attempt_here(space, step, user);
    attempt outermost = {space, step, user, FITCL_OK};
    if (fitcl_call_with_ample_stack(run_attempt, &outermost))
        return outermost.status;
    snprintf(space->cause, sizeof space->cause, "cannot start a thread for the compiler");
    space->place = NULL;
    return space->status = FITCL_ERROR_MEMORY;
}

void fitcl_stop(workspace *space, fitcl_status status, const source_place *place,
                const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(space->cause, sizeof space->cause, format, values);
    va_end(values);
    space->status = status;
    space->place = place;
    fitcl_stop_again(space);
}

void fitcl_stop_again(workspace *space)
{
    longjmp(*space->escape, 1);
}

static size_t aligned_bytes(size_t count, size_t size)
{
    return fitcl_round_up(fitcl_max(fitcl_saturating_multiply(count, size), 1),
                          _Alignof(max_align_t));
}

void *fitcl_take(workspace *space, size_t count, size_t size)
{
    size_t bytes = aligned_bytes(count, size);
    space->total_bytes = fitcl_saturating_add(space->total_bytes, bytes);
    if (space->total_bytes > (size_t)MOST_MEBIBYTES << 20)
        fitcl_stop(
            space, FITCL_ERROR_LIMIT, NULL,
            "compiling a fitness function is limited to %d MiB; pass large tables as data sets",
            MOST_MEBIBYTES);
    if (bytes > space->room_bytes) {
        size_t block = fitcl_max(bytes, BLOCK_BYTES);
        char *room = fitcl_arena_allocate(&space->arena, block, 1);
        if (!room)
            fitcl_stop(space, FITCL_ERROR_MEMORY, NULL, "out of host memory");
        space->room = room;
        space->room_bytes = block;
    }
    space->room_bytes -= bytes;
    return space->room + space->room_bytes;
}

void *fitcl_borrow(workspace *space, size_t count, size_t size)
{
    size_t bytes = aligned_bytes(count, size);
    /* The loan soon has room for the greediest pass. */
    if (bytes > space->loan_bytes - space->lent_bytes) {
        size_t larger = fitcl_saturating_add(bytes, fitcl_max(2 * space->loan_bytes, BLOCK_BYTES));
        space->loan = fitcl_take(space, larger, 1);
        space->loan_bytes = larger;
        space->lent_bytes = 0;
    }
    space->lent_bytes += bytes;
    return memset(space->loan + space->lent_bytes - bytes, 0, bytes);
}

fitcl_status fitcl_report_stop(const workspace *space, fitcl_error *error)
{
    const source_place *place = space->place;
    if (!place)
        return fitcl_fail(error, space->status, "%s", space->cause);
    if (space->status != FITCL_ERROR_BUILD)
        return fitcl_fail(error, space->status, "%s:%u: %s", place->file, place->line,
                          space->cause);
    return fitcl_fail(error, space->status, "%s:%u:%u: %s", place->file, place->line, place->column,
                      space->cause);
}

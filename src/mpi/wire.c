#include "mpi/wire.h"

#include "base/checked.h"
#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* MPI counts in int, and a block that is dropped needs room for one piece only. */
enum { SEGMENT_BYTES = 1 << 20 };

/* A sleep takes about this long at least, so a shorter wait is better spent looking. */
static const double SPIN_SECONDS = 60e-6;
static const double SHORTEST_PAUSE = 5e-6, LONGEST_PAUSE = 1e-3;

fitcl_status fitcl_wire_open(MPI_Comm callers, MPI_Comm *own, fitcl_error *error)
{
    int started, ended, between_groups = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "MPI is not running: call this between MPI_Init and MPI_Finalize");
    if (callers == MPI_COMM_NULL || MPI_Comm_test_inter(callers, &between_groups) || between_groups)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the communicator is null, invalid or an intercommunicator");
    /* Ranks arrive seconds apart when they compile, and a blocking call would spin meanwhile. */
    MPI_Request request;
    int code = MPI_Ibarrier(callers, &request);
    if (code == MPI_SUCCESS) {
        fitcl_wire_await(&request);
        code = MPI_Comm_dup(callers, own);
    }
    if (code == MPI_SUCCESS) {
        MPI_Comm_set_errhandler(*own, MPI_ERRORS_ARE_FATAL);
        return FITCL_OK;
    }
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, text, &length);
    return fitcl_fail(error, FITCL_ERROR_DEVICE, "cannot copy the communicator: %s", text);
}

/* What is awaited is then noticed late by an eighth of the wait at most. */
double fitcl_wire_pause(double quiet_seconds)
{
    return fmin(fmax(quiet_seconds / 8, SHORTEST_PAUSE), LONGEST_PAUSE);
}

void fitcl_wire_sleep(double seconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
}

/* MPI_Wait alone would spin, which takes a core from the kernels of another rank. */
static void sleep_until_done(MPI_Request request)
{
    const double start = fitcl_now();
    for (int done; !MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) && !done;) {
        double waited = fitcl_now() - start;
        if (waited > SPIN_SECONDS)
            fitcl_wire_sleep(fitcl_wire_pause(waited));
    }
}

void fitcl_wire_await(MPI_Request *request)
{
    sleep_until_done(*request);
    MPI_Test(request, &(int){0}, MPI_STATUS_IGNORE); /* frees it */
}

size_t fitcl_wire_requests(size_t bytes)
{
    return fitcl_divide_up(bytes, SEGMENT_BYTES);
}

static int segment_at(size_t done, size_t bytes)
{
    return (int)fitcl_min(bytes - done, SEGMENT_BYTES);
}

MPI_Request *fitcl_wire_post(MPI_Comm wire, int rank, fitcl_wire_tag tag, const void *data,
                             size_t bytes, MPI_Request *requests)
{
    for (size_t done = 0; done < bytes; done += SEGMENT_BYTES)
        MPI_Isend((const char *)data + done, segment_at(done, bytes), MPI_BYTE, rank, (int)tag,
                  wire, requests++);
    return requests;
}

void fitcl_wire_send(MPI_Comm wire, int rank, fitcl_wire_tag tag, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += SEGMENT_BYTES) {
        MPI_Request request;
        MPI_Isend((const char *)data + done, segment_at(done, bytes), MPI_BYTE, rank, (int)tag,
                  wire, &request);
        sleep_until_done(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

void fitcl_wire_receive(MPI_Comm wire, int rank, fitcl_wire_tag tag, void *data, size_t bytes)
{
    static char dropped[SEGMENT_BYTES]; /* never read */
    for (size_t done = 0; done < bytes; done += SEGMENT_BYTES) {
        MPI_Request request;
        MPI_Irecv(data ? (char *)data + done : dropped, segment_at(done, bytes), MPI_BYTE, rank,
                  (int)tag, wire, &request);
        sleep_until_done(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

void fitcl_wire_sign(MPI_Comm wire, fitcl_error *error)
{
    char host[MPI_MAX_PROCESSOR_NAME] = "", cause[sizeof error->message];
    int rank, length;
    MPI_Comm_rank(wire, &rank);
    MPI_Get_processor_name(host, &length);
    memcpy(cause, error->message, sizeof cause);
    snprintf(error->message, sizeof error->message, "rank %d on %.64s: %.930s", rank, host, cause);
}

/* Sharing out a node's devices among its ranks. */
#include "mpi/takes.h"
#include "mpi/wire.h"
#include "runtime/device.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* A launcher may show each rank other cards. Only ranks that see the same ones must share. */
static int view_of(const fitcl_devices *found)
{
    uint64_t hash = 0;
    for (size_t i = 0; found && i < found->count; i++) {
        const fitcl_device *device = found->items[i];
        hash = hash * 1000003 + device->bus_address;
        for (const char *letter = device->info.name; *letter; letter++)
            hash = hash * 31 + (unsigned char)*letter;
    }
    return (int)(hash % INT_MAX);
}

static void find_place(MPI_Comm wire, int view, int *place, int *ranks)
{
    MPI_Comm node, peers;
    MPI_Comm_split_type(wire, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_split(node, view, 0, &peers);
    MPI_Comm_rank(peers, place);
    MPI_Comm_size(peers, ranks);
    MPI_Comm_free(&peers);
    MPI_Comm_free(&node);
}

static fitcl_devices *take_own(const fitcl_devices *found, size_t place, size_t ranks,
                               fitcl_error *error)
{
    enum { BYTES_PER_INDEX = 12 };
    fitcl_device_type *types = calloc(found->count, sizeof *types);
    char *indices = calloc(found->count, BYTES_PER_INDEX), *end = indices;
    fitcl_devices *taken = NULL;
    if (types && indices) {
        for (size_t i = 0; i < found->count; i++)
            types[i] = found->items[i]->info.type;
        for (size_t i = 0; i < found->count; i++)
            if (fitcl_mpi_takes(types, found->count, i, place, ranks))
                end += snprintf(end, BYTES_PER_INDEX, ",%u", found->items[i]->info.index);
        taken = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = indices + 1), error);
    } else {
        fitcl_fail_memory(error);
    }
    free(types);
    free(indices);
    return taken;
}

fitcl_devices *fitcl_mpi_devices(MPI_Comm communicator, const fitcl_device_filter *filter,
                                 fitcl_error *error)
{
    fitcl_devices *found = fitcl_devices_find(filter, error), *taken = NULL;
    MPI_Comm wire;
    if (!fitcl_wire_open(communicator, &wire, error)) {
        int place, ranks;
        find_place(wire, view_of(found), &place, &ranks);
        MPI_Comm_free(&wire);
        taken = found ? take_own(found, (size_t)place, (size_t)ranks, error) : NULL;
    }
    fitcl_devices_destroy(found);
    return taken;
}

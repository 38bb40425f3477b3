#include "mpi/feeds.h"

static fitcl_mpi_feed feed_of(const fitcl_argument *argument)
{
    size_t each = fitcl_type_bytes(argument->type, argument->size.per_individual);
    size_t bytes = fitcl_type_bytes(argument->type, argument->size.fixed);
    if (argument->row_stride && argument->rows)
        bytes = (argument->rows - 1) * argument->row_stride + bytes / argument->rows;
    return (fitcl_mpi_feed){argument->values, each ? each : bytes, each > 0};
}

static fitcl_status list_feeds(const fitcl_pipeline *pipeline, fitcl_mpi_feeds *feeds,
                               fitcl_error *error)
{
    feeds->count = 0;
    for (const fitcl_binding *binding = pipeline->bindings; binding; binding = binding->next) {
        if (!fitcl_binding_is_feed(binding))
            continue;
        if (binding->argument.count)
            return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                              "under MPI, the per-generation data \"%s\" cannot have both `values` "
                              "and a `count` callback; give it a size, or a `load` callback",
                              binding->argument.buffer);
        if (feeds->count == FITCL_MPI_MAX_FEEDS)
            return fitcl_fail(error, FITCL_ERROR_LIMIT,
                              "under MPI, per-generation data with `values` is limited to %d "
                              "arguments",
                              FITCL_MPI_MAX_FEEDS);
        feeds->items[feeds->count++] = feed_of(&binding->argument);
    }
    return FITCL_OK;
}

static bool are_equal(const fitcl_mpi_feeds *a, const fitcl_mpi_feeds *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = a->items[i].values == b->items[i].values &&
                a->items[i].bytes == b->items[i].bytes &&
                a->items[i].per_individual == b->items[i].per_individual;
    return equal;
}

fitcl_status fitcl_mpi_feeds_find(const fitcl_evaluator *evaluator, fitcl_mpi_feeds *feeds,
                                  fitcl_error *error)
{
    bool found = false;
    for (size_t i = 0; i < evaluator->device_count; i++) {
        if (!fitcl_worker_in_use(&evaluator->workers[i]))
            continue;
        fitcl_mpi_feeds own;
        fitcl_status status = list_feeds(evaluator->workers[i].pipeline, &own, error);
        if (status)
            return status;
        if (found && !are_equal(feeds, &own))
            return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                              "under MPI, all devices need the same `values` as per-generation "
                              "data; give it a `load` callback where they differ");
        *feeds = own;
        found = true;
    }
    return FITCL_OK;
}

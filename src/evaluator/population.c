/* Host memory for genomes that devices read without a staging copy. */
#include "base/checked.h"
#include "evaluator/evaluator.h"

#include <stdlib.h>

struct fitcl_population {
    fitcl_population *next;
    fitcl_port port; /* its own, since the memory outlasts a device's failure */
    fitcl_store store;
};

static void free_population(fitcl_population *population)
{
    fitcl_store_release(&population->port, &population->store);
    fitcl_port_close(&population->port);
    free(population);
}

void *fitcl_evaluator_allocate(fitcl_evaluator *evaluator, size_t bytes, fitcl_error *error)
{
    if (fitcl_require_usable(evaluator, error))
        return NULL;
    fitcl_population *population = bytes <= PTRDIFF_MAX ? calloc(1, sizeof *population) : NULL;
    if (!population) {
        fitcl_fail_memory(error);
        return NULL;
    }
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < evaluator->device_count && !population->port.staged && !status; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]) && evaluator->workers[i].port.staged)
            status = fitcl_port_open(&population->port, fitcl_devices_at(evaluator->devices, i),
                                     &evaluator->options, error);
    population->port.pinnable_bytes = SIZE_MAX;
    if (status || fitcl_store_reserve_host(&population->port, &population->store, bytes, error)) {
        free_population(population);
        return NULL;
    }
    population->next = evaluator->populations;
    evaluator->populations = population;
    return population->store.host;
}

bool fitcl_is_pinned(const fitcl_evaluator *evaluator, const void *host)
{
    for (const fitcl_population *at = evaluator->populations; at; at = at->next)
        if ((uintptr_t)host - (uintptr_t)at->store.host < at->store.host_bytes)
            return true;
    return false;
}

void fitcl_populations_free(fitcl_evaluator *evaluator)
{
    for (fitcl_population *population; (population = evaluator->populations);) {
        evaluator->populations = population->next;
        free_population(population);
    }
}

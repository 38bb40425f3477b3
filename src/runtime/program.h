/* The runtime's own view of a program. */
#ifndef FITCL_RUNTIME_PROGRAM_H
#define FITCL_RUNTIME_PROGRAM_H

#include "runtime/cache/cache.h"
#include "runtime/runtime.h"
#include "runtime/source.h"

struct fitcl_program {
    cl_program handle;
    fitcl_source source;
    fitcl_text options;
    size_t given_options;  /* their length without the number of the copy */
    fitcl_text log;        /* NVIDIA's tells the registers of each kernel */
    fitcl_text parameters; /* fitcl_parameter records, kernel by kernel */

    /* Its place among the programs that are alive in the process. */
    fitcl_program *next;
    const fitcl_queue *queue;
    fitcl_cache_key key;
    size_t references;
    unsigned copy;
};

/* Fills `handle`, `log` and `parameters` by compiling the source. */
fitcl_status fitcl_program_compile(fitcl_program *program, const fitcl_queue *queue,
                                   fitcl_error *error);
fitcl_status fitcl_program_read_signatures(fitcl_program *program, fitcl_error *error);

/* Fills the same from the cache; false on a miss. */
bool fitcl_binary_load(fitcl_program *program, const fitcl_queue *queue);
void fitcl_binary_store(const fitcl_program *program, const fitcl_queue *queue);

#endif

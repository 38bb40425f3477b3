/*
 * --mpi. The command does not link MPI: it hands over to fitcl-mpi, which is the same
 * program with mpi/ added. Without ranks_begin the other calls work on this process alone.
 */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "cli/cli.h"
#include "evolve/evolve.h"

/*
 * After cli_parse. True on rank 0 alone. The other ranks return once they have done their part,
 * with rank 0's exit status in call->status.
 */
bool ranks_begin(cli_call *call);
/* Like problem_evaluator. It may put this rank's share of the devices in `options`. */
fitcl_evaluator *ranks_evaluator(cli_call *call, fitcl_options *options, fitcl_error *error);
/* Like evolution_start. The other ranks then look after their islands until `run` is freed. */
fitcl_status ranks_evolution(cli_call *call, evolution *run, fitcl_options options,
                             fitcl_error *error);
/* Once the evaluator is destroyed: ends all ranks with `status`, and returns it. */
int ranks_end(int status);

/* What fitcl-mpi adds. */
typedef struct ranks_backend {
    bool (*begin)(cli_call *call);
    fitcl_evaluator *(*evaluator)(cli_call *call, fitcl_options *options, fitcl_error *error);
    fitcl_status (*evolution)(cli_call *call, evolution *run, fitcl_options options,
                              fitcl_error *error);
    void (*end)(int status);
} ranks_backend;

extern const ranks_backend ranks_on_mpi __attribute__((weak));

#endif

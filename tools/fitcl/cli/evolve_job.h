/* What the files of fitcl evolve share. */
#ifndef CLI_EVOLVE_JOB_H
#define CLI_EVOLVE_JOB_H

#include "cli/cli.h"
#include "cli/population.h"
#include "evolve/evolve.h"
#include "evolve/front.h"

typedef struct evolve_job {
    cli_call *call;

    /* The flags. */
    size_t size, islands, objectives, constraints, stall;
    int method; /* an evolve_method less one */
    bool maximize, permutation, mpi;
    evolve_goal goal;
    bool generations_given, constraints_given;
    const char *variables_path, *start, *best, *front_path, *plot, *checkpoint, *resume;

    variable_list variables;
    evolution run;
    bool watching;
    double seconds;
    const char *ending;
    front found;
    bool lists_front; /* on standard output, in place of the best score */
} evolve_job;

/* Opens and shapes the problem, and fills run.state. It fails as the functions of cli.h do. */
bool evolve_job_plan(evolve_job *job);
/* Checks the genomes of --start against the planned state, and makes them its starters. */
fitcl_status evolve_job_take_start(evolve_job *job, const population_file *start,
                                   fitcl_error *error);

/* Once the score's columns are known: says which of them play no part. */
void evolve_job_note_columns(const evolve_job *job);
/* After the error of a search that has failed: shows the genome, and says what is kept. */
void evolve_job_note_failure(const evolve_job *job);
/* After the search. Returns the exit status. */
int evolve_job_report(evolve_job *job);

#endif

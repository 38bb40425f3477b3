/* Makespan of a job shop, decoded from a permutation of operations into a semi-active schedule. */

#define JOBS 15
#define MACHINES 10 /* machine[JOBS * MACHINES], duration[JOBS * MACHINES] */

static inline double fitness(const varying int *uniform x, uniform int n,
                             const uniform int machine[], const uniform int duration[])
{
    int next_op[JOBS], job_ready[JOBS], machine_ready[MACHINES];
    int makespan = 0;

    for (uniform int j = 0; j < JOBS; j++)
        next_op[j] = job_ready[j] = 0;
    for (uniform int j = 0; j < MACHINES; j++)
        machine_ready[j] = 0;

    for (uniform int k = 0; k < n; k++) {
        int job = x[k] % JOBS;
        int op = job * MACHINES + next_op[job]++;
        int m = machine[op];
        int start = job_ready[job];
        if (machine_ready[m] > start)
            start = machine_ready[m];

        int end = start + duration[op];
        job_ready[job] = end;
        machine_ready[m] = end;
        if (end > makespan)
            makespan = end;
    }
    return makespan;
}

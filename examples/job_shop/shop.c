/*
 * A job shop: each job visits the machines in an order of its own, and a machine serves one job at
 * a time. The score is the time at which the last job is done.
 *
 *     ./make-instance 1 > operations.csv
 *     fitcl evolve --fitness shop.c --data operations=operations.csv --permutation --genes 100 \
 *         --time-limit 10 --best order.csv
 *
 * Value v of the permutation stands for the next operation of job v / MACHINES, so every
 * permutation is a valid schedule.
 */
#define JOBS 10
#define MACHINES 10

/* A row for each operation, job after job: its machine and its duration. */
int fitness(const int *x, int n, const int operations[][2])
{
    int done[JOBS] = {0}, job_free[JOBS] = {0}, machine_free[MACHINES] = {0};
    int makespan = 0;
    for (int k = 0; k < n; k++) {
        int job = x[k] / MACHINES, row = job * MACHINES + done[job]++;
        int machine = operations[row][0];
        int start = job_free[job] > machine_free[machine] ? job_free[job] : machine_free[machine];
        int end = job_free[job] = machine_free[machine] = start + operations[row][1];
        if (end > makespan)
            makespan = end;
    }
    return makespan;
}

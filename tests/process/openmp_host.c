/* An OpenMP program that starts the runtime, and prints how many cores its threads may then use. */
#include <fitcl/fitcl.h>
#include <glob.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    glob_t threads;
    if (omp_get_max_threads() < 1 || !fitcl_devices_find(NULL, NULL) ||
        glob("/proc/self/task/*", 0, NULL, &threads))
        return 1;
    cpu_set_t all, own;
    CPU_ZERO(&all);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        pid_t thread = (pid_t)strtol(strrchr(threads.gl_pathv[i], '/') + 1, NULL, 10);
        if (thread != getpid() && !sched_getaffinity(thread, sizeof own, &own))
            CPU_OR(&all, &all, &own);
    }
    sched_getaffinity(0, sizeof own, &own);
    printf("%d %d", CPU_COUNT(&own), CPU_COUNT(&all));
    fflush(stdout);
    _exit(0);
}

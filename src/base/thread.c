#include "base/thread.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { AMPLE_STACK = 2 << 20, THREAD_STACK = 8 << 20 };

static void add_openmp_places(cpu_set_t *cores)
{
    int (*count_places)(void), (*count_cores)(int);
    void (*list_cores)(int, int *);
    void *found[] = {dlsym(RTLD_DEFAULT, "omp_get_num_places"),
                     dlsym(RTLD_DEFAULT, "omp_get_place_num_procs"),
                     dlsym(RTLD_DEFAULT, "omp_get_place_proc_ids")};
    if (!found[0] || !found[1] || !found[2])
        return;
    memcpy(&count_places, &found[0], sizeof *found);
    memcpy(&count_cores, &found[1], sizeof *found);
    memcpy(&list_cores, &found[2], sizeof *found);
    for (int place = 0; place < count_places(); place++) {
        int ids[CPU_SETSIZE], count = count_cores(place);
        if (count > CPU_SETSIZE)
            continue;
        list_cores(place, ids);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)ids[i], cores);
    }
}

void fitcl_program_cores(cpu_set_t *cores)
{
    if (sched_getaffinity(0, sizeof *cores, cores))
        CPU_ZERO(cores);
    else if (getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY"))
        add_openmp_places(cores);
}

bool fitcl_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    size_t usual = 0;
    pthread_attr_getstacksize(&attributes, &usual);
    if (usual < THREAD_STACK)
        pthread_attr_setstacksize(&attributes, THREAD_STACK);
    cpu_set_t cores;
    fitcl_program_cores(&cores);
    if (CPU_COUNT(&cores))
        pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);

    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

bool fitcl_stack_is_ample(void)
{
    static _Thread_local void *bottom;
    static _Thread_local size_t bytes;
    pthread_attr_t attributes;
    if (!bytes && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &bytes);
        pthread_attr_destroy(&attributes);
    }
    /* Outside the thread's own stack, as in a coroutine, nothing is known. */
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom;
    return left >= AMPLE_STACK && left < bytes;
}

bool fitcl_call_with_ample_stack(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    if (fitcl_stack_is_ample()) {
        run(argument);
        return true;
    }
    return fitcl_thread_start(&thread, run, argument) && pthread_join(thread, NULL) == 0;
}

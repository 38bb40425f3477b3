/* The library's threads, as guests in another program. */
#ifndef FITCL_BASE_THREAD_H
#define FITCL_BASE_THREAD_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/*
 * The cores that the program may use. OpenMP, when it binds its threads, confines the main one to
 * a single core before main() starts; its places then tell which there were.
 */
void fitcl_program_cores(cpu_set_t *cores);

/* The thread gets those cores and an ample stack, and leaves signals to the program's threads. */
bool fitcl_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Whether the calling thread has the 2 MiB that a compiler or a kernel may need. */
bool fitcl_stack_is_ample(void);
/* Calls `run` here if it has, and otherwise on a thread for which it waits. False if none starts.
 */
bool fitcl_call_with_ample_stack(void *(*run)(void *), void *argument);

#endif

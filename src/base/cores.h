/* Pinning a thread to a core. */
#ifndef FITCL_BASE_CORES_H
#define FITCL_BASE_CORES_H

#include <sched.h>

/* Confines the calling thread to the core at `place`, from 0, among those of `allowed`. */
static inline void fitcl_take_core(const cpu_set_t *allowed, int place)
{
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, allowed) || place-- != 0)
            continue;
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(core, &own);
        sched_setaffinity(0, sizeof own, &own);
    }
}

#endif

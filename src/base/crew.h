/*
 * Threads that help with large copies, since one core moves a seventh of what a GPU's bus can. The
 * whole process shares them, and they join in only while it has a core for each. Any thread may
 * make these calls.
 */
#ifndef FITCL_BASE_CREW_H
#define FITCL_BASE_CREW_H

#include <stddef.h>

/* The threads start when they are first needed, and end with the last release. */
void fitcl_crew_hold(void);
void fitcl_crew_release(void);

/* Does items `begin` to `end` - 1, while other threads may do others. */
typedef void fitcl_crew_task(const void *context, size_t begin, size_t end);
/*
 * Does `count` items of about `item_bytes`, and returns when all are done. The caller works too,
 * and alone where there is little to do or no core to spare. The crew must be held.
 */
void fitcl_crew_run(fitcl_crew_task *task, const void *context, size_t count, size_t item_bytes);

#endif

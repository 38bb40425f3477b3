/* The stage interface: how an operation adds its steps to a device's pipeline. */
#ifndef FITCL_PIPELINE_STAGE_H
#define FITCL_PIPELINE_STAGE_H

#include "base/arena.h"
#include "descriptor/operation.h"
#include "pipeline/settings.h"
#include "runtime/runtime.h"

const fitcl_descriptor *fitcl_target_descriptor(const fitcl_target *target);
fitcl_queue *fitcl_target_queue(fitcl_target *target);
/* The caller's; or 0. */
uint64_t fitcl_target_memory_limit(const fitcl_target *target);

/* How an earlier stage declared `buffer`, with its type and size filled in; NULL if none did. */
const fitcl_argument *fitcl_target_find(const fitcl_target *target, const char *buffer);

/* For people who read a plan or a tuner's report. Both keep the pointers that they are given. */
void fitcl_target_explain_group(fitcl_target *target, const char *kernel, const char *sentence);
/* `names` is indexed by the values of a setting that was offered. */
void fitcl_target_name_values(fitcl_target *target, const char *setting, const char *const *names,
                              size_t count);

/* Has `rival` timed against the preferred value of a setting, unless that was tuned. */
void fitcl_target_doubt(fitcl_target *target, const char *setting, int64_t rival);
/* The value to fall back on if two of the setting's values give different scores. */
void fitcl_target_note_plainest(fitcl_target *target, const char *setting, int64_t value);
/* Forgets all that an attempt which has failed had offered. */
void fitcl_target_withdraw_settings(fitcl_target *target);

/* Says that its loaders have no effects, and whether any kind of device gives the same scores. */
void fitcl_target_vouch(fitcl_target *target, bool has_common_bits);

/* The size of launch that the pipeline is built for. It must still work for any other. */
unsigned fitcl_target_size_class(const fitcl_target *target);
/* Has other pipelines built for the classes that are not among these bits, and each class timed. */
void fitcl_target_follow_size(fitcl_target *target, uint64_t classes);

/* After fitcl_target_build: lines for the plan, which are copied. Accepts NULL. */
void fitcl_target_add_notes(fitcl_target *target, const char *lines);

/* Memory that lasts as long as the stages. */
fitcl_arena *fitcl_target_arena(fitcl_target *target);

/*
 * After fitcl_target_build: that scalar of the first stage gets the slice's `first`, and
 * FITCL_INDICES is a null pointer wherever the indices count on from there.
 */
void fitcl_target_pass_first(fitcl_target *target, unsigned argument);

/* After fitcl_target_build: the statistics count the ones in the result FITCL_FAULTED, if any. */
void fitcl_target_mark_faults(fitcl_target *target);

/*
 * Judges a small scratch buffer, on the device's thread. It starts as zeros, and is cleared again
 * only after the watcher has failed. So it may hold what several slices left, and `slice` then has
 * the largest count and no indices. With a failure, the watcher tells whose `generation` it was.
 */
typedef fitcl_status (*fitcl_watcher)(const void *content, const fitcl_slice *slice,
                                      const void *user, uint64_t *generation, fitcl_error *error);
/* After fitcl_target_build. A failure of `watcher` is that of the evaluation. */
void fitcl_target_watch(fitcl_target *target, const char *buffer, fitcl_watcher watcher,
                        const void *user);

/* A step that enqueues commands by itself, such as a call of CLBlast. */
typedef struct fitcl_native_step {
    const char *name;
    /* Any kinds that are buffers in global memory, each with a name. Copied. */
    fitcl_arguments arguments;
    /* `buffers` follows `arguments`; genomes have no gaps. Runs on the device's thread. */
    fitcl_status (*enqueue)(void *state, fitcl_queue *queue, const fitcl_slice *slice,
                            const fitcl_memory *buffers, fitcl_error *error);
    void *state;
    void (*release)(void *state); /* called once, also when adding the step fails */
} fitcl_native_step;

fitcl_status fitcl_target_add_native(fitcl_target *target, const fitcl_native_step *native,
                                     fitcl_error *error);

#endif

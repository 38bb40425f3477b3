/*
 * Building several devices at once. A descriptor's callbacks must run on the caller's thread, one
 * device after the other. So whatever is compiled for one device is compiled for its peers in the
 * meantime, and they find it ready if they ask for the same, as they mostly do.
 */
#include "pipeline/target.h"

#include "base/thread.h"

struct fitcl_advance_build {
    fitcl_advance_build *next;
    fitcl_queue *queue;
    const fitcl_stage *stage;
    const char *prelude;
    fitcl_program *program;
    bool is_running;
    pthread_t thread;
};

static void *build_quietly(void *argument)
{
    fitcl_advance_build *build = argument;
    const fitcl_logger logger = build->queue->logger;
    build->queue->logger = (fitcl_logger){0};
    fitcl_program_build(build->queue, build->stage, build->prelude, &build->program, NULL);
    build->queue->logger = logger;
    return NULL;
}

fitcl_status fitcl_peers_build(fitcl_peers *peers, fitcl_queue *queue, const fitcl_stage *stage,
                               const char *prelude, fitcl_program **program, fitcl_error *error)
{
    /* A CPU's form differs, and its devices would only compete for the same cores. */
    for (size_t i = 0; peers && i < peers->count && queue->info.type != FITCL_DEVICE_CPU; i++) {
        fitcl_queue *other = &peers->ports[i]->queues[0];
        fitcl_advance_build *build = other->handle && other->info.type != FITCL_DEVICE_CPU
                                         ? fitcl_arena_allocate(&peers->arena, 1, sizeof *build)
                                         : NULL;
        if (!build)
            continue;
        *build = (fitcl_advance_build){
            .next = peers->builds, .queue = other, .stage = stage, .prelude = prelude};
        peers->builds = build;
        build->is_running = fitcl_thread_start(&build->thread, build_quietly, build);
    }
    fitcl_status status = fitcl_program_build(queue, stage, prelude, program, error);
    for (fitcl_advance_build *build = peers ? peers->builds : NULL; build; build = build->next) {
        if (build->is_running)
            pthread_join(build->thread, NULL);
        build->is_running = false;
    }
    return status;
}

void fitcl_peers_free(fitcl_peers *peers)
{
    for (fitcl_advance_build *build = peers->builds; build; build = build->next)
        fitcl_program_destroy(build->program);
    fitcl_arena_free(&peers->arena);
}

#include "race.h"
#include "buffers.h"

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "bench.h"
#include "peer.h"

#include <fitcl/opencl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TURNS = 3 };

/* fitcl's side. */
typedef struct entrant {
    const race *rules;
    cl_command_queue queue;
    fitcl_resident part;
    size_t genome_bytes, score_bytes; /* of all individuals */
    void *scores;
} entrant;

static entrant enter(const race *rules, size_t count)
{
    const baseline *function = rules->given->task->plain;
    entrant made = {rules, fitcl_evaluator_queue(rules->evaluator, 0), .part.count = count,
                    .genome_bytes = fitcl_type_bytes(function->gene_type, count * function->genes),
                    .score_bytes = fitcl_type_bytes(function->score_type, count)};
    made.scores = bench_allocate(made.score_bytes, 1);
    made.part.genomes =
        create_buffer(made.queue, CL_MEM_COPY_HOST_PTR, made.genome_bytes, rules->given->genomes);
    made.part.fitness =
        create_buffer(made.queue, CL_MEM_COPY_HOST_PTR, made.score_bytes, made.scores);
    return made;
}

static void leave(entrant *self)
{
    clReleaseMemObject(self->part.genomes);
    clReleaseMemObject(self->part.fitness);
    free(self->scores);
}

static void run_on_device(void *user)
{
    const entrant *self = user;
    fitcl_evaluator *evaluator = self->rules->evaluator;
    fitcl_error error;
    for (int i = 0; i < BURST; i++)
        bench_require(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(self->part), &error), &error);
    bench_require(!fitcl_wait(evaluator, &error), &error);
}

static void run_from_host(void *user)
{
    const entrant *self = user;
    fitcl_error error;
    bench_require(!fitcl_evaluate(self->rules->evaluator,
                                  FITCL_BATCH(.genomes = self->rules->given->genomes,
                                              .count = self->part.count, .fitness = self->scores),
                                  &error),
                  &error);
}

/* fitcl may time its forms on the first batches of a size. */
static void warm_up(const bench_contender *contender, double seconds)
{
    double end = fitcl_now() + seconds;
    for (int runs = 0; runs < 2 || fitcl_now() < end; runs++)
        contender->run(contender->user);
}

static void judge(const entrant *self, const char *whose, outcome *result)
{
    const race *rules = self->rules;
    const problem *task = rules->given->task;
    size_t count = fitcl_min(self->part.count, rules->checked);
    result->agrees_with_c &= scores_agree(task, whose, self->scores, rules->plain_scores, count);
    result->has_cpu_bits &=
        rules->cpu_scores &&
        !memcmp(self->scores, rules->cpu_scores, fitcl_type_bytes(task->plain->score_type, count));
}

#ifdef WITH_CUDA
const char *race_peer_obstacle(void)
{
    return peer_obstacle();
}

static void choose_block(peer *port)
{
    enum { BLOCKS = 3 };
    static const unsigned blocks[BLOCKS] = {32, 128, 256};
    peer trials[BLOCKS];
    bench_contender timed[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) {
        trials[i] = *port;
        trials[i].block = blocks[i];
        timed[i] = (bench_contender){.run = peer_run_on_device, .user = &trials[i]};
    }
    bench_time(timed, BLOCKS, 1);
    size_t best = 0;
    for (size_t i = 1; i < BLOCKS; i++)
        best = timed[i].seconds < timed[best].seconds ? i : best;
    port->block = blocks[best];
}

/* `timed` has fitcl's ways, and room for the peer's behind them. */
static void time_beside_peer(const entrant *ours, bench_contender *timed, outcome *result)
{
    const inputs *given = ours->rules->given;
    const problem *task = given->task;
    peer port = {task->name, (int)ours->part.count,
                 .genomes = {given->genomes, .bytes = ours->genome_bytes},
                 .scores = {bench_allocate(ours->score_bytes, 1), .bytes = ours->score_bytes}};
    for (size_t i = 0; i < given->table_count; i++)
        port.tables[i] =
            (peer_array){given->tables[i],
                         .bytes = fitcl_type_bytes(task->plain->table_types[i],
                                                   task->tables[i].rows * task->tables[i].columns)};
    peer_open(&port);
    choose_block(&port);
    timed[WAYS + ON_DEVICE] = (bench_contender){.run = peer_run_on_device, .user = &port};
    timed[WAYS + FROM_HOST] = (bench_contender){.run = peer_run_from_host, .user = &port};
    bench_time(timed, 2 * WAYS, TURNS);
    result->peer_block = port.block;
    if (scores_agree(task, "CUDA", port.scores.host, ours->rules->plain_scores,
                     fitcl_min(ours->part.count, ours->rules->checked))) {
        result->peer_seconds[ON_DEVICE] = timed[WAYS + ON_DEVICE].seconds / BURST;
        result->peer_seconds[FROM_HOST] = timed[WAYS + FROM_HOST].seconds;
    }
    peer_close(&port);
    free(port.scores.host);
}
#else
const char *race_peer_obstacle(void)
{
    return "it is in bench_gpu_cuda, which needs nvcc";
}
#endif

outcome race_run(const race *self, size_t count)
{
    outcome result = {.peer_seconds = {NAN, NAN}, .agrees_with_c = true, .has_cpu_bits = true};
    entrant ours = enter(self, count);
    bench_contender timed[2 * WAYS] = {
        [ON_DEVICE] = {"fitcl on the device", run_on_device, .user = &ours},
        [FROM_HOST] = {"fitcl from the host", run_from_host, .user = &ours},
    };
    for (size_t way = 0; way < WAYS; way++)
        warm_up(&timed[way], self->warm_up_seconds);
#ifdef WITH_CUDA
    if (self->has_peer)
        time_beside_peer(&ours, timed, &result);
#endif
    if (!self->has_peer)
        bench_time(timed, WAYS, TURNS);
    result.seconds[ON_DEVICE] = timed[ON_DEVICE].seconds / BURST;
    result.seconds[FROM_HOST] = timed[FROM_HOST].seconds;
    judge(&ours, timed[FROM_HOST].name, &result);

    /* The statistics describe the last batch, and the two ways may take different forms. */
    run_on_device(&ours);
    fitcl_copy_string(result.form, sizeof result.form,
                      fitcl_evaluator_device_statistics(self->evaluator, 0)->reason);
    require(clEnqueueReadBuffer(ours.queue, ours.part.fitness, CL_TRUE, 0, ours.score_bytes,
                                ours.scores, 0, NULL, NULL),
            "clEnqueueReadBuffer");
    judge(&ours, timed[ON_DEVICE].name, &result);
    leave(&ours);
    return result;
}

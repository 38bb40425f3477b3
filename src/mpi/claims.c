/*
 * Who scores what. A short batch is dealt out at once by the ranks' speeds. In a long one each rank
 * starts on a part of its share, and claims more from the job's cursor whenever it answers.
 */
#include "base/checked.h"
#include "mpi/team.h"

#include <math.h>

/* Below this, correcting the split on the way costs more messages than it repays. */
static const double LONG_BATCH_SECONDS = 10e-3;
/* Waking sleepers costs less than this. What is beyond it has another cause, such as the caller. */
static const double LONGEST_DELAY = 2e-3;
static const double FIRST_FRACTION = 0.25;
/* Rank 0's devices always keep a claim on the rest, so the scheduler can divide by it. */
static const double LEAST_FRACTION = 1e-3;
enum {
    IDLE_JOBS_BEFORE_PROBE = 128,
    WAVES_IN_A_LONG_BATCH = 4,
    LARGEST_ORDER_BYTES = 8 << 20, /* bounds the memory of a rank, whatever the population */
};

size_t fitcl_mpi_wave(const fitcl_evaluator *evaluator)
{
    size_t wave = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]))
            wave += evaluator->workers[i].pipeline->least_wave;
    return fitcl_max(wave, 1);
}

double fitcl_mpi_weight(const fitcl_evaluator *evaluator)
{
    double weight = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        weight += fitcl_worker_in_use(&evaluator->workers[i]) ? evaluator->workers[i].weight : 0;
    return weight;
}

static fitcl_pace own_pace(const fitcl_evaluator *evaluator)
{
    fitcl_pace sum = {0};
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        const fitcl_worker *worker = &evaluator->workers[i];
        if (!fitcl_worker_in_use(worker) || worker->pace.rate == 0)
            continue;
        sum.latency = sum.rate > 0 ? fmin(sum.latency, worker->pace.latency) : worker->pace.latency;
        sum.rate += worker->pace.rate;
    }
    return sum;
}

static fitcl_pace pace_from_here(const fitcl_mpi_member *member)
{
    fitcl_pace pace = member->pace;
    pace.latency += member->round_trip;
    return pace;
}

/* False while a rank has not been measured. */
static bool portion_by_pace(fitcl_mpi_team *team, fitcl_job *job, double work)
{
    const size_t count = team->member_count;
    for (size_t i = 0; i <= count; i++) {
        team->paces[i] = i < count ? pace_from_here(&team->members[i]) : own_pace(team->evaluator);
        if (team->paces[i].rate == 0)
            return false;
    }
    job->expected_seconds = fitcl_split_by_pace(team->paces, count + 1, work, team->portions);
    const fitcl_pace own = team->paces[count];
    const bool pays = job->expected_seconds + team->delay < own.latency + work / own.rate;
    team->portions[count] = pays ? team->portions[count] : work;
    for (size_t i = 0; i < count; i++) {
        fitcl_mpi_member *member = &team->members[i];
        team->portions[i] = pays ? team->portions[i] : 0;
        member->idle_jobs = team->portions[i] > 0 ? 0 : member->idle_jobs + 1;
        /* What made it look slow may have passed. */
        if (member->idle_jobs >= IDLE_JOBS_BEFORE_PROBE) {
            team->portions[i] = work / (double)count;
            member->idle_jobs = 0;
        }
        if (team->portions[i] > 0)
            team->foreseen[fitcl_mpi_job_index(team, job)] = job->expected_seconds;
    }
    return true;
}

/* Takes about `work` at the cursor, in whole waves. */
static fitcl_range take(const fitcl_mpi_member *member, fitcl_job *job, double work)
{
    const fitcl_range rest = {job->cursor, job->total};
    size_t waves = (fitcl_job_cut(job, rest, work) - rest.begin + member->wave / 2) / member->wave;
    job->cursor += fitcl_min(fitcl_max(waves, 1) * member->wave, rest.end - rest.begin);
    return (fitcl_range){rest.begin, job->cursor};
}

static double fraction_elsewhere(double own, double all)
{
    return fmin(fmax(1 - own / all, LEAST_FRACTION), 1 - LEAST_FRACTION);
}

static void deal(fitcl_mpi_team *team, fitcl_job *job, bool at_once)
{
    const fitcl_range all = {0, job->total};
    double work = fitcl_job_work(job, all), sum = 0, so_far = 0;
    for (size_t i = 0; i <= team->member_count; i++)
        sum += team->portions[i];
    for (size_t i = 0; i < team->member_count; i++) {
        if (team->portions[i] <= 0)
            continue;
        fitcl_mpi_member *member = &team->members[i];
        fitcl_mpi_stake *stake = &member->stakes[fitcl_mpi_job_index(team, job)];
        so_far += team->portions[i];
        if (at_once) {
            stake->unsent =
                (fitcl_range){job->cursor, fitcl_job_cut(job, all, work * so_far / sum)};
            job->cursor = stake->unsent.end;
            continue;
        }
        /* A rank of unknown speed starts with one wave. */
        double first = member->pace.rate > 0 ? FIRST_FRACTION * work * team->portions[i] / sum : 0;
        stake->unsent = take(member, job, first);
        stake->claims_more = true;
        job->elsewhere = fraction_elsewhere(team->portions[team->member_count], sum);
    }
}

void fitcl_mpi_claim_first(fitcl_mpi_team *team, fitcl_job *job)
{
    const fitcl_evaluator *evaluator = team->evaluator;
    const bool fixed = evaluator->options.weights != NULL;
    const bool measured =
        !fixed && portion_by_pace(team, job, fitcl_job_work(job, (fitcl_range){0, job->total}));
    if (!measured) {
        for (size_t i = 0; i < team->member_count; i++)
            team->portions[i] = fixed ? team->members[i].weight : 1;
        team->portions[team->member_count] = fixed ? fitcl_mpi_weight(evaluator) : 1;
    }
    size_t waves = fitcl_mpi_wave(evaluator);
    for (size_t i = 0; i < team->member_count; i++)
        waves += team->portions[i] > 0 ? team->members[i].wave : 0;
    deal(team, job,
         fixed || job->total < WAVES_IN_A_LONG_BATCH * waves ||
             (measured && job->expected_seconds < LONG_BATCH_SECONDS));
}

static fitcl_range claim_more(const fitcl_mpi_team *team, const fitcl_mpi_member *member,
                              fitcl_job *job)
{
    const fitcl_pace pace = pace_from_here(member);
    if (pace.rate == 0)
        return member->away ? (fitcl_range){0, 0} : take(member, job, 0);
    /* Whoever has not been measured may be as fast as this rank. */
    double own = own_pace(team->evaluator).rate, all = own = own > 0 ? own : pace.rate;
    for (size_t i = 0; i < team->member_count; i++) {
        const fitcl_mpi_member *other = &team->members[i];
        if (other->stakes[fitcl_mpi_job_index(team, job)].claims_more)
            all += other->pace.rate > 0 ? other->pace.rate : pace.rate;
    }
    job->elsewhere = fraction_elsewhere(own, all);
    const fitcl_range rest = {job->cursor, job->total};
    double remaining = fitcl_job_work(job, rest), fair = remaining * pace.rate / all;
    double claim = fmax(fitcl_split_claim(&pace, all, remaining, job->expected_seconds),
                        (double)member->wave * remaining / (double)(rest.end - rest.begin));
    /* The last claims are left to those that are free by then. */
    return member->away && claim > 0.75 * fair ? (fitcl_range){0, 0} : take(member, job, claim);
}

static size_t order_bytes(const fitcl_mpi_team *team, const fitcl_job *job, fitcl_range range)
{
    size_t count = range.end - range.begin, each = sizeof(size_t);
    for (size_t i = 0; i < job->sink_count; i++)
        each += job->sinks[i].bytes;
    for (size_t i = 0; i < team->feeds.count; i++)
        each += team->feeds.items[i].per_individual ? team->feeds.items[i].bytes : 0;
    return count * each +
           job->genome_bytes * (job->descriptor->ragged ? fitcl_job_genes(job, range) : count);
}

/* An order cannot be called back, so its time bounds that of a cancellation. */
static size_t order_length(const fitcl_mpi_team *team, const fitcl_mpi_member *member,
                           const fitcl_job *job, fitcl_range range)
{
    size_t count = range.end - range.begin;
    if (member->pace.rate > 0) {
        double work = member->pace.rate * team->evaluator->options.launch_seconds;
        size_t end = fitcl_job_cut(job, range, work);
        if (end < range.end)
            count =
                fitcl_min(count, fitcl_max((end - range.begin) / member->wave, 1) * member->wave);
    }
    /* A rank with many compute units gets enough to fill them, within reason. */
    for (;; count = fitcl_divide_up(count, 2)) {
        size_t bytes = order_bytes(team, job, (fitcl_range){range.begin, range.begin + count});
        if (count == 1 || bytes <= (count > member->wave ? 1 : 32) * (size_t)LARGEST_ORDER_BYTES)
            return count;
    }
}

fitcl_range fitcl_mpi_claim_next(fitcl_mpi_team *team, fitcl_mpi_member *member, fitcl_job *job)
{
    fitcl_mpi_stake *stake = &member->stakes[fitcl_mpi_job_index(team, job)];
    fitcl_range *unsent = &stake->unsent;
    if (!job->status && unsent->begin == unsent->end && stake->claims_more &&
        job->cursor < job->total)
        *unsent = claim_more(team, member, job);
    if (job->status || unsent->begin == unsent->end)
        return (fitcl_range){0, 0};
    size_t begin = unsent->begin;
    unsent->begin += order_length(team, member, job, *unsent);
    return (fitcl_range){begin, unsent->begin};
}

void fitcl_mpi_review(fitcl_mpi_team *team, const fitcl_job *job)
{
    double *foreseen = &team->foreseen[fitcl_mpi_job_index(team, job)];
    double late = fmin(fmax(job->finished - job->submitted - *foreseen, 0), LONGEST_DELAY);
    if (*foreseen > 0 && !job->status)
        team->delay += (late - team->delay) / 4;
    *foreseen = 0;
}

void fitcl_mpi_measure(const fitcl_mpi_team *team, fitcl_mpi_member *member,
                       const fitcl_mpi_parcel *parcel)
{
    double device_seconds = 0;
    for (size_t i = 0; i < member->device_count; i++)
        device_seconds = fmax(device_seconds, member->latest[i].seconds);
    fitcl_pace_record(&member->pace, fitcl_job_work(parcel->job, parcel->range),
                      fmax(team->reply.seconds, device_seconds), device_seconds);
    /* Follows the least seen: rank 0 is late to look whenever its caller has other things to do. */
    if (parcel->sent > 0)
        member->round_trip = fmin(fmax(team->last_event - parcel->sent - team->reply.seconds, 0),
                                  1.1 * member->round_trip + 1e-6);
}

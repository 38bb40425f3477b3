#include "evaluator/schedule.h"

#include "base/checked.h"

#include <math.h>

/* Waking a device's thread and being woken by it. The caller's thread serves one device itself. */
static const double HANDOVER_SECONDS = 60e-6;
/* A device that gets no work is measured again after this many batches. */
enum { IDLE_JOBS_BEFORE_PROBE = 128 };

void fitcl_share_push(fitcl_share *share, fitcl_range range)
{
    if (range.begin == range.end)
        return;
    fitcl_range *top = share->range_count ? &share->ranges[share->range_count - 1] : NULL;
    if (top && top->begin == range.end)
        top->begin = range.begin;
    else
        share->ranges[share->range_count++] = range;
}

/* Moves about `work` from the start of `from` to the worker, in whole groups where it can. */
static void take(const fitcl_worker *worker, fitcl_job *job, fitcl_range *from, double work)
{
    size_t count = fitcl_max(fitcl_job_cut(job, *from, work) - from->begin, 1);
    size_t granule = fitcl_max(worker->pipeline->granule, 1);
    if (count > granule)
        count = fitcl_round_up(count - granule / 2, granule);
    size_t end = from->begin + fitcl_min(count, from->end - from->begin);
    fitcl_share_push(&job->shares[worker->index], (fitcl_range){from->begin, end});
    from->begin = end;
}

static void take_unclaimed(const fitcl_worker *worker, fitcl_job *job, double work)
{
    fitcl_range rest = {job->cursor, job->total};
    take(worker, job, &rest, work);
    job->cursor = rest.begin;
}

/* All that is unclaimed at once, in the given proportions, so that it repeats exactly. */
static void deal_all(fitcl_evaluator *evaluator, fitcl_job *job, const double *portions)
{
    double sum = 0, so_far = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        sum += portions[i];
    const fitcl_range all = {job->cursor, job->total};
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        if (portions[i] <= 0)
            continue;
        so_far += portions[i];
        size_t end = fitcl_job_cut(job, all, fitcl_job_work(job, all) * (so_far / sum));
        fitcl_share_push(&job->shares[i], (fitcl_range){job->cursor, end});
        job->shares[i].takes_part = true;
        job->cursor = end;
    }
}

static void portion_by_weight(fitcl_evaluator *evaluator)
{
    double sum = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        const fitcl_worker *worker = &evaluator->workers[i];
        sum += evaluator->portions[i] = fitcl_worker_in_use(worker) ? worker->weight : 0;
    }
    /* The devices that had the weight are gone. */
    for (size_t i = 0; sum == 0 && i < evaluator->worker_count; i++)
        evaluator->portions[i] = fitcl_worker_in_use(&evaluator->workers[i]);
}

static size_t largest_portion(const fitcl_evaluator *evaluator)
{
    size_t largest = 0;
    for (size_t i = 1; i < evaluator->worker_count; i++)
        if (evaluator->portions[i] > evaluator->portions[largest])
            largest = i;
    return largest;
}

/* False while a device in use has not been measured. */
static bool portion_by_pace(fitcl_evaluator *evaluator, fitcl_job *job, double work)
{
    fitcl_pace *paces = evaluator->paces;
    size_t best = 0;
    double best_seconds = INFINITY;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        const fitcl_worker *worker = &evaluator->workers[i];
        paces[i] = fitcl_worker_in_use(worker) ? worker->pace : (fitcl_pace){0};
        if (fitcl_worker_in_use(worker) && paces[i].rate == 0)
            return false;
        if (paces[i].rate > 0 && paces[i].latency + work / paces[i].rate < best_seconds) {
            best_seconds = paces[i].latency + work / paces[i].rate;
            best = i;
        }
    }
    for (size_t i = 0; i < evaluator->worker_count; i++)
        paces[i].latency += i == best ? 0 : HANDOVER_SECONDS;
    job->expected_seconds =
        fitcl_split_by_pace(paces, evaluator->worker_count, work, evaluator->portions);

    double one_individual = fitcl_job_work(job, (fitcl_range){0, job->total}) / (double)job->total;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        double *portion = &evaluator->portions[i];
        if (i == best)
            *portion = fmax(*portion, one_individual);
        else if (*portion > 0 &&
                 *portion < one_individual * fmax((double)worker->pipeline->granule / 2, 1))
            *portion = 0;
        worker->idle_jobs = *portion > 0 ? 0 : worker->idle_jobs + 1;
        if (paces[i].rate > 0 && worker->idle_jobs >= IDLE_JOBS_BEFORE_PROBE) {
            *portion = fmin(work / 2, fmax(paces[i].rate * job->expected_seconds, one_individual));
            worker->idle_jobs = 0;
        }
    }
    return true;
}

/* Deals out a `fraction` of each portion; the rest goes to whoever is free. */
static void deal_first_claims(fitcl_evaluator *evaluator, fitcl_job *job, double work,
                              double fraction)
{
    double sum = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++)
        sum += evaluator->portions[i];
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        job->shares[i].takes_part = evaluator->portions[i] > 0;
        if (job->shares[i].takes_part && job->cursor < job->total)
            take_unclaimed(&evaluator->workers[i], job,
                           work * fraction * evaluator->portions[i] / sum);
    }
}

fitcl_worker *fitcl_schedule_start(fitcl_evaluator *evaluator, fitcl_job *job, fitcl_worker *only)
{
    double work =
        fitcl_job_work(job, (fitcl_range){job->cursor, job->total}) * (1 - job->elsewhere);
    portion_by_weight(evaluator);
    for (size_t i = 0; only && i < evaluator->worker_count; i++)
        evaluator->portions[i] = i == only->index;
    bool adapts = !only && !evaluator->options.weights && evaluator->worker_count > 1 && work > 0;
    bool measured = adapts && portion_by_pace(evaluator, job, work);
    /* With too few individuals for all, those devices go first that have yet to be measured. */
    for (size_t i = 0; adapts && !measured && i < evaluator->worker_count; i++)
        if (job->total < evaluator->worker_count && evaluator->workers[i].pace.rate > 0)
            evaluator->portions[i] = 0;

    size_t sharers = 0, waves = 0;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        job->shares[i].can_stand_in = !only && fitcl_worker_in_use(&evaluator->workers[i]);
        sharers += evaluator->portions[i] > 0;
        waves += evaluator->portions[i] > 0 ? evaluator->workers[i].pipeline->least_wave : 0;
    }
    /* Correcting the split on the way takes further launches, which only a long batch repays. */
    bool is_long =
        job->total >= 4 * waves && (!measured || job->expected_seconds > 40 * HANDOVER_SECONDS);
    if (job->elsewhere > 0)
        deal_first_claims(evaluator, job, work, 0.25);
    else if (adapts && sharers > 1 && is_long)
        deal_first_claims(evaluator, job, work, measured ? 0.5 : 0.125);
    else
        deal_all(evaluator, job, evaluator->portions);
    return &evaluator->workers[largest_portion(evaluator)];
}

static fitcl_share *find_abandoned(const fitcl_evaluator *evaluator, const fitcl_job *job)
{
    for (size_t i = 0; i < evaluator->worker_count; i++)
        if (job->shares[i].failed && job->shares[i].range_count)
            return &job->shares[i];
    return NULL;
}

bool fitcl_schedule_has_work(const fitcl_worker *worker, const fitcl_job *job)
{
    const fitcl_share *share = &job->shares[worker->index];
    return !job->status && share->takes_part &&
           (share->range_count || job->cursor < job->total ||
            find_abandoned(worker->evaluator, job));
}

static double next_claim(const fitcl_worker *worker, const fitcl_job *job, fitcl_range from)
{
    const fitcl_evaluator *evaluator = worker->evaluator;
    double total_rate = 0, sharers = 0, remaining = fitcl_job_work(job, from);
    bool all_measured = true;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        if (!job->shares[i].takes_part)
            continue;
        total_rate += evaluator->workers[i].pace.rate;
        all_measured &= evaluator->workers[i].pace.rate > 0;
        sharers++;
    }
    if (sharers < 2 && job->elsewhere == 0)
        return remaining;
    total_rate /= 1 - job->elsewhere;
    sharers /= 1 - job->elsewhere;
    double claim = all_measured ? fitcl_split_claim(&worker->pace, total_rate, remaining,
                                                    job->expected_seconds)
                                : remaining / sharers / 2;
    double one_individual = remaining / (double)(from.end - from.begin);
    return fmax(claim, one_individual * (double)worker->pipeline->least_wave);
}

bool fitcl_schedule_claim(fitcl_worker *worker, fitcl_job *job)
{
    if (!fitcl_schedule_has_work(worker, job))
        return false;
    if (job->shares[worker->index].range_count)
        return true;
    fitcl_share *abandoned = find_abandoned(worker->evaluator, job);
    if (abandoned) {
        fitcl_range *range = &abandoned->ranges[abandoned->range_count - 1];
        take(worker, job, range, next_claim(worker, job, *range));
        abandoned->range_count -= range->begin == range->end;
    } else {
        take_unclaimed(worker, job,
                       next_claim(worker, job, (fitcl_range){job->cursor, job->total}));
    }
    return true;
}

void fitcl_schedule_stop(fitcl_job *job, const fitcl_error *why)
{
    if (!job->status && job->done < job->total)
        job->status = fitcl_error_pass(&job->error, why);
}

void fitcl_schedule_withdraw(fitcl_worker *worker, fitcl_job *job, const fitcl_error *why)
{
    fitcl_evaluator *evaluator = worker->evaluator;
    fitcl_share *share = &job->shares[worker->index];
    share->failed = true;
    share->takes_part = false;
    share->failure = *why;
    bool someone_remains = false;
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_share *other = &job->shares[i];
        other->takes_part |= other->can_stand_in && !other->failed;
        someone_remains |= other->takes_part;
    }
    if (!someone_remains)
        fitcl_schedule_stop(job, why);
    fitcl_schedule_wake(evaluator, job);
}

void fitcl_schedule_wake(fitcl_evaluator *evaluator, const fitcl_job *job)
{
    for (size_t i = 0; i < evaluator->worker_count; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        if (!worker->borrowed && !worker->serving && fitcl_schedule_has_work(worker, job))
            pthread_cond_signal(&worker->wake);
    }
    pthread_cond_signal(&evaluator->changed);
}

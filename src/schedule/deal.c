/*
 * A short batch is dealt out at once, by the scorers' paces. In a long one each starts on a part of
 * its share, and claims more whenever it is free.
 */
#include "schedule/deal.h"

#include "base/checked.h"

#include <math.h>

/* Waking a device's thread and being woken by it. The caller's thread serves one device itself. */
static const double HANDOVER_SECONDS = 60e-6;
/* Correcting the split on the way takes further launches or messages, which only these repay. */
static const double LONG_BATCH_SECONDS = 2.4e-3, LONG_SPREAD_SECONDS = 10e-3;
/* Waking sleeping ranks costs less than this. Any more has another cause, such as the caller. */
static const double LONGEST_DELAY = 2e-3;
enum {
    IDLE_JOBS_BEFORE_PROBE = 128, /* a scorer that gets no work is then measured again */
    WAVES_IN_A_LONG_BATCH = 4,
};

static bool is_dealt_to(const fitcl_scorer *scorer)
{
    return scorer->in_use && !scorer->is_reserve;
}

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

/* Moves about `work` from the start of `from` to the scorer, in whole granules where it can. */
static void take(fitcl_job *job, fitcl_scorer *scorer, fitcl_range *from, double work)
{
    size_t count = fitcl_job_cut(job, *from, work) - from->begin;
    count = fitcl_max(count, scorer->is_remote ? scorer->wave : 1);
    const size_t granule = fitcl_max(scorer->granule, 1);
    if (count > granule)
        count = fitcl_round_up(count - granule / 2, granule);
    size_t end = from->begin + fitcl_min(count, fitcl_range_length(*from));
    fitcl_share_push(&scorer->shares[job->index], (fitcl_range){from->begin, end});
    from->begin = end;
}

static double sum_of_shares(const fitcl_schedule *schedule)
{
    double sum = 0;
    FOR_EACH_SCORER (scorer, schedule)
        sum += scorer->share_size;
    return sum;
}

/* In the proportions of the shares' sizes, so that it repeats exactly. */
static void deal_all(fitcl_schedule *schedule, fitcl_job *job, double work)
{
    const fitcl_range all = {0, job->total};
    double sum = sum_of_shares(schedule), so_far = 0;
    FOR_EACH_SCORER (scorer, schedule) {
        if (scorer->share_size <= 0)
            continue;
        so_far += scorer->share_size;
        size_t end = fitcl_job_cut(job, all, work * (so_far / sum));
        fitcl_share_push(&scorer->shares[job->index], (fitcl_range){job->cursor, end});
        job->cursor = end;
    }
}

/* Deals out `work` of the job; the rest goes to whoever is free. */
static void deal_some(fitcl_schedule *schedule, fitcl_job *job, double work)
{
    fitcl_range rest = {0, job->total};
    double sum = sum_of_shares(schedule);
    FOR_EACH_SCORER (scorer, schedule) {
        /* An order cannot be called back, so a rank of unknown speed starts with the least. */
        bool is_unknown = scorer->is_remote && scorer->pace.rate == 0;
        if (scorer->share_size > 0 && rest.begin < rest.end)
            take(job, scorer, &rest, is_unknown ? 0 : work * scorer->share_size / sum);
    }
    job->cursor = rest.begin;
}

static void size_by_weight(fitcl_schedule *schedule, const fitcl_scorer *only)
{
    bool is_fixed = schedule->options->weights;
    FOR_EACH_SCORER (scorer, schedule)
        scorer->share_size = only                   ? scorer == only
                             : !is_dealt_to(scorer) ? 0
                             : is_fixed             ? scorer->weight
                                                    : 1;
    if (sum_of_shares(schedule) > 0)
        return;
    /* The devices that had the weight are gone. */
    FOR_EACH_SCORER (scorer, schedule)
        scorer->share_size = is_dealt_to(scorer);
}

static fitcl_pace pace_from_here(const fitcl_scorer *scorer)
{
    fitcl_pace pace = is_dealt_to(scorer) ? scorer->pace : (fitcl_pace){0};
    pace.latency += scorer->round_trip;
    return pace;
}

/* The device that would be the first to finish alone. NULL while a scorer has not been measured. */
static const fitcl_scorer *find_best(const fitcl_schedule *schedule, double work)
{
    const fitcl_scorer *best = NULL;
    double best_seconds = INFINITY;
    FOR_EACH_SCORER (scorer, schedule) {
        if (!is_dealt_to(scorer))
            continue;
        if (scorer->pace.rate == 0)
            return NULL;
        double seconds = scorer->pace.latency + work / scorer->pace.rate;
        if (!scorer->is_remote && seconds < best_seconds) {
            best_seconds = seconds;
            best = scorer;
        }
    }
    return best;
}

/* Fills the shares' sizes with which all finish together. Ranks are left out unless they pay. */
static double split(fitcl_schedule *schedule, const fitcl_scorer *best, double work)
{
    fitcl_pace *paces = schedule->paces.data;
    double *sizes = schedule->share_sizes.data;
    size_t count = 0, devices = 0;
    FOR_EACH_SCORER (scorer, schedule) {
        paces[count] = pace_from_here(scorer);
        paces[count++].latency += scorer == best || scorer->is_remote ? 0 : HANDOVER_SECONDS;
        devices += !scorer->is_remote;
    }
    double here = fitcl_split_by_pace(paces, devices, work, sizes);
    bool spreads =
        count > devices && fitcl_split_by_pace(paces, count, work, sizes) + schedule->delay < here;
    double seconds = fitcl_split_by_pace(paces, spreads ? count : devices, work, sizes);
    FOR_EACH_SCORER (scorer, schedule)
        scorer->share_size = scorer->is_remote && !spreads ? 0 : *sizes++;
    return seconds;
}

static void size_by_pace(fitcl_schedule *schedule, fitcl_job *job, const fitcl_scorer *best,
                         double work)
{
    job->expected_seconds = split(schedule, best, work);
    double one_individual = work / (double)job->total;
    FOR_EACH_SCORER (scorer, schedule) {
        if (scorer == best)
            scorer->share_size = fmax(scorer->share_size, one_individual);
        else if (scorer->share_size < one_individual * fmax((double)scorer->granule / 2, 1))
            scorer->share_size = 0;
        scorer->idle_jobs = scorer->share_size > 0 ? 0 : scorer->idle_jobs + 1;
        /* What made it look slow may have passed. */
        if (is_dealt_to(scorer) && scorer->idle_jobs >= IDLE_JOBS_BEFORE_PROBE) {
            scorer->share_size =
                fmin(work / 2, fmax(scorer->pace.rate * job->expected_seconds, one_individual));
            scorer->idle_jobs = 0;
        }
        job->is_spread |= scorer->is_remote && scorer->share_size > 0;
    }
}

void fitcl_deal_first(fitcl_schedule *schedule, fitcl_job *job, const fitcl_scorer *only)
{
    const size_t total = job->total;
    const double work = fitcl_job_work(job, (fitcl_range){0, total});
    bool adapts = !only && !schedule->options->weights && schedule->scorer_count > 1 && total;
    const fitcl_scorer *best = adapts ? find_best(schedule, work) : NULL;
    if (best)
        size_by_pace(schedule, job, best, work);
    else
        size_by_weight(schedule, only);

    size_t sharers = 0, waves = 0;
    bool has_ranks = false;
    FOR_EACH_SCORER (scorer, schedule) {
        /* With too few individuals for all, those go first that have yet to be measured. */
        if (adapts && !best && total < schedule->scorer_count && scorer->pace.rate > 0)
            scorer->share_size = 0;
        fitcl_share *share = &scorer->shares[job->index];
        share->can_stand_in = (!only || (only->is_reserve && !job->is_quiet)) &&
                              is_dealt_to(scorer) && !scorer->is_remote;
        share->takes_part = scorer->share_size > 0;
        sharers += share->takes_part;
        waves += share->takes_part ? scorer->wave : 0;
        has_ranks |= share->takes_part && scorer->is_remote;
    }
    bool is_long =
        total >= WAVES_IN_A_LONG_BATCH * waves &&
        (!best || job->expected_seconds > (has_ranks ? LONG_SPREAD_SECONDS : LONG_BATCH_SECONDS));
    if (adapts && sharers > 1 && is_long)
        deal_some(schedule, job, work * (has_ranks ? 0.25 : best ? 0.5 : 0.125));
    else
        deal_all(schedule, job, work);
}

void fitcl_deal_more(const fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                     fitcl_range *from, bool can_wait)
{
    const fitcl_pace pace = pace_from_here(scorer);
    double total_rate = 0, sharers = 0, remaining = fitcl_job_work(job, *from);
    FOR_EACH_SCORER (other, schedule) {
        if (!other->shares[job->index].takes_part)
            continue;
        /* Whoever has not been measured may be as fast as this one. */
        total_rate += other->pace.rate > 0 ? other->pace.rate : pace.rate;
        sharers++;
    }
    double claim = sharers < 2 ? remaining
                   : pace.rate > 0
                       ? fitcl_split_claim(&pace, total_rate, remaining, job->expected_seconds)
                       : remaining / sharers / 2;
    claim = fmax(claim, remaining / (double)fitcl_range_length(*from) * (double)scorer->wave);
    if (!can_wait || (pace.rate > 0 && claim <= 0.75 * remaining * pace.rate / total_rate))
        take(job, scorer, from, claim);
}

void fitcl_deal_review(fitcl_schedule *schedule, const fitcl_job *job)
{
    double late = job->finished - job->submitted - job->expected_seconds;
    if (job->is_spread && !job->status)
        schedule->delay += (fmin(fmax(late, 0), LONGEST_DELAY) - schedule->delay) / 4;
}

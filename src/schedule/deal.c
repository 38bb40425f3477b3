/*
 * A short batch is dealt out at once, by the scorers' paces. In a long one each starts on a part of
 * its portion, and claims more whenever it is free.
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
static void take(fitcl_ledger *ledger, fitcl_scorer *scorer, fitcl_range *from, double work)
{
    size_t count = fitcl_job_cut(&ledger->job, *from, work) - from->begin;
    count = fitcl_max(count, scorer->is_remote ? scorer->wave : 1);
    const size_t granule = fitcl_max(scorer->granule, 1);
    if (count > granule)
        count = fitcl_round_up(count - granule / 2, granule);
    size_t end = from->begin + fitcl_min(count, fitcl_range_length(*from));
    fitcl_share_push(&scorer->shares[ledger->index], (fitcl_range){from->begin, end});
    from->begin = end;
}

static double sum_of_portions(const fitcl_schedule *schedule)
{
    double sum = 0;
    FOR_EACH_SCORER (scorer, schedule)
        sum += scorer->portion;
    return sum;
}

/* In the proportions of the portions, so that it repeats exactly. */
static void deal_all(fitcl_schedule *schedule, fitcl_ledger *ledger, double work)
{
    const fitcl_range all = {0, ledger->job.total};
    double sum = sum_of_portions(schedule), so_far = 0;
    FOR_EACH_SCORER (scorer, schedule) {
        if (scorer->portion <= 0)
            continue;
        so_far += scorer->portion;
        size_t end = fitcl_job_cut(&ledger->job, all, work * (so_far / sum));
        fitcl_share_push(&scorer->shares[ledger->index], (fitcl_range){ledger->cursor, end});
        ledger->cursor = end;
    }
}

/* Deals out `work` of the job; the rest goes to whoever is free. */
static void deal_some(fitcl_schedule *schedule, fitcl_ledger *ledger, double work)
{
    fitcl_range rest = {0, ledger->job.total};
    double sum = sum_of_portions(schedule);
    FOR_EACH_SCORER (scorer, schedule) {
        /* An order cannot be called back, so a rank of unknown speed starts with the least. */
        bool is_unknown = scorer->is_remote && scorer->pace.rate == 0;
        if (scorer->portion > 0 && rest.begin < rest.end)
            take(ledger, scorer, &rest, is_unknown ? 0 : work * scorer->portion / sum);
    }
    ledger->cursor = rest.begin;
}

static void portion_by_weight(fitcl_schedule *schedule, const fitcl_scorer *only)
{
    bool is_fixed = schedule->options->weights;
    FOR_EACH_SCORER (scorer, schedule)
        scorer->portion = only                   ? scorer == only
                          : !is_dealt_to(scorer) ? 0
                          : is_fixed             ? scorer->weight
                                                 : 1;
    if (sum_of_portions(schedule) > 0)
        return;
    /* The devices that had the weight are gone. */
    FOR_EACH_SCORER (scorer, schedule)
        scorer->portion = is_dealt_to(scorer);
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

/* Fills the portions with which all finish together. Ranks are left out unless they pay. */
static double split(fitcl_schedule *schedule, const fitcl_scorer *best, double work)
{
    fitcl_pace *paces = schedule->paces.data;
    double *portions = schedule->portions.data;
    size_t count = 0, devices = 0;
    FOR_EACH_SCORER (scorer, schedule) {
        paces[count] = pace_from_here(scorer);
        paces[count++].latency += scorer == best || scorer->is_remote ? 0 : HANDOVER_SECONDS;
        devices += !scorer->is_remote;
    }
    double here = fitcl_split_by_pace(paces, devices, work, portions);
    bool spreads = count > devices &&
                   fitcl_split_by_pace(paces, count, work, portions) + schedule->delay < here;
    double seconds = fitcl_split_by_pace(paces, spreads ? count : devices, work, portions);
    FOR_EACH_SCORER (scorer, schedule)
        scorer->portion = scorer->is_remote && !spreads ? 0 : *portions++;
    return seconds;
}

static void portion_by_pace(fitcl_schedule *schedule, fitcl_ledger *ledger,
                            const fitcl_scorer *best, double work)
{
    ledger->expected_seconds = split(schedule, best, work);
    double one_individual = work / (double)ledger->job.total;
    FOR_EACH_SCORER (scorer, schedule) {
        if (scorer == best)
            scorer->portion = fmax(scorer->portion, one_individual);
        else if (scorer->portion < one_individual * fmax((double)scorer->granule / 2, 1))
            scorer->portion = 0;
        scorer->idle_jobs = scorer->portion > 0 ? 0 : scorer->idle_jobs + 1;
        /* What made it look slow may have passed. */
        if (is_dealt_to(scorer) && scorer->idle_jobs >= IDLE_JOBS_BEFORE_PROBE) {
            scorer->portion =
                fmin(work / 2, fmax(scorer->pace.rate * ledger->expected_seconds, one_individual));
            scorer->idle_jobs = 0;
        }
        ledger->is_spread |= scorer->is_remote && scorer->portion > 0;
    }
}

void fitcl_deal_first(fitcl_schedule *schedule, fitcl_ledger *ledger, const fitcl_scorer *only)
{
    const size_t total = ledger->job.total;
    const double work = fitcl_job_work(&ledger->job, (fitcl_range){0, total});
    bool adapts = !only && !schedule->options->weights && schedule->scorer_count > 1 && total;
    const fitcl_scorer *best = adapts ? find_best(schedule, work) : NULL;
    if (best)
        portion_by_pace(schedule, ledger, best, work);
    else
        portion_by_weight(schedule, only);

    size_t sharers = 0, waves = 0;
    bool has_ranks = false;
    FOR_EACH_SCORER (scorer, schedule) {
        /* With too few individuals for all, those go first that have yet to be measured. */
        if (adapts && !best && total < schedule->scorer_count && scorer->pace.rate > 0)
            scorer->portion = 0;
        fitcl_share *share = &scorer->shares[ledger->index];
        share->can_stand_in = (!only || (only->is_reserve && !ledger->quiet)) &&
                              is_dealt_to(scorer) && !scorer->is_remote;
        share->takes_part = scorer->portion > 0;
        sharers += share->takes_part;
        waves += share->takes_part ? scorer->wave : 0;
        has_ranks |= share->takes_part && scorer->is_remote;
    }
    bool is_long = total >= WAVES_IN_A_LONG_BATCH * waves &&
                   (!best || ledger->expected_seconds >
                                 (has_ranks ? LONG_SPREAD_SECONDS : LONG_BATCH_SECONDS));
    if (adapts && sharers > 1 && is_long)
        deal_some(schedule, ledger, work * (has_ranks ? 0.25 : best ? 0.5 : 0.125));
    else
        deal_all(schedule, ledger, work);
}

void fitcl_deal_more(const fitcl_schedule *schedule, fitcl_ledger *ledger, fitcl_scorer *scorer,
                     fitcl_range *from, bool can_wait)
{
    const fitcl_pace pace = pace_from_here(scorer);
    double total_rate = 0, sharers = 0, remaining = fitcl_job_work(&ledger->job, *from);
    FOR_EACH_SCORER (other, schedule) {
        if (!other->shares[ledger->index].takes_part)
            continue;
        /* Whoever has not been measured may be as fast as this one. */
        total_rate += other->pace.rate > 0 ? other->pace.rate : pace.rate;
        sharers++;
    }
    double claim = sharers < 2 ? remaining
                   : pace.rate > 0
                       ? fitcl_split_claim(&pace, total_rate, remaining, ledger->expected_seconds)
                       : remaining / sharers / 2;
    claim = fmax(claim, remaining / (double)fitcl_range_length(*from) * (double)scorer->wave);
    if (!can_wait || (pace.rate > 0 && claim <= 0.75 * remaining * pace.rate / total_rate))
        take(ledger, scorer, from, claim);
}

void fitcl_deal_review(fitcl_schedule *schedule, const fitcl_ledger *ledger)
{
    double late = ledger->finished - ledger->submitted - ledger->expected_seconds;
    if (ledger->is_spread && !ledger->status)
        schedule->delay += (fmin(fmax(late, 0), LONGEST_DELAY) - schedule->delay) / 4;
}

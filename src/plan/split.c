#include "plan/split.h"

#include <math.h>

static const double USUAL_LATENCY = 50e-6, SHORTEST_SLICE = 1e-7;
static const double MEMORY = 0.75; /* the weight that earlier slices keep at each new one */

void fitcl_pace_record(fitcl_pace *pace, double work, double wall_seconds, double device_seconds)
{
    double seconds;
    if (pace->rate == 0) {
        /* The first launch may wait for the runtime to generate code. */
        pace->latency = USUAL_LATENCY;
        seconds = device_seconds > 0 ? device_seconds : wall_seconds;
    } else {
        /* Follows the least overhead seen, since noise only ever adds to it. */
        double overhead = fmax(wall_seconds - device_seconds, 0);
        pace->latency = fmin(overhead, fmin(1.1 * pace->latency + 1e-6, 20 * USUAL_LATENCY));
        seconds = wall_seconds - pace->latency;
    }
    seconds = fmax(seconds, SHORTEST_SLICE);
    /* Far faster than expected: what came before was disturbed, so forget it. */
    double kept = work / seconds > 2 * pace->rate && seconds > pace->latency ? 0 : MEMORY;
    pace->recent_work = kept * pace->recent_work + work;
    pace->recent_seconds = kept * pace->recent_seconds + seconds;
    pace->rate = pace->recent_work / pace->recent_seconds;
}

double fitcl_split_by_pace(const fitcl_pace *paces, size_t count, double work, double *shares)
{
    /* Each round drops the devices that start too late, which can only bring the finish forward. */
    double finish = INFINITY;
    for (size_t round = 0; round < count; round++) {
        double rate = 0, lost_work = 0;
        for (size_t i = 0; i < count; i++) {
            if (paces[i].latency < finish) {
                rate += paces[i].rate;
                lost_work += paces[i].rate * paces[i].latency;
            }
        }
        if (rate == 0 || (work + lost_work) / rate >= finish)
            break;
        finish = (work + lost_work) / rate;
    }
    for (size_t i = 0; i < count; i++)
        shares[i] = paces[i].rate > 0 ? paces[i].rate * fmax(finish - paces[i].latency, 0) : 0;
    return finish;
}

double fitcl_split_claim(const fitcl_pace *pace, double total_rate, double remaining,
                         double batch_seconds)
{
    double fair = total_rate > 0 ? remaining * pace->rate / total_rate : remaining;
    /* Below this a further launch costs more than the balance that it buys. */
    double least = pace->rate * fmax(10 * pace->latency, 0.02 * batch_seconds);
    return fmin(remaining, fmax(fair / 2, least));
}

/* Sharing a population's work among devices of unequal speed. */
#ifndef FITCL_PLAN_SPLIT_H
#define FITCL_PLAN_SPLIT_H

#include <fitcl/base.h>

/* A slice of `work` takes latency + work / rate seconds. Starts as {0}: not yet measured. */
typedef struct fitcl_pace {
    double rate, latency;
    double recent_work, recent_seconds;
} fitcl_pace;

/* `device_seconds` is the part of `wall_seconds` that the device's own clock accounts for. */
void fitcl_pace_record(fitcl_pace *pace, double work, double wall_seconds, double device_seconds);

/*
 * The shares with which all devices finish together, and the seconds that they then take. A device
 * of rate 0 gets nothing, and so does one that could not start before the others are done.
 */
double fitcl_split_by_pace(const fitcl_pace *paces, size_t count, double work, double *shares);

/*
 * How much of the `remaining` work a device takes next, when the whole batch was expected to take
 * `batch_seconds`. Claims shrink towards the end, so that a wrong estimate costs little.
 */
double fitcl_split_claim(const fitcl_pace *pace, double total_rate, double remaining,
                         double batch_seconds);

#endif

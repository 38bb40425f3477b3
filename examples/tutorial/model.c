/* The fitness function. Both the C compiler and fitcl read this file. */
#include "model.h"

#include <math.h>

double flow_of_day(const double *x, struct valley *valley, const struct day *day)
{
    double water = 0;
    if (day->temperature < x[THAW]) {
        valley->snow += day->rain;
    } else {
        double melt = fmin(valley->snow, x[MELT_RATE] * (day->temperature - x[THAW]));
        valley->snow -= melt;
        water = day->rain + melt;
    }

    double wetness = fmin(valley->soil / x[CAPACITY], 1);
    if (water > 0) {
        double runoff = water * pow(wetness, x[SHAPE]);
        valley->soil += water - runoff;
        valley->surface += runoff;
    }
    if (valley->snow == 0 && day->temperature > 0)
        valley->soil -= x[DRYING] * day->temperature * wetness;

    double seepage = fmin(valley->surface, x[SEEPAGE]);
    valley->surface -= seepage;
    valley->ground += seepage;

    double fast = x[FAST] * valley->surface, slow = x[SLOW] * valley->ground;
    if (valley->surface > x[FLOOD_LEVEL])
        fast += 0.4 * (valley->surface - x[FLOOD_LEVEL]);
    valley->surface -= fast;
    valley->ground -= slow;
    return fast + slow;
}

double misfit(const double *x)
{
    if (x[SLOW] >= x[FAST])
        return 1e9; /* groundwater cannot drain faster than the surface */
    struct valley valley = {.soil = x[CAPACITY] / 2};
    double sum = 0;
    for (int today = 0; today < days; today++) {
        double miss = flow_of_day(x, &valley, &record[today]) - record[today].flow;
        sum += miss * miss;
    }
    return sqrt(sum / days);
}

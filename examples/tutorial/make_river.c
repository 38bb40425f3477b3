/* Prints river.csv: three years of made-up weather, and the flows of known parameters with noise.
 */
#include "model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const double truth[GENES] = {0.5, 3.5, 180, 2.5, 0.2, 1.5, 20, 0.15, 0.03};
    unsigned short state[3] = {1, 2, 3};
    struct valley valley = {.soil = truth[CAPACITY] / 2};
    printf("rain,temperature,flow\n");
    for (int today = 0; today < 3 * 365; today++) {
        struct day day;
        day.temperature =
            round(10 * (1 - 11 * cos(2 * M_PI * today / 365) + 10 * erand48(state))) / 10;
        day.rain = erand48(state) < 0.4 ? round(-90 * log(1 - erand48(state))) / 10 : 0;
        day.flow = flow_of_day(truth, &valley, &day) + 0.2 * erand48(state) - 0.1;
        printf("%g,%g,%.3f\n", day.rain, day.temperature, day.flow);
    }
}

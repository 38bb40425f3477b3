/*
 * Calibrates an SIR epidemic, in which contacts drop on some day, to a table of new cases by day.
 *
 *     fitcl evolve --fitness epidemic.c --variables variables.csv --data cases=cases.csv:cases \
 *         --stall 200 --stats fit.json
 *
 * The table is this model's own output, in whole cases, for contact 0.5, recovery 0.2, seeded 2e-5,
 * closure 35 and remaining 0.3.
 */
#include <math.h>

enum { CONTACT, RECOVERY, SEEDED, CLOSURE, REMAINING, PEOPLE };
enum { DAYS = 80, STEPS_PER_DAY = 4 };

/* Errors are taken between square roots, which gives counts of any size about the same noise. */
double fitness(const double *x, int n, const double *cases)
{
    (void)n;
    double susceptible = 1 - x[SEEDED], infectious = x[SEEDED], sum = 0;
    for (int day = 0; day < DAYS; day++) {
        double contact = x[CONTACT], before = susceptible;
        if (day >= x[CLOSURE])
            contact *= x[REMAINING];
        for (int step = 0; step < STEPS_PER_DAY; step++) {
            double infected = contact * susceptible * infectious / STEPS_PER_DAY;
            susceptible -= infected;
            infectious += infected - x[RECOVERY] * infectious / STEPS_PER_DAY;
        }
        double miss = sqrt((before - susceptible) * x[PEOPLE]) - sqrt(cases[day]);
        sum += miss * miss;
    }
    return sum / DAYS;
}

/* A month's cost of running a battery and a diesel generator by threshold rules. */
#define HOURS 720
#define CAPACITY 200.0 /* kWh */
#define EFFICIENCY 0.93
#define RATING 45.0 /* kW of the generator */

enum generator { STOPPED, WARMING, RUNNING };

#define MIN(a, b) ((a) < (b) ? (a) : (b))

double fitness(const double *rule, int n, const double *load, const double *solar,
               const double *tariff)
{
    const double start_below = rule[0] * CAPACITY, stop_above = rule[1] * CAPACITY;
    const double cheap = rule[2], dear = rule[3], rate = rule[4];
    const int least_run = (int)rule[5];
    enum generator state = STOPPED;
    double stored = CAPACITY / 2, cost = 0;
    int hours_run = 0;

    for (int t = 0; t < HOURS; t++) {
        double need = load[t] - solar[t];

        if (state == STOPPED) {
            if (stored < start_below && tariff[t] > cheap) {
                state = WARMING;
                cost += 4.0;
            }
        } else if (state == WARMING) {
            state = RUNNING;
            hours_run = 0;
        } else {
            need -= RATING;
            cost += 0.28 * RATING;
            if (++hours_run >= least_run && (stored > stop_above || tariff[t] < cheap))
                state = STOPPED;
        }

        if (need < 0) {
            double charge = MIN(MIN(-need, rate), (CAPACITY - stored) / EFFICIENCY);
            stored += charge * EFFICIENCY;
            cost += 0.04 * (need + charge); /* the rest is sold */
        } else if (tariff[t] > dear) {
            double drawn = MIN(MIN(need, rate), stored);
            stored -= drawn;
            cost += tariff[t] * (need - drawn) + 0.02 * drawn;
        } else {
            if (tariff[t] < cheap && stored + rate < CAPACITY) {
                stored += rate * EFFICIENCY;
                need += rate;
            }
            cost += tariff[t] * need;
        }
    }
    return cost;
}

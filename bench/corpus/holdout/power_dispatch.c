/* Fuel cost of a dispatch with valve-point loading, ramp limits and prohibited zones. */
#include <math.h>

#define UNITS 8 /* unit 0 takes up the slack; the others have a gene in [0, 1) each hour */
#define INFEASIBLE 1e7

struct unit {
    double least, most, ramp;
    double a, b, c, e, f;
    double zone[2];
};

static const struct unit units[UNITS] = {
    {100, 680, 250, 550, 8.10, 0.00028, 300, 0.035, {210, 240}},
    {50, 360, 140, 309, 8.10, 0.00056, 200, 0.042, {140, 160}},
    {50, 300, 120, 307, 8.10, 0.00056, 150, 0.042, {210, 235}},
    {60, 180, 60, 240, 7.74, 0.00324, 150, 0.063, {80, 90}},
    {60, 180, 60, 240, 7.74, 0.00324, 150, 0.063, {110, 120}},
    {40, 120, 50, 126, 8.60, 0.00284, 100, 0.084, {75, 85}},
    {55, 120, 50, 126, 8.60, 0.00284, 100, 0.084, {0, 0}},
    {20, 80, 30, 95, 9.20, 0.00410, 80, 0.098, {0, 0}},
};

static double fuel_cost(const struct unit *u, double p)
{
    return u->a + u->b * p + u->c * p * p + fabs(u->e * sin(u->f * (u->least - p)));
}

double fitness(const double *x, int n, const double *demand)
{
    const int hours = n / (UNITS - 1);
    double before[UNITS] = {0};
    double cost = 0, violation = 0;

    for (int h = 0; h < hours; ++h) {
        double power[UNITS];
        power[0] = demand[h];
        for (int g = 1; g < UNITS; ++g) {
            power[g] = units[g].least + *x++ * (units[g].most - units[g].least);
            power[0] -= power[g];
        }
        if (power[0] < units[0].least || power[0] > units[0].most)
            return INFEASIBLE + 1e4 * (hours - h);

        for (int g = 0; g < UNITS; ++g) {
            const struct unit *u = &units[g];
            cost += fuel_cost(u, power[g]);
            if (power[g] > u->zone[0] && power[g] < u->zone[1])
                violation += fmin(power[g] - u->zone[0], u->zone[1] - power[g]);
            if (h > 0 && fabs(power[g] - before[g]) > u->ramp)
                violation += fabs(power[g] - before[g]) - u->ramp;
            before[g] = power[g];
        }
    }
    return cost + 50 * violation;
}

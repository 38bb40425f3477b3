/* Squared error of an SEIR epidemic with a triggered lockdown against daily prevalence, integrated
 * by RK4. */
#include <math.h>

#define DAYS 100 /* observed[DAYS] */
#define STEPS_PER_DAY 2

typedef struct {
    double s, e, i, r;
} State;

typedef struct {
    double beta, sigma, gamma, waning;
} Rates;

static State derivative(State y, const Rates *p)
{
    double infections = p->beta * y.s * y.i;
    State d;
    d.s = -infections + p->waning * y.r;
    d.e = infections - p->sigma * y.e;
    d.i = p->sigma * y.e - p->gamma * y.i;
    d.r = p->gamma * y.i - p->waning * y.r;
    return d;
}

static State advance(State y, State d, double h)
{
    State out = {y.s + h * d.s, y.e + h * d.e, y.i + h * d.i, y.r + h * d.r};
    return out;
}

static State rk4(State y, const Rates *p, double h)
{
    State k1 = derivative(y, p);
    State k2 = derivative(advance(y, k1, h / 2.0), p);
    State k3 = derivative(advance(y, k2, h / 2.0), p);
    State k4 = derivative(advance(y, k3, h), p);

    y = advance(y, k1, h / 6.0);
    y = advance(y, k2, h / 3.0);
    y = advance(y, k3, h / 3.0);
    return advance(y, k4, h / 6.0);
}

double fitness(const double *x, int n, const double *observed)
{
    Rates p = {.beta = x[0], .sigma = x[1], .gamma = x[2], .waning = x[3]};
    State y = {1.0 - x[4], x[4], 0.0, 0.0};
    double error = 0.0;

    for (int day = 0; day < DAYS; day++) {
        if (y.i > x[5])
            p.beta = x[0] * x[6];
        else if (y.i < 0.5 * x[5])
            p.beta = x[0];
        for (int k = 0; k < STEPS_PER_DAY; k++)
            y = rk4(y, &p, 1.0 / STEPS_PER_DAY);
        error += pow(y.i - observed[day], 2);
    }
    return sqrt(error / DAYS);
}

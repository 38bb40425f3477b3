/* Squared error of an SEIR epidemic with a triggered lockdown against daily prevalence, integrated
 * by RK4. */
static inline double square(double v)
{
    return v * v;
}

#define DAYS 100 /* observed[DAYS] */
#define STEPS_PER_DAY 2

struct State {
    double s, e, i, r;
};

struct Rates {
    double beta, sigma, gamma, waning;
};

static inline State derivative(State y, const varying Rates *uniform p)
{
    double infections = p->beta * y.s * y.i;
    State d;
    d.s = -infections + p->waning * y.r;
    d.e = infections - p->sigma * y.e;
    d.i = p->sigma * y.e - p->gamma * y.i;
    d.r = p->gamma * y.i - p->waning * y.r;
    return d;
}

static inline State advance(State y, State d, uniform double h)
{
    State out = {y.s + h * d.s, y.e + h * d.e, y.i + h * d.i, y.r + h * d.r};
    return out;
}

static inline State rk4(State y, const varying Rates *uniform p, uniform double h)
{
    State k1 = derivative(y, p);
    State k2 = derivative(advance(y, k1, h / 2.0d), p);
    State k3 = derivative(advance(y, k2, h / 2.0d), p);
    State k4 = derivative(advance(y, k3, h), p);

    y = advance(y, k1, h / 6.0d);
    y = advance(y, k2, h / 3.0d);
    y = advance(y, k3, h / 3.0d);
    return advance(y, k4, h / 6.0d);
}

static inline double fitness(const varying double *uniform x, uniform int n,
                             const uniform double observed[])
{
    Rates p = {x[0], x[1], x[2], x[3]};
    State y = {1.0d - x[4], x[4], 0.0d, 0.0d};
    double error = 0.0d;

    for (uniform int day = 0; day < DAYS; day++) {
        if (y.i > x[5])
            p.beta = x[0] * x[6];
        else if (y.i < 0.5d * x[5])
            p.beta = x[0];
        for (uniform int k = 0; k < STEPS_PER_DAY; k++)
            y = rk4(y, &p, 1.0d / STEPS_PER_DAY);
        error += square(y.i - observed[day]);
    }
    return __sqrt_varying_double(error / DAYS);
}

/* Mass of a stepped cantilever cut from stock plate, with stress, slenderness, taper and deflection
 * penalties. */
static inline double square(double v)
{
    return v * v;
}

#define SEGMENTS 24 /* load[SEGMENTS], tip first; two genes in [0, 1) a segment */
#define LENGTH 500.0d
#define YOUNG 2.0d7
#define DENSITY 0.00785d
#define MAX_STRESS 14000.0d
#define MAX_DEFLECTION 2.7d
#define STOCKS 8

static const uniform double stock_width[STOCKS] = {2.0d, 2.4d, 2.6d, 2.8d, 3.1d, 3.5d, 4.0d, 5.0d};

static inline double fitness(const varying double *uniform x, uniform int n,
                             const uniform double load[])
{
    uniform const double len = LENGTH / SEGMENTS;
    double mass = 0.0d, penalty = 0.0d, deflection = 0.0d;
    double shear = 0.0d, moment = 0.0d, last_h = 0.0d;

    for (uniform int i = 0; i < n / 2; i++) {
        int k = (int)(x[2 * i] * STOCKS);
        if (k >= STOCKS)
            k = STOCKS - 1;
        double b = stock_width[k];
        double h = 30.0d + 35.0d * x[2 * i + 1];
        double inertia = b * h * h * h / 12.0d;

        mass += DENSITY * b * h * len;
        shear += load[i] + 9.81d * DENSITY * b * h * len;
        moment += shear * len;

        double bending = 6.0d * moment / (b * h * h);
        double tau = 1.5d * shear / (b * h);
        double stress = __sqrt_varying_double(bending * bending + 3.0d * tau * tau);
        if (stress > 3.0d * MAX_STRESS)
            return 1.0d6 * (SEGMENTS - i); /* it breaks here */
        if (stress > MAX_STRESS)
            penalty += square(stress / MAX_STRESS - 1.0d);
        if (h > 20.0d * b)
            penalty += square(h / (20.0d * b) - 1.0d);
        if (i > 0 && h < last_h)
            penalty += 0.01d * (last_h - h);

        deflection += moment * (i + 0.5d) * len * len / (YOUNG * inertia);
        last_h = h;
    }
    if (deflection > MAX_DEFLECTION)
        penalty += deflection / MAX_DEFLECTION - 1.0d;
    return mass + 1000.0d * penalty;
}

/* Mass of a stepped cantilever cut from stock plate, with stress, slenderness, taper and deflection
 * penalties. */
#include <math.h>

#define SEGMENTS 24 /* load[SEGMENTS], tip first; two genes in [0, 1) a segment */
#define LENGTH 500.0
#define YOUNG 2.0e7
#define DENSITY 0.00785
#define MAX_STRESS 14000.0
#define MAX_DEFLECTION 2.7
#define STOCKS 8

static const double stock_width[STOCKS] = {2.0, 2.4, 2.6, 2.8, 3.1, 3.5, 4.0, 5.0};

double fitness(const double *x, int n, const double *load)
{
    const double len = LENGTH / SEGMENTS;
    double mass = 0.0, penalty = 0.0, deflection = 0.0;
    double shear = 0.0, moment = 0.0, last_h = 0.0;

    for (int i = 0; i < n / 2; i++) {
        int k = (int)(x[2 * i] * STOCKS);
        if (k >= STOCKS)
            k = STOCKS - 1;
        double b = stock_width[k];
        double h = 30.0 + 35.0 * x[2 * i + 1];
        double inertia = b * pow(h, 3) / 12.0;

        mass += DENSITY * b * h * len;
        shear += load[i] + 9.81 * DENSITY * b * h * len;
        moment += shear * len;

        double bending = 6.0 * moment / (b * h * h);
        double tau = 1.5 * shear / (b * h);
        double stress = sqrt(bending * bending + 3.0 * tau * tau);
        if (stress > 3.0 * MAX_STRESS)
            return 1.0e6 * (SEGMENTS - i); /* it breaks here */
        if (stress > MAX_STRESS)
            penalty += pow(stress / MAX_STRESS - 1.0, 2);
        if (h > 20.0 * b)
            penalty += pow(h / (20.0 * b) - 1.0, 2);
        if (i > 0 && h < last_h)
            penalty += 0.01 * (last_h - h);

        deflection += moment * (i + 0.5) * len * len / (YOUNG * inertia);
        last_h = h;
    }
    if (deflection > MAX_DEFLECTION)
        penalty += deflection / MAX_DEFLECTION - 1.0;
    return mass + 1000.0 * penalty;
}

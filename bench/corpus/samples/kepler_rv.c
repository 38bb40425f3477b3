/* Chi-square of a one-planet radial-velocity curve, solving Kepler's equation by Newton's method at
 * each epoch. */
#include <math.h>

#define EPOCHS 40 /* when[EPOCHS], velocity[EPOCHS] */
#define TWO_PI 6.28318530717958647692
#define SIGMA 3.0

static double eccentric_anomaly(double M, double e)
{
    double E = e < 0.8 ? M : TWO_PI / 2.0;
    double step = 1.0;
    int iter = 0;

    while (fabs(step) > 1e-12 && iter < 50) {
        step = (E - e * sin(E) - M) / (1.0 - e * cos(E));
        E -= step;
        iter++;
    }
    return E;
}

double fitness(const double *x, int n, const double *when, const double *velocity)
{
    double period = x[0], K = x[1], e = x[2], omega = x[3], t0 = x[4], offset = x[5];
    double chi2 = 0.0;

    for (int i = 0; i < EPOCHS; i++) {
        double M = fmod(TWO_PI * (when[i] - t0) / period, TWO_PI);
        if (M < 0.0)
            M += TWO_PI;
        double E = eccentric_anomaly(M, e);
        double nu = 2.0 * atan2(sqrt(1.0 + e) * sin(E / 2.0), sqrt(1.0 - e) * cos(E / 2.0));
        double model = offset + K * (cos(nu + omega) + e * cos(omega));
        double r = (velocity[i] - model) / SIGMA;
        chi2 += r * r;
    }
    return chi2;
}

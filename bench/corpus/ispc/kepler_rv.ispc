/* Chi-square of a one-planet radial-velocity curve, solving Kepler's equation by Newton's method at
 * each epoch. */

#define EPOCHS 40 /* when[EPOCHS], velocity[EPOCHS] */
#define TWO_PI 6.28318530717958647692d
#define fmod(a, b) ((a)-trunc((a) / (b)) * (b))
#define SIGMA 3.0d

static inline double eccentric_anomaly(double M, double e)
{
    double E = e < 0.8d ? M : TWO_PI / 2.0d;
    double step = 1.0d;
    int iter = 0;

    /* clang-format off */
    while (abs(step) > 1d-12 && iter < 50) {
        /* clang-format on */
        step = (E - e * sin(E) - M) / (1.0d - e * cos(E));
        E -= step;
        iter++;
    }
    return E;
}

static inline double fitness(const varying double *uniform x, uniform int n,
                             const uniform double when[], const uniform double velocity[])
{
    double period = x[0], K = x[1], e = x[2], omega = x[3], t0 = x[4], offset = x[5];
    double chi2 = 0.0d;

    for (uniform int i = 0; i < EPOCHS; i++) {
        double M = fmod(TWO_PI * (when[i] - t0) / period, TWO_PI);
        if (M < 0.0d)
            M += TWO_PI;
        double E = eccentric_anomaly(M, e);
        double nu = 2.0d * atan2(__sqrt_varying_double(1.0d + e) * sin(E / 2.0d),
                                 __sqrt_varying_double(1.0d - e) * cos(E / 2.0d));
        double model = offset + K * (cos(nu + omega) + e * cos(omega));
        double r = (velocity[i] - model) / SIGMA;
        chi2 += r * r;
    }
    return chi2;
}

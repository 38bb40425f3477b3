/* BBOB-style Rastrigin: shift, rotate, oscillate, skew the positive side, rotate again, penalise
 * the boundary. */
#include <math.h>

#define DIM 20 /* xopt[DIM], rot[DIM * DIM] */
#define PI 3.14159265358979323846

static void rotate(const double *m, const double *in, double *out, int n)
{
    for (int i = 0; i < n; i++) {
        out[i] = 0.0;
        for (int j = 0; j < n; j++)
            out[i] += m[i * n + j] * in[j];
    }
}

static double oscillate(double v)
{
    if (v > 0.0) {
        double h = log(v);
        return exp(h + 0.049 * (sin(10.0 * h) + sin(7.9 * h)));
    } else if (v < 0.0) {
        double h = log(-v);
        return -exp(h + 0.049 * (sin(5.5 * h) + sin(3.1 * h)));
    }
    return 0.0;
}

double fitness(const double *x, int n, const double *xopt, const double *rot)
{
    double y[n], z[n];
    double penalty = 0.0, sum = 0.0;

    for (int i = 0; i < n; i++) {
        double outside = fabs(x[i]) - 5.0;
        if (outside > 0.0)
            penalty += outside * outside;
        y[i] = x[i] - xopt[i];
    }
    rotate(rot, y, z, n);
    for (int i = 0; i < n; i++) {
        z[i] = oscillate(z[i]);
        if (z[i] > 0.0)
            z[i] = pow(z[i], 1.0 + 0.2 * i / (n - 1) * sqrt(z[i]));
    }
    rotate(rot, z, y, n);
    for (int i = 0; i < n; i++)
        sum += y[i] * y[i] - 10.0 * cos(2.0 * PI * y[i]);
    return 10.0 * n + sum + 100.0 * penalty;
}

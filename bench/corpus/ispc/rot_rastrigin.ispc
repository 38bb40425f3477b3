/* BBOB-style Rastrigin: shift, rotate, oscillate, skew the positive side, rotate again, penalise
 * the boundary. */

#define DIM 20 /* xopt[DIM], rot[DIM * DIM] */
#undef PI
#define PI 3.14159265358979323846d

static inline void rotate_by(const uniform double m[], const varying double *uniform src,
                             varying double *uniform out, uniform int n)
{
    for (uniform int i = 0; i < n; i++) {
        out[i] = 0.0d;
        for (uniform int j = 0; j < n; j++)
            out[i] += m[i * n + j] * src[j];
    }
}

static inline double oscillate(double v)
{
    if (v > 0.0d) {
        double h = log(abs(v));
        return exp(h + 0.049d * (sin(10.0d * h) + sin(7.9d * h)));
    } else if (v < 0.0d) {
        double h = log(abs(v));
        return -exp(h + 0.049d * (sin(5.5d * h) + sin(3.1d * h)));
    }
    return 0.0d;
}

static inline double fitness(const varying double *uniform x, uniform int n,
                             const uniform double xopt[], const uniform double rot[])
{
    double y[DIM], z[DIM];
    double penalty = 0.0d, sum = 0.0d;

    for (uniform int i = 0; i < n; i++) {
        double outside = abs(x[i]) - 5.0d;
        if (outside > 0.0d)
            penalty += outside * outside;
        y[i] = x[i] - xopt[i];
    }
    rotate_by(rot, y, z, n);
    for (uniform int i = 0; i < n; i++) {
        z[i] = oscillate(z[i]);
        if (z[i] > 0.0d)
            z[i] = pow(abs(z[i]), 1.0d + 0.2d * i / (n - 1) * __sqrt_varying_double(abs(z[i])));
    }
    rotate_by(rot, z, y, n);
    for (uniform int i = 0; i < n; i++)
        sum += y[i] * y[i] - 10.0d * cos(2.0d * PI * y[i]);
    return 10.0d * n + sum + 100.0d * penalty;
}

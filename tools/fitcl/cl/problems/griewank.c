/* A wide bowl with a product of waves on it; 0 at the origin. frequency[j] is 1 / sqrt(j + 1). */
#include <tgmath.h>

REAL fitness(const REAL *x, int n, const REAL *frequency)
{
    REAL squares = 0, waves = 1;
    for (int j = 0; j < n; j++) {
        squares += x[j] * x[j];
        waves *= cos(x[j] * frequency[j]);
        /* Long products would fade into denormal numbers, which are slow and change nothing. */
        waves = fabs(waves) < (REAL)1e-25 ? 0 : waves;
    }
    return squares / 4000 + (1 - waves);
}

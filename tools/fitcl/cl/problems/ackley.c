/* A rippled plain with one deep hole; 0 at the origin. */
#include <tgmath.h>

REAL fitness(const REAL *x, int n)
{
    REAL squares = 0, waves = 0;
    for (int j = 0; j < n; j++) {
        squares += x[j] * x[j];
        waves += cos((REAL)(2 * M_PI) * x[j]);
    }
    REAL hole = 1 - exp((REAL)-0.2 * sqrt(squares / n));
    REAL ripples = 1 - exp(waves / n - 1);
    return 20 * hole + (REAL)M_E * ripples;
}

/* The squared error of a damped wave against a table. */
#include <tgmath.h>

#ifndef REAL
#define REAL float
#endif

REAL fitness(const REAL *x, int n, const REAL *t, const REAL *y)
{
    REAL height = x[0], damping = x[1];
    REAL pace = x[2], shift = x[3], total = 0;
    for (int row = 0; row < t_rows; row++) {
        REAL miss = height * exp(-damping * t[row]) * sin(pace * t[row] + shift) - y[row];
        total += miss * miss;
    }
    return total;
}

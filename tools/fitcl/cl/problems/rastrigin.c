/* A bowl with a local minimum near each whole point; 0 at the origin. */
#include <tgmath.h>

REAL fitness(const REAL *x, int n)
{
    REAL sum = 0;
    /* Each gene brings its own 10, so that nothing large cancels near the minimum. */
    for (int j = 0; j < n; j++)
        sum += x[j] * x[j] + (10 - 10 * cos((REAL)(2 * M_PI) * x[j]));
    return sum;
}

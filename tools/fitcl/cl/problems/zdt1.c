/*
 * Two objectives with a convex front, reached where all genes but the first are 0. The host defines
 * FIT_COLUMNS.
 */
#include <tgmath.h>

void fitness(const REAL *x, int n, REAL *scores)
{
    REAL rest = 0;
    for (int j = 1; j < n; j++)
        rest += x[j];
    REAL height = 1 + 9 * rest / (n - 1);
    scores[0] = x[0];
    scores[1] = height * (1 - sqrt(x[0] / height));
}

/*
 * FIT_COLUMNS objectives, which the host defines, with the unit sphere as their front. The first
 * FIT_COLUMNS - 1 genes are angles; the others widen the sphere unless they are 0.5.
 */
#include <tgmath.h>

void fitness(const REAL *x, int n, REAL *scores)
{
    REAL radius = 1;
    for (int j = FIT_COLUMNS - 1; j < n; j++) {
        REAL offset = x[j] - (REAL)0.5;
        radius += offset * offset;
    }
    for (int j = 0; j < FIT_COLUMNS - 1; j++) {
        REAL angle = (REAL)M_PI_2 * x[j];
        scores[FIT_COLUMNS - 1 - j] = radius * sin(angle);
        radius *= cos(angle);
    }
    scores[0] = radius;
}

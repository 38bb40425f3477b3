/* One point's squared distance to the nearest centroid. The genes are the centroids in turn. */
#include <math.h>

REAL term(const REAL *x, int n, int row, const REAL *points)
{
    REAL nearest = INFINITY;
    for (int first = 0; first < n; first += points_cols) {
        REAL square = 0;
        for (int j = 0; j < points_cols; j++) {
            REAL offset = x[first + j] - points[row * points_cols + j];
            square += offset * offset;
        }
        /* Unlike fmin, this lets a NaN gene show in the score. */
        nearest = square < nearest || square != square ? square : nearest;
    }
    return nearest;
}

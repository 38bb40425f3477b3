/* The squared error of a sum of waves over a table: much arithmetic for few bytes of genome. */
#include <math.h>

float term(const float *x, int n, int row, const float *points)
{
    float model = 0;
    for (int j = 0; j < n; j += 2)
        model += x[j] * sinf(x[j + 1] * points[2 * row]);
    float miss = model - points[2 * row + 1];
    return miss * miss;
}

/* The damped wave for few individuals and many rows. */
#include <math.h>

float term(const float *x, int n, int row, const float *t, const float *y)
{
    float envelope = x[0] * expf(-x[1] * t[row]);
    float miss = envelope * sinf(x[2] * t[row] + x[3]) - y[row];
    return miss * miss;
}

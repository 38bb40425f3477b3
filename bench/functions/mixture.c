/* The negative log-likelihood of three normal curves. Each term starts with work on the genes. */
#include <math.h>

float term(const float *x, int n, int row, const float *t, const float *y)
{
    float density = 0, weights = 0;
    for (int j = 0; j < n; j += 3) {
        float weight = expf(x[j]), sharpness = expf(-x[j + 2]);
        float z = (t[row] + y[row] - x[j + 1]) * sharpness;
        density += weight * sharpness * expf(-0.5f * z * z);
        weights += weight;
    }
    return logf(2.5066283f * weights) - logf(density);
}

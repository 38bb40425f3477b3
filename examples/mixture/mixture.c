/*
 * A Gaussian mixture, with three genes for each component: the logarithm of its weight, its mean
 * and the logarithm of its width. Scores the mean and the worst negative log-likelihood of a row.
 */
#include <math.h>

#define FIT_COLUMNS 2
#define FIT_REDUCE FIT_MEAN, FIT_MAX

void term(const float *genes, int n, int row, float *score, const float *x)
{
    float density = 0, weights = 0;
    for (int j = 0; j < n; j += 3) {
        float weight = expf(genes[j]), sharpness = expf(-genes[j + 2]);
        float z = (x[row] - genes[j + 1]) * sharpness;
        density += weight * sharpness * expf(-0.5f * z * z);
        weights += weight;
    }
    score[0] = score[1] = logf(sqrtf(2 * (float)M_PI) * weights) - logf(density + 1e-30f);
}

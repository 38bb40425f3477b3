/* Hill's curve under a Cauchy loss: pow and log. */
#include <math.h>

float fitness(const float *x, int n, const float *t, const float *y)
{
    float total = 0;
    for (int row = 0; row < t_rows; row++) {
        float bound = powf((t[row] + 0.01f) * x[0], x[1]);
        float miss = x[2] * bound / (1 + bound) - y[row];
        total += logf(1 + powf(miss, 2.0f));
    }
    return total;
}

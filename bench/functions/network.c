/* One hidden layer of tanh units, three genes for each. */
#include <math.h>

float fitness(const float *x, int n, const float *t, const float *y)
{
    float total = 0;
    for (int row = 0; row < t_rows; row++) {
        float miss = -y[row];
        for (int j = 0; j < n; j += 3)
            miss += x[j + 2] * tanhf(x[j] * t[row] - x[j + 1]);
        total += miss * miss;
    }
    return total;
}

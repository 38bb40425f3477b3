/* Many genes and one cosine for each. */
#include <math.h>

float fitness(const float *x, int n)
{
    float total = 10.0f * n;
    for (int j = 0; j < n; j++) {
        float gene = x[j];
        total += gene * gene - 10.0f * cosf(6.2831853f * gene);
    }
    return total;
}

/* So little work for each gene that a GPU should be limited by reading them. */
#include <math.h>

float fitness(const float *x, int n)
{
    float total = 0;
    for (int j = 0; j < n; j++) {
        float gene = x[j];
        total += gene * gene + 10 * (1 - cosf(6.2831853f * gene));
    }
    return total;
}

/* Schwefel's function: little arithmetic for each of many genes, so loading them matters. */
#include <math.h>

float fitness(const float *genes, int n)
{
    float total = 418.9829f * n;
    for (int gene = 0; gene < n; gene++) {
        float x = genes[gene];
        total -= x * sinf(sqrtf(fabsf(x)));
    }
    return total;
}

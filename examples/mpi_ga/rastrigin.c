#include <math.h>

float fitness(const float *genes, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++) {
        float x = genes[j];
        sum += x * x + 10 - 10 * cosf(2 * (float)M_PI * x);
    }
    return sum;
}

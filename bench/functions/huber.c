/* A broken line under Huber's loss: selects and no transcendental function. */
#include <math.h>

static inline float loss(float miss)
{
    return fabsf(miss) < 1 ? 0.5f * miss * miss : fabsf(miss) - 0.5f;
}

float fitness(const float *x, int n, const float *t, const float *y)
{
    float knee = x[0], level = x[1];
    float rise = x[2], fall = x[3], cap = x[4], total = 0;
    for (int row = 0; row < t_rows; row++) {
        float along = t[row] - knee;
        total += loss(fminf(level + (along < 0 ? rise : -fall) * along, cap) - y[row]);
    }
    return total;
}

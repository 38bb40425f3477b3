/* A planar arm's distance from a target, and its heading: sin, cos, atan2 and hypot. */
#include <math.h>

float fitness(const float *genes, int n)
{
    float angle = 0, x = 0, y = 0, total = 0;
    for (int joint = 0; joint < n; joint++) {
        angle += genes[joint];
        x += cosf(angle);
        y += sinf(angle);
        total += hypotf(x - 3, y - 1) + fabsf(atan2f(y, x + 50));
    }
    return total;
}

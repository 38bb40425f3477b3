/* Two objectives, whose front lies in five pieces. Zitzler, Deb and Thiele (2000). */
#include <math.h>

#define FIT_COLUMNS 2

void fitness(const double *x, int n, double *scores)
{
    double rest = 0;
    for (int j = 1; j < n; j++)
        rest += x[j];
    double height = 1 + 9 * rest / (n - 1), ratio = x[0] / height;
    scores[0] = x[0];
    scores[1] = height * (1 - sqrt(ratio) - ratio * sin(31.41592653589793 * x[0]));
}

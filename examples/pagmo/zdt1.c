/* Zitzler, Deb and Thiele's first problem. Its best front is score[1] = 1 - sqrt(score[0]). */
#include <math.h>

#define FIT_COLUMNS 2

void fitness(const double *x, int n, double *score)
{
    double rest = 0;
    for (int j = 1; j < n; j++)
        rest += x[j];
    double distance = 1 + 9 * rest / (n - 1);
    score[0] = x[0];
    score[1] = distance * (1 - sqrt(score[0] / distance));
}

/* Two sums over the genes. */
#include <tgmath.h>

REAL fitness(const REAL *x, int n)
{
    const REAL turn = 6.283185307179586, e = 2.718281828459045;
    REAL squares = 0, ripples = 0;
    for (int j = 0; j < n; j++) {
        squares += x[j] * x[j];
        ripples += cos(turn * x[j]);
    }
    return 20 + e - 20 * exp(-sqrt(squares / n) / 5) - exp(ripples / n);
}

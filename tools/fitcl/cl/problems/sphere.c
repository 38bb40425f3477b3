/* The squared distance from the origin. */
REAL fitness(const REAL *x, int n)
{
    REAL sum = 0;
    for (int j = 0; j < n; j++)
        sum += x[j] * x[j];
    return sum;
}

/* Byte genes from 0 to 31, and a table with the cost of each pair of neighbours. */
float fitness(const unsigned char *x, int n, const float *t, const float *y)
{
    float total = 0;
    for (int j = 1; j < n; j++)
        total += t[x[j - 1] * 32 + x[j]] + y[j];
    return total;
}

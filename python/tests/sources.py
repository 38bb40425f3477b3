"""Fitness functions that several tests share, so that each is compiled once."""

ECHO = """
#define FIT_COLUMNS 3
void fitness(const GENE *x, int n, GENE *scores)
{
    for (int j = 0; j < n; j++)
        scores[j] = x[j];
}"""

WEIGHTED = """
double fitness(const double *x, int n, const double *weights)
{
    double total = 0;
    for (int j = 0; j < n; j++)
        total += x[j] * weights[j];
    return total;
}"""

NOISE = "double fitness(const double *x) { return x[0] + fit_uniform(x, 0); }"

SPIN = """
double fitness(const double *x)
{
    double value = 1;
    for (long step = 0; step < x[0]; step++)
        value = value * 0.5 + 1;
    return value;
}"""

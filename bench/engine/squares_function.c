/* The score of engine.cl as a fitness function. */
float fitness(const float *x, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += x[j] * x[j];
    return sum;
}

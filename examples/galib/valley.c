/* A tilted bowl whose bottom, 0, is where gene j equals j / n. */
float fitness(const float *x, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++) {
        float offset = x[j] - (float)j / n;
        sum += (j + 1) * offset * offset;
    }
    return sum;
}

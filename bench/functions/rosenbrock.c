/* Hardly any arithmetic, and each gene is read twice: memory sets the speed. */
float fitness(const float *x, int n)
{
    float total = 0;
    for (int j = 0; j + 1 < n; j++) {
        float gene = x[j], valley = x[j + 1] - gene * gene;
        total += 100 * valley * valley + (1 - gene) * (1 - gene);
    }
    return total;
}

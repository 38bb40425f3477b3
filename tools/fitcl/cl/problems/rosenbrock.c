/* A narrow, curved valley; 0 where all genes are 1. */
REAL fitness(const REAL *x, int n)
{
    REAL sum = 0, gene = x[0];
    for (int j = 1; j < n; j++) {
        REAL next = x[j], across = next - gene * gene, along = gene - 1;
        sum += 100 * across * across + along * along;
        gene = next;
    }
    return sum;
}

/* Terms whose sums do not depend on their order. */
#define FIT_COLUMNS 3

void term(const short *x, int n, int row, long *score, const int table[][2], const float *limit)
{
    int gene = x[row % n];
    score[0] = (long)table[row][gene > 0] * gene * 100000007;
    if (gene > limit[row])
        score[1] = 1;
    while (gene-- > table[row][0])
        score[2] += row;
}

/* Every kind of storage, and the calls of string.h. */
#include <stdlib.h>
#include <string.h>

#define FIT_COLUMNS 12

static const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
static int calls = 5;
double history[8] = {1, 2};
struct {
    int count;
    double sum;
} tally;

static int slot(double gene)
{
    return (int)(gene + 4) % 8;
}

static int next_ticket(void)
{
    static int ticket = 100;
    return ticket++;
}

static double **new_matrix(int rows, int columns)
{
    double **matrix = malloc(rows * sizeof *matrix);
    for (int i = 0; i < rows; i++)
        matrix[i] = (double *)calloc(columns, sizeof(double));
    return matrix;
}

static double corner(int n, double grid[n][n], int i)
{
    return grid[i][n - 1];
}

void fitness(double x[], unsigned char n, double *score)
{
    for (int i = 0; i < n; i++)
        if (x[i] > 1) {
            calls++;
            history[slot(x[i])] += primes[i];
            tally.count++;
            tally.sum += next_ticket();
        }
    score[0] += calls + history[0] + 3 * history[slot(x[0])];
    score[1] = tally.count + tally.sum + next_ticket();

    int *counts = calloc(8, sizeof *counts);
    double *copy = malloc(n * sizeof(double));
    if (!counts || copy == NULL)
        exit(EXIT_FAILURE);
    for (int i = 0; i < n; i++)
        counts[slot(x[i])]++;
    score[2] = counts[slot(x[1])] + 10 * counts[3];
    for (int i = x[1] > 0; i < n; i++) { /* which cannot be unrolled */
        int *fresh = calloc(16, sizeof *fresh);
        fresh[(int)x[i] + 5] = i;
        score[2] += fresh[(int)x[0] + 5];
        free(fresh);
    }

    double **matrix = new_matrix(3, n);
    for (int i = 0; i < n; i++)
        matrix[slot(x[i]) % 3][i] = x[i];
    score[3] = matrix[0][1] + 2 * matrix[1][1] + 4 * matrix[slot(x[2]) % 3][slot(x[3])];
    for (int i = 0; i < 3; i++)
        free(matrix[i]);
    free(matrix);

    double grid[n][n];
    memset(grid, 0, sizeof grid);
    grid[slot(x[4]) / 4][n - 1] = x[5];
    score[4] = corner(n, grid, 1) + sizeof grid + sizeof grid[0];

    memcpy(copy, x, n * sizeof *x);
    memmove(copy + 1, copy, 5 * sizeof *x);
    score[5] = copy[slot(x[6])];
    memmove(copy, copy + 2, (size_t)(slot(x[7]) % 6) * sizeof *x);
    score[6] = copy[0] + 16 * copy[3];

    memset(counts, 0xff, 3 * sizeof *counts);
    memset(counts + 3, slot(x[0]), 6);
    score[7] = counts[2] + counts[3] + (double)counts[4];

    unsigned long bits;
    memcpy(&bits, &x[2], sizeof bits);
    score[8] = bits >> 44;
    free(copy);
    free(counts);

    x[slot(x[0])] = 50;
    x[1] *= 2;
    score[9] = x[1] + x[2];
    if (x[3] > 2)
        score[10] = 1;
}

/* Gene 0 picks an access, and gene 1 is its index. Each line that can fail names its case. */
#include <assert.h>
#include <stdlib.h>

typedef struct {
    int before, cells[3], after;
} record;

long fitness(const long *x, int n, const int *table)
{
    long k = x[1];
    int narrow = (int)k, local[5] = {1, 2, 3, 4, 5}, grid[2][6] = {{0}, {1}};
    int *heap = calloc(7, sizeof *heap), *maybe = k ? local : NULL;
    record entry = {1, {2, 3, 4}, 5};
    switch (x[0]) {
    case 1:
        return x[narrow]; /* genome */
    case 2:
        return table[narrow]; /* data */
    case 3:
        return local[narrow]; /* local */
    case 4:
        local[narrow] = 9; /* store */
        return local[1];
    case 5:
        heap[narrow]++; /* heap */
        return heap[1];
    case 6:
        return grid[narrow][0]; /* row */
    case 7:
        return grid[0][narrow]; /* column */
    case 8:
        return entry.cells[narrow]; /* member */
    case 9:
        return local[k]; /* wide */
    case 10:
        return local[(unsigned)k]; /* unsigned */
    case 11:
        assert(k < 3); /* assertion */
        return k;
    case 12:
        return *maybe; /* null */
    case 13:
        return 12 / narrow; /* quotient */
    case 14:
        return 12 % k; /* remainder */
    case 15:
        return *(local + 2 + k); /* offset */
    case 16:
        return local[narrow % 5]; /* modulo */
    }
    return 10 * k;
}

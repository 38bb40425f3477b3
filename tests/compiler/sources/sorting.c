/* qsort of numbers, of structs and of indices. Ties are frequent, and keep their order. */
#include <stdlib.h>

#define FIT_COLUMNS 4

typedef struct {
    short rank;
    char origin;
    double weight;
} entry;

static const int *keys;

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int by_rank(const void *a, const void *b)
{
    const entry *first = a, *second = b;
    if (first->rank > second->rank)
        return -1;
    return first->rank < second->rank;
}

static int by_key(const void *a, const void *b)
{
    int first = keys[*(const size_t *)a], second = keys[*(const size_t *)b];
    return (first > second) - (first < second);
}

void fitness(const int *x, size_t n, long *score)
{
    int values[n], some[n];
    entry entries[n];
    size_t order[n];
    for (size_t i = 0; i < n; i++) {
        some[i] = values[i] = x[i];
        entries[i] = (entry){x[i] / 3, i, x[i] * 0.5};
        order[i] = i;
    }
    keys = x;
    qsort(values, n, sizeof(int), ascending);
    qsort(entries, n, sizeof entries[0], &by_rank);
    qsort(order, n, sizeof *order, by_key);
    qsort(some + 1, abs(x[0]), sizeof *some, ascending);
    for (size_t i = 0; i < n; i++) {
        score[0] = score[0] * 13 + values[i];
        score[1] = score[1] * 13 + entries[i].origin + (int)entries[i].weight;
        score[2] = score[2] * 13 + order[i];
        score[3] = score[3] * 13 + some[i];
    }
}

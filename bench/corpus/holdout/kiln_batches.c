/* Total tardiness in a kiln: jobs are ordered by random keys, then cut into loads that fit. */
#include <stdlib.h>

#define MAX_JOBS 64
#define KILN_VOLUME 40
#define RELOAD_TIME 5

typedef struct {
    double key;
    int job;
} Entry;

static int by_key(const void *a, const void *b)
{
    const Entry *left = (const Entry *)a;
    const Entry *right = (const Entry *)b;

    if (left->key < right->key)
        return -1;
    if (left->key > right->key)
        return 1;
    return left->job - right->job;
}

double fitness(const double *keys, int n, const int *volume, const int *firing, const int *due)
{
    Entry order[MAX_JOBS];
    int i, first, last, filled, longest, now;
    long tardiness;

    for (i = 0; i < n; i++) {
        order[i].key = keys[i];
        order[i].job = i;
    }
    qsort(order, n, sizeof(Entry), by_key);

    now = 0;
    tardiness = 0;
    for (first = 0; first < n; first = last) {
        filled = longest = 0;
        for (last = first; last < n && filled + volume[order[last].job] <= KILN_VOLUME; last++) {
            filled += volume[order[last].job];
            if (firing[order[last].job] > longest)
                longest = firing[order[last].job];
        }
        now += RELOAD_TIME + longest;
        for (i = first; i < last; i++)
            if (now > due[order[i].job])
                tardiness += now - due[order[i].job];
    }
    return (double)tardiness + 0.5 * now;
}

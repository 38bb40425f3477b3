/* Length of a capacitated vehicle routing: sort random keys into a giant tour, then split it
 * optimally into trips. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define CUSTOMERS 50 /* px, py, demand [CUSTOMERS + 1]; 0 is the depot */
#define CAPACITY 100

static float leg(const float *px, const float *py, int a, int b)
{
    float dx = px[a] - px[b], dy = py[a] - py[b];
    return sqrtf(dx * dx + dy * dy);
}

float fitness(const float *x, int n, const float *px, const float *py, const int *demand)
{
    int *tour = malloc(n * sizeof(int));
    float *best = malloc((n + 1) * sizeof(float));

    for (int i = 0; i < n; i++) {
        int j = i;
        while (j > 0 && x[tour[j - 1] - 1] > x[i]) {
            tour[j] = tour[j - 1];
            j--;
        }
        tour[j] = i + 1;
    }

    best[0] = 0.0f;
    for (int i = 1; i <= n; i++)
        best[i] = FLT_MAX;
    for (int i = 0; i < n; i++) {
        int load = 0, last = 0;
        float length = 0.0f;
        for (int j = i; j < n; j++) {
            int c = tour[j];
            load += demand[c];
            if (load > CAPACITY)
                break;
            length += leg(px, py, last, c);
            float total = best[i] + length + leg(px, py, c, 0);
            if (total < best[j + 1])
                best[j + 1] = total;
            last = c;
        }
    }

    float result = best[n];
    free(tour);
    free(best);
    return result;
}

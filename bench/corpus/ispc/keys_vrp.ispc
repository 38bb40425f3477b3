/* Length of a capacitated vehicle routing: sort random keys into a giant tour, then split it
 * optimally into trips. */

#define CUSTOMERS 50 /* px, py, demand [CUSTOMERS + 1]; 0 is the depot */
#define CAPACITY 100

static inline float leg(const uniform float px[], const uniform float py[], int a, int b)
{
    float dx = px[a] - px[b], dy = py[a] - py[b];
    return __sqrt_varying_float(dx * dx + dy * dy);
}

static inline float fitness(const varying float *uniform x, uniform int n, const uniform float px[],
                            const uniform float py[], const uniform int demand[])
{
    int tour[CUSTOMERS];
    float best[CUSTOMERS + 1];

    for (uniform int i = 0; i < n; i++) {
        int j = i;
        while (j > 0 && x[tour[j - 1] - 1] > x[i]) {
            tour[j] = tour[j - 1];
            j--;
        }
        tour[j] = i + 1;
    }

    best[0] = 0.0f;
    for (uniform int i = 1; i <= n; i++)
        best[i] = 3.4e38f;
    for (uniform int i = 0; i < n; i++) {
        int load = 0, last = 0;
        float length = 0.0f;
        for (uniform int j = i; j < n; j++) {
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
    return result;
}

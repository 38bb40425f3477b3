/* Each column uses another part of the language. The file is also C, which gives the reference. */
#define FIT_COLUMNS (4 * 6)
#define GENE(j) fit_gene(g, j)
#define SQUARE(x) ((x) * (x))
#define APPLY(function, ...) function(__VA_ARGS__)
#define JOIN(a, b) a##b
#if FIT_GENES > 4 && !defined(NEVER)
#define LAST (FIT_GENES - 1)
#else
#error too few genes
#endif

typedef float narrow;
enum { SMALL = 3, LARGE };
constant float grid[2][SMALL] = {{1, 2, 4}, {8, 16, 32}};

static fit_real halved(fit_real x);

static fit_real distance(const fit_real *a, const fit_real b[SMALL])
{
    fit_real sum = 0;
    for (int i = 0; i < SMALL; ++i)
        sum += SQUARE(a[i] - b[i]);
    return sum;
}

static void order(fit_real *low, fit_real *high)
{
    fit_real least = *low < *high ? *low : *high;
    *high = *low + *high - least;
    *low = least;
}

static fit_real halved(fit_real x)
{
    return x / 2;
}

static void arithmetic(fit_genome g, fit_real *score, global const float *table)
{
    fit_real x = GENE(0), y = GENE(1);
    narrow temporary = x * 0.25 + 3;
    score[0] = temporary + table[1] * table[2] + y;
    score[1] = APPLY(pow, x, 2) + JOIN(f, min)(x, 0.5) + halved(3) + halved(y);
    score[2] = (x > 0 ? 1 : 0) + (x > y && !(y < -1) ? 2.5 : x < -2 || y > 2 ? -y : 7);
    bool inside = fabs(x) < 2;
    score[3] = inside ? (!x || (int)x ? y : 1) : (FIT_GENES > 2) * 3;
    double wide = x;
    score[4] = (wide *= 3, wide + 1);
    score[5] = (int)(x * 100) / 7 + (int)(y * 100) % 5 + ((int)(x * 9) >> 1 ^ 6);
    unsigned char wrapped = (int)(fabs(x) * 1000);
    wrapped += 200;
    score[6] = wrapped++;
    score[7] = wrapped + ((unsigned)(int)(y * 8) > 5U ? 0.5 : 0) + (-wrapped < 0 ? 1 : 0);
    long big = (long)(x * 64) * 0x10000000000L;
    score[8] = (big >> 41) + (x > 0 ? big : 1) / 0x1000000000L;
}

static void memory(fit_genome g, fit_real *score, global const float *table,
                   global const int *steps)
{
    fit_real x = GENE(0), y = GENE(1), corner[SMALL] = {1, 2}, point[SMALL];
    for (int i = 0; i < SMALL; i++)
        point[i] = GENE(LAST - i);
    int k = (int)fabs(x) % SMALL;
    score[0] = distance(point, corner);
    order(&x, &y);
    score[1] = 10 * x + y;
    score[2] = table[k * table_cols + 1] + grid[y > 0 ? 1 : 0][k] + point[k];
    score[3] = GENE(k + 2) + GENE(steps[1]);
    global const float *row = table + k * table_cols;
    score[4] = row[0] - *(row + 1) + (x < 0 ? row : &table[2])[1];
}

/* What the scalar reading skips would read far outside the tables, or divide by zero. */
static void guards(fit_genome g, fit_real *score, global const float *table,
                   global const int *steps)
{
    fit_real x = GENE(0);
    int k = (int)x, far = k * 100000000 + 1;
    score[0] = k == 0 ? table[far] : -1;
    score[1] = k == 0 && GENE(far) > 0 ? 1 : 2;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no gene is above 99 */
    score[2] = k != 0 ? 100 / k : x > 99 ? k / steps[0] + table[steps[2]] : 5;
    global const float *beyond = table + far;
    score[3] = x > -1 ? (x < 1 ? *beyond : 3) : 4;
}

static fit_real advanced(fit_real *state)
{
    *state += 1;
    return 2;
}

static void sequencing(fit_genome g, fit_real *score)
{
    fit_real x = GENE(0), point[SMALL] = {1, GENE(1), 3};
    x -= GENE(2) * advanced(&x);
    point[1] *= advanced(point + 1);
    score[0] = x;
    for (const fit_real *at = point; point + SMALL > at; at++)
        score[1] += *at;
}

void fitness(fit_genome g, fit_real *score, global const float *table, global const int *steps)
{
    arithmetic(g, score, table);
    memory(g, score + 9, table, steps);
    guards(g, &score[14], table, steps);

    int j = 0;
    do {
        switch (j % LARGE) {
        case 0:
            continue;
        case 1:
            score[18] += GENE(j);
            break;
        default:
            score[18] -= j * GENE(j);
        }
    } while (++j < FIT_GENES);
    /* `late` starts out the same for all, and differs only from the second pass on. */
    fit_real late = 1, later = 2;
    for (j = 0;; j++) {
        if (table[j] > 3 || j == LAST)
            break;
        else
            score[19] += later;
        later = late;
        late = GENE(j);
    }
    fit_real limit = sqrt(GENE(2) + 3); /* NaN for some */
    while (j--)
        score[20] += sin(table[j]) * fmin(cos(GENE(j)), limit) + fmax(GENE(j), limit);
    sequencing(g, score + 21);
    /* Column 23 is never set. */
}

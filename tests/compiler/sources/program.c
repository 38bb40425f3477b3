/* A whole program: headers, tables, names that OpenCL reserves, and a main that reads files. */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define FIT_COLUMNS 12

typedef struct {
    char kind;
    double position[2];
    short demand;
} site;
typedef struct {
    float x, y;
} float2;
struct settings {
    const char *name;
    FILE *log;
};

static double cross(float2 a, float2 b)
{
    return a.x * b.y - a.y * b.x;
}
static int step(int kernel)
{
    return kernel + 1;
}
static int max(int a, int b)
{
    return a < b ? a : b;
}
static double fitness(const double *x)
{
    return rand() * x[0];
}
static long double factorial(int k)
{
    return k ? k * factorial(k - 1) : 1;
}

static double weighted(double value, const double *weight, void *unused)
{
    return weight ? *weight * value : value;
}

void cost(const float *x, const long n, double *score, const int grid[][3], void *user,
          const site *sites, struct settings *settings, char **names, const double *weights)
{
    (void)user;
    int half = n / 2, local = (int)x[0] + 4, global = 2, constant = 3, private = 4, uchar = 5;
    float2 dot = {x[0], x[1]}, length = {x[2], x[3]};
    score[0] = cross(dot, length) + step(half) + max(local, global) + constant * private + uchar;

    score[1] = grid[local % grid_rows][x[1] > 0] + grid[grid_rows - 1][grid_cols - 1];
    const site *chosen = &sites[local % sites_rows];
    site first = *sites;
    score[2] = chosen->kind + chosen->position[x[2] > 0] * first.demand + sites_cols;
    score[3] = weighted(x[0], NULL, 0) + weighted(x[1], x[2] > 1 ? weights + 1 : NULL, NULL);

    bool is_set = x[3];
    uint8_t wrapped = (uint8_t)(local * 77);
    int64_t wide = INT64_C(1) << (local + 30);
    score[4] = is_set + wrapped + wide + (UINT32_MAX + (uint32_t)local) + INT16_MIN;
    score[5] = offsetof(site, demand) + sizeof(site) + sizeof(ptrdiff_t) + CHAR_BIT + SHRT_MAX +
               LONG_MAX % 1000 + DBL_DIG + FLT_MANT_DIG + true;
    score[6] = x[0] * 0.1 + x[1] / 3.0 + DBL_EPSILON * 0x1p60 + (x[2] < DBL_MAX) + 1 / 2;
    score[7] = abs(local - 6) - 5 + labs(-wide) % 7 + div(local - 5, 3).rem;

    double whole, gene = x[4];
    int power;
    score[8] = modf(gene, &whole) + 8 * frexp(gene, &power);
    score[9] = whole + 16 * power + lround(gene) + floor(gene) + fmod(gene, 1.5) + ceilf(x[5]);
    score[10] =
        20 + sin(M_PI * gene) + exp(gene / 4) + log(gene + 5) + pow(gene, 2) + atan2(gene, 2);
    score[11] = !!isnan(sqrt(gene)) + 2 * !!isinf(1 / gene) + fmin(gene, HUGE_VAL);
    assert(local >= 0 && "genes start at -4");
}

int main(int argc, char **argv)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    srand(time(NULL) ^ getpid());
    FILE *file = fopen(argv[argc - 1], "r");
    double x[1];
    if (!file || fscanf(file, "%lf", x) != 1)
        return EXIT_FAILURE;
    printf("%Lf\n", fitness(x) * factorial(argc));
    return fclose(file);
}

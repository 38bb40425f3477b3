#include "instances.h"

#include "base/checked.h"
#include "bench.h"
#include "seeded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int draw(uint64_t *seed, int bound)
{
    return (int)seeded_below(seed, (uint64_t)bound);
}

static void write_tsp(FILE *file, uint64_t *seed)
{
    fputs("DIMENSION: 1002\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n", file);
    for (int city = 1; city <= 1002; city++) {
        int x = draw(seed, 16000);
        fprintf(file, "%d %d %d\n", city, x, draw(seed, 10000));
    }
}

/* Symmetric distances and asymmetric flows. */
static void write_qap(FILE *file, uint64_t *seed)
{
    int places[100];
    for (int i = 0; i < 100; i++)
        places[i] = draw(seed, 1000);
    fputs("100\n", file);
    for (int i = 0; i < 100 * 100; i++)
        fprintf(file, "%d\n", abs(places[i / 100] - places[i % 100]));
    for (int i = 0; i < 100 * 100; i++)
        fprintf(file, "%d\n", draw(seed, 10000));
}

static void write_knapsack(FILE *file, uint64_t *seed)
{
    fputs("10000 50000\n", file);
    for (int item = 0; item < 10000; item++) {
        int weight = 1 + draw(seed, 1000);
        fprintf(file, "%d %d\n", weight + 100, weight);
    }
}

static void write_maxsat(FILE *file, uint64_t *seed)
{
    fputs("p cnf 250 1065\n", file);
    for (int i = 0; i < 3 * 1065; i++) {
        int sign = 2 * draw(seed, 2) - 1;
        fprintf(file, "%d %s", sign * (1 + draw(seed, 250)), i % 3 == 2 ? "0\n" : "");
    }
}

static const struct {
    const char *problem, *file;
    void (*write)(FILE *file, uint64_t *seed);
} INSTANCES[] = {
    {"tsp", "tsplib/pr1002.tsp", write_tsp},
    {"qap", "qaplib/tai100b.dat", write_qap},
    {"knapsack", "knapsack/knapPI_3_10000_1000_1", write_knapsack},
    {"maxsat", "cnf/uf250-01.cnf", write_maxsat},
};

void open_bench_problem(problem *subject, const char *name)
{
    static char generated_path[32];
    problem_request request = {.name = name};
    FILE *generated = NULL;
    fitcl_error error;
    printf("%s", name);
    for (size_t i = 0; i < FITCL_COUNT_OF(INSTANCES); i++) {
        if (strcmp(name, INSTANCES[i].problem) != 0)
            continue;
        request.instance = bench_data(INSTANCES[i].file);
        printf(", %s%s", request.instance ? "" : "a generated instance like ", INSTANCES[i].file);
        if (!request.instance && (generated = tmpfile())) {
            INSTANCES[i].write(generated, &(uint64_t){1});
            rewind(generated);
            snprintf(generated_path, sizeof generated_path, "/dev/fd/%d", fileno(generated));
            request.instance = generated_path;
        }
        break;
    }
    bench_require(!problem_open(subject, &request, &error), &error);
    if (generated)
        fclose(generated);
}

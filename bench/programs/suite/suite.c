/* A benchmark suite in the usual manner: one entry for all problems, which loads its data on the
 * first call. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double *shift, *rotation, *moved, *turned;
int loaded, loaded_size, loaded_problem;

static void transform(const double *x, int size, double scale)
{
    for (int i = 0; i < size; i++)
        moved[i] = scale * (x[i] - shift[i]);
    for (int i = 0; i < size; i++) {
        turned[i] = 0;
        for (int j = 0; j < size; j++)
            turned[i] += rotation[i * size + j] * moved[j];
    }
}

static void ridges(const double *x, double *f, int size)
{
    transform(x, size, 0.05);
    *f = 0;
    for (int i = 0; i < size; i++)
        *f += turned[i] * turned[i] - 10 * cos(2 * M_PI * turned[i]) + 10;
}

static void bowl(const double *x, double *f, int size)
{
    double *weight = (double *)malloc(sizeof(double) * size);
    transform(x, size, 1);
    for (int i = 0; i < size; i++)
        weight[i] = pow(10, 6.0 * i / (size - 1));
    *f = 0;
    for (int i = 0; i < size; i++)
        *f += weight[i] * turned[i] * turned[i];
    free(weight);
}

void suite(double *x, double *f, int size, int count, int problem)
{
    if (loaded && (loaded_size != size || loaded_problem != problem))
        loaded = 0;
    if (!loaded) {
        char name[64];
        free(shift), free(rotation), free(moved), free(turned);
        shift = malloc(size * sizeof *shift), rotation = malloc(size * size * sizeof *rotation);
        moved = malloc(size * sizeof *moved), turned = malloc(size * sizeof *turned);
        sprintf(name, "data_%d.txt", size);
        FILE *file = fopen(name, "r");
        if (file == NULL) {
            printf("cannot open %s\n", name);
            exit(1);
        }
        for (int i = 0; i < size; i++)
            fscanf(file, "%lf", &shift[i]);
        for (int i = 0; i < size * size; i++)
            fscanf(file, "%lf", &rotation[i]);
        fclose(file);
        loaded = 1, loaded_size = size, loaded_problem = problem;
    }
    for (int i = 0; i < count; i++)
        switch (problem) {
        case 1:
            bowl(x + i * size, f + i, size);
            break;
        case 2:
            ridges(x + i * size, f + i, size);
            break;
        default:
            printf("there is no problem %d\n", problem), f[i] = 0;
        }
}

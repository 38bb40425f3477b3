/* Scores a file of genomes in one thread: driver GENOMES COUNT GENES SCORES. Prints the seconds. */
#undef main
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void setup(void);
double fitness(double *x, int n);

int main(int argc, char **argv)
{
    size_t count = strtoul(argv[2], NULL, 10), genes = strtoul(argv[3], NULL, 10);
    double *genomes = malloc(count * genes * sizeof *genomes);
    double *scores = malloc(count * sizeof *scores), fastest = 1e9;
    if (fread(genomes, genes * sizeof *genomes, count, fopen(argv[1], "rb")) != count)
        return EXIT_FAILURE;
    setup();
    for (int run = 0; run < 5; run++) {
        clock_t start = clock();
        for (size_t i = 0; i < count; i++)
            scores[i] = fitness(genomes + i * genes, (int)genes);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        fastest = seconds < fastest ? seconds : fastest;
    }
    fwrite(scores, sizeof *scores, count, fopen(argv[4], "wb"));
    printf("%g\n", fastest);
}

#include "made_instances.h"

#include "seeded.h"

#include <stdbool.h>
#include <stdlib.h>

static void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

static size_t *shuffled(size_t size, uint64_t *seed)
{
    size_t *order = zeroed(size, sizeof *order);
    for (size_t i = 0; i < size; i++) {
        size_t other = seeded_below(seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

double make_lattice_tour(FILE *file, size_t size)
{
    enum { SPACING = 100 };
    uint64_t seed = 1;
    size_t rows = 2, *order = shuffled(size, &seed);
    for (size_t more = 3; more * more <= size; more++)
        rows = size % more ? rows : more;
    fprintf(file, "TYPE: TSP\nDIMENSION: %zu\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n",
            size);
    for (size_t i = 0; i < size; i++)
        fprintf(file, "%zu %zu %zu\n", i + 1, order[i] / rows * SPACING, order[i] % rows * SPACING);
    fputs("EOF\n", file);
    free(order);
    return (double)(size * SPACING);
}

double make_one_way_tour(FILE *file, size_t size)
{
    enum { SHORTEST = 10 };
    uint64_t seed = 2;
    size_t *place = shuffled(size, &seed);
    fprintf(file,
            "TYPE: ATSP\nDIMENSION: %zu\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
            "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n",
            size);
    for (size_t from = 0; from < size; from++)
        for (size_t to = 0; to < size; to++) {
            bool on_ring = place[to] == (place[from] + 1) % size;
            fprintf(file, "%d%c", SHORTEST + (on_ring ? 0 : (int)seeded_below(&seed, size)),
                    to + 1 < size ? ' ' : '\n');
        }
    fputs("EOF\n", file);
    free(place);
    return (double)(size * SHORTEST);
}

double make_assignment(FILE *file, size_t size)
{
    enum { LARGEST = 20 };
    uint64_t seed = 3;
    size_t *hidden = shuffled(size, &seed);
    int *distances = zeroed(size * size, sizeof *distances);
    for (size_t i = 0; i < size * size; i++)
        distances[i] = (int)seeded_below(&seed, LARGEST);
    double cost = 0;
    fprintf(file, "%zu\n", size);
    for (size_t i = 0; i < size * size; i++) {
        int distance = distances[hidden[i / size] * size + hidden[i % size]];
        fprintf(file, "%d%c", LARGEST - distance, (i + 1) % size ? ' ' : '\n');
        cost += (LARGEST - distance) * distance;
    }
    for (size_t i = 0; i < size * size; i++)
        fprintf(file, "%d%c", distances[i], (i + 1) % size ? ' ' : '\n');
    free(distances);
    free(hidden);
    return cost;
}

double make_formula(FILE *file, size_t size)
{
    uint64_t seed = 4, hidden = seeded_bits(&seed);
    size_t clauses = size * 43 / 10;
    fprintf(file, "p cnf %zu %zu\n", size, clauses);
    while (clauses > 0) {
        int literals[3];
        bool satisfied = false;
        for (size_t k = 0; k < 3; k++) {
            int variable = (int)seeded_below(&seed, size);
            bool positive = seeded_below(&seed, 2);
            satisfied |= positive == (hidden >> variable % 64 & 1);
            literals[k] = positive ? variable + 1 : -variable - 1;
        }
        if (satisfied) {
            fprintf(file, "%d %d %d 0\n", literals[0], literals[1], literals[2]);
            clauses--;
        }
    }
    return 0;
}

double make_knapsack(FILE *file, size_t size)
{
    enum { LARGEST = 1000 };
    uint64_t seed = 5;
    size_t capacity = size * LARGEST / 8, *best = zeroed(capacity + 1, sizeof *best);
    fprintf(file, "%zu %zu\n", size, capacity);
    for (size_t item = 0; item < size; item++) {
        size_t weight = 1 + seeded_below(&seed, LARGEST), value = weight + seeded_below(&seed, 200);
        fprintf(file, "%zu %zu\n", value, weight);
        for (size_t room = capacity; room >= weight; room--)
            if (best[room - weight] + value > best[room])
                best[room] = best[room - weight] + value;
    }
    double optimum = (double)best[capacity];
    free(best);
    return optimum;
}

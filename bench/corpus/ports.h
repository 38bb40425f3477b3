/* The ISPC builds of the functions. There are none where meson did not find ispc. */
#ifndef BENCH_CORPUS_PORTS_H
#define BENCH_CORPUS_PORTS_H

#include "inputs.h"

enum { MOST_PORTS = 6 };

typedef void port_block(const void *genomes, void *scores, int from, int to, const void *table_0,
                        const void *table_1, const void *table_2);

typedef struct port {
    const char *function, *target, *label;
    port_block *block;
} port;

/* Lists the builds of `function` that this processor can run, and returns their number. */
size_t ports_find(const char *function, const port *found[MOST_PORTS]);

void port_run(const port *build, const inputs *given, void *scores);

#endif

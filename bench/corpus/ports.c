#include "ports.h"

#include <string.h>

enum { INDIVIDUALS_PER_BLOCK = 64 };

#define X(function, target, maths) port_block function##_##target##_##maths;
CORPUS_PORTS
#undef X
#define X(function, target, maths)                                                                 \
    {#function, #target, "ISPC, " #target ", " #maths, function##_##target##_##maths},
static const port ports[] = {CORPUS_PORTS{0}};

static bool can_run(const char *target)
{
#ifdef __x86_64__
    if (strstr(target, "avx512"))
        return __builtin_cpu_supports("avx512vl");
    return __builtin_cpu_supports("avx2");
#else
    return (void)target, false;
#endif
}

size_t ports_find(const char *function, const port *found[MOST_PORTS])
{
    size_t count = 0;
    for (const port *build = ports; build->function && count < MOST_PORTS; build++)
        if (strcmp(build->function, function) == 0 && can_run(build->target))
            found[count++] = build;
    return count;
}

void port_run(const port *build, const inputs *given, void *scores)
{
    int count = (int)given->task->count;
#pragma omp parallel for
    for (int from = 0; from < count; from += INDIVIDUALS_PER_BLOCK) {
        int to = from + INDIVIDUALS_PER_BLOCK < count ? from + INDIVIDUALS_PER_BLOCK : count;
        build->block(given->genomes, scores, from, to, given->tables[0], given->tables[1],
                     given->tables[2]);
    }
}

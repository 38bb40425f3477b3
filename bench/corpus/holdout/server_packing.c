/* Cost of placing virtual machines on servers: power, overload, and replicas that share a host. */
#include <stddef.h>
#include <stdint.h>

enum { SERVERS = 24, CORES = 32, GIGABYTES = 128 };

int fitness(const unsigned char *host, size_t n, const int *cores, const int *gigabytes,
            const unsigned char *service)
{
    struct {
        int cores, gigabytes;
        uint32_t services;
    } used[SERVERS] = {{0}};
    int cost = 0;

    for (size_t vm = 0; vm < n; ++vm) {
        const uint32_t bit = 1u << service[vm];
        used[host[vm]].cores += cores[vm];
        used[host[vm]].gigabytes += gigabytes[vm];
        if (used[host[vm]].services & bit)
            cost += 40;
        used[host[vm]].services |= bit;
    }

    for (size_t s = 0; s < SERVERS; ++s) {
        if (!used[s].services)
            continue;
        cost += 120 + 5 * used[s].cores;
        if (used[s].cores > CORES)
            cost += 100 * (used[s].cores - CORES);
        if (used[s].gigabytes > GIGABYTES)
            cost += 30 * (used[s].gigabytes - GIGABYTES);
    }
    return cost;
}

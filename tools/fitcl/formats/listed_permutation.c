#include "formats/listed_permutation.h"

#include <stdlib.h>

fitcl_status listed_permutation_accept(const text_scanner *scanner, const char *what,
                                       uint32_t *entries, size_t count, fitcl_error *error)
{
    uint32_t base = 1;
    for (size_t i = 0; i < count; i++)
        if (entries[i] == 0)
            base = 0;
    bool *seen = calloc(count + 1, sizeof *seen);
    if (!seen)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "%s: out of memory", scanner->name);
    size_t at = 0;
    for (; at < count && entries[at] - base < count && !seen[entries[at] - base]; at++) {
        entries[at] -= base;
        seen[entries[at]] = true;
    }
    free(seen);
    if (at == count)
        return FITCL_OK;
    return scanner_fail(scanner, error, "%s is not a permutation of %u to %zu: it lists %u%s", what,
                        base, count - 1 + base, entries[at],
                        entries[at] - base < count ? " twice" : "");
}

/*
 * For each kernel ptxas writes, with other lines between them:
 *
 *   ptxas info    : Compiling entry function 'score' for 'sm_89'
 *   ptxas info    : Used 40 registers, 4096 bytes smem, 376 bytes cmem[0]
 */
#include "plan/registers.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PLAUSIBLE = 1024 };

/* What follows the next `marker`, or NULL. */
static const char *after(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);
    return found ? found + strlen(marker) : NULL;
}

/* `end` is NULL for the last kernel of the log. */
static unsigned registers_before(const char *text, const char *end)
{
    while ((text = after(text, "Used ")) && (!end || text < end)) {
        char *unit;
        unsigned long count = strtoul(text, &unit, 10);
        if (strncmp(unit, " register", strlen(" register")) == 0)
            return count <= MOST_PLAUSIBLE ? (unsigned)count : 0;
    }
    return 0;
}

unsigned fitcl_registers_from_log(const char *log, const char *kernel)
{
    static const char entry[] = "Compiling entry function '";
    if (!log || !kernel)
        return 0;
    size_t length = strlen(kernel);
    for (const char *name = after(log, entry); name; name = after(name, entry))
        if (strncmp(name, kernel, length) == 0 && name[length] == '\'')
            return registers_before(name, after(name, entry));
    return 0;
}

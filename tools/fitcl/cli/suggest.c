#include "cli/suggest.h"

#include "base/checked.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 32 };

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, in any case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j) {
                best = fitcl_min(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = fitcl_min(best, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                best = fitcl_min(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(suggestion *self, const char *candidate)
{
    const char *typed = self->typed + strspn(self->typed, "-");
    const char *known = candidate + strspn(candidate, "-");
    size_t typed_length = strcspn(typed, "="), known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(typed, typed_length, known, known_length);
    size_t tolerated = fitcl_max(1, fitcl_max(typed_length, known_length) / 3);
    size_t shorter = fitcl_min(typed_length, known_length);
    if (shorter >= 3 && strncasecmp(typed, known, shorter) == 0)
        distance = fitcl_min(distance, tolerated);
    if (distance > tolerated || (self->text[0] && distance >= self->distance))
        return;
    self->distance = distance;
    snprintf(self->text, sizeof self->text, "; did you mean %s?", candidate);
}

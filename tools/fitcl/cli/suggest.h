/* Guessing what a mistyped word was meant to be. */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include <stddef.h>

/* Set `typed`, offer each candidate, then read `text`. */
typedef struct suggestion {
    const char *typed;
    size_t distance;
    char text[96]; /* "; did you mean X?", or empty when no candidate was close */
} suggestion;

void suggestion_offer(suggestion *self, const char *candidate);

#endif

/* What the guest's files share. */
#ifndef FITCL_NATIVE_GUEST_GUEST_H
#define FITCL_NATIVE_GUEST_GUEST_H

#include "protocol.h"

#include <fitcl/random.h>

/* Lies in the answer, so it outlasts a crash. */
extern guest_report *report;
extern void *library;
/* Says whose draws `fit_uniform` makes. */
extern fitcl_random own_draws;

/* Returns what wait() says of a child that has run `work`. */
int guest_in_child(void (*work)(void *), void *argument);
void guest_load(void);

/* A guest has either dump.c or score.c. */
void guest_task(void *arguments);

/* The host writes these two for score.c. `blocks` has the start of each block of the question. */
enum { FIT_SUM, FIT_MEAN, FIT_MIN, FIT_MAX };
int guest_reduction(size_t column);
void guest_call(uint64_t entry, const void *given, size_t row, long double *values, char **blocks);

/* The user's files call this, through the macros that stand in front of them. */
double fit_draw(int is_shared, int is_normal, unsigned draw);

#endif

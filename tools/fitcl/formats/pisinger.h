/* Knapsack instances: "n capacity" and a line per item, or Pisinger's files of many instances. */
#ifndef FORMATS_PISINGER_H
#define FORMATS_PISINGER_H

#include "formats/input.h"

enum { KNAPSACK_MOST_ITEMS = 1000000 };

/*
 * Real items are held as whole numbers of a small unit, so that sums are exact and have no order:
 * item i is worth values[i] / value_scale. No amount is negative, and no total reaches 2^63.
 */
typedef struct knapsack_instance {
    size_t items;
    int64_t *values, *weights;
    double value_scale, weight_scale; /* both 1 when all items are whole numbers */
    double capacity;                  /* as written, not scaled */
    uint8_t *solution;                /* the file's own 0 or 1 per item; NULL when it has none */
    size_t instances;                 /* in the file */
} knapsack_instance;

/* Reads instance `index`, from 1. `file` is decoded text. A failure leaves nothing to free. */
fitcl_status knapsack_parse(const input_file *file, size_t index, knapsack_instance *instance,
                            fitcl_error *error);
void knapsack_free(knapsack_instance *instance);

#endif

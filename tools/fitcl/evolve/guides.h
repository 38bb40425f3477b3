/* Tables that steer the local search and the repair. Scores never come from them. */
#ifndef EVOLVE_GUIDES_H
#define EVOLVE_GUIDES_H

#include "formats/pisinger.h"
#include "formats/tsplib.h"

enum { TOUR_NEIGHBOURS = 10 };

/* Each is freed by its own function, also after a failure. */

typedef struct tour_guide {
    bool coordinates; /* `distances` has four floats per city, not an int32 per pair */
    void *distances;
    size_t distance_bytes;
    uint32_t *neighbours; /* of each city, nearest first; the last repeats when cities are few */
} tour_guide;

fitcl_status tour_guide_make(tour_guide *self, const tsp_instance *instance, fitcl_error *error);
void tour_guide_free(tour_guide *self);

typedef struct knapsack_guide {
    uint32_t *items;   /* by falling value per weight */
    uint64_t *weights; /* in that order */
    uint64_t capacity;
} knapsack_guide;

fitcl_status knapsack_guide_make(knapsack_guide *self, const knapsack_instance *instance,
                                 fitcl_error *error);
void knapsack_guide_free(knapsack_guide *self);

#endif

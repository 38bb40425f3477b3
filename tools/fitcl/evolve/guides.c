#include "evolve/guides.h"

#include "base/checked.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this many cities a matrix outgrows the caches, and straight lines guide well enough. */
enum { MOST_MATRIX_CITIES = 2048 };
static const double COORDINATE_SPAN = 0x1p23; /* floats tell whole numbers apart up to here */

typedef struct keyed_index {
    double key;
    uint32_t index;
} keyed_index;

static int compare_keys(const void *a, const void *b)
{
    const keyed_index *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

typedef struct shortlist {
    keyed_index nearest[TOUR_NEIGHBOURS];
    size_t count;
} shortlist;

static double shortlist_reach(const shortlist *list)
{
    return list->count < TOUR_NEIGHBOURS ? INFINITY : list->nearest[TOUR_NEIGHBOURS - 1].key;
}

static void shortlist_offer(shortlist *list, size_t city, double distance)
{
    if (distance >= shortlist_reach(list))
        return;
    size_t place = list->count < TOUR_NEIGHBOURS ? list->count++ : TOUR_NEIGHBOURS - 1;
    for (; place > 0 && list->nearest[place - 1].key > distance; place--)
        list->nearest[place] = list->nearest[place - 1];
    list->nearest[place] = (keyed_index){distance, (uint32_t)city};
}

static void shortlist_store(const shortlist *list, uint32_t *neighbours)
{
    for (size_t k = 0; k < TOUR_NEIGHBOURS && list->count > 0; k++)
        neighbours[k] = list->nearest[fitcl_min(k, list->count - 1)].index;
}

/* The corner of the box around the cities, and its sides. */
static void enclose(const tsp_instance *instance, tsp_point *low, tsp_point *sides)
{
    tsp_point high = *low = instance->points[0];
    for (size_t city = 1; city < instance->cities; city++) {
        tsp_point at = instance->points[city];
        *low = (tsp_point){fmin(low->x, at.x), fmin(low->y, at.y), fmin(low->z, at.z)};
        high = (tsp_point){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    *sides = (tsp_point){high.x - low->x, high.y - low->y, high.z - low->z};
}

static void fill_matrix(tour_guide *self, const tsp_instance *instance)
{
    size_t cities = instance->cities;
    int64_t divisor = 1;
    if (instance->metric != TSP_EXPLICIT) {
        tsp_point low, sides;
        enclose(instance, &low, &sides);
        divisor += (int64_t)((sides.x + sides.y + sides.z + 1) / INT32_MAX);
    }
    int32_t *matrix = self->distances;
    for (size_t from = 0; from < cities; from++) {
        shortlist list = {0};
        for (size_t to = 0; to < cities; to++) {
            if (to == from)
                continue;
            matrix[from * cities + to] = (int32_t)(tsp_distance(instance, from, to) / divisor);
            shortlist_offer(&list, to, matrix[from * cities + to]);
        }
        shortlist_store(&list, self->neighbours + from * TOUR_NEIGHBOURS);
    }
}

/* Looks outwards along the sorted axis until no city there can be nearer than those it has. */
static void find_neighbours(tour_guide *self, const keyed_index *sorted, size_t cities, size_t rank)
{
    const float(*points)[4] = (const float(*)[4])self->distances;
    const float *own = points[sorted[rank].index];
    shortlist list = {0};
    bool open = true;
    for (size_t step = 1; open; step++) {
        const size_t others[] = {rank - step, rank + step}; /* below 0 wraps beyond `cities` */
        open = false;
        for (size_t side = 0; side < 2; side++) {
            if (others[side] >= cities)
                continue;
            keyed_index other = sorted[others[side]];
            const float *at = points[other.index];
            double gap = other.key - sorted[rank].key;
            double x = at[0] - own[0], y = at[1] - own[1], z = at[2] - own[2];
            open |= gap * gap < shortlist_reach(&list);
            shortlist_offer(&list, other.index, x * x + y * y + z * z);
        }
    }
    shortlist_store(&list, self->neighbours + (size_t)sorted[rank].index * TOUR_NEIGHBOURS);
}

static void fill_coordinates(tour_guide *self, const tsp_instance *instance, keyed_index *sorted)
{
    tsp_point low, sides;
    enclose(instance, &low, &sides);
    double longest = fmax(sides.x, fmax(sides.y, sides.z));
    double scale = COORDINATE_SPAN / fmax(longest, 1);
    size_t axis = longest == sides.x ? 0 : longest == sides.y ? 1 : 2;
    float(*points)[4] = self->distances;
    for (size_t city = 0; city < instance->cities; city++) {
        tsp_point at = instance->points[city];
        points[city][0] = (float)((at.x - low.x) * scale);
        points[city][1] = (float)((at.y - low.y) * scale);
        points[city][2] = (float)((at.z - low.z) * scale);
        sorted[city] = (keyed_index){points[city][axis], (uint32_t)city};
    }
    qsort(sorted, instance->cities, sizeof *sorted, compare_keys);
    for (size_t rank = 0; rank < instance->cities; rank++)
        find_neighbours(self, sorted, instance->cities, rank);
}

fitcl_status tour_guide_make(tour_guide *self, const tsp_instance *instance, fitcl_error *error)
{
    size_t cities = instance->cities;
    *self = (tour_guide){.coordinates =
                             instance->metric != TSP_EXPLICIT && cities > MOST_MATRIX_CITIES};
    self->distance_bytes =
        cities * (self->coordinates ? 4 * sizeof(float) : cities * sizeof(int32_t));
    self->distances = calloc(1, self->distance_bytes);
    self->neighbours = calloc(cities * TOUR_NEIGHBOURS, sizeof *self->neighbours);
    keyed_index *sorted = calloc(cities, sizeof *sorted);
    fitcl_status status = FITCL_OK;
    if (!self->distances || !self->neighbours || !sorted)
        status = fitcl_fail(error, FITCL_ERROR_MEMORY,
                            "out of memory for the neighbours of %zu cities", cities);
    else if (self->coordinates)
        fill_coordinates(self, instance, sorted);
    else
        fill_matrix(self, instance);
    free(sorted);
    return status;
}

void tour_guide_free(tour_guide *self)
{
    free(self->distances);
    free(self->neighbours);
    *self = (tour_guide){0};
}

/* The heaviest load, in the instance's units, whose weight does not exceed the capacity. */
static uint64_t scaled_capacity(const knapsack_instance *instance)
{
    double units = fmin(fmax(round(instance->capacity * instance->weight_scale), 0), 0x1p63);
    if (units > 0 && units / instance->weight_scale > instance->capacity)
        units = floor(nextafter(units, 0));
    return (uint64_t)units;
}

fitcl_status knapsack_guide_make(knapsack_guide *self, const knapsack_instance *instance,
                                 fitcl_error *error)
{
    size_t count = instance->items;
    *self = (knapsack_guide){calloc(count, sizeof *self->items),
                             calloc(count, sizeof *self->weights), scaled_capacity(instance)};
    keyed_index *sorted = calloc(count, sizeof *sorted);
    if (!self->items || !self->weights || !sorted) {
        free(sorted);
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for %zu items", count);
    }
    for (size_t item = 0; item < count; item++) {
        double value = (double)instance->values[item], weight = (double)instance->weights[item];
        sorted[item] = (keyed_index){value > 0 ? weight / value : INFINITY, (uint32_t)item};
    }
    qsort(sorted, count, sizeof *sorted, compare_keys);
    for (size_t rank = 0; rank < count; rank++) {
        self->items[rank] = sorted[rank].index;
        self->weights[rank] = (uint64_t)instance->weights[sorted[rank].index];
    }
    free(sorted);
    return FITCL_OK;
}

void knapsack_guide_free(knapsack_guide *self)
{
    free(self->items);
    free(self->weights);
    *self = (knapsack_guide){0};
}

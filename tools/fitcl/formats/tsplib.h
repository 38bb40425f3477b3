/* TSPLIB instances, symmetric or not, and tour files. */
#ifndef FORMATS_TSPLIB_H
#define FORMATS_TSPLIB_H

#include "formats/input.h"

enum {
    TSP_MOST_CITIES = 10000000,
    TSP_MOST_MATRIX_CITIES = 10000, /* EXPLICIT, GEO and GEOM, whose distances are all stored */
};
/* With TSP_MOST_CITIES, this keeps the length of any tour below 2^63. */
#define TSP_LARGEST_COORDINATE 1e11

typedef enum tsp_metric {
    TSP_EXPLICIT,
    TSP_EUCLIDEAN, /* EUC_2D, EUC_3D */
    TSP_MANHATTAN, /* MAN_2D, MAN_3D */
    TSP_MAXIMUM,   /* MAX_2D, MAX_3D */
    TSP_CEILING,   /* CEIL_2D */
    TSP_ATT,
    TSP_GEO,
    TSP_GEOM,
} tsp_metric;

typedef struct tsp_point {
    double x, y, z; /* z is 0 in the plane; on the globe, x is the latitude and y the longitude */
} tsp_point;

typedef struct tsp_instance {
    size_t cities;
    tsp_metric metric;
    bool symmetric;
    tsp_point *points; /* for TSP_EXPLICIT they only serve to draw it, and may be NULL */
    int32_t *weights;  /* TSP_EXPLICIT only: cities x cities, from row to column, diagonal 0 */
} tsp_instance;

/* The tours of one file; usually there is one. */
typedef struct tsp_tours {
    size_t count, cities;
    uint32_t *order; /* count x cities, numbered from 0; each tour is a permutation */
} tsp_tours;

/* `file` is decoded text. A failure leaves nothing to free. */
fitcl_status tsp_parse(const input_file *file, tsp_instance *instance, fitcl_error *error);
void tsp_free(tsp_instance *instance);

static inline bool tsp_is_on_globe(tsp_metric metric)
{
    return metric == TSP_GEO || metric == TSP_GEOM;
}

/* Exactly as TSPLIB defines it, or for GEOM Concorde. */
int64_t tsp_distance(const tsp_instance *instance, size_t from, size_t to);
int64_t tsp_point_distance(tsp_metric metric, tsp_point a, tsp_point b);

/* Whether a TSPLIB section or tour header precedes the first number, as in no plain table. */
bool tsp_is_tour(const input_file *file);
fitcl_status tsp_tours_parse(const input_file *file, tsp_tours *tours, fitcl_error *error);
void tsp_tours_free(tsp_tours *tours);

#endif

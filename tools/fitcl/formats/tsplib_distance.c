/* TSPLIB's distance functions. Published lengths depend on each rounding, and on its short pi. */
#include "formats/tsplib.h"

#include <math.h>

static const double TSPLIB_PI = 3.141592, EARTH_RADIUS_KM = 6378.388;

static int64_t nearest(double value)
{
    return (int64_t)(value + 0.5);
}

/* 12.34 means 12 degrees and 34 minutes. */
static double radians(double coordinate)
{
    double degrees = trunc(coordinate);
    return TSPLIB_PI * (degrees + 5.0 * (coordinate - degrees) / 3.0) / 180.0;
}

static int64_t geographical(tsp_point a, tsp_point b)
{
    double across = cos(radians(a.y) - radians(b.y));
    double apart = cos(radians(a.x) - radians(b.x)), together = cos(radians(a.x) + radians(b.x));
    double cosine = 0.5 * ((1.0 + across) * apart - (1.0 - across) * together);
    return (int64_t)(EARTH_RADIUS_KM * acos(fmax(-1.0, fmin(cosine, 1.0))) + 1.0);
}

/* Decimal degrees in, metres out. The arc tangent keeps short arcs accurate. */
static int64_t great_circle(tsp_point a, tsp_point b)
{
    double from = M_PI * a.x / 180, to = M_PI * b.x / 180, turn = M_PI * (b.y - a.y) / 180;
    double east = cos(to) * sin(turn), level = cos(to) * cos(turn);
    double north = cos(from) * sin(to) - sin(from) * level;
    double up = sin(from) * sin(to) + cos(from) * level;
    return (int64_t)(1000 * EARTH_RADIUS_KM * atan2(hypot(east, north), up) + 1.0);
}

int64_t tsp_point_distance(tsp_metric metric, tsp_point a, tsp_point b)
{
    double x = fabs(a.x - b.x), y = fabs(a.y - b.y), z = fabs(a.z - b.z);
    switch (metric) {
    case TSP_MANHATTAN:
        return nearest(x + y + z);
    case TSP_MAXIMUM:
        return nearest(fmax(fmax(x, y), z));
    case TSP_CEILING:
        return (int64_t)ceil(sqrt(x * x + y * y));
    case TSP_ATT:
        return (int64_t)ceil(sqrt((x * x + y * y) / 10.0));
    case TSP_GEO:
        return geographical(a, b);
    case TSP_GEOM:
        return great_circle(a, b);
    default:
        return nearest(sqrt(x * x + y * y + z * z));
    }
}

int64_t tsp_distance(const tsp_instance *instance, size_t from, size_t to)
{
    if (instance->metric == TSP_EXPLICIT)
        return instance->weights[from * instance->cities + to];
    if (from == to)
        return 0;
    return tsp_point_distance(instance->metric, instance->points[from], instance->points[to]);
}

#include "formats/tsplib.h"

#include "base/checked.h"
#include "formats/tsplib_entry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct weight_type {
    const char *name;
    tsp_metric metric;
    unsigned axes;
} weight_type;

static const weight_type WEIGHT_TYPES[] = {
    {"EUC_2D", TSP_EUCLIDEAN, 2}, {"EUC_3D", TSP_EUCLIDEAN, 3},  {"MAN_2D", TSP_MANHATTAN, 2},
    {"MAN_3D", TSP_MANHATTAN, 3}, {"MAX_2D", TSP_MAXIMUM, 2},    {"MAX_3D", TSP_MAXIMUM, 3},
    {"CEIL_2D", TSP_CEILING, 2},  {"GEO", TSP_GEO, 2},           {"ATT", TSP_ATT, 2},
    {"GEOM", TSP_GEOM, 2},        {"EXPLICIT", TSP_EXPLICIT, 0},
};

/* Which part of each row is listed. One triangle by columns is the other by rows. */
typedef struct matrix_layout {
    const char *name;
    bool left, diagonal, right;
} matrix_layout;

static const matrix_layout LAYOUTS[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},     {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
};

typedef struct tsp_reader {
    text_scanner scanner;
    tsp_instance *instance;
    const weight_type *type;
    const matrix_layout *layout;
    unsigned axes; /* of NODE_COORD_SECTION; 0 until it was read */
} tsp_reader;

static fitcl_status read_dimension(tsp_reader *self, text_span value, fitcl_error *error)
{
    int64_t cities;
    if (scanner_span_integer(&self->scanner, value, "DIMENSION", 1, TSP_MOST_CITIES, &cities,
                             error))
        return FITCL_ERROR_FILE;
    if (self->instance->cities && self->instance->cities != (size_t)cities)
        return scanner_fail(&self->scanner, error, "DIMENSION was %zu before",
                            self->instance->cities);
    self->instance->cities = (size_t)cities;
    return FITCL_OK;
}

static fitcl_status read_weight_type(tsp_reader *self, text_span value, fitcl_error *error)
{
    if (self->type && !span_is(value, self->type->name))
        return scanner_fail(&self->scanner, error, "EDGE_WEIGHT_TYPE was %s before",
                            self->type->name);
    for (size_t i = 0; i < FITCL_COUNT_OF(WEIGHT_TYPES); i++)
        if (span_is(value, WEIGHT_TYPES[i].name)) {
            self->type = &WEIGHT_TYPES[i];
            return FITCL_OK;
        }
    return scanner_fail(&self->scanner, error,
                        "EDGE_WEIGHT_TYPE \"%s\" is not supported; these are: EUC_2D, EUC_3D, "
                        "MAN_2D, MAN_3D, MAX_2D, MAX_3D, CEIL_2D, GEO, GEOM, ATT and EXPLICIT",
                        span_show(value).text);
}

static fitcl_status read_layout(tsp_reader *self, text_span value, fitcl_error *error)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(LAYOUTS); i++)
        if (span_is(value, LAYOUTS[i].name)) {
            self->layout = &LAYOUTS[i];
            return FITCL_OK;
        }
    if (span_is(value, "FUNCTION"))
        return FITCL_OK;
    return scanner_fail(&self->scanner, error,
                        "EDGE_WEIGHT_FORMAT \"%s\" is not supported; these are: FUNCTION, "
                        "FULL_MATRIX and {UPPER,LOWER}_[DIAG_]{ROW,COL}",
                        span_show(value).text);
}

/* Refuses a section that the rest of the file cannot hold, before any memory is taken for it. */
static fitcl_status check_room(const text_scanner *scanner, size_t cities, size_t numbers,
                               fitcl_error *error)
{
    if (cities == 0)
        return scanner_fail(scanner, error, "DIMENSION must come before this section");
    if (numbers > scanner_remaining(scanner))
        return scanner_fail(scanner, error,
                            "DIMENSION is %zu, but the file is too short for so many cities",
                            cities);
    return FITCL_OK;
}

/* Reads "number x y [z]" into points[number]. A point not yet read has a NaN for x. */
static fitcl_status read_point(text_scanner *scanner, size_t cities, tsp_point *points,
                               unsigned *axes, fitcl_error *error)
{
    int64_t city;
    if (scanner_integer(scanner, "a city's number", 0, (int64_t)cities, &city, error))
        return FITCL_ERROR_FILE;
    if (!isnan(points[city].x))
        return scanner_fail(scanner, error, "city %d is listed twice", (int)city);

    text_span line = scanner_rest_of_line(scanner), token;
    double coordinates[3] = {0};
    unsigned count = 0;
    for (; count < 3 && span_token(&line, &token); count++) {
        if (scanner_span_real(scanner, token, "a coordinate", &coordinates[count], error))
            return FITCL_ERROR_FILE;
        if (fabs(coordinates[count]) > TSP_LARGEST_COORDINATE)
            return scanner_fail(scanner, error, "coordinate %s is beyond the limit of 1e11",
                                span_show(token).text);
    }
    if (count < 2 || span_token(&line, &token) || (*axes && count != *axes))
        return scanner_fail(scanner, error, "expected %s coordinates after the number of city %d",
                            *axes == 2   ? "2"
                            : *axes == 3 ? "3"
                                         : "2 or 3",
                            (int)city);
    *axes = count;
    points[city] = (tsp_point){coordinates[0], coordinates[1], coordinates[2]};
    return FITCL_OK;
}

/* Cities may come in any order, numbered from 1 or from 0: `points` has room for both. */
static fitcl_status read_point_lines(text_scanner *scanner, size_t cities, tsp_point *points,
                                     unsigned *axes, fitcl_error *error)
{
    for (size_t i = 0; i <= cities; i++)
        points[i].x = NAN;
    for (size_t i = 0; i < cities; i++) {
        if (!tsp_data_follows(scanner))
            return scanner_fail(scanner, error,
                                "DIMENSION is %zu, but the coordinates end after %zu cities",
                                cities, i);
        if (read_point(scanner, cities, points, axes, error))
            return FITCL_ERROR_FILE;
    }
    if (tsp_data_follows(scanner))
        return scanner_fail(scanner, error, "DIMENSION is %zu, but more cities follow", cities);
    if (isnan(points[0].x))
        memmove(points, points + 1, cities * sizeof *points);
    else if (!isnan(points[cities].x))
        return scanner_fail(scanner, error, "the cities are numbered both from 0 and up to %zu",
                            cities);
    return FITCL_OK;
}

static fitcl_status read_points(text_scanner *scanner, tsp_instance *instance, unsigned *axes,
                                fitcl_error *error)
{
    if (check_room(scanner, instance->cities, 3 * instance->cities, error))
        return FITCL_ERROR_FILE;
    tsp_point *points = calloc(instance->cities + 1, sizeof *points);
    if (!points)
        return input_fail_memory(scanner->name, error);
    if (read_point_lines(scanner, instance->cities, points, axes, error)) {
        free(points);
        return FITCL_ERROR_FILE;
    }
    free(instance->points);
    instance->points = points;
    return FITCL_OK;
}

/* They only serve to draw an explicit instance, so faulty ones are passed over. */
static void read_display_points(const tsp_reader *self)
{
    text_scanner ahead = self->scanner;
    unsigned axes = 2;
    if (!self->instance->points)
        read_points(&ahead, self->instance, &axes, NULL);
}

static size_t listed_weights(const matrix_layout *layout, size_t cities)
{
    size_t triangles = (size_t)layout->left + (size_t)layout->right;
    return triangles * (cities * (cities - 1) / 2) + (layout->diagonal ? cities : 0);
}

static fitcl_status fail_weight_count(const tsp_reader *self, const char *found, fitcl_error *error)
{
    return scanner_fail(&self->scanner, error,
                        "%s with DIMENSION %zu takes %zu weights, but there are %s",
                        self->layout->name, self->instance->cities,
                        listed_weights(self->layout, self->instance->cities), found);
}

static fitcl_status read_weight_row(tsp_reader *self, size_t row, fitcl_error *error)
{
    const matrix_layout *layout = self->layout;
    size_t cities = self->instance->cities;
    size_t first = layout->left ? 0 : row + !layout->diagonal;
    size_t end = layout->right ? cities : row + layout->diagonal;
    for (size_t column = first; column < end; column++) {
        if (!tsp_data_follows(&self->scanner))
            return fail_weight_count(self, "fewer", error);
        /* The diagonal is never travelled, and may hold any stand-in for infinity. */
        if (column == row) {
            text_span unused;
            scanner_token(&self->scanner, &unused);
            continue;
        }
        int64_t weight;
        if (scanner_integer(&self->scanner, "a weight", INT32_MIN, INT32_MAX, &weight, error))
            return FITCL_ERROR_FILE;
        int32_t *opposite = &self->instance->weights[column * cities + row];
        self->instance->weights[row * cities + column] = (int32_t)weight;
        if (layout->left != layout->right)
            *opposite = (int32_t)weight;
        else if (column < row && *opposite != weight)
            self->instance->symmetric = false;
    }
    return FITCL_OK;
}

static fitcl_status check_matrix_limit(const tsp_reader *self, fitcl_error *error)
{
    if (self->instance->cities <= TSP_MOST_MATRIX_CITIES)
        return FITCL_OK;
    return input_fail(error,
                      "%s: DIMENSION is %zu, but the limit for EXPLICIT, GEO and GEOM is %d cities",
                      self->scanner.name, self->instance->cities, TSP_MOST_MATRIX_CITIES);
}

static fitcl_status read_weights(tsp_reader *self, fitcl_error *error)
{
    size_t cities = self->instance->cities;
    if (!self->layout)
        return scanner_fail(
            &self->scanner, error,
            "an EDGE_WEIGHT_FORMAT such as FULL_MATRIX must come before this section");
    if (check_matrix_limit(self, error) ||
        check_room(&self->scanner, cities, listed_weights(self->layout, cities), error))
        return FITCL_ERROR_FILE;
    self->instance->weights = calloc(cities * cities, sizeof *self->instance->weights);
    if (!self->instance->weights)
        return input_fail_memory(self->scanner.name, error);
    for (size_t row = 0; row < cities; row++)
        if (read_weight_row(self, row, error))
            return FITCL_ERROR_FILE;
    return tsp_data_follows(&self->scanner) ? fail_weight_count(self, "more", error) : FITCL_OK;
}

static fitcl_status read_entry(tsp_reader *self, const tsp_entry *entry, fitcl_error *error)
{
    text_span keyword = entry->keyword, value = entry->value;
    bool points = span_is(keyword, "NODE_COORD_SECTION");
    bool weights = span_is(keyword, "EDGE_WEIGHT_SECTION");
    if ((points && self->axes) || (weights && self->instance->weights))
        return scanner_fail(&self->scanner, error, "%s comes twice", span_show(keyword).text);
    if (points)
        return read_points(&self->scanner, self->instance, &self->axes, error);
    if (weights)
        return read_weights(self, error);
    if (span_is(keyword, "DIMENSION"))
        return read_dimension(self, value, error);
    if (span_is(keyword, "EDGE_WEIGHT_TYPE"))
        return read_weight_type(self, value, error);
    if (span_is(keyword, "EDGE_WEIGHT_FORMAT"))
        return read_layout(self, value, error);
    if (span_is(keyword, "TYPE")) {
        if (span_is(value, "TSP") || span_is(value, "ATSP"))
            return FITCL_OK;
        return scanner_fail(&self->scanner, error,
                            "TYPE \"%s\" is not supported as an instance; TSP and ATSP are",
                            span_show(value).text);
    }
    if (span_is(keyword, "SCALE") && !span_is(value, "1"))
        return scanner_fail(&self->scanner, error, "SCALE is not supported: scale the coordinates");
    if (span_is(keyword, "DISPLAY_DATA_SECTION"))
        read_display_points(self);
    if (span_is(keyword, "NODE_COORD_TYPE") || span_is(keyword, "DISPLAY_DATA_TYPE"))
        return FITCL_OK;
    return tsp_skip_entry(&self->scanner, entry, error);
}

static const char *missing_part(const tsp_reader *self)
{
    if (!self->instance->cities)
        return "DIMENSION";
    if (!self->type)
        return "EDGE_WEIGHT_TYPE";
    if (self->type->metric == TSP_EXPLICIT)
        return self->instance->weights ? NULL : "EDGE_WEIGHT_SECTION";
    return self->axes ? NULL : "NODE_COORD_SECTION";
}

static fitcl_status finish(tsp_reader *self, fitcl_error *error)
{
    const char *name = self->scanner.name, *missing = missing_part(self);
    if (missing)
        return input_fail(error, "%s: a TSPLIB instance needs %s, and has none", name, missing);
    self->instance->metric = self->type->metric;
    if (self->type->metric == TSP_EXPLICIT)
        return FITCL_OK;
    if (self->instance->weights)
        return input_fail(
            error, "%s: has an EDGE_WEIGHT_SECTION, but EDGE_WEIGHT_TYPE is %s, not EXPLICIT", name,
            self->type->name);
    if (self->axes != self->type->axes)
        return input_fail(error, "%s: %s takes %u coordinates for each city, but there are %u",
                          name, self->type->name, self->type->axes, self->axes);
    return tsp_is_on_globe(self->type->metric) ? check_matrix_limit(self, error) : FITCL_OK;
}

fitcl_status tsp_parse(const input_file *file, tsp_instance *instance, fitcl_error *error)
{
    *instance = (tsp_instance){.symmetric = true};
    tsp_reader reader = {.scanner = scanner_start(file), .instance = instance};
    fitcl_status status = FITCL_OK;
    tsp_entry entry;
    while (!status && tsp_next_entry(&reader.scanner, &entry) && !span_is(entry.keyword, "EOF"))
        status = read_entry(&reader, &entry, error);
    if (!status)
        status = finish(&reader, error);
    if (status)
        tsp_free(instance);
    return status;
}

void tsp_free(tsp_instance *instance)
{
    free(instance->points);
    free(instance->weights);
    *instance = (tsp_instance){0};
}

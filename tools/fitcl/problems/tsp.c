/* The travelling salesman problem. cl/problems/tsp.cl describes the three forms of its table. */
#include "problems/instances.h"
#include "problems/stage.h"

#include "tsp.cl.h"

#include <math.h>
#include <stdlib.h>

enum {
    STRETCH = 256,
    SHORT_GENES = UINT16_MAX + 1,
    LATTICE_EXTENT = 32767,  /* the square of any distance then fits in an int */
    CACHED_MATRIX = 8 << 20, /* bytes; beyond this, computing distances beats fetching them */
};

typedef struct tsp_state {
    tsp_instance instance;
    tsp_point low, high; /* corners of the box around the cities */
    bool whole;          /* all coordinates are integers */
} tsp_state;

typedef struct tsp_table {
    const char *form;
    fitcl_type type;
    size_t count;
    void (*fill)(const tsp_state *state, void *entries);
} tsp_table;

static void measure_points(tsp_state *state)
{
    tsp_point low = state->instance.points[0], high = low;
    state->whole = true;
    for (size_t i = 0; i < state->instance.cities; i++) {
        tsp_point at = state->instance.points[i];
        low = (tsp_point){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (tsp_point){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
        state->whole = state->whole && at.x == trunc(at.x) && at.y == trunc(at.y);
    }
    state->low = low;
    state->high = high;
}

/* A bound on the distances, unless the instance needs a matrix. */
static int64_t diagonal(const tsp_state *state)
{
    return tsp_point_distance(state->instance.metric, state->low, state->high);
}

static bool needs_matrix(const tsp_instance *instance)
{
    return instance->metric == TSP_EXPLICIT || tsp_is_on_globe(instance->metric);
}

static unsigned axes(const tsp_state *state)
{
    return state->low.z == state->high.z ? 2 : 3;
}

static fitcl_status open_tsp(problem *self, fitcl_error *error)
{
    input_file file;
    fitcl_status status = problem_read_instance(self, sizeof(tsp_state), &file, error);
    tsp_state *state = self->state;
    if (!status)
        status = tsp_parse(&file, &state->instance, error);
    input_free(&file);
    if (status)
        return status;

    const tsp_instance *instance = &state->instance;
    self->genome = GENOME_PERMUTATION;
    self->genes = instance->cities;
    self->gene_type = instance->cities <= SHORT_GENES ? FITCL_U16 : FITCL_U32;
    problem_fingerprint(self, &instance->metric, sizeof instance->metric);
    if (instance->metric == TSP_EXPLICIT) {
        problem_fingerprint(self, instance->weights, self->genes * self->genes * sizeof(int32_t));
        return FITCL_OK;
    }
    problem_fingerprint(self, instance->points, self->genes * sizeof *instance->points);
    measure_points(state);
    if (!needs_matrix(instance) && !state->whole && diagonal(state) <= 2)
        problem_note(self,
                     "%s: the cities are so close that TSPLIB's rounding to whole numbers hides "
                     "their distances; scale the coordinates up",
                     self->request.instance);
    return FITCL_OK;
}

static void fill_short_matrix(const tsp_state *state, void *entries)
{
    size_t cities = state->instance.cities;
    uint16_t *matrix = entries;
    for (size_t from = 0; from < cities; from++)
        for (size_t to = 0; to < cities; to++)
            *matrix++ = (uint16_t)tsp_distance(&state->instance, from, to);
}

static void fill_matrix(const tsp_state *state, void *entries)
{
    size_t cities = state->instance.cities;
    int32_t *matrix = entries;
    for (size_t from = 0; from < cities; from++)
        for (size_t to = 0; to < cities; to++)
            *matrix++ = (int32_t)tsp_distance(&state->instance, from, to);
}

static void fill_lattice(const tsp_state *state, void *entries)
{
    int32_t *words = entries;
    for (size_t i = 0; i < state->instance.cities; i++) {
        tsp_point at = state->instance.points[i];
        words[i] = (int32_t)(at.x - state->low.x) | (int32_t)(at.y - state->low.y) << 16;
    }
}

static void fill_points(const tsp_state *state, void *entries)
{
    double *next = entries;
    for (size_t i = 0; i < state->instance.cities; i++) {
        *next++ = state->instance.points[i].x;
        *next++ = state->instance.points[i].y;
        if (axes(state) == 3)
            *next++ = state->instance.points[i].z;
    }
}

static bool has_short_distances(const tsp_state *state)
{
    const tsp_instance *instance = &state->instance;
    if (instance->metric != TSP_EXPLICIT)
        return tsp_is_on_globe(instance->metric) ? instance->metric == TSP_GEO
                                                 : diagonal(state) <= UINT16_MAX;
    for (size_t i = 0; i < instance->cities * instance->cities; i++)
        if (instance->weights[i] < 0 || instance->weights[i] > UINT16_MAX)
            return false;
    return true;
}

static tsp_table matrix_table(const tsp_state *state)
{
    size_t cells = state->instance.cities * state->instance.cities;
    if (has_short_distances(state))
        return (tsp_table){"MATRIX", FITCL_U16, cells, fill_short_matrix};
    return (tsp_table){"MATRIX", FITCL_I32, cells, fill_matrix};
}

static bool fits_lattice(const tsp_state *state)
{
    tsp_metric metric = state->instance.metric;
    return (metric == TSP_EUCLIDEAN || metric == TSP_CEILING) && state->whole && axes(state) == 2 &&
           state->instance.cities <= SHORT_GENES &&
           fmax(state->high.x - state->low.x, state->high.y - state->low.y) <= LATTICE_EXTENT;
}

static fitcl_status build(fitcl_target *target, const problem *self, tsp_table table,
                          fitcl_error *error)
{
    const tsp_state *state = self->state;
    void *entries = calloc(1, fitcl_type_bytes(table.type, table.count));
    if (!entries)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the table of distances");
    table.fill(state, entries);

    size_t group = problem_group_size(target, self->genes / 4);
    fitcl_work work = problem_work(group, 1, 2 * STRETCH * sizeof(tsp_point));
    fitcl_stage stage = {
        .kernel = "tsp",
        .source = tsp_cl,
        .path = "tsp.cl",
        .defines = FITCL_DEFINES(
            {.name = table.form, .value = 1},
            {.name = "ENTRY", .text = fitcl_type_kernel_name(table.type)},
            {.name = "GENE", .text = fitcl_type_kernel_name(self->gene_type)},
            {.name = "GROUP", .value = (int64_t)group}, {.name = "STRETCH", .value = STRETCH},
            {.name = "EUCLIDEAN", .value = TSP_EUCLIDEAN},
            {.name = "MANHATTAN", .value = TSP_MANHATTAN},
            {.name = "CEILING", .value = TSP_CEILING}, {.name = "ATT", .value = TSP_ATT}),
        .work = &work,
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("stride", FITCL_GENOME_STRIDE),
            FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("table", FITCL_DATA, .type = table.type, .values = entries,
                      .size.fixed = table.count),
            FITCL_ARG("cities", FITCL_SCALAR, .number = (double)self->genes),
            FITCL_ARG("metric", FITCL_SCALAR, .number = state->instance.metric),
            FITCL_ARG("axes", FITCL_SCALAR, .number = axes(state)),
            FITCL_ARG("lengths", FITCL_RESULT, .type = FITCL_I64)),
    };
    fitcl_status status = fitcl_target_build(target, FITCL_STAGES(stage), error);
    free(entries);
    return status;
}

static fitcl_status specialize_tsp(fitcl_target *target, void *user, fitcl_error *error)
{
    const problem *self = user;
    const tsp_state *state = self->state;
    if (needs_matrix(&state->instance))
        return build(target, self, matrix_table(state), error);
    if (fits_lattice(state))
        return build(target, self, (tsp_table){"LATTICE", FITCL_I32, SHORT_GENES, fill_lattice},
                     error);

    bool fp64 = fitcl_target_device(target)->fp64;
    tsp_table matrix = matrix_table(state);
    if (self->genes <= TSP_MOST_MATRIX_CITIES && diagonal(state) <= INT32_MAX &&
        (!fp64 || fitcl_type_bytes(matrix.type, matrix.count) <= CACHED_MATRIX)) {
        fitcl_status status = build(target, self, matrix, error);
        if (!fp64 || (status != FITCL_ERROR_LIMIT && status != FITCL_ERROR_MEMORY))
            return status;
    }
    if (!fp64)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "exact distances for this instance need fp64, which the device lacks");
    return build(target, self,
                 (tsp_table){"POINTS", FITCL_F64, self->genes * axes(state), fill_points}, error);
}

static void close_tsp(problem *self)
{
    tsp_state *state = self->state;
    if (state)
        tsp_free(&state->instance);
    free(state);
}

const problem_kind tsp_problem = {
    .name = "tsp",
    .instance = "TSPLIB, symmetric or not",
    .genome = "permutation",
    .columns = "tour length",
    .open = open_tsp,
    .specialize = specialize_tsp,
    .close = close_tsp,
};

const tsp_instance *problem_tsp(const problem *self)
{
    return self->kind == &tsp_problem ? &((const tsp_state *)self->state)->instance : NULL;
}

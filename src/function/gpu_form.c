/*
 * Which form a function takes on a GPU, and where its genes and arrays lie. All choices give the
 * same bits. A model makes them for the size of the launch, and offers the others to be timed.
 */
#include "base/checked.h"
#include "function/layout.h"
#include "pipeline/stage.h"

#include <math.h>
#include <stdlib.h>

enum {
    WARP = 32,
    SCHEDULERS = 4,       /* of a compute unit */
    RESIDENT_GROUPS = 32, /* likewise */
    UNITS_OF_A_GPU = 128, /* for a CPU that runs the GPU's variant */

    GPU_PRIVATE_BYTES = 16 << 10,
    USUAL_CONSTANT_BYTES = 64 << 10,
    MOST_GROUP_SCRATCH = 1 << 30, /* a buffer has less than 2^31 elements */
    LOCAL_BUDGET = 40 << 10,
    TEAM_ARRAY_BYTES = 16 << 10,
    TEAM_TILE_BYTES = 4 << 10,
    /* For one thread. Above the first, too few groups fit on a compute unit to gain by it. */
    GAINFUL_ARRAY_BYTES = 256,
    MOST_ARRAY_BYTES = 512,

    DIRECT_GENOME_BYTES = 16, /* neighbours share their cache lines anyway */
    CACHE_LINE_BYTES = 128,
    READS_FOR_A_TILE = 4, /* of each gene */
    MOST_TEAM_BULK = 10000,
    MOST_CLAMPED_BULK = 3000, /* the function is there twice */
};

/* A warp that runs alone issues one instruction in so many cycles. */
static const double LATENCY = 5.3;
static const double START_WORK = 20, TEAM_MARGIN = 1.15;
/* The model may be wrong by this factor either way, so closer calls are timed. */
static const double DOUBT = 3;

typedef struct chooser {
    function_layout *layout;
    const variant *seen;
    const function_traits *traits;
    fitcl_target *target;
    const fitcl_device_info *device;
    team_survey survey;
    size_t forced;       /* threads for each individual, from $FITCL_TEAM; or 0 */
    size_t largest_team; /* 0 where there is none */
    size_t genome_bytes, room;
} chooser;

static double warps_per_scheduler(const chooser *self, size_t individuals, size_t threads)
{
    size_t units =
        self->device->type == FITCL_DEVICE_CPU ? UNITS_OF_A_GPU : self->device->compute_units;
    return (double)individuals * (double)threads / WARP / SCHEDULERS / (double)fitcl_max(units, 1);
}

/* Warps hide each other's latency until their scheduler is busy, or no more of them have room. */
static double cycles(const chooser *self, size_t individuals, size_t threads)
{
    const gpu_work *work = &self->survey.work[threads > SMALLEST_TEAM];
    double warps = warps_per_scheduler(self, individuals, threads);
    if (threads == 1)
        return (work->single + START_WORK) * hypot(LATENCY, warps);
    size_t arrays =
        fitcl_min(self->traits->lane_bytes + self->traits->shared_bytes, TEAM_ARRAY_BYTES);
    double groups =
        fmin(RESIDENT_GROUPS, 4.0 * (double)self->device->local_bytes / (double)(arrays + 1));
    double resident = fmin(warps, groups * (double)threads / WARP / SCHEDULERS);
    return TEAM_MARGIN * (work->team + START_WORK) * hypot(LATENCY, resident) * warps / resident;
}

static size_t best_threads(const chooser *self, size_t individuals)
{
    size_t best = 1;
    for (size_t threads = SMALLEST_TEAM; threads <= self->largest_team; threads *= 2)
        if (cycles(self, individuals, threads) < cycles(self, individuals, best))
            best = threads;
    return self->forced && self->forced <= self->largest_team ? self->forced : best;
}

/* Until then the latency of a load counts for more than the memory's bandwidth. */
static bool fills_device(const chooser *self, size_t individuals)
{
    return self->forced || warps_per_scheduler(self, individuals, 1) >= 1;
}

/* NULL where a team can be tried. */
static const char *obstacle(const chooser *self, const translation *function, size_t most_lanes)
{
    if (self->layout->as_written)
        return "the source runs as written";
    if (self->layout->rows)
        return "term() has its rows spread";
    if (function->wanted_lanes == 1 || self->forced == 1)
        return "that was asked for";
    if (most_lanes == 1 || self->device->max_group_size < SMALLEST_TEAM)
        return "the device does not take the team form";
    if (self->traits->prints)
        return "the function calls printf";
    return self->traits->inlined_bulk > MOST_TEAM_BULK
               ? "the function is too long to compile for teams"
               : NULL;
}

static const char *survey_teams(chooser *self)
{
    compilation *copy = calloc(1, sizeof *copy);
    bool is_done = copy && !fitcl_compile(copy, &self->seen->request, NULL) &&
                   !fitcl_survey_teams(copy, self->forced, &self->survey, NULL);
    if (copy)
        fitcl_compilation_free(copy);
    free(copy);
    for (size_t i = 0; is_done && i < TEAM_SIZES && self->survey.work[i].spread_loops; i++)
        if ((size_t)SMALLEST_TEAM << i <= self->device->max_group_size)
            self->largest_team = (size_t)SMALLEST_TEAM << i;
    return !is_done             ? "the function is too large to study for teams"
           : self->largest_team ? NULL
                                : "no loop gains by being spread over a team";
}

/* Offers the candidates, of which the first is the plainest, and has the others timed. */
static int64_t choose(const chooser *self, const char *setting, int64_t preferred,
                      const int64_t *candidates, size_t count)
{
    if (count < 2)
        return *candidates;
    int64_t chosen = fitcl_target_choose(self->target, setting, preferred, candidates, count);
    fitcl_target_note_plainest(self->target, setting, *candidates);
    for (size_t i = 0; i < count && !self->forced; i++)
        if (candidates[i] != chosen)
            fitcl_target_doubt(self->target, setting, candidates[i]);
    return chosen;
}

static void explain_threads(const chooser *self, size_t threads, size_t preferred)
{
    size_t most = 0;
    for (unsigned size = 0; size < FITCL_SIZE_CLASSES; size++)
        most = best_threads(self, fitcl_class_size(size)) > 1 ? fitcl_class_size(size) : most;
    fitcl_text why = {0};
    if (self->forced)
        fitcl_text_printf(&why, "that was asked for");
    else if (threads != preferred)
        fitcl_text_printf(&why, "timing chose that");
    else if (!most || most == fitcl_class_size(FITCL_SIZE_CLASSES - 1))
        fitcl_text_printf(&why, "that is estimated to be faster at any size");
    else
        fitcl_text_printf(&why, "teams are estimated to be faster up to about %zu individuals",
                          most);
    if (threads > 1)
        fitcl_give_reason(self->layout, "a team of %zu threads for each individual: %s", threads,
                          why.length ? why.data : "");
    else
        fitcl_give_reason(self->layout, "one thread for each individual: %s",
                          why.length ? why.data : "");
    fitcl_text_free(&why);
}

static size_t choose_threads(chooser *self, size_t individuals)
{
    static const int64_t teams[] = {1, SMALLEST_TEAM, 2 * SMALLEST_TEAM};
    size_t preferred = best_threads(self, individuals),
           count = 2 + (self->largest_team > SMALLEST_TEAM);
    size_t threads = self->forced ? preferred
                                  : (size_t)fitcl_target_choose(self->target, "team",
                                                                (int64_t)preferred, teams, count);
    fitcl_target_note_plainest(self->target, "team", 1);
    for (size_t i = 0; i < count && !self->forced; i++)
        if ((size_t)teams[i] != threads && cycles(self, individuals, (size_t)teams[i]) <
                                               DOUBT * cycles(self, individuals, preferred))
            fitcl_target_doubt(self->target, "team", teams[i]);
    explain_threads(self, threads, preferred);
    return threads;
}

static bool reads_genes_often(const chooser *self)
{
    return self->layout->as_written ||
           self->traits->gene_reads >= READS_FOR_A_TILE * (double)self->seen->request.genes;
}

static void lay_out_team(chooser *self, size_t threads)
{
    function_layout *layout = self->layout;
    code_form *form = &layout->form;
    const int64_t loads[] = {LOAD_DIRECT, LOAD_TILE};
    bool tiles = self->genome_bytes <= TEAM_TILE_BYTES && reads_genes_often(self);
    form->kind = FORM_TEAM;
    form->spreads_all = self->forced;
    layout->group = form->threads = threads;
    layout->pitch = layout->elements;
    layout->loads = (load_kind)choose(self, "loads", LOAD_TILE, loads, 1U + tiles);
    self->room -= fitcl_min(self->room, tiles ? self->genome_bytes : 0);
    form->local_array_bytes = fitcl_min(GAINFUL_ARRAY_BYTES, self->room / 2 / threads);
    form->local_limit = fitcl_min(TEAM_ARRAY_BYTES, self->room / 2) +
                        fitcl_min(form->local_array_bytes, self->traits->indexed_bytes) * threads;
}

static void choose_lookups(chooser *self, size_t group, bool may_meet)
{
    const function_traits *traits = self->traits;
    code_form *form = &self->layout->form;
    size_t tables = may_meet && traits->table_bytes <= self->room ? traits->table_bytes : 0;
    bool arrays_fit = traits->indexed_bytes && traits->indexed_bytes <= MOST_ARRAY_BYTES &&
                      tables + traits->indexed_bytes * group <= self->room;
    int64_t homes[3] = {LOOKUPS_IN_PLACE};
    size_t count = 1;
    if (tables)
        homes[count++] = LOOKUPS_TABLES;
    int64_t preferred = homes[count - 1];
    if (arrays_fit)
        homes[count++] = LOOKUPS_LOCAL;
    if (traits->indexed_bytes <= GAINFUL_ARRAY_BYTES)
        preferred = homes[count - 1];
    int64_t chosen = choose(self, "lookups", preferred, homes, count);
    form->local_table_bytes = chosen == LOOKUPS_IN_PLACE ? 0 : tables;
    form->local_array_bytes = chosen == LOOKUPS_LOCAL ? traits->indexed_bytes : 0;
    self->room -= form->local_table_bytes + form->local_array_bytes * group;
}

static load_kind choose_loads(const chooser *self, bool may_meet, bool is_full)
{
    const function_traits *traits = self->traits;
    function_layout *layout = self->layout;
    fitcl_type type = self->seen->compiled.interface.gene_type;
    /* An odd number of words from row to row spreads a column over all banks. */
    size_t size = fitcl_type_bytes(type, 1), word = fitcl_max(size, 4);
    layout->pitch = (fitcl_divide_up(layout->elements * size, word) | 1) * word / size;
    int64_t loads[4] = {LOAD_DIRECT}, preferred = LOAD_DIRECT;
    size_t count = 1;
    if (self->genome_bytes <= DIRECT_GENOME_BYTES || layout->rows)
        return LOAD_DIRECT;
    if (traits->fits_strips)
        preferred = loads[count++] = LOAD_SEVERAL;
    if (traits->fits_window && may_meet && (layout->form.clamps || !traits->has_guards) &&
        (GPU_GROUP + 1) * fitcl_type_bytes(type, fitcl_window_genes(type)) <= self->room) {
        loads[count++] = LOAD_WINDOW;
        if (is_full && self->genome_bytes > CACHE_LINE_BYTES &&
            !(traits->is_costly && traits->fits_strips))
            preferred = LOAD_WINDOW;
    }
    if (GPU_GROUP * layout->pitch * size <= self->room &&
        GPU_GROUP <= self->device->max_group_size &&
        traits->loops_over_genes + layout->as_written) {
        loads[count++] = LOAD_TILE;
        preferred = reads_genes_often(self) ? LOAD_TILE : preferred;
    }
    return (load_kind)choose(self, "loads", preferred, loads, count);
}

static void lay_out_single(chooser *self, bool is_full)
{
    const function_traits *traits = self->traits;
    function_layout *layout = self->layout;
    code_form *form = &layout->form;
    size_t group =
        layout->rows ? layout->group : fitcl_min(GPU_GROUP, self->device->max_group_size);
    while (!layout->rows && group > 1 &&
           group > fitcl_individuals_in(traits, MOST_GROUP_SCRATCH, traits->shared_bytes))
        group /= 2;
    /* Threads beyond the last individual then run it too, and term() runs apart for each row. */
    bool may_meet = !layout->as_written && !traits->prints && !layout->rows && group == GPU_GROUP;
    if (!layout->as_written) {
        const int64_t guards[] = {false, true};
        bool gains = traits->guards_loops || (traits->has_guards && traits->fits_window);
        form->clamps =
            choose(self, "guards", true, guards,
                   1U + (gains && !traits->prints && traits->inlined_bulk <= MOST_CLAMPED_BULK));
        choose_lookups(self, group, may_meet);
    }
    layout->loads = choose_loads(self, may_meet, is_full);
    form->fetches = layout->loads == LOAD_WINDOW    ? FETCH_WINDOW
                    : layout->loads == LOAD_SEVERAL ? FETCH_SEVERAL
                                                    : FETCH_NONE;
    layout->keeps_together = form->local_table_bytes || layout->loads == LOAD_WINDOW;
    bool pins = layout->rows || layout->keeps_together || form->local_array_bytes ||
                layout->loads == LOAD_TILE ||
                traits->lane_bytes + traits->shared_bytes > form->private_limit;
    layout->group = form->threads = pins ? group : 0;
}

static size_t forced_threads(void)
{
    const char *given = getenv("FITCL_TEAM");
    size_t threads = given ? strtoul(given, NULL, 10) : 0;
    return threads == 1 || threads == SMALLEST_TEAM || threads == 2 * SMALLEST_TEAM ? threads : 0;
}

void fitcl_lay_out_for_gpu(function_layout *layout, const translation *function,
                           fitcl_target *target, size_t most_lanes)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    const variant *seen = fitcl_variant_for(function, device);
    chooser self = {layout,
                    seen,
                    &seen->compiled.traits,
                    target,
                    device,
                    .forced = forced_threads(),
                    .genome_bytes =
                        fitcl_type_bytes(function->interface->gene_type, seen->request.genes),
                    .room = fitcl_min(LOCAL_BUDGET, device->local_bytes / 8 * 7)};
    layout->form.private_limit = GPU_PRIVATE_BYTES;
    layout->form.constant_limit = fitcl_min(device->constant_bytes, USUAL_CONSTANT_BYTES) / 2;
    layout->private_bytes = fitcl_min(layout->private_bytes, GPU_PRIVATE_BYTES);
    const char *why_not = obstacle(&self, function, most_lanes);
    why_not = why_not ? why_not : survey_teams(&self);
    if (why_not)
        fitcl_give_reason(layout, "%s: %s",
                          layout->rows ? "a group for each individual"
                                       : "one thread for each individual",
                          why_not);

    size_t individuals = fitcl_class_size(fitcl_target_size_class(target));
    uint64_t alike = 0;
    for (unsigned size = 0; size < FITCL_SIZE_CLASSES; size++)
        if (best_threads(&self, fitcl_class_size(size)) == best_threads(&self, individuals) &&
            (!self.traits->fits_window ||
             fills_device(&self, fitcl_class_size(size)) == fills_device(&self, individuals)))
            alike |= (uint64_t)1 << size;
    fitcl_target_follow_size(target, alike);

    size_t threads = why_not ? 1 : choose_threads(&self, individuals);
    if (threads > 1)
        lay_out_team(&self, threads);
    else
        lay_out_single(&self, fills_device(&self, individuals));
    layout->loops = self.survey.loops[threads > SMALLEST_TEAM];
    fitcl_text_free(&self.survey.loops[threads <= SMALLEST_TEAM]);
}

/* Unpinned groups are powers of two in every dimension, which tree reductions rely on. */
#include "plan/groups.h"

#include "plan/occupancy.h"
#include "plan/validate.h"

enum {
    LARGEST_GROUP = 1024,
    SIZE_COUNT = 11, /* 1, 2, 4 ... LARGEST_GROUP */
    /* PoCL crashes when a group's private arrays overflow a thread's stack, which may be 2 MiB. */
    STACK_LIMIT = 1536 << 10,
    /* Below this they also stay in a core's own cache. */
    STACK_GOAL = 256 << 10,
    /* Undeclared private arrays could overflow the stack in larger groups. */
    LARGEST_CPU_GROUP = 256,
    COALESCED_ROW = 32,
    PADDING_SHARE = 8, /* a dimension may be padded by one part in this many */
    GROUPS_PER_CORE = 4,
    NARROWEST_VECTOR = 4, /* floats */
    CPU_STREAMING_GROUP = 128,
    CPU_LIGHT_GROUP = 16, /* individuals: even trivial ones run no faster in larger groups */
    SMALL_BATCH = 64,     /* individuals */
    /* A work-item that moves this much takes far longer than the start of its group. */
    HEAVY_ITEM_BYTES = 256,
};

/* An occupancy this close to the best is as good. */
static const double NEAR_BEST = 0.85;
/* Arithmetic needs no more warps than this to hide its latency. */
static const double ENOUGH_FOR_COMPUTE = 0.5;

/* Valid groups by rising total. */
typedef struct group_list {
    fitcl_grid items[SIZE_COUNT];
    size_t count;
} group_list;

static fitcl_status check_group(const fitcl_subject *subject, fitcl_grid group, fitcl_error *error)
{
    fitcl_status status = fitcl_subject_check_group(subject, group, error);
    size_t size = fitcl_grid_total(group);
    size_t stack = fitcl_saturating_multiply(subject->work.private_bytes, size);
    if (!status && fitcl_subject_on_cpu(subject) && stack > STACK_LIMIT)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "a group of %zu needs %zu bytes of private memory, but a CPU thread's "
                          "stack is only trusted with %d; use a scratch buffer",
                          size, stack, STACK_LIMIT);
    return status;
}

static fitcl_group_choice pinned_group(const fitcl_subject *subject)
{
    if (subject->work.group.rank)
        return (fitcl_group_choice){subject->work.group, "as the stage sets them"};
    if (subject->work.tile.interior.rank)
        return (fitcl_group_choice){subject->work.tile.interior,
                                    "a work-item per cell of the tile"};
    /* OpenCL reports the required size in three dimensions, whatever the launch has. */
    fitcl_grid required = subject->kernel.required_group;
    while (required.rank > 1 && required.size[required.rank - 1] == 1)
        required.rank--;
    return (fitcl_group_choice){required, "as the kernel requires"};
}

/* The widest power of two up to `limit` that pads `extent` little, or else keeps a row of it whole.
 */
static size_t width_for(size_t extent, size_t limit, size_t row)
{
    size_t width = 1;
    for (size_t wider = 2; wider <= limit && wider / 2 < extent; wider *= 2)
        if (wider <= row || fitcl_round_up(extent, wider) - extent <= extent / PADDING_SHARE)
            width = wider;
    return width;
}

/* Spreads at most `size` work-items over the dimensions, the first of which is contiguous. */
static fitcl_grid shape_group(const fitcl_subject *subject, size_t size, size_t widest)
{
    const fitcl_work *work = &subject->work;
    fitcl_grid group = fitcl_grid_widen(fitcl_grid_1d(1), work->extent.rank);
    if (work->kind == FITCL_WORK_GROUP_PER_INDIVIDUAL) {
        group.size[0] = size;
        return group;
    }
    for (unsigned dimension = 0; dimension < group.rank; dimension++) {
        bool open = work->kind == FITCL_WORK_POPULATION && dimension == work->axis;
        size_t limit =
            fitcl_min(dimension ? size : widest, subject->device.max_group_extent[dimension]);
        size_t row = dimension == 0 && fitcl_subject_has_warps(subject) ? COALESCED_ROW : 1;
        group.size[dimension] =
            width_for(open ? LARGEST_GROUP : work->extent.size[dimension], limit, row);
        size /= group.size[dimension];
    }
    return group;
}

static fitcl_status list_groups(const fitcl_subject *subject, group_list *list, fitcl_error *error)
{
    list->items[0] = shape_group(subject, 1, 1);
    list->count = 1;
    size_t largest = fitcl_subject_on_cpu(subject) ? LARGEST_CPU_GROUP : LARGEST_GROUP;
    size_t private_bytes = fitcl_subject_on_cpu(subject) ? subject->work.private_bytes : 0;
    for (size_t size = 2; size <= largest && private_bytes <= STACK_GOAL / size; size *= 2) {
        fitcl_grid group = shape_group(subject, size, size);
        bool grown = fitcl_grid_total(group) > fitcl_grid_total(list->items[list->count - 1]);
        if (grown && !check_group(subject, group, NULL))
            list->items[list->count++] = group;
    }
    return check_group(subject, list->items[0], error);
}

/*
 * Starting a group costs about as much as a few trivial work-items, while a large group of heavy
 * ones leaves cores idle in a small batch. Some runtimes vectorise across a group's work-items.
 */
static fitcl_group_choice preferred_on_cpu(const fitcl_subject *subject)
{
    const fitcl_work *work = &subject->work;
    if (work->kind == FITCL_WORK_GROUP_PER_INDIVIDUAL)
        return (fitcl_group_choice){fitcl_grid_1d(1), "since a core runs a group's work-items in "
                                                      "turn and gains nothing from barriers"};
    size_t size = fitcl_max(subject->device.float_lanes, NARROWEST_VECTOR);
    const char *why = "small, so that even a small batch reaches every core";
    size_t items_per_pack = fitcl_grid_total(work->extent);
    if (work->workload == FITCL_WORKLOAD_MEMORY || items_per_pack >= SMALL_BATCH) {
        size = CPU_STREAMING_GROUP;
        why = "enough light work-items to outweigh the start of a group";
    } else if (work->workload != FITCL_WORKLOAD_COMPUTE &&
               subject->kernel.individual_bytes / items_per_pack < HEAVY_ITEM_BYTES) {
        size_t individuals =
            fitcl_min(SMALL_BATCH / subject->device.compute_units, CPU_LIGHT_GROUP);
        size = fitcl_max(size, individuals * items_per_pack);
        why = "which repays the start of a group and still spreads a small batch over the cores";
    }
    size = fitcl_min(size, CPU_STREAMING_GROUP) / work->individuals_per_unit;
    return (fitcl_group_choice){fitcl_grid_1d(fitcl_max(size, 1)), why};
}

static fitcl_group_choice preferred_on_gpu(const fitcl_subject *subject)
{
    static const struct {
        size_t size;
        const char *why;
    } by_workload[] = {
        [FITCL_WORKLOAD_MIXED] = {128, "which suits a mix of arithmetic and loads"},
        [FITCL_WORKLOAD_COMPUTE] = {64, "small, to spread the arithmetic evenly"},
        [FITCL_WORKLOAD_MEMORY] = {256, "large, to keep many loads in flight"},
        [FITCL_WORKLOAD_LOCAL_MEMORY] = {256, "large, so that many share what is in local memory"},
    };
    fitcl_workload workload = subject->work.workload;
    size_t size = fitcl_max(by_workload[workload].size, subject->kernel.group_multiple);
    return (fitcl_group_choice){fitcl_grid_1d(size), by_workload[workload].why};
}

static bool leaves_units_idle(const fitcl_subject *subject, size_t count, fitcl_grid group)
{
    bool per_individual = subject->work.kind == FITCL_WORK_GROUP_PER_INDIVIDUAL;
    if (per_individual || (!count && subject->work.kind != FITCL_WORK_FIXED))
        return false;
    fitcl_grid groups;
    if (fitcl_grid_groups(fitcl_work_demand(&subject->work, count), group, &groups, NULL))
        return false;
    size_t per_unit = fitcl_subject_has_warps(subject) ? 1 : GROUPS_PER_CORE;
    return fitcl_grid_total(groups) < per_unit * subject->device.compute_units;
}

/* The first of the list that fills a warp, or else its last. */
static size_t first_worthwhile(const fitcl_subject *subject, const group_list *list)
{
    size_t warp = fitcl_subject_has_warps(subject) ? subject->kernel.group_multiple : 1;
    size_t first = 0;
    while (first + 1 < list->count && fitcl_grid_total(list->items[first]) < warp)
        first++;
    return first;
}

/* The group nearest to `wanted` whose occupancy is about the best that any reaches. */
static size_t nearest_well_occupied(const fitcl_subject *subject, const group_list *list,
                                    size_t wanted)
{
    size_t first = first_worthwhile(subject, list);
    double fractions[SIZE_COUNT] = {0}, goal = 0;
    for (size_t at = first; at < list->count; at++) {
        fractions[at] =
            fitcl_subject_occupancy(subject, fitcl_grid_total(list->items[at])).fraction;
        if (NEAR_BEST * fractions[at] > goal)
            goal = NEAR_BEST * fractions[at];
    }
    if (subject->work.workload == FITCL_WORKLOAD_COMPUTE && goal > ENOUGH_FOR_COMPUTE)
        goal = ENOUGH_FOR_COMPUTE;
    for (size_t distance = 0; distance < list->count; distance++) {
        if (wanted >= first + distance && fractions[wanted - distance] >= goal)
            return wanted - distance;
        size_t larger = wanted + distance;
        if (larger >= first && larger < list->count && fractions[larger] >= goal)
            return larger;
    }
    return wanted;
}

static fitcl_group_choice choose_from(const fitcl_subject *subject, const group_list *list,
                                      size_t count)
{
    fitcl_group_choice choice =
        fitcl_subject_has_warps(subject) ? preferred_on_gpu(subject) : preferred_on_cpu(subject);
    size_t preferred = fitcl_grid_total(choice.group);
    size_t wanted = list->count - 1;
    if (fitcl_grid_total(list->items[wanted]) <= preferred / 2)
        choice.why = "the largest that the work's shape, its memory and the kernel's limits allow";
    while (wanted > 0 && fitcl_grid_total(list->items[wanted]) > preferred)
        wanted--;

    size_t chosen = nearest_well_occupied(subject, list, wanted);
    if (chosen != wanted)
        choice.why = "the size at which a compute unit holds the most warps";
    size_t first = first_worthwhile(subject, list);
    while (chosen > first && leaves_units_idle(subject, count, list->items[chosen])) {
        chosen--;
        choice.why = "small, to spread little work over the compute units";
    }
    choice.group = list->items[chosen];
    return choice;
}

fitcl_status fitcl_group_choose(const fitcl_subject *subject, size_t count,
                                fitcl_group_choice *choice, fitcl_error *error)
{
    *choice = pinned_group(subject);
    if (choice->group.rank) {
        choice->group = fitcl_grid_widen(choice->group, subject->work.extent.rank);
        return check_group(subject, choice->group, error);
    }
    group_list list;
    fitcl_status status = list_groups(subject, &list, error);
    if (!status)
        *choice = choose_from(subject, &list, count);
    return status;
}

size_t fitcl_group_candidates(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                              const fitcl_work *work, fitcl_grid *groups, size_t capacity)
{
    fitcl_subject subject;
    fitcl_group_choice advised;
    if (!capacity || fitcl_subject_read(&subject, device, kernel, work, NULL) ||
        fitcl_group_choose(&subject, 0, &advised, NULL))
        return 0;
    group_list list = {{advised.group}, 1};
    if (!pinned_group(&subject).group.rank)
        list_groups(&subject, &list, NULL);

    /* Too many for the caller: drop those farthest from the advised one. */
    size_t first = first_worthwhile(&subject, &list), last = list.count - 1, kept = first;
    while (kept < last && !fitcl_grid_equal(list.items[kept], advised.group))
        kept++;
    while (last - first >= capacity) {
        if (last - kept > kept - first)
            last--;
        else
            first++;
    }
    for (size_t at = first; at <= last; at++)
        groups[at - first] = list.items[at];
    return last - first + 1;
}

size_t fitcl_group_reshapes(const fitcl_device_info *device, const fitcl_kernel_info *kernel,
                            const fitcl_work *work, fitcl_grid group, fitcl_grid *groups,
                            size_t capacity)
{
    fitcl_subject subject;
    if (!capacity || fitcl_subject_read(&subject, device, kernel, work, NULL))
        return 0;
    groups[0] = group;
    size_t count = 1, total = fitcl_grid_total(group);
    if (pinned_group(&subject).group.rank)
        return count;
    for (size_t width = group.size[0] / 2; width >= NARROWEST_VECTOR && count < capacity;
         width /= 2) {
        fitcl_grid narrower = shape_group(&subject, total, width);
        if (narrower.size[0] == width && fitcl_grid_total(narrower) == total)
            groups[count++] = narrower;
    }
    return count;
}

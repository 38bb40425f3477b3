#include "function/layout.h"

#include "base/checked.h"
#include "pipeline/stage.h"
#include "runtime/runtime.h"

#include <string.h>

enum {
    /* A chain of dependent steps needs this many machine vectors in flight to fill the pipelines.
     */
    VECTORS_IN_FLIGHT = 4,
    WHOLE_GENOME_BYTES = 4096, /* longer ones that are read once are not kept whole */
    LIGHT_GENOME_BYTES = 256,
    SHORTEST_WALK = 16, /* genes */
    MOST_INLINED_CALLS = 100,
    MOST_MASKED_LANES = 32,
    BUSY_OPERATIONS = 60, /* in a loop; their values fill the registers */
    SCALAR_GROUP = 8,
    STACK_BESIDE_SCRATCH = 256 << 10,
    /* A second vector is not worth more than this, for one core and for all. */
    CORE_SCRATCH = 96 << 20,
    DEVICE_SCRATCH = 1 << 30,
    MOST_WIDE_OPERATIONS =
        3000, /* a longer function takes too long to compile for several vectors */
    LINE_BYTES = 64,
    CACHE_SETS = 64,
    CACHE_WAYS = 8,

    ROW_GROUP = 128,
    WARP = 32,

    CPU_BLOCK_ROWS = 512,
    CPU_BLOCKS = 256,
    GPU_ITEM_ROWS = 16,
    GPU_BLOCKS = 1024,
};

/* Depends on nothing but the kind of device and the number of rows: it fixes the order of sums. */
static void cut_rows(function_layout *layout, const fitcl_device_info *device)
{
    size_t least = CPU_BLOCK_ROWS, most_blocks = CPU_BLOCKS;
    if (device->gpu_variant) {
        layout->group = ROW_GROUP;
        while (layout->group > device->max_group_size ||
               (layout->group > WARP && layout->group / 2 >= layout->rows))
            layout->group /= 2;
        least = layout->group * GPU_ITEM_ROWS;
        most_blocks = GPU_BLOCKS;
    }
    layout->block_rows = fitcl_round_up(fitcl_divide_up(layout->rows, most_blocks), least);
    layout->blocks = fitcl_divide_up(layout->rows, layout->block_rows);
}

/* So little work for each gene that memory is the limit. */
static bool is_light(const function_traits *traits)
{
    return traits->loops_over_genes && traits->streams_genes && !traits->is_costly;
}

static size_t vectors_for(const function_traits *traits, size_t native, size_t genome_bytes)
{
    if (traits->operations > MOST_WIDE_OPERATIONS)
        return 1;
    /* The more lanes there are, the longer the slowest takes, and the rarer a branch that none
     * takes. */
    if (traits->diverges)
        return fitcl_min(VECTORS_IN_FLIGHT, fitcl_max(MOST_MASKED_LANES / native, 1));
    /* A smaller pack stays in the cache. */
    if (is_light(traits) && genome_bytes > LIGHT_GENOME_BYTES)
        return VECTORS_IN_FLIGHT / 2;
    if (traits->is_costly || traits->loops_over_genes)
        return VECTORS_IN_FLIGHT;
    /* Where the passes of a loop overlap anyway, more vectors only run out of registers. */
    if (traits->vectors_to_fill == 1 ||
        (traits->vectors_to_fill < VECTORS_IN_FLIGHT && traits->operations > BUSY_OPERATIONS))
        return VECTORS_IN_FLIGHT / 2;
    return traits->vectors_to_fill > VECTORS_IN_FLIGHT ? 2 * VECTORS_IN_FLIGHT : VECTORS_IN_FLIGHT;
}

/* The most lines that the same gene of `lanes` packed genomes puts in one set of the L1 cache. */
static size_t crowding(size_t lanes, size_t genome_bytes)
{
    size_t lines[CACHE_SETS] = {0}, most = 0;
    for (size_t lane = 0; lane < lanes; lane++)
        most = fitcl_max(most, ++lines[lane * genome_bytes / LINE_BYTES % CACHE_SETS]);
    return most;
}

/* May lower `lanes`, down to `native`: a walk needs a line of each genome to stay in the cache. */
static bool prefers_walk(const function_traits *traits, size_t genome_bytes, size_t native,
                         size_t *lanes)
{
    if (genome_bytes <= (is_light(traits) ? LIGHT_GENOME_BYTES : WHOLE_GENOME_BYTES))
        return false;
    if (crowding(*lanes, genome_bytes) <= CACHE_WAYS / 2)
        return true;
    if (!is_light(traits) || crowding(native, genome_bytes) > CACHE_WAYS)
        return false;
    *lanes = fitcl_min(*lanes, native);
    return true;
}

static load_kind choose_loads(const translation *function, fitcl_target *target, bool whole_fits,
                              size_t native, size_t *lanes)
{
    const function_traits *traits = &function->variants->compiled.traits;
    size_t genome_bytes =
        fitcl_type_bytes(function->interface->gene_type, function->variants->request.genes);
    bool streams = traits->streams_genes && !function->interface->by_rows;
    bool can_walk = streams && traits->walks &&
                    function->variants->request.genes >= SHORTEST_WALK &&
                    genome_bytes / function->variants->request.genes >= sizeof(uint32_t);
    load_kind preferred = LOAD_WHOLE;
    /* A walk that is not unrolled pays only on long genomes. */
    bool pays =
        genome_bytes > WHOLE_GENOME_BYTES || !fitcl_target_queue(target)->quirks.keeps_loops_rolled;
    if (can_walk && pays && prefers_walk(traits, genome_bytes, native, lanes))
        preferred = LOAD_WALK;
    else if (!whole_fits || (streams && genome_bytes > WHOLE_GENOME_BYTES))
        preferred = LOAD_WINDOW;
    const int64_t loads[] = {LOAD_WALK, LOAD_WINDOW, LOAD_WHOLE};
    return (load_kind)fitcl_target_choose(target, "loads", preferred, loads + !can_walk,
                                          1U + can_walk + whole_fits);
}

/*
 * Arrays go to scratch memory where the stack would not hold `best` lanes. Lookups gain more from
 * staying in the cache than from a second vector.
 */
static bool needs_scratch(const translation *function, const fitcl_target *target, size_t native,
                          size_t best)
{
    const function_traits *traits = &function->variants->compiled.traits;
    size_t wanted = function->wanted_lanes ? function->wanted_lanes
                    : traits->looks_up     ? native
                                           : best;
    while (wanted > fitcl_individuals_with_scratch(function, target))
        wanted /= 2;
    return traits->lane_bytes + traits->shared_bytes > fitcl_bytes_beside_arrays(function) &&
           fitcl_individuals_on_stack(function) < wanted;
}

static void lay_out_lanes(function_layout *layout, const translation *function,
                          fitcl_target *target, size_t most_lanes)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    const function_traits *traits = &function->variants->compiled.traits;
    size_t real_bytes = traits->widest_number,
           genome_bytes =
               fitcl_type_bytes(function->interface->gene_type, function->variants->request.genes);
    size_t native = FEWEST_LANES;
    while (2 * native * real_bytes <= device->float_lanes * sizeof(float))
        native *= 2;
    if (!fitcl_target_queue(target)->quirks.has_wide_vectors)
        most_lanes = fitcl_min(most_lanes, function->wanted_lanes ? most_lanes : STANDARD_LANES);
    size_t best =
        native * (layout->rows ? VECTORS_IN_FLIGHT : vectors_for(traits, native, genome_bytes));
    size_t lane_bytes = fitcl_bytes_beside_arrays(function), shared_bytes = traits->shared_bytes;
    if (needs_scratch(function, target, native, fitcl_min(best, most_lanes))) {
        shared_bytes = layout->form.private_limit = STACK_BESIDE_SCRATCH;
        while (most_lanes > FEWEST_LANES &&
               most_lanes > fitcl_individuals_with_scratch(function, target))
            most_lanes /= 2;
        size_t worth =
            fitcl_min(CORE_SCRATCH, DEVICE_SCRATCH / fitcl_max(device->compute_units, 1));
        while (best > native && (traits->looks_up || best > fitcl_individuals_in(traits, worth, 0)))
            best /= 2;
    } else {
        lane_bytes += traits->lane_bytes;
    }
    size_t budget = STACK_BUDGET - shared_bytes;
    while (most_lanes > FEWEST_LANES && most_lanes > budget / lane_bytes)
        most_lanes /= 2;

    bool whole_fits = genome_bytes + lane_bytes <= budget / fitcl_min(native, most_lanes);
    layout->loads = choose_loads(function, target, whole_fits, native, &best);
    while (layout->loads == LOAD_WHOLE && most_lanes * (genome_bytes + lane_bytes) > budget)
        most_lanes /= 2;

    int64_t widths[4];
    size_t count = 0;
    for (size_t lanes = fitcl_min(native, most_lanes);
         lanes <= most_lanes && count < FITCL_COUNT_OF(widths); lanes *= 2)
        widths[count++] = (int64_t)lanes;
    layout->is_light = is_light(traits);
    layout->early_halves = layout->rows               ? 0
                           : is_light(traits)         ? 1
                           : traits->loops_over_genes ? 0
                                                      : 2;
    int64_t preferred = (int64_t)fitcl_min(best, most_lanes);
    layout->form.individuals =
        function->wanted_lanes
            ? most_lanes
            : (size_t)fitcl_target_choose(target, "lanes", preferred, widths, count);
    layout->private_bytes =
        shared_bytes +
        layout->form.individuals * (lane_bytes + (layout->loads == LOAD_WHOLE ? genome_bytes : 0));
}

/*
 * A group's start costs more than a short function. But the private arrays of its work-items share
 * one stack, and PoCL needs a register to find each one's own.
 */
static size_t scalar_group(const translation *function, const function_layout *layout)
{
    const variant *seen = function->variants;
    if (!layout->as_written)
        return layout->private_bytes ? 1 : SCALAR_GROUP;
    /* Source that could not be parsed may well hold copies of its genome. */
    size_t unseen = 4 * fitcl_type_bytes(function->interface->precision, seen->request.genes);
    return unseen <= STACK_BUDGET / SCALAR_GROUP ? SCALAR_GROUP : 1;
}

function_layout fitcl_choose_layout(const translation *function, fitcl_target *target,
                                    size_t most_lanes)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    /* On a CPU, larger groups would only multiply the private memory on the stack. */
    const variant *seen = fitcl_variant_for(function, device);
    const function_traits *traits = &seen->compiled.traits;
    size_t genes = seen->request.genes;
    function_layout layout = {
        .form = {.individuals = 1,
                 .vector_bytes = fitcl_max(device->float_lanes, FEWEST_LANES) * sizeof(float),
                 .private_limit = STACK_BUDGET,
                 .is_for_gpu = device->gpu_variant,
                 .calls_math = traits->calls > MOST_INLINED_CALLS,
                 .is_unoptimised = !device->gpu_variant && traits->bulk > MOST_OPTIMISED_BULK},
        .as_written = seen->compiled.as_written[0],
        .elements =
            function->interface->gene_type == FITCL_BIT ? fitcl_divide_up(genes, 32) : genes,
        .private_bytes = fitcl_min(traits->lane_bytes + traits->shared_bytes, STACK_BUDGET),
        .group = 1,
        .blocks = 1,
        .block_rows = 1};
    if (function->interface->by_rows) {
        layout.rows = function->data[function->interface->passed[0]].rows;
        cut_rows(&layout, device);
    }
    if (device->gpu_variant) {
        fitcl_lay_out_for_gpu(&layout, function, target, most_lanes);
        return layout;
    }
    fitcl_choose_form(&layout, function, target, most_lanes);
    if (layout.form.kind == FORM_LANES) {
        lay_out_lanes(&layout, function, target, most_lanes);
        return layout;
    }
    layout.private_bytes = fitcl_min(layout.private_bytes * layout.form.individuals, STACK_BUDGET);
    layout.group = layout.rows ? 1 : scalar_group(function, &layout);
    return layout;
}

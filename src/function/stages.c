/* The kernels of a fitness function on one device, and their arguments. */
#include "base/checked.h"
#include "base/error.h"
#include "base/type.h"
#include "function/layout.h"

#include <string.h>

enum { TILE_SIDE = 32, TILE_ITEMS = 256, FIXED_ARGUMENTS = 7 };

typedef struct argument_list {
    fitcl_argument items[FIXED_ARGUMENTS + MOST_DATA_SETS];
    size_t count;
} argument_list;

static void write_data_macros(const function_interface *interface, fitcl_text *source)
{
    fitcl_text_printf(source, "#define FIT_DATA(qualifier) ");
    for (size_t i = 0; i < interface->data_count; i++)
        fitcl_text_printf(source, ", %s const %s *qualifier fit_data%zu",
                          interface->data[i].is_constant ? "constant" : "global",
                          fitcl_type_kernel_name(interface->data[i].element), i);
    fitcl_text_printf(source, "\n#define FIT_DATA_ARGUMENTS ");
    for (size_t i = 0; i < interface->data_count; i++)
        fitcl_text_printf(source, ", fit_data%zu", i);
}

static void write_source(const translation *function, const function_layout *layout,
                         const fitcl_device_info *device, fitcl_text *source)
{
    fitcl_type genes = function->gene_type;
    fitcl_text_printf(source, "#define FIT_PRECISION %zu\n#define FIT_RESULT %s\n",
                      8 * fitcl_type_bytes(function->precision, 1),
                      fitcl_type_kernel_name(function->precision));
    fitcl_text_printf(source,
                      "#define FIT_STORED %s\n#define FIT_ELEMENTS %zu\n#define FIT_GENE_BITS "
                      "%zu\n#define FIT_INT %s\n",
                      fitcl_type_kernel_name(genes), layout->elements,
                      genes == FITCL_BIT ? 1 : 8 * fitcl_type_bytes(genes, 1),
                      fitcl_type_kernel_name(fitcl_int_gene_type(genes)));
    fitcl_text_printf(source,
                      "#define FIT_LANES %zu\n#define FIT_LOADS %d\n#define FIT_GROUP %zu\n#define "
                      "FIT_PITCH %zu\n",
                      layout->lanes, (int)layout->loads, layout->group, layout->pitch);
    fitcl_text_printf(source, "#define FIT_ROWS %zu\n#define FIT_BLOCK_ROWS %zu\n", layout->rows,
                      layout->block_rows);
    fitcl_text_printf(source,
                      "#define FIT_SCORES %zu\n#define FIT_REDUCTIONS %s\n#define FIT_DRAWS %d\n",
                      function->interface.columns, function->interface.reductions,
                      (int)function->interface.draws);
    fitcl_text_printf(source, "#define FIT_EARLY_HALVES %u\n#define FIT_LIGHT %d\n",
                      layout->early_halves, layout->is_light);
    write_data_macros(&function->interface, source);
    fitcl_text_printf(source,
                      "\n#include <fitcl/function_%s.cl>\n#include <fitcl/function_kernel.cl>\n%s",
                      layout->lanes > 1 ? "lanes" : "scalar",
                      layout->lanes > 1 ? function->vector_form.data
                                        : function->as_written[device->gpu_variant].data);
}

static void add(argument_list *list, fitcl_argument argument)
{
    argument.index = (unsigned)list->count;
    list->items[list->count++] = argument;
}

static fitcl_argument fitness_result(const translation *function, const char *parameter)
{
    return (fitcl_argument)FITCL_ARG(parameter, FITCL_RESULT, .type = function->precision,
                                     .buffer = "fit_scores",
                                     .columns = function->interface.columns);
}

/* In the order of the parameters of fit_score. */
static void list_arguments(const translation *function, const function_layout *layout,
                           bool finishes, argument_list *list)
{
    const function_interface *interface = &function->interface;
    bool transposed = layout->loads == LOAD_TRANSPOSED;
    add(list, (fitcl_argument){.kind = transposed ? FITCL_INPUT : FITCL_GENOMES,
                               .buffer = transposed ? "fit_transposed" : NULL});
    add(list, (fitcl_argument){.kind = transposed ? FITCL_COUNT : FITCL_GENOME_STRIDE});
    add(list, (fitcl_argument){.kind = FITCL_COUNT});
    if (interface->draws) {
        add(list, (fitcl_argument){.kind = FITCL_SEED});
        add(list, (fitcl_argument){.kind = FITCL_GENERATION});
    }
    if (interface->draws == DRAWS_OWN)
        add(list, (fitcl_argument){.kind = FITCL_INDICES});
    const fitcl_argument partials = {.kind = FITCL_SCRATCH,
                                     .type = function->precision,
                                     .buffer = "fit_partials",
                                     .size.per_individual = layout->blocks * interface->columns};
    add(list, finishes ? partials : fitness_result(function, NULL));
    for (const fitcl_data_set *set = function->data; set < function->data + interface->data_count;
         set++)
        add(list, (fitcl_argument){.kind = FITCL_DATA,
                                   .type = set->type,
                                   .buffer = set->name,
                                   .values = set->values,
                                   .rows = set->rows,
                                   .columns = set->columns});
}

static fitcl_status build_stages(const translation *function, const function_layout *layout,
                                 const char *source, fitcl_target *target, fitcl_error *error)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    const function_interface *interface = &function->interface;
    bool transposes = layout->loads == LOAD_TRANSPOSED;
    bool finishes =
        layout->blocks > 1 || (layout->rows && strstr(interface->reductions, "FIT_MEAN"));
    argument_list arguments = {0};
    list_arguments(function, layout, finishes, &arguments);
    const fitcl_stage stages[] = {
        {.kernel = "fit_gene_major",
         .source = "#include <fitcl/function_gene_major.cl>",
         .defines =
             FITCL_DEFINES({"FIT_STORED", .text = fitcl_type_kernel_name(function->gene_type)}),
         .work =
             FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .individuals_per_unit = TILE_SIDE,
                        .extent = {1, {fitcl_divide_up(layout->elements, TILE_SIDE)}},
                        .group = {1, {fitcl_min(TILE_ITEMS, device->max_group_size)}}),
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("stride", FITCL_GENOME_STRIDE),
             FITCL_ARG("count", FITCL_COUNT),
             FITCL_ARG("elements", FITCL_SCALAR, .number = (double)layout->elements),
             FITCL_ARG("fit_transposed", FITCL_SCRATCH, .size.per_individual = layout->elements))},
        {.kernel = "fit_score",
         .source = source,
         .path = "generated",
         .options = function->options,
         .work =
             FITCL_WORK(.kind = device->gpu_variant && layout->rows
                                    ? FITCL_WORK_GROUP_PER_INDIVIDUAL
                                    : FITCL_WORK_POPULATION,
                        .individuals_per_unit = layout->lanes, .extent = {1, {layout->blocks}},
                        .group = {layout->group != 0, {layout->group}},
                        .workload = FITCL_WORKLOAD_COMPUTE, .private_bytes = layout->private_bytes),
         .arguments = FITCL_LIST(arguments.items, arguments.count)},
        {.kernel = "fit_finish",
         .source = "#include <fitcl/function_finish.cl>",
         .defines =
             FITCL_DEFINES({"fit_reals", .text = fitcl_type_kernel_name(function->precision)},
                           {"FIT_SCORES", .value = (int64_t)interface->columns},
                           {"FIT_REDUCTIONS", .text = interface->reductions}),
         .work = FITCL_WORK(.extent = {1, {interface->columns}}),
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("fit_partials", FITCL_INPUT), FITCL_ARG("count", FITCL_COUNT),
             FITCL_ARG("blocks", FITCL_SCALAR, .number = (double)layout->blocks),
             FITCL_ARG("rows", FITCL_SCALAR, .number = (double)layout->rows),
             fitness_result(function, "fitness"))},
    };
    return fitcl_target_build(
        target, (fitcl_stages)FITCL_LIST(stages + !transposes, 1U + transposes + finishes), error);
}

fitcl_status fitcl_function_specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    const translation *function = user;
    const fitcl_device_info *device = fitcl_target_device(target);
    if (!device->fp64 && (function->precision == FITCL_F64 || function->gene_type == FITCL_F64))
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "the function works with float64, and the device has no fp64");
    /* A vector form that does not compile gives way to a narrower one, and at last to the source.
     */
    for (size_t most_lanes = function->wanted_lanes ? function->wanted_lanes : MOST_LANES;;) {
        function_layout layout = fitcl_choose_layout(function, target, most_lanes);
        fitcl_text source = {0};
        fitcl_error failure;
        write_source(function, &layout, device, &source);
        fitcl_status status = source.failed
                                  ? fitcl_fail_memory(&failure)
                                  : build_stages(function, &layout, source.data, target, &failure);
        fitcl_text_free(&source);
        if (!status) {
            fitcl_explain_layout(&layout, target);
            return FITCL_OK;
        }
        if (status != FITCL_ERROR_BUILD || layout.lanes == 1)
            return fitcl_error_pass(error, &failure);
        most_lanes = layout.lanes > STANDARD_LANES ? STANDARD_LANES : 1;
    }
}

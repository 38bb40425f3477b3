/* The kernels of a fitness function on one device, and their arguments. */
#include "base/checked.h"
#include "base/error.h"
#include "base/type.h"
#include "function/faults.h"
#include "function/layout.h"
#include "pipeline/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDEX_OF_FIRST = 3, FIXED_ARGUMENTS = 12, MOST_UNROLLED_LOOKUPS = 12 };

typedef struct argument_list {
    fitcl_argument items[FIXED_ARGUMENTS + MOST_DATA_SETS];
    size_t count;
} argument_list;

/* One try at a device's stages. */
typedef struct attempt {
    const translation *function;
    const variant *seen;
    function_layout layout;
    compilation emitted; /* untouched where the source runs as written */
    fitcl_text source, options;
} attempt;

/* Draws and the records of faults need the generation. */
static bool needs_generation(const attempt *self)
{
    return self->function->interface->draws || self->emitted.site_count;
}

static void write_data_macros(const attempt *self, fitcl_text *source)
{
    const function_interface *interface = self->function->interface;
    bool has_faults = self->emitted.site_count, has_scratch = self->emitted.scratch_bytes;
    fitcl_text_printf(source, "#define FIT_DATA(qualifier) ");
    for (size_t i = 0; i < interface->data_count; i++)
        fitcl_text_printf(source, ", %s const %s *qualifier fit_data%zu",
                          interface->data[i].is_constant ? "constant" : "global",
                          fitcl_type_kernel_name(interface->data[i].element), i);
    fitcl_text_printf(source, "%s%s%s\n#define FIT_DATA_NAMES ",
                      self->emitted.has_tables ? ", global const uchar *qualifier fit_tables" : "",
                      has_faults ? ", global uint *qualifier fit_faults" : "",
                      has_scratch ? ", global uchar *qualifier fit_scratch" : "");
    for (size_t i = 0; i < interface->data_count; i++)
        fitcl_text_printf(source, ", fit_data%zu", i);
    fitcl_text_printf(source, "%s%s%s\n", self->emitted.has_tables ? ", fit_tables" : "",
                      has_faults ? ", fit_faults" : "", has_scratch ? ", fit_scratch" : "");
}

/* The limits of a type of scores that can be reduced over rows. */
static const char *limit_of(fitcl_type type, bool is_highest)
{
    static const char *const limits[FITCL_BIT][2] = {
        [FITCL_F32] = {"-INFINITY", "INFINITY"}, [FITCL_F64] = {"-INFINITY", "INFINITY"},
        [FITCL_I32] = {"INT_MIN", "INT_MAX"},    [FITCL_U32] = {"0", "UINT_MAX"},
        [FITCL_I64] = {"LONG_MIN", "LONG_MAX"},  [FITCL_U64] = {"0", "ULONG_MAX"}};
    return limits[type][is_highest] ? limits[type][is_highest] : "0";
}

/* The macros that cl/function/ is built by. */
static void write_settings(const attempt *self, fitcl_text *source)
{
    const function_interface *interface = self->function->interface;
    const function_traits *traits = &self->seen->compiled.traits;
    const function_layout *layout = &self->layout;
    fitcl_type genes = interface->gene_type, scores = interface->score_type;
    const struct {
        const char *name, *text;
        size_t value;
    } macros[] = {
        {"RESULT", fitcl_type_kernel_name(scores), 0},
        {"LOWEST", limit_of(scores, false), 0},
        {"HIGHEST", limit_of(scores, true), 0},
        {"SCORES", NULL, interface->columns},
        {"REJECTS", NULL, self->function->rejects},
        {"FAULT_SCORE", self->function->fault_score, 0},
        {"REDUCTIONS", interface->reductions, 0},
        {"PRECISION", NULL, 8 * fitcl_type_bytes(interface->precision, 1)},
        {"DOUBLE_MATH", NULL,
         layout->as_written ? interface->precision == FITCL_F64 : traits->has_double_math},
        {"STORED", fitcl_type_kernel_name(genes), 0},
        {"INT", fitcl_type_kernel_name(fitcl_int_gene_type(genes)), 0},
        {"GENE_BITS", NULL, genes == FITCL_BIT ? 1 : 8 * fitcl_type_bytes(genes, 1)},
        {"ELEMENTS", NULL, layout->elements},
        {"DRAWS", NULL, interface->draws},
        {"HAS_GENERATION", NULL, needs_generation(self)},
        {"LANES", NULL, layout->form.individuals},
        {"IN_LANES", NULL, layout->form.kind == FORM_LANES},
        {"TRUTH_BITS", NULL, 8 * traits->widest_number},
        {"MANY_CALLS", NULL, layout->form.calls_math},
        {"MANY_LOOKUPS", NULL, traits->lookups > MOST_UNROLLED_LOOKUPS},
        {"LOADS", NULL, layout->loads},
        {"GROUP", NULL, layout->group},
        {"TEAM", NULL, layout->form.kind == FORM_TEAM},
        {"KEEPS_TOGETHER", NULL, layout->keeps_together},
        {"HAS_SCRATCH", NULL, self->emitted.scratch_bytes > 0},
        {"PITCH", NULL, layout->pitch},
        {"ROWS", NULL, layout->rows},
        {"BLOCK_ROWS", NULL, layout->block_rows},
        {"EARLY_HALVES", NULL, layout->early_halves},
        {"LIGHT", NULL, layout->is_light},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(macros); i++) {
        if (macros[i].text)
            fitcl_text_printf(source, "#define FIT_%s %s\n", macros[i].name, macros[i].text);
        else
            fitcl_text_printf(source, "#define FIT_%s %zu\n", macros[i].name, macros[i].value);
    }
}

/* A CPU divides exactly unasked, and a user who relaxes the arithmetic wants the speed. */
static const char *rounding_option(const translation *function, fitcl_target *target)
{
    const fitcl_queue *queue = fitcl_target_queue(target);
    bool is_relaxed = strstr(function->options, "-cl-fast-relaxed-math") ||
                      strstr(function->options, "-cl-unsafe-math");
    return queue->info.gpu_variant && !queue->quirks.divides_roughly && !is_relaxed
               ? "-cl-fp32-correctly-rounded-divide-sqrt "
               : "";
}

static fitcl_status write_source(attempt *self, fitcl_target *target, fitcl_error *error)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    const function_layout *layout = &self->layout;
    fitcl_text body = {0};
    fitcl_status status = FITCL_OK;
    /* The passes for a form change the program, so each form starts from the source. */
    if (layout->as_written)
        fitcl_append_as_written(self->seen, device->gpu_variant, &body);
    else if (!(status = fitcl_compile(&self->emitted, &self->seen->request, error)))
        status = fitcl_emit(&self->emitted, &layout->form, &self->source, &body, error);
    if (!status) {
        write_settings(self, &self->source);
        write_data_macros(self, &self->source);
        fitcl_text_printf(
            &self->source,
            "#include <fitcl/function_%s.cl>\n#include <fitcl/function_kernel.cl>\n%s",
            layout->as_written                ? "written"
            : layout->form.kind == FORM_LANES ? "lanes"
                                              : "scalar",
            body.failed ? "" : body.data);
        /* As written, literals such as 0.5 take fit_real's precision. */
        fitcl_text_printf(&self->options, "%s%s%s", self->function->options,
                          rounding_option(self->function, target),
                          layout->as_written && self->function->interface->precision == FITCL_F32
                              ? "-cl-single-precision-constant"
                              : "");
        status = body.failed || self->source.failed || self->options.failed
                     ? fitcl_fail_memory(error)
                     : FITCL_OK;
    }
    fitcl_text_free(&body);
    return status;
}

static void add(argument_list *list, fitcl_argument argument)
{
    argument.index = (unsigned)list->count;
    list->items[list->count++] = argument;
}

static fitcl_argument fitness_result(const translation *function, const char *parameter)
{
    return (fitcl_argument)FITCL_ARG(
        parameter, FITCL_RESULT, .type = function->interface->score_type, .buffer = "fit_scores",
        .columns = function->interface->columns);
}

static fitcl_argument faulted_result(const char *parameter)
{
    return (fitcl_argument)FITCL_ARG(parameter, FITCL_RESULT, .type = FITCL_U8,
                                     .buffer = FITCL_FAULTED, .columns = 1);
}

static fitcl_status load_tables(const fitcl_slice *slice, void *destination, size_t bytes,
                                void *user, fitcl_error *error)
{
    (void)slice, (void)bytes, (void)error;
    fitcl_gather_tables(user, destination);
    return FITCL_OK;
}

/* Each of them then scores several packs in turn, in the same scratch memory. */
static fitcl_status launch_one_for_each_core(const fitcl_slice *slice, fitcl_launch *launch,
                                             void *user, fitcl_error *error)
{
    (void)user, (void)error;
    launch->global.size[0] =
        fitcl_min(launch->global.size[0], fitcl_max(slice->device->compute_units, 1));
    return FITCL_OK;
}

/* In the order of the parameters of fit_score. */
static void list_arguments(const attempt *self, bool finishes, argument_list *list)
{
    const translation *function = self->function;
    const function_layout *layout = &self->layout;
    const function_interface *interface = function->interface;
    add(list, (fitcl_argument){.kind = FITCL_GENOMES});
    add(list, (fitcl_argument){.kind = FITCL_GENOME_STRIDE});
    add(list, (fitcl_argument){.kind = FITCL_COUNT});
    add(list, (fitcl_argument){.kind = FITCL_SCALAR, .type = FITCL_U32, .buffer = "fit_first"});
    if (needs_generation(self))
        add(list, (fitcl_argument){.kind = FITCL_GENERATION});
    if (interface->draws)
        add(list, (fitcl_argument){.kind = FITCL_SEED});
    if (interface->draws == DRAWS_OWN)
        add(list, (fitcl_argument){.kind = FITCL_INDICES});
    const fitcl_argument partials = {.kind = FITCL_SCRATCH,
                                     .type = function->interface->score_type,
                                     .buffer = "fit_partials",
                                     .size.per_individual =
                                         layout->blocks * (interface->columns + function->rejects)};
    if (function->rejects && !finishes)
        add(list, faulted_result(NULL));
    add(list, finishes ? partials : fitness_result(function, NULL));
    for (const fitcl_data_set *set = function->data; set < function->data + interface->data_count;
         set++)
        add(list, (fitcl_argument){.kind = FITCL_DATA,
                                   .type = set->type,
                                   .buffer = set->name,
                                   .values = set->values,
                                   .rows = set->rows,
                                   .columns = set->columns});
    if (self->emitted.has_tables)
        add(list, (fitcl_argument){.kind = FITCL_DATA,
                                   .type = FITCL_U8,
                                   .buffer = "fit_tables",
                                   .load = load_tables,
                                   .user = (void *)&self->emitted,
                                   .size.fixed = self->emitted.table_bytes});
    if (self->emitted.site_count)
        add(list, (fitcl_argument){.kind = FITCL_SCRATCH,
                                   .type = FITCL_U32,
                                   .buffer = FAULTS_BUFFER,
                                   .size.fixed = FAULT_WORDS});
    const size_t scratch = self->emitted.scratch_bytes;
    if (scratch)
        add(list,
            (fitcl_argument){.kind = FITCL_SCRATCH,
                             .type = FITCL_U8,
                             .buffer = "fit_scratch",
                             .size = layout->form.is_for_gpu
                                         ? (fitcl_size){.per_group = scratch}
                                         : (fitcl_size){SCRATCH_ALIGNMENT, .per_item = scratch}});
}

static fitcl_status build_stages(const attempt *self, fitcl_target *target, fitcl_error *error)
{
    const translation *function = self->function;
    const function_layout *layout = &self->layout;
    const fitcl_device_info *device = fitcl_target_device(target);
    const function_interface *interface = function->interface;
    bool finishes =
        layout->blocks > 1 ||
        (layout->rows && (function->rejects || strstr(interface->reductions, "FIT_MEAN")));
    argument_list arguments = {0};
    list_arguments(self, finishes, &arguments);
    const fitcl_argument finishing[] = {
        faulted_result("faulted"),
        FITCL_ARG("fit_partials", FITCL_INPUT),
        FITCL_ARG("count", FITCL_COUNT),
        FITCL_ARG("blocks", FITCL_SCALAR, .buffer = "fit_blocks", .number = (double)layout->blocks),
        FITCL_ARG("rows", FITCL_SCALAR, .buffer = "fit_rows", .number = (double)layout->rows),
        fitness_result(function, "fitness")};
    const fitcl_stage stages[] = {
        {.kernel = "fit_score",
         .source = self->source.data,
         .path = "generated",
         .options = self->options.data,
         .work = FITCL_WORK(
                 .kind = layout->form.kind == FORM_TEAM || (device->gpu_variant && layout->rows)
                             ? FITCL_WORK_GROUP_PER_INDIVIDUAL
                             : FITCL_WORK_POPULATION,
                 .individuals_per_unit = layout->form.individuals, .extent = {1, {layout->blocks}},
                 .group = {layout->group != 0, {layout->group}}, .workload = FITCL_WORKLOAD_COMPUTE,
                 .private_bytes = layout->private_bytes,
                 .compute = self->emitted.scratch_bytes && !device->gpu_variant
                                ? launch_one_for_each_core
                                : NULL),
         .arguments = FITCL_LIST(arguments.items, arguments.count)},
        {.kernel = "fit_finish",
         .source = "#include <fitcl/function_finish.cl>",
         .options = rounding_option(function, target),
         .defines =
             FITCL_DEFINES({"FIT_RESULT", .text = fitcl_type_kernel_name(interface->score_type)},
                           {"FIT_LOWEST", .text = limit_of(interface->score_type, false)},
                           {"FIT_HIGHEST", .text = limit_of(interface->score_type, true)},
                           {"FIT_SCORES", .value = (int64_t)interface->columns},
                           {"FIT_REJECTS", .value = function->rejects},
                           {"FIT_FAULT_SCORE", .text = function->fault_score},
                           {"FIT_REDUCTIONS", .text = interface->reductions}),
         .work = FITCL_WORK(.extent = {1, {interface->columns}}),
         .arguments = FITCL_LIST(finishing + !function->rejects,
                                 FITCL_COUNT_OF(finishing) - !function->rejects)},
    };
    fitcl_status status =
        fitcl_target_build(target, (fitcl_stages)FITCL_LIST(stages, 1U + finishes), error);
    if (status)
        return status;
    fitcl_target_pass_first(target, INDEX_OF_FIRST);
    fitcl_target_mark_faults(target);
    return FITCL_OK;
}

static fitcl_status try_layout(attempt *self, fitcl_target *target, fitcl_error *error)
{
    fitcl_status status = write_source(self, target, error);
    if (!status && !(status = build_stages(self, target, error)) &&
        !(status = fitcl_watch_faults(target, &self->emitted, error)))
        fitcl_explain_layout(&self->layout, target);
    fitcl_compilation_free(&self->emitted);
    fitcl_text_free(&self->source);
    fitcl_text_free(&self->options);
    fitcl_text_free(&self->layout.loops);
    return status;
}

/* The limits of "The same bits" in docs/fitness-functions.md, as far as they can be seen. */
static bool has_common_bits(const translation *function, const variant *seen, fitcl_target *target)
{
    const function_interface *interface = function->interface;
    const bool sums_reals =
        interface->by_rows && fitcl_type_is_real(interface->score_type) &&
        (strstr(interface->reductions, "FIT_SUM") || strstr(interface->reductions, "FIT_MEAN"));
    return seen == function->variants && !seen->compiled.as_written[0] &&
           !seen->compiled.traits.uses_runtimes_math && !sums_reals &&
           !strstr(function->options, "-cl-") && !strstr(function->options, "FITCL_MATH") &&
           !fitcl_target_queue(target)->quirks.rounds_differently;
}

fitcl_status fitcl_function_specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    const translation *function = user;
    const function_interface *interface = function->interface;
    const fitcl_device_info *device = fitcl_target_device(target);
    const variant *seen = fitcl_variant_for(function, device);
    if (!device->fp64 && (interface->score_type == FITCL_F64 || interface->gene_type == FITCL_F64 ||
                          seen->compiled.traits.uses_double))
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "the function works with float64, and the device has no fp64; %s",
                          interface->advice_on_doubles);
    attempt *self = malloc(sizeof *self);
    if (!self)
        return fitcl_fail_memory(error);
    /* A form that does not compile gives way to a narrower one, which has the same guards. */
    fitcl_error failure;
    fitcl_status status;
    for (size_t most_lanes = function->wanted_lanes ? function->wanted_lanes : MOST_LANES;;) {
        *self =
            (attempt){function, seen, .layout = fitcl_choose_layout(function, target, most_lanes)};
        size_t lanes = self->layout.form.individuals;
        status = try_layout(self, target, &failure);
        if (self->layout.form.kind == FORM_TEAM &&
            (status == FITCL_ERROR_BUILD || status == FITCL_ERROR_LIMIT)) {
            fitcl_target_withdraw_settings(target);
            most_lanes = 1;
            continue;
        }
        if (status != FITCL_ERROR_BUILD || lanes == 1)
            break;
        most_lanes = lanes > STANDARD_LANES ? STANDARD_LANES : 1;
    }
    free(self);
    fitcl_target_vouch(target, has_common_bits(function, seen, target));
    return status ? fitcl_error_pass(error, &failure) : FITCL_OK;
}

/* Random kernels and work on made-up devices, judged without the library's own validator. */
#include "made_up.h"
#include "plan/groups.h"
#include "plan/validate.h"

enum { SCENES = 30000, STACK_BYTES = 2 << 20 };

typedef struct scene {
    fitcl_device_info device;
    fitcl_kernel_info kernel;
    fitcl_work work;
    size_t count;
} scene;

static bool sometimes(uint64_t *state)
{
    return seeded_below(state, 5) == 0;
}

/* From 1 to 2^bits, with every magnitude equally likely. */
static size_t any_size(uint64_t *state, unsigned bits)
{
    return 1 + seeded_below(state, (uint64_t)1 << seeded_below(state, bits + 1));
}

static fitcl_grid any_grid(uint64_t *state, unsigned bits)
{
    fitcl_grid grid = {1 + (unsigned)seeded_below(state, 3), {1, 1, 1}};
    for (unsigned dimension = 0; dimension < grid.rank; dimension++)
        grid.size[dimension] = any_size(state, bits);
    return grid;
}

static fitcl_device_info any_device(uint64_t *state)
{
    const fitcl_device_info *models[] = {&nvidia_gpu, &amd_gpu, &intel_gpu, &many_core_cpu,
                                         &tiny_accelerator};
    fitcl_device_info device = *models[seeded_below(state, 5)];
    device.gpu_variant |= sometimes(state);
    if (device.capability)
        device.capability = known_capabilities[seeded_below(state, 8)];
    if (sometimes(state)) {
        device.compute_units = (unsigned)any_size(state, 8);
        device.max_group_size = any_size(state, 13);
        device.local_bytes = any_size(state, 18) - 1;
        for (unsigned dimension = 0; dimension < 3; dimension++)
            device.max_group_extent[dimension] = any_size(state, 12);
    }
    return device;
}

static scene any_scene(uint64_t *state)
{
    scene made = {any_device(state),
                  {.struct_size = sizeof made.kernel},
                  {.struct_size = sizeof made.work},
                  0};
    made.count = any_size(state, 32);
    made.kernel.max_group_size =
        sometimes(state) ? any_size(state, 10) : made.device.max_group_size;
    made.kernel.group_multiple = sometimes(state) ? any_size(state, 7) : 32;
    made.kernel.local_bytes = any_size(state, 17) - 1;
    made.kernel.local_bytes_per_item = any_size(state, 11) - 1;
    made.kernel.registers = (unsigned)seeded_below(state, 256);
    made.work.kind = (fitcl_work_kind)seeded_below(state, 3);
    made.work.workload = (fitcl_workload)seeded_below(state, 4);
    made.work.axis = (unsigned)seeded_below(state, 3);
    made.work.individuals_per_unit = any_size(state, 7);
    made.work.extent = any_grid(state, 6);
    made.work.private_bytes = any_size(state, 20) - 1;
    fitcl_grid *pins[] = {&made.work.group, &made.work.tile.interior, &made.kernel.required_group};
    if (sometimes(state)) {
        fitcl_grid *pin = pins[seeded_below(state, 3)];
        *pin = any_grid(state, 5);
    }
    return made;
}

/* The pinned group, or else a single work-item. */
static fitcl_grid least_group(const scene *given, bool *pinned)
{
    fitcl_grid pins[] = {given->work.group, given->work.tile.interior,
                         given->kernel.required_group};
    for (size_t at = 0; at < 3; at++)
        if ((*pinned = pins[at].rank))
            return pins[at];
    return fitcl_grid_1d(1);
}

static bool fits(const scene *given, fitcl_grid group, size_t stack_bytes)
{
    size_t size = 1;
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        if (group.size[dimension] > given->device.max_group_extent[dimension])
            return false;
        size *= group.size[dimension];
    }
    size_t bytes = given->kernel.local_bytes + size * given->kernel.local_bytes_per_item;
    return size >= 1 && size <= given->device.max_group_size &&
           size <= given->kernel.max_group_size && bytes <= given->device.local_bytes &&
           (given->device.type != FITCL_DEVICE_CPU ||
            size * given->work.private_bytes < stack_bytes);
}

/* Whether every individual gets its work, and no whole group is padding. */
static bool covers(const scene *given, fitcl_launch launch)
{
    const fitcl_work *work = &given->work;
    size_t packs = (given->count - 1) / work->individuals_per_unit + 1;
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        size_t global = launch.global.size[dimension], group = launch.group.size[dimension];
        size_t needed = work->extent.size[dimension];
        if (dimension == work->axis && work->kind != FITCL_WORK_FIXED)
            needed *= packs;
        if (work->kind == FITCL_WORK_GROUP_PER_INDIVIDUAL)
            needed *= group;
        if (global % group || global < needed || global - needed >= group ||
            (dimension >= launch.global.rank && global != 1))
            return false;
    }
    return launch.global.rank == launch.group.rank;
}

static bool runs(const scene *given, fitcl_grid group)
{
    fitcl_launch launch;
    return !fitcl_work_launch(&given->work, group, given->count, &launch, NULL) &&
           fits(given, launch.group, STACK_BYTES) && covers(given, launch);
}

static bool reshapes_are_sound(const scene *given, fitcl_grid group, size_t capacity)
{
    fitcl_grid shapes[16];
    size_t count =
        fitcl_group_reshapes(&given->device, &given->kernel, &given->work, group, shapes, capacity);
    for (size_t at = 1; at < count; at++)
        if (!runs(given, shapes[at]) || shapes[at].size[0] >= shapes[at - 1].size[0] ||
            fitcl_grid_total(shapes[at]) != fitcl_grid_total(group))
            return false;
    return count >= 1 && count <= capacity && fitcl_grid_equal(shapes[0], group);
}

static const char *fault_in_candidates(const scene *given, size_t capacity)
{
    fitcl_advice advice = FITCL_INIT(advice);
    if (fitcl_advise(&given->device, &given->kernel, &given->work, 0, &advice, NULL))
        return "no advice for an unknown count";
    fitcl_grid groups[16];
    size_t count =
        fitcl_group_candidates(&given->device, &given->kernel, &given->work, groups, capacity);
    bool has_advised = false;
    for (size_t at = 0; at < count; at++) {
        if (!runs(given, groups[at]))
            return "a candidate breaks a limit or misses an individual";
        if (at && fitcl_grid_total(groups[at]) <= fitcl_grid_total(groups[at - 1]))
            return "the candidates' totals do not rise";
        if (!reshapes_are_sound(given, groups[at], capacity))
            return "a reshaped candidate breaks a limit or misses an individual";
        has_advised |= fitcl_grid_equal(groups[at], advice.launch.group);
    }
    return has_advised && count <= capacity ? NULL : "the advised group is no candidate";
}

static const char *fault_in_plan(const scene *given, size_t capacity, size_t *planned)
{
    bool pinned;
    fitcl_grid least = least_group(given, &pinned);
    fitcl_advice advice = FITCL_INIT(advice);
    if (fitcl_advise(&given->device, &given->kernel, &given->work, given->count, &advice, NULL))
        return fits(given, least, STACK_BYTES / 2) ? "a possible plan was refused" : NULL;
    ++*planned;
    if (!fits(given, advice.launch.group, STACK_BYTES))
        return "the group breaks a limit";
    if (!covers(given, advice.launch))
        return "the launch misses an individual";
    if (pinned && memcmp(least.size, advice.launch.group.size, sizeof least.size) != 0)
        return "a pinned group was changed";
    if (advice.local_bytes + advice.spare_local_bytes > given->device.local_bytes)
        return "the spare local memory is not there";
    if (fitcl_launch_check(&given->device, &given->kernel, &advice.launch, NULL))
        return "the validator refuses the plan";
    return fault_in_candidates(given, capacity);
}

START_TEST(no_plan_breaks_a_limit_or_misses_an_individual)
{
    uint64_t state = 2024;
    size_t planned = 0;
    for (size_t number = 0; number < SCENES; number++) {
        scene made = any_scene(&state);
        const char *fault = fault_in_plan(&made, 1 + number % 16, &planned);
        if (fault)
            ck_abort_msg("scene %zu on %s: %s", number, made.device.name, fault);
    }
    ck_assert_uint_gt(planned, SCENES / 2);
    ck_assert_uint_lt(planned, SCENES);
}
END_TEST

void add_property_tests(TCase *tests)
{
    tcase_add_test(tests, no_plan_breaks_a_limit_or_misses_an_individual);
}

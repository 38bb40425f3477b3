#include "primitives/rle/policy.h"

#include "base/checked.h"
#include "base/versioned.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_GROUP_SIZE = 1024,
    MAX_ITEMS_ALONE = 1 << 20,
    MAX_WINDOW = 1024,
    MAX_PATIENCE = 65536,
    /* The floor, to which a policy steps down. */
    LEAST_GROUP_SIZE = 32,
    LEAST_EMITTING_GROUP_SIZE = 16,
    LEAST_ITEMS_ALONE = 1024,
    LEAST_WINDOW = 8,
    /* A tile has to stay in a core's second-level cache from marking to writing. */
    CPU_TILE_BYTES = 256 * 1024,
    CPU_TILE_KEYS = 65536,
    GPU_ITEM_BYTES = 64,
};

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static void fill(unsigned *field, unsigned value)
{
    if (!*field)
        *field = value;
}

fitcl_status fitcl_rle_check_key_bits(unsigned key_bits, fitcl_error *error)
{
    if (key_bits == 1 || (key_bits >= 8 && key_bits <= 128 && !(key_bits & (key_bits - 1))))
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_INVALID,
                      "key_bits is %u: it must be 8, 16, 32, 64 or 128, or 1 for packed bits",
                      key_bits);
}

/* Whether the tiles are those of rle_mark.cl and rle_emit.cl, which only the group's size shapes.
 */
static bool stages_edges(const fitcl_rle_policy *policy)
{
    return policy->group_size > 1 && policy->form != FITCL_RLE_SINGLE_PASS;
}

static void fill_defaults(fitcl_rle_policy *policy, const fitcl_device_info *device,
                          unsigned key_bits)
{
    const unsigned key_bytes = (unsigned)fitcl_rle_value_bytes(key_bits);
    fill(&policy->group_size, device->gpu_variant ? 256 : 1);
    if (policy->form == FITCL_RLE_MEASURED)
        policy->form = policy->group_size == 1 ? FITCL_RLE_SINGLE_PASS : FITCL_RLE_MULTI_PASS;
    if (policy->group_size == 1) {
        fill(&policy->items_per_work_item, least(CPU_TILE_BYTES / key_bytes, CPU_TILE_KEYS));
        fill(&policy->staging_depth, 2048);
        /* No more tiles are under way than there are cores. */
        fill(&policy->window, 2 + least(device->compute_units, 14));
        fill(&policy->head_mask_threshold, 4);
    } else {
        fill(&policy->items_per_work_item, least(GPU_ITEM_BYTES / key_bytes, RLE_WORD_KEYS));
        fill(&policy->staging_depth, 16);
        fill(&policy->window, 128);
        fill(&policy->head_mask_threshold, 32);
    }
    fill(&policy->dense_window, (policy->window + 1) / 2);
    fill(&policy->dense_threshold, 128);
    fill(&policy->patience, 128);
}

fitcl_status fitcl_rle_policy_check(const fitcl_rle_policy *policy, fitcl_error *error)
{
    if (!policy)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the run-length policy is NULL");
    const bool alone = policy->group_size == 1;
    const unsigned fewest = alone ? RLE_WORD_KEYS : 1;
    const unsigned most = alone ? MAX_ITEMS_ALONE : RLE_WORD_KEYS;
    const struct {
        const char *name;
        unsigned value, low, high;
    } ranges[] = {
        {"form", policy->form, FITCL_RLE_MEASURED, FITCL_RLE_MULTI_PASS},
        {"group_size", policy->group_size, 1, MAX_GROUP_SIZE},
        {"items_per_work_item", policy->items_per_work_item, fewest, most},
        {"staging_depth", policy->staging_depth, fewest, most},
        {"window", policy->window, 1, MAX_WINDOW},
        {"dense_window", policy->dense_window, 1, policy->window},
        {"dense_threshold", policy->dense_threshold, 1, RLE_THRESHOLD_KEYS + 1},
        {"head_mask_threshold", policy->head_mask_threshold, 1, RLE_THRESHOLD_KEYS + 1},
        {"patience", policy->patience, 1, MAX_PATIENCE},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(ranges); i++)
        if (ranges[i].value < ranges[i].low || ranges[i].value > ranges[i].high)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "run-length policy: %s is %u, but must be from %u to %u",
                              ranges[i].name, ranges[i].value, ranges[i].low, ranges[i].high);
    if (alone && policy->items_per_work_item % RLE_WORD_KEYS)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "run-length policy: items_per_work_item is %u, but must be a multiple "
                          "of %d when group_size is 1",
                          policy->items_per_work_item, RLE_WORD_KEYS);
    for (size_t i = 0; i < FITCL_COUNT_OF(policy->reserved); i++)
        if (policy->reserved[i])
            return fitcl_fail(
                error, FITCL_ERROR_UNSUPPORTED,
                "run-length policy: sets a field that is reserved in fitcl %s; update the library",
                fitcl_version());
    return FITCL_OK;
}

size_t fitcl_rle_policy_tile_keys(const fitcl_rle_policy *policy)
{
    return (size_t)policy->items_per_work_item * policy->group_size;
}

size_t fitcl_rle_scan_words(size_t group_size)
{
    return fitcl_divide_up(group_size, RLE_RAKE) * (RLE_RAKE + 1) * 2;
}

static size_t padded(size_t elements)
{
    return elements + elements / 32 + 1;
}

/* A group's keys and its runs are staged in the same place, one after the other. */
static size_t staging_words(const fitcl_rle_policy *policy, unsigned key_bits)
{
    if (policy->group_size == 1)
        return policy->staging_depth + RLE_STAGING_SLACK;
    const size_t key_bytes =
        padded(fitcl_rle_policy_tile_keys(policy) + 1) * fitcl_rle_value_bytes(key_bits);
    return fitcl_max(fitcl_divide_up(key_bytes, sizeof(uint32_t)),
                     padded((size_t)policy->staging_depth * policy->group_size));
}

/* Each array is aligned for the widest key. */
static unsigned take_words(size_t *used, size_t words)
{
    const size_t start = *used;
    *used += fitcl_round_up(words, 4);
    return (unsigned)start;
}

size_t fitcl_rle_policy_apply(const fitcl_rle_policy *policy, unsigned key_bits, rle_call *call)
{
    call->items = policy->items_per_work_item;
    call->staging_depth = policy->staging_depth;
    call->window = policy->window;
    call->dense_window = policy->dense_window;
    call->dense_threshold = policy->dense_threshold;
    call->head_mask_threshold = policy->head_mask_threshold;
    call->patience = policy->patience;
    if (stages_edges(policy))
        return RLE_EDGES_AT(policy->group_size) * sizeof(uint32_t) +
               RLE_EDGE_PLACE(fitcl_rle_policy_tile_keys(policy)) * sizeof(uint16_t);

    /* The arrays of a tile_marks. */
    const size_t marks_words = policy->group_size == 1
                                   ? 1 + 2 * (size_t)policy->items_per_work_item / RLE_WORD_KEYS
                                   : 1 + 3 * (size_t)policy->group_size;
    size_t used = RLE_CONTROL_WORDS;
    call->polled_at = take_words(&used, 2 * (size_t)policy->window);
    call->marks_at = take_words(&used, marks_words);
    call->spare_marks_at = take_words(&used, marks_words);
    call->scan_at = take_words(&used, fitcl_rle_scan_words(policy->group_size));
    call->staging_at = take_words(&used, staging_words(policy, key_bits));
    return used * sizeof(uint32_t);
}

size_t fitcl_rle_policy_local_bytes(const fitcl_rle_policy *policy, unsigned key_bits)
{
    rle_call call;
    return fitcl_rle_policy_apply(policy, key_bits, &call);
}

static bool halve(unsigned *field, unsigned floor, unsigned multiple)
{
    if (*field <= floor)
        return false;
    *field = (unsigned)fitcl_max(*field / 2 / multiple * multiple, floor);
    return true;
}

/* Gives up first what costs the least speed. False at the floor. */
static bool step_down(fitcl_rle_policy *policy)
{
    if (stages_edges(policy))
        return halve(&policy->group_size, LEAST_EMITTING_GROUP_SIZE, 1);
    const bool alone = policy->group_size == 1;
    const unsigned word = alone ? RLE_WORD_KEYS : 1;
    const bool shallower = halve(&policy->staging_depth, word, 1);
    if (halve(&policy->items_per_work_item, alone ? LEAST_ITEMS_ALONE : 1, word) || shallower)
        return true;
    const bool narrower = halve(&policy->window, LEAST_WINDOW, 1);
    policy->dense_window = least(policy->dense_window, policy->window);
    return halve(&policy->group_size, LEAST_GROUP_SIZE, 1) || narrower;
}

static fitcl_status fit(fitcl_rle_policy *policy, const fitcl_device_info *device,
                        unsigned key_bits, fitcl_error *error)
{
    while (fitcl_rle_policy_local_bytes(policy, key_bits) > device->local_bytes)
        if (!step_down(policy))
            return fitcl_fail(error, FITCL_ERROR_LIMIT,
                              "run-length encoding of %u-bit keys needs %zu bytes of local memory "
                              "at the least, but the device has %zu",
                              key_bits, fitcl_rle_policy_local_bytes(policy, key_bits),
                              (size_t)device->local_bytes);
    return FITCL_OK;
}

fitcl_status fitcl_rle_policy_complete(fitcl_rle_policy *policy, const fitcl_device_info *device,
                                       unsigned key_bits, fitcl_error *error)
{
    if (!policy || !device)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the policy or the device is NULL");
    fitcl_device_info info;
    fitcl_status status = FITCL_STRUCT_READ(&info, device, "device", error);
    if (status || (status = fitcl_rle_check_key_bits(key_bits, error)))
        return status;

    fitcl_rle_policy complete = *policy;
    if (info.max_group_size == 1)
        fill(&complete.group_size, 1);
    fill_defaults(&complete, &info, key_bits);
    if ((status = fitcl_rle_policy_check(&complete, error)))
        return status;
    if (info.max_group_size && complete.group_size > info.max_group_size) {
        if (info.max_group_size == 1)
            return fitcl_fail(error, FITCL_ERROR_LIMIT,
                              "run-length policy: group_size is %u, but the device allows only 1",
                              complete.group_size);
        complete.group_size = (unsigned)info.max_group_size;
    }
    if (stages_edges(&complete))
        complete.items_per_work_item = RLE_WORD_KEYS;
    if (!(status = fit(&complete, &info, key_bits, error)))
        *policy = complete;
    return status;
}

bool fitcl_rle_policy_equal(const fitcl_rle_policy *a, const fitcl_rle_policy *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

size_t fitcl_rle_policy_print(const fitcl_rle_policy *policy, char *text, size_t capacity)
{
    const char *form = policy->form == FITCL_RLE_SINGLE_PASS  ? "SINGLE_PASS"
                       : policy->form == FITCL_RLE_MULTI_PASS ? "MULTI_PASS"
                                                              : "MEASURED";
    return (size_t)snprintf(
        text, capacity,
        "{.form = FITCL_RLE_%s, .items_per_work_item = %u, .group_size = %u, .staging_depth = %u, "
        ".window = %u, .dense_window = %u, .dense_threshold = %u, .head_mask_threshold = %u, "
        ".patience = %u}",
        form, policy->items_per_work_item, policy->group_size, policy->staging_depth,
        policy->window, policy->dense_window, policy->dense_threshold, policy->head_mask_threshold,
        policy->patience);
}

/* The kernels against plain C: each key width, for a lone work-item and for groups. */
#include "base/checked.h"
#include "primitives/rle/coder.h"
#include "reference.h"

static const unsigned WIDTHS[] = {1, 8, 16, 32, 64, 128};
enum { WIDTH_COUNT = FITCL_COUNT_OF(WIDTHS), POLICIES = 6, ONE_RUN = -2000000000 };

/* Both forms of: tiny tiles that always stage, others that never do, and the defaults. */
static fitcl_rle_policy test_policy(bool alone, unsigned index)
{
    const fitcl_rle_policy policies[][POLICIES / 2] = {
        {{.items_per_work_item = 3, .staging_depth = 1, .window = 50, .head_mask_threshold = 1},
         {.items_per_work_item = 32, .window = 1, .head_mask_threshold = 1025, .patience = 1},
         {0}},
        {{.items_per_work_item = 320, .staging_depth = 100, .window = 3, .head_mask_threshold = 1},
         {.items_per_work_item = 32, .window = 1, .head_mask_threshold = 1025, .patience = 1},
         {0}},
    };
    fitcl_rle_policy policy = policies[alone][index / 2];
    policy.form = index % 2 ? FITCL_RLE_MULTI_PASS : FITCL_RLE_SINGLE_PASS;
    policy.group_size = alone ? 1 : TEST_GROUP;
    return policy;
}

typedef struct subject {
    fitcl_rle *rle;
    unsigned key_bits;
    fitcl_rle_policy policy;
    size_t tile;
    uint64_t seed;
} subject;

static void use_policy(subject *self, fitcl_rle_policy policy)
{
    fitcl_error error;
    assert_ok(!fitcl_rle_policy_complete(&policy, fitcl_rle_statistics(self->rle)->device,
                                         self->key_bits, &error),
              error);
    self->policy = policy;
    self->tile = fitcl_rle_policy_tile_keys(&policy);
}

/* Makes `stored` keys for `shape`, and encodes all runs and the non-trivial ones. */
static void check_shape(subject *self, const fitcl_rle_encoding *shape, size_t stored, int mean)
{
    uint8_t *keys = make_keys(self->key_bits, stored, mean, self->seed++);
    fitcl_rle_encoding encoding = *shape;
    encoding.key_bits = self->key_bits;
    encoding.keys.host = keys;
    encoding.policy = self->policy;
    check_encoding(self->rle, &encoding);
    encoding.non_trivial = true;
    check_encoding(self->rle, &encoding);
    free(keys);
}

static void check_array(subject *self, size_t count, int mean)
{
    check_shape(self, FITCL_RLE_ENCODING(.count = count), count, mean);
}

static void check_genomes(subject *self, size_t genomes, size_t rows, size_t columns, size_t gap)
{
    const size_t genes = rows * columns;
    const size_t stride = self->key_bits == 1 ? fitcl_round_up(genes, 32) + 32 * gap : genes + gap;
    for (fitcl_rle_segments along = FITCL_RLE_WHOLE; along <= FITCL_RLE_COLUMNS; along++)
        check_shape(self,
                    FITCL_RLE_ENCODING(.count = genomes * genes, .genomes = genomes,
                                       .stride = gap ? stride * self->key_bits / 8 : 0,
                                       .segments = along, .columns = columns),
                    (genomes - 1) * stride + genes, 3);
}

/* Every third genome or so is empty, and some end where a tile does. */
static void check_ragged(subject *self, size_t genomes, size_t longest, int mean)
{
    uint32_t *offsets = test_poisoned(genomes + 1, sizeof *offsets);
    offsets[0] = 0;
    for (size_t i = 0; i < genomes; i++) {
        const size_t genes =
            seeded_below(&self->seed, 3) ? seeded_below(&self->seed, longest + 1) : 0;
        const size_t end = fitcl_min(offsets[i] + genes,
                                     i % 2 ? SIZE_MAX : fitcl_round_up(offsets[i] + 1, self->tile));
        offsets[i + 1] = (uint32_t)end;
    }
    check_shape(self,
                FITCL_RLE_ENCODING(.count = offsets[genomes], .genomes = genomes,
                                   .genome_offsets.host = offsets),
                offsets[genomes], mean);
    free(offsets);
}

static void for_each_policy(int variant, unsigned policies, void (*check)(subject *self))
{
    subject self = {.rle = open_coder(), .key_bits = WIDTHS[variant / 2], .seed = 1};
    for (unsigned index = 0; index < policies; index++) {
        use_policy(&self, test_policy(variant % 2, index));
        check(&self);
    }
    fitcl_rle_destroy(self.rle);
}

/* The first run that the second tile closes is long, and all others are single keys. */
static void check_distinct_after_a_run(subject *self)
{
    const size_t count = 3 * self->tile, key_bytes = self->key_bits / 8;
    uint8_t *keys = make_keys(self->key_bits, count, 1, self->seed++);
    for (size_t i = 5; i < self->tile; i++)
        memcpy(keys + i * key_bytes, keys + self->tile * key_bytes, key_bytes);
    check_encoding(self->rle, FITCL_RLE_ENCODING(.key_bits = self->key_bits, .keys.host = keys,
                                                 .count = count, .policy = self->policy));
    free(keys);
}

static void check_edges(subject *self)
{
    const size_t tile = self->tile, counts[] = {0, 1, 2, 33, tile - 1, tile, tile + 1};
    for (size_t i = 0; i < FITCL_COUNT_OF(counts); i++) {
        check_array(self, counts[i], ONE_RUN);
        check_array(self, counts[i], 1);
    }
    check_array(self, 3 * tile + 1, -(int)tile);
    check_array(self, 3 * tile + 5, -(int)tile - 1);
    check_array(self, 3 * tile + 5, ONE_RUN);
    check_distinct_after_a_run(self);
    for (int mean = 2; mean < 2000; mean *= 7)
        check_array(self, tile + seeded_below(&self->seed, 2 * tile), mean);

    check_genomes(self, 1, 1, 1, 0);
    check_genomes(self, 90, 1, 1, 0);
    check_genomes(self, 11, 7, 13, 0);
    check_genomes(self, 5, 32, 8, 0);
    check_genomes(self, 3, 45, 70, 3);
    check_shape(self, FITCL_RLE_ENCODING(.genomes = 50), 0, 1);
    check_ragged(self, 70, 0, 1);
    check_ragged(self, 400, 9, 4);
    check_ragged(self, 9, 2 * tile, 40);
}

START_TEST(arrays_and_segments_match_plain_c_at_the_edges_of_tiles)
{
    for_each_policy(_i, POLICIES, check_edges);
}
END_TEST

/* In two passes, so many that a group takes two, and the last group one. */
static void check_many_tiles(subject *self)
{
    const size_t whole = self->policy.form == FITCL_RLE_MULTI_PASS ? 4100 : 2100;
    check_array(self, whole * self->tile + 7, 5);
    ck_assert_uint_eq(fitcl_rle_statistics(self->rle)->tiles, whole + 1);
    check_array(self, whole * self->tile, 50 * (int)self->tile);
    if (self->key_bits == 8)
        check_ragged(self, 5 * whole, self->tile, 2);
}

START_TEST(thousands_of_tiles_match_plain_c)
{
    for_each_policy(_i, 2, check_many_tiles);
}
END_TEST

static void check_misalignments(subject *self)
{
    for (size_t first = 0; first < 64; first++)
        for (int mean = 1; mean <= 2; mean++)
            check_shape(self,
                        FITCL_RLE_ENCODING(.keys.first = first, .count = 700,
                                           .values.first = 63 - first, .lengths.first = first,
                                           .starts.first = mean == 1 ? 0 : first),
                        first + 700, mean);
    uint8_t *bytes = make_keys(8, 16 * 301, 40, 1);
    for (size_t shift = 0; shift < 16; shift++)
        check_encoding(self->rle,
                       FITCL_RLE_ENCODING(.key_bits = self->key_bits, .keys.host = bytes + shift,
                                          .count = 300, .policy = self->policy));
    free(bytes);
}

START_TEST(every_misalignment_matches_plain_c)
{
    for_each_policy(_i, 2, check_misalignments);
}
END_TEST

static void check_withholding(subject *self)
{
    if (self->policy.form != FITCL_RLE_SINGLE_PASS)
        return;
    self->rle->counting = true;
    for (unsigned period = 1; period <= 3; period += 2) {
        self->rle->withheld_tile = period;
        for (int mean = 2; mean < 10000; mean *= 50) {
            check_array(self, 12 * self->tile + 1, mean);
            ck_assert_uint_ge(self->rle->header[RLE_RECOMPUTED_TILES], 12 / period);
        }
        check_genomes(self, 9, 20, 21, 1);
        check_ragged(self, 40, self->tile, 6);
    }
}

START_TEST(withheld_summaries_are_recomputed)
{
    for_each_policy(_i, 4, check_withholding);
}
END_TEST

START_TEST(runs_decode_to_their_keys)
{
    fitcl_rle *rle = open_coder();
    rle->decoding_group_size = _i % 2 ? 1 : TEST_GROUP;
    const size_t counts[] = {0, 1, 32, 1025, 16384, 16385, 70001};
    const int means[] = {1, 3, 100, -16384, ONE_RUN};
    for (size_t i = 0; i < FITCL_COUNT_OF(counts) * FITCL_COUNT_OF(means); i++) {
        const size_t count = counts[i / FITCL_COUNT_OF(means)];
        uint8_t *keys = make_keys(WIDTHS[_i / 2], count, means[i % FITCL_COUNT_OF(means)], i);
        check_decoding(rle, WIDTHS[_i / 2], keys, count);
        free(keys);
    }
    fitcl_rle_destroy(rle);
}
END_TEST

/* The counter after encoding 40 tiles with runs of 4, all of them withheld. */
static unsigned counted(subject *self, fitcl_rle_policy policy, int counter)
{
    use_policy(self, policy);
    uint8_t *keys = make_keys(32, 40 * 640, -4, 1);
    check_encoding(self->rle, FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = keys,
                                                 .count = 40 * 640, .policy = policy));
    ck_assert(fitcl_rle_policy_equal(&fitcl_rle_statistics(self->rle)->policy, &self->policy));
    free(keys);
    return self->rle->header[counter];
}

#define COUNTED_WITH(field, value, counter)                                                        \
    (changed = base, changed.field = (value), counted(&self, changed, counter))

START_TEST(every_field_of_a_policy_has_its_effect)
{
    subject self = {.rle = open_coder(), .key_bits = 32};
    self.rle->counting = true;
    /* With nothing published, tile t polls `patience` times for each of the t before it. */
    self.rle->withheld_tile = 1;
    const unsigned group = _i ? 1 : TEST_GROUP, pairs = 40 * 39 / 2;
    const fitcl_rle_policy base = {
        FITCL_RLE_SINGLE_PASS, 640 / group, group, 160 / group, 2, 1, 257, 256, 1, {0}};
    fitcl_rle_policy changed;
    ck_assert_uint_eq(counted(&self, base, RLE_POLLS), pairs);
    ck_assert_uint_eq(COUNTED_WITH(form, FITCL_RLE_MULTI_PASS, RLE_POLLS), 0);
    ck_assert_uint_eq(COUNTED_WITH(patience, 3, RLE_POLLS), 3 * pairs);
    ck_assert_uint_eq(COUNTED_WITH(items_per_work_item, 320 / group, RLE_POLLS), 80 * 79 / 2);

    ck_assert_uint_eq(counted(&self, base, RLE_POLLED_TILES), 2 * pairs - 39);
    ck_assert_uint_eq(COUNTED_WITH(window, 1, RLE_POLLED_TILES), pairs);
    ck_assert_uint_eq(COUNTED_WITH(dense_threshold, 256, RLE_POLLED_TILES), pairs);
    changed.dense_window = 2;
    ck_assert_uint_eq(counted(&self, changed, RLE_POLLED_TILES), 2 * pairs - 39);

    ck_assert_uint_eq(counted(&self, base, RLE_STAGING_ROUNDS), 40);
    ck_assert_uint_eq(COUNTED_WITH(staging_depth, 40 / group, RLE_STAGING_ROUNDS), 160);
    ck_assert_uint_eq(COUNTED_WITH(head_mask_threshold, 257, RLE_STAGING_ROUNDS), 0);
    ck_assert_uint_eq(fitcl_rle_statistics(self.rle)->tiles, 40);
    fitcl_rle_destroy(self.rle);
}
END_TEST

/* The size of a group shapes the kernels, and the smallest has a part of one rake. */
START_TEST(other_groups_match_plain_c_in_two_passes)
{
    subject self = {.rle = open_coder(), .key_bits = _i ? 32 : 16, .seed = 1};
    use_policy(&self, (fitcl_rle_policy){.group_size = _i ? 256 : 2});
    ck_assert_int_eq(self.policy.form, FITCL_RLE_MULTI_PASS);
    check_edges(&self);
    fitcl_rle_destroy(self.rle);
}
END_TEST

/* Oclgrind is slow, so the widths take turns at what does not depend on them. */
START_TEST(each_kernel_runs_on_a_little_input)
{
    subject self = {.rle = open_coder(), .key_bits = WIDTHS[_i / 2], .seed = 1};
    const bool alone = !fitcl_rle_statistics(self.rle)->device->gpu_variant;
    fitcl_rle_policy policy = test_policy(alone, (unsigned)_i % 2);
    policy.items_per_work_item = alone ? 128 : 2;
    policy.head_mask_threshold = 200;
    policy.patience = 1;
    use_policy(&self, policy);
    self.rle->withheld_tile = 2;
    self.rle->decoding_group_size = policy.group_size;

    /* A dense tile, a sparse one, and a tail. */
    const size_t count = 2 * self.tile + 3, tile_bytes = self.tile * self.key_bits / 8;
    uint8_t *keys = make_keys(self.key_bits, count, 1, 1);
    memset(keys + tile_bytes, 0, tile_bytes - self.key_bits / 8);
    check_encoding(self.rle, FITCL_RLE_ENCODING(.key_bits = self.key_bits, .keys.host = keys,
                                                .count = count, .policy = policy));
    if (policy.form == FITCL_RLE_SINGLE_PASS)
        check_decoding(self.rle, self.key_bits, keys, count);
    if (self.key_bits == 1)
        check_shape(&self,
                    FITCL_RLE_ENCODING(.count = 50, .genomes = 2, .segments = FITCL_RLE_COLUMNS,
                                       .columns = 5),
                    32 + 25, 3);
    if (self.key_bits == 32)
        check_ragged(&self, 8, self.tile / 2, 2);
    free(keys);
    fitcl_rle_destroy(self.rle);
}
END_TEST

void add_encode_cases(Suite *suite)
{
    TCase *kernels = test_case(suite, "kernels", "");
    tcase_add_loop_test(kernels, arrays_and_segments_match_plain_c_at_the_edges_of_tiles, 0,
                        2 * WIDTH_COUNT);
    tcase_add_loop_test(test_case(suite, "groups", ""), other_groups_match_plain_c_in_two_passes, 0,
                        2);
    tcase_add_loop_test(kernels, every_misalignment_matches_plain_c, 0, 2 * WIDTH_COUNT);
    tcase_add_loop_test(kernels, withheld_summaries_are_recomputed, 0, 2 * WIDTH_COUNT);
    tcase_add_loop_test(kernels, runs_decode_to_their_keys, 0, 2 * WIDTH_COUNT);
    tcase_add_loop_test(kernels, every_field_of_a_policy_has_its_effect, 0, 2);
    tcase_add_loop_test(test_case(suite, "many tiles", "slow"), thousands_of_tiles_match_plain_c, 0,
                        2 * WIDTH_COUNT);
    tcase_add_loop_test(test_case(suite, "little", "grind"), each_kernel_runs_on_a_little_input, 0,
                        2 * WIDTH_COUNT);
    /* Keys of 32 bits, for scripts/test-pocl, which has no time for all widths. */
    tcase_add_loop_test(test_case(suite, "one-width", "slow"), each_kernel_runs_on_a_little_input,
                        6, 8);
}

/* Any part of a slice's genomes, copied without gaps. */
#include "slice/job.h"
#include "support.h"

enum { COUNT = 50, GENE_BYTES = 2, MOST_GENES = 5, ROW = MOST_GENES * GENE_BYTES + 3 };

START_TEST(any_bytes_of_any_layout_are_packed)
{
    const bool is_ragged = _i & 1, has_list = _i & 2, has_pointers = _i & 4;
    uint64_t seed = 7;
    char genomes[COUNT * ROW], expected[COUNT * ROW];
    for (size_t i = 0; i < sizeof genomes; i++)
        genomes[i] = (char)seeded_below(&seed, 256);
    size_t offsets[COUNT + 1] = {0}, before[COUNT + 1] = {0};
    const void *pointers[COUNT];
    uint32_t list[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        offsets[i + 1] = offsets[i] + (is_ragged ? seeded_below(&seed, 3) * 2 : MOST_GENES);
        pointers[i] = genomes + (has_pointers ? i * 7 % COUNT * ROW
                                 : is_ragged  ? offsets[i] * GENE_BYTES
                                              : i * ROW);
        list[i] = (uint32_t)(has_list ? i * 13 % COUNT : i);
    }
    const fitcl_range range = {3, COUNT - 2};
    size_t total = 0;
    for (size_t i = 0; i < range.end; i++) {
        const size_t genes = offsets[list[i] + 1] - offsets[list[i]];
        before[i + 1] = before[i] + genes;
        for (size_t k = 0; i >= range.begin && k < genes * GENE_BYTES; k++)
            expected[total++] = ((const char *)pointers[list[i]])[k];
    }
    const fitcl_job job = {.descriptor = &(fitcl_descriptor){.ragged = is_ragged},
                           .batch = {.genomes = has_pointers ? NULL : genomes,
                                     .pointers = has_pointers ? pointers : NULL,
                                     .offsets = is_ragged ? offsets : NULL,
                                     .stride = ROW},
                           .list = has_list ? list : NULL,
                           .genes_before = is_ragged ? before : NULL,
                           .genome_bytes = (size_t)GENE_BYTES * (is_ragged ? 1 : MOST_GENES)};
    for (size_t offset = 0; offset <= total; offset++) {
        const size_t bytes = seeded_below(&seed, total - offset + 1);
        char *packed = test_poisoned(bytes + 1, 1), poison = packed[bytes];
        fitcl_job_pack(&job, range, offset, bytes, packed);
        ck_assert(memcmp(packed, expected + offset, bytes) == 0 && packed[bytes] == poison);
        free(packed);
    }
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "packing", ""), any_bytes_of_any_layout_are_packed, 0, 8);
}

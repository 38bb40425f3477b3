/* Run-length encoding in plain C, and what the cases of this program share. */
#ifndef TESTS_PRIMITIVES_RLE_REFERENCE_H
#define TESTS_PRIMITIVES_RLE_REFERENCE_H

#include "support.h"

void add_policy_cases(Suite *suite);
void add_encode_cases(Suite *suite);
void add_call_cases(Suite *suite);
void add_stage_cases(Suite *suite);
void add_nonogram_cases(Suite *suite);
void add_command_cases(Suite *suite);

/* Each group size costs PoCL a compilation, so the cases share one, which fills no whole rake. */
enum { TEST_GROUP = 20 };

typedef struct reference_runs {
    size_t runs, segments, value_bytes;
    uint8_t *values;
    uint32_t *lengths, *starts, *offsets;
} reference_runs;

/* The inputs of `encoding` are on the host. */
reference_runs reference_encode(const fitcl_rle_encoding *encoding);
void reference_free(reference_runs *runs);

/*
 * Exactly `count` keys, which change in one random bit: each with a chance of 1 in `mean`, or if
 * that is negative after every -`mean` keys. The caller frees them.
 */
uint8_t *make_keys(unsigned key_bits, size_t count, int mean, uint64_t seed);

fitcl_rle *open_coder(void);
/* Encodes into poisoned arrays that are just large enough, and compares them with the reference. */
void check_encoding(fitcl_rle *rle, const fitcl_rle_encoding *given);
/* Decodes the reference's runs of these keys, and compares with the keys. */
void check_decoding(fitcl_rle *rle, unsigned key_bits, const uint8_t *keys, size_t count);

#endif

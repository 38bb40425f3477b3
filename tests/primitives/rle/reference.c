#include "reference.h"

enum { POISON = 0xa5, GUARD_ELEMENTS = 70 };

static size_t bytes_of(unsigned key_bits, size_t count)
{
    return key_bits == 1 ? (count + 31) / 32 * 4 : count * key_bits / 8;
}

static void read_key(const fitcl_rle_encoding *encoding, size_t place, uint8_t *key)
{
    const uint8_t *keys = encoding->keys.host;
    place += encoding->keys.first;
    if (encoding->key_bits == 1)
        *key = keys[place / 8] >> place % 8 & 1;
    else
        memcpy(key, keys + place * encoding->key_bits / 8, encoding->key_bits / 8);
}

static void add_segment(reference_runs *out, const fitcl_rle_encoding *encoding, size_t place,
                        size_t step, size_t keys, size_t *position)
{
    for (size_t start = 0, end; start < keys; start = end) {
        uint8_t value[16], next[16];
        read_key(encoding, place + start * step, value);
        for (end = start + 1; end < keys; end++) {
            read_key(encoding, place + end * step, next);
            if (memcmp(value, next, out->value_bytes) != 0)
                break;
        }
        if (encoding->non_trivial && end - start == 1)
            continue;
        memcpy(out->values + out->runs * out->value_bytes, value, out->value_bytes);
        out->lengths[out->runs] = (uint32_t)(end - start);
        out->starts[out->runs++] = (uint32_t)(*position + start);
    }
    *position += keys;
    out->offsets[++out->segments] = (uint32_t)out->runs;
}

reference_runs reference_encode(const fitcl_rle_encoding *encoding)
{
    const size_t count = encoding->count, genomes = encoding->genomes ? encoding->genomes : 1;
    reference_runs out = {.value_bytes = (encoding->key_bits + 7) / 8};
    out.values = test_poisoned(count + 1, out.value_bytes);
    out.lengths = test_poisoned(count + 1, sizeof(uint32_t));
    out.starts = test_poisoned(count + 1, sizeof(uint32_t));
    out.offsets = test_poisoned(count + genomes + 1, sizeof(uint32_t));
    out.offsets[0] = 0;
    const uint32_t *ragged = encoding->genome_offsets.host;
    const size_t genes = count / genomes, columns = encoding->columns;
    const size_t stride = encoding->stride ? encoding->stride : bytes_of(encoding->key_bits, genes);
    for (size_t genome = 0, position = 0; genome < genomes; genome++) {
        const size_t place = genome * stride * 8 / encoding->key_bits;
        if (ragged)
            add_segment(&out, encoding, ragged[genome], 1, ragged[genome + 1] - ragged[genome],
                        &position);
        else if (encoding->segments == FITCL_RLE_ROWS)
            for (size_t row = 0; row < genes / columns; row++)
                add_segment(&out, encoding, place + row * columns, 1, columns, &position);
        else if (encoding->segments == FITCL_RLE_COLUMNS)
            for (size_t column = 0; column < columns; column++)
                add_segment(&out, encoding, place + column, columns, genes / columns, &position);
        else
            add_segment(&out, encoding, place, 1, genes, &position);
    }
    return out;
}

void reference_free(reference_runs *runs)
{
    free(runs->values);
    free(runs->lengths);
    free(runs->starts);
    free(runs->offsets);
}

uint8_t *make_keys(unsigned key_bits, size_t count, int mean, uint64_t seed)
{
    uint8_t *keys = calloc(count ? bytes_of(key_bits, count) : 1, 1), key[16] = {0};
    if (!keys)
        abort();
    for (size_t i = 0; i < count; i++) {
        if (mean < 0 ? i % (size_t)-mean == 0 : seeded_below(&seed, (uint64_t)mean) == 0) {
            const uint64_t bit = seeded_below(&seed, key_bits);
            key[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        if (key_bits == 1)
            keys[i / 8] |= (uint8_t)(key[0] << i % 8);
        else
            memcpy(keys + i * key_bits / 8, key, key_bits / 8);
    }
    return keys;
}

fitcl_rle *open_coder(void)
{
    fitcl_error error;
    fitcl_rle *rle = fitcl_rle_create(NULL, &error);
    assert_ok(rle, error);
    return rle;
}

/* `first` elements of poison, the expected ones, then more poison. Frees the array. */
static bool holds(uint8_t *array, size_t first, const void *expected, size_t count, size_t size)
{
    bool same = memcmp(array + first * size, expected, count * size) == 0;
    for (size_t i = 0; i < first * size; i++)
        same &= array[i] == POISON;
    for (size_t i = 0; i < GUARD_ELEMENTS * size; i++)
        same &= array[(first + count) * size + i] == POISON;
    free(array);
    return same;
}

void check_encoding(fitcl_rle *rle, const fitcl_rle_encoding *given)
{
    reference_runs expected = reference_encode(given);
    fitcl_rle_encoding encoding = *given;
    const struct {
        const char *name;
        fitcl_rle_output *output;
        const void *expected;
        size_t count, size;
    } outputs[] = {
        {"values", &encoding.values, expected.values, expected.runs, expected.value_bytes},
        {"lengths", &encoding.lengths, expected.lengths, expected.runs, sizeof(uint32_t)},
        {"starts", &encoding.starts, expected.starts, expected.runs, sizeof(uint32_t)},
        {"offsets", &encoding.offsets, expected.offsets, expected.segments + 1, sizeof(uint32_t)},
    };
    /* The plain encoding, of values and lengths alone, has a path of its own. */
    const bool wanted[] = {true, true,
                           encoding.non_trivial || encoding.starts.first || encoding.genomes % 2,
                           encoding.genomes};
    for (size_t i = 0; i < 4; i++)
        if (wanted[i])
            outputs[i].output->host = test_poisoned(
                outputs[i].output->first + outputs[i].count + GUARD_ELEMENTS, outputs[i].size);
    encoding.capacity = expected.runs + GUARD_ELEMENTS;

    fitcl_error error;
    size_t runs = SIZE_MAX;
    assert_ok(!fitcl_rle_encode(rle, &encoding, &runs, &error), error);
    const char *wrong = runs == expected.runs ? NULL : "runs";
    for (size_t i = 0; i < 4; i++)
        if (wanted[i] && !holds(outputs[i].output->host, outputs[i].output->first,
                                outputs[i].expected, outputs[i].count, outputs[i].size))
            wrong = wrong ? wrong : outputs[i].name;
    char policy[512];
    fitcl_rle_policy_print(&fitcl_rle_statistics(rle)->policy, policy, sizeof policy);
    ck_assert_msg(!wrong,
                  "wrong %s: %zu keys of %u bits, %zu runs, %zu segments, non-trivial %d, %s",
                  wrong, encoding.count, encoding.key_bits, expected.runs, expected.segments,
                  encoding.non_trivial, policy);
    reference_free(&expected);
}

void check_decoding(fitcl_rle *rle, unsigned key_bits, const uint8_t *keys, size_t count)
{
    reference_runs runs = reference_encode(
        FITCL_RLE_ENCODING(.key_bits = key_bits, .keys.host = keys, .count = count));
    const size_t bytes = bytes_of(key_bits, count);
    uint8_t *decoded = test_poisoned(bytes + GUARD_ELEMENTS, 1);
    fitcl_error error;
    size_t total = SIZE_MAX;
    assert_ok(!fitcl_rle_decode(rle,
                                FITCL_RLE_DECODING(.key_bits = key_bits, .values.host = runs.values,
                                                   .lengths.host = runs.lengths, .runs = runs.runs,
                                                   .keys.host = decoded, .capacity = count),
                                &total, &error),
              error);
    ck_assert_uint_eq(total, count);
    ck_assert_msg(holds(decoded, 0, keys, bytes, 1),
                  "%zu runs of %zu keys of %u bits decode wrongly", runs.runs, count, key_bits);
    reference_free(&runs);
}

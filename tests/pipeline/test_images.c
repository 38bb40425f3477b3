#include "fixtures.h"

#include <math.h>
#include <stdio.h>

enum { WIDTH = 5, HEIGHT = 3, PIXELS = WIDTH * HEIGHT, ROW_GAP = 8 };

typedef struct pixel_format {
    fitcl_channels channels;
    fitcl_type type;
    double full_scale; /* of a normalized type; otherwise 0 */
} pixel_format;

static size_t channel_count(fitcl_channels channels)
{
    return channels == FITCL_CHANNELS_R ? 1 : channels == FITCL_CHANNELS_RG ? 2 : 4;
}

static const char *kernel_for(pixel_format format)
{
    if (format.type == FITCL_F32 || format.full_scale > 0)
        return "mirror_floats";
    bool is_signed =
        format.type == FITCL_I8 || format.type == FITCL_I16 || format.type == FITCL_I32;
    return is_signed ? "mirror_signed" : "mirror_unsigned";
}

/* Rows with gaps. No byte is 0x80, which a normalized type would not give back. */
static uint8_t *random_picture(pixel_format format, size_t row_stride)
{
    uint8_t *bytes = random_reals(FITCL_F32, HEIGHT * row_stride / 4 + 1, 5);
    for (size_t i = 0; format.type != FITCL_F32 && i < HEIGHT * row_stride; i++)
        bytes[i] = (uint8_t)((i * 37) | 1);
    return bytes;
}

static fitcl_evaluator *create_mirror(pixel_format format, const void *picture, size_t row_stride,
                                      fitcl_error *error)
{
    fitcl_argument mirrored =
        FITCL_ARG("mirrored", FITCL_RESULT, .type = format.type, .rows = HEIGHT, .columns = WIDTH,
                  .channels = format.channels, .normalized = format.full_scale > 0);
    fitcl_argument source = mirrored;
    source.name = "source";
    source.kind = FITCL_DATA;
    source.values = picture;
    source.row_stride = row_stride;
    const fitcl_stage stage = {
        .kernel = kernel_for(format),
        .path = test_source_path("tests/pipeline/pixels.cl"),
        .work = FITCL_WORK(.extent = {2, {WIDTH, HEIGHT, 1}}, .axis = 1),
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT), source, mirrored,
            FITCL_ARG("seen", FITCL_RESULT, .type = FITCL_F32, .columns = 4 * PIXELS))};
    return fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.genes = 1, .stages = FITCL_LIST(&stage, 1)), error);
}

/* A kernel sees red, green, blue and alpha whatever the order in memory. */
static void assert_seen(pixel_format format, const void *pixel, const float *seen)
{
    for (size_t channel = 0; channel < channel_count(format.channels); channel++) {
        size_t stored =
            format.channels == FITCL_CHANNELS_BGRA && channel < 3 ? 2 - channel : channel;
        double expected =
            fitcl_element_value(format.type, pixel, stored) / fmax(format.full_scale, 1);
        if (!(fabs(seen[channel] - expected) <= 1e-6 * fabs(expected)))
            ck_abort_msg("order %d of %s, channel %zu: %g, not %g", format.channels,
                         fitcl_type_name(format.type), channel, seen[channel], expected);
    }
}

/* False when the device lacks the format. */
static bool check_format(pixel_format format, size_t count)
{
    size_t pixel_bytes = fitcl_type_bytes(format.type, channel_count(format.channels));
    size_t row_stride = WIDTH * pixel_bytes + ROW_GAP;
    uint8_t *picture = random_picture(format, row_stride);
    fitcl_error error;
    fitcl_evaluator *evaluator = create_mirror(format, picture, row_stride, &error);
    if (!evaluator) {
        assert_ok(error.status == FITCL_ERROR_UNSUPPORTED, error);
        free(picture);
        return false;
    }
    float *rolls = test_poisoned(count, sizeof *rolls);
    for (size_t i = 0; i < count; i++)
        rolls[i] = (float)(i * i % 7);
    uint8_t *mirrored = test_poisoned(count * PIXELS, pixel_bytes);
    float *seen = evaluate_poisoned(
        evaluator, FITCL_BATCH(.genomes = rolls, .count = count,
                               .outputs = FITCL_OUTPUTS({.name = "mirrored", .values = mirrored})));
    for (size_t i = 0; i < count * PIXELS; i++) {
        size_t row = (i / WIDTH + (size_t)rolls[i / PIXELS]) % HEIGHT;
        const uint8_t *pixel = picture + row * row_stride + (WIDTH - 1 - i % WIDTH) * pixel_bytes;
        assert_seen(format, pixel, seen + 4 * i);
        if (memcmp(mirrored + i * pixel_bytes, pixel, pixel_bytes) != 0)
            ck_abort_msg("order %d of %s: pixel %zu differs", format.channels,
                         fitcl_type_name(format.type), i);
    }
    fitcl_evaluator_destroy(evaluator);
    free(seen);
    free(mirrored);
    free(rolls);
    free(picture);
    return true;
}

static const pixel_format TYPES[] = {
    {.type = FITCL_U8, 255}, {.type = FITCL_U16, 65535}, {.type = FITCL_F32, 0},
    {.type = FITCL_U8, 0},   {.type = FITCL_U16, 0},     {.type = FITCL_U32, 0},
    {.type = FITCL_I8, 0},   {.type = FITCL_I16, 0},     {.type = FITCL_I32, 0},
    {.type = FITCL_I8, 127}, {.type = FITCL_I16, 32767},
};
/* OpenCL 1.2 promises so many of them in RGBA, and the first in BGRA. */
enum { PROMISED_TYPES = 9 };

START_TEST(pixels_arrive_and_return_in_every_format)
{
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++) {
        pixel_format format = TYPES[i];
        format.channels = (fitcl_channels)_i;
        size_t promised = _i == FITCL_CHANNELS_RGBA ? PROMISED_TYPES : _i == FITCL_CHANNELS_BGRA;
        ck_assert(check_format(format, 4) || i >= promised);
    }
}
END_TEST

START_TEST(more_pictures_than_one_image_holds_are_sliced)
{
    ck_assert(check_format((pixel_format){FITCL_CHANNELS_RGBA, FITCL_U8, 255}, 30011));
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "formats", ""), pixels_arrive_and_return_in_every_format,
                        FITCL_CHANNELS_R, FITCL_CHANNELS_BGRA + 1);
    tcase_add_test(test_case(suite, "slices", "split"),
                   more_pictures_than_one_image_holds_are_sliced);
}

/* The examples each print "error A, in plain C B" for their best individuals. */
#include "support.h"

#include <math.h>
#include <png.h>
#include <unistd.h>

/* Returns the last error, having checked every one against its plain C value. */
static double checked_error(test_process run, double tolerance)
{
    ck_assert_msg(run.status == 0, "%s", run.errors);
    double error = NAN;
    for (char *rest = strstr(run.output, "error "); rest; rest = strstr(rest, "error ")) {
        error = strtod(rest + strlen("error "), &rest);
        double reference = strtod(rest + strlen(", in plain C "), &rest);
        ck_assert_double_le(fabs(error - reference), tolerance * reference);
    }
    return error;
}

START_TEST(neuroevolution_learns_the_circle)
{
    const char *example = test_build_path("examples/neuroevolution/neuroevolution");
    ck_assert_double_lt(checked_error(RUN(example, "200"), 1e-4), 0.4);
}
END_TEST

START_TEST(symbolic_finds_the_formula)
{
    ck_assert_double_eq(checked_error(RUN(test_build_path("examples/symbolic/symbolic")), 1e-5), 0);
}
END_TEST

static const char PICTURE[] = "examples/picture/picture";

START_TEST(picture_approaches_its_own_target)
{
    const char *winner = test_temporary("winner.png");
    double first = checked_error(RUN(test_build_path(PICTURE), winner, "0"), 1e-3);
    ck_assert_double_lt(checked_error(RUN(test_build_path(PICTURE), winner, "60"), 1e-3),
                        0.7 * first);
}
END_TEST

START_TEST(the_written_picture_has_the_printed_error)
{
    /* Three times the size at which the example works. */
    enum { WIDTH = 96, HEIGHT = 64, SCALE = 3 };
    static uint8_t target[HEIGHT * SCALE][WIDTH * SCALE], winner[HEIGHT][WIDTH][3];
    for (int y = 0; y < HEIGHT * SCALE; y++)
        for (int x = 0; x < WIDTH * SCALE; x++)
            target[y][x] = (uint8_t)(x / SCALE + 2 * (y / SCALE));
    const char *given = test_temporary("target.png"), *written = test_temporary("winner.png");
    png_image file = {.version = PNG_IMAGE_VERSION,
                      .width = WIDTH * SCALE,
                      .height = HEIGHT * SCALE,
                      .format = PNG_FORMAT_GRAY};
    ck_assert(png_image_write_to_file(&file, given, 0, target, 0, NULL));
    double error = checked_error(RUN(test_build_path(PICTURE), written, "5", given), 1e-3);

    ck_assert(png_image_begin_read_from_file(&file, written));
    ck_assert(file.width == WIDTH && file.height == HEIGHT);
    file.format = PNG_FORMAT_RGB;
    ck_assert(png_image_finish_read(&file, NULL, winner, 0, NULL));
    double sum = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < 3 * WIDTH; x++) {
            int miss = winner[y][x / 3][x % 3] - target[y * SCALE][x / 3 * SCALE];
            sum += miss * miss;
        }
    ck_assert_double_eq_tol(sum / sizeof winner / error, 1, 1e-6);
}
END_TEST

START_TEST(picture_refuses_what_is_no_png)
{
    test_process run = RUN(test_build_path(PICTURE), test_temporary("winner.png"), "1",
                           test_write_text("target.png", "not a picture"));
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.errors, "cannot read");
}
END_TEST

void add_tests(Suite *suite)
{
    if (access(test_build_path(PICTURE), X_OK) != 0) {
        test_skip("examples", "they were not built");
        return;
    }
    TCase *examples = test_case(suite, "examples", "slow");
    if (fitcl_product_available())
        tcase_add_test(examples, neuroevolution_learns_the_circle);
    else
        test_skip("neuroevolution_learns_the_circle", "built without CLBlast");
    tcase_add_test(examples, symbolic_finds_the_formula);
    tcase_add_test(examples, picture_approaches_its_own_target);
    tcase_add_test(examples, the_written_picture_has_the_printed_error);
    tcase_add_test(examples, picture_refuses_what_is_no_png);
}

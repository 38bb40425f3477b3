/* The .non reader, the problem, and the two examples. */
#include "base/checked.h"
#include "formats/nonogram_file.h"
#include "problems/problem.h"
#include "reference.h"

#include <stdio.h>

static fitcl_status parse(const char *text, nonogram_puzzle *puzzle, fitcl_error *error)
{
    input_file file;
    fitcl_status status = input_from_memory(&file, "p.non", text, strlen(text), error);
    if (!status && !(status = input_decode_text(&file, error)))
        status = nonogram_parse(&file, puzzle, error);
    input_free(&file);
    return status;
}

/* All of them are #.## over .... over ##.# */
START_TEST(puzzles_read_alike_however_they_are_saved)
{
    const char *texts[] = {
        "width 4\nheight 3\n\nrows\n1,2\n0\n2,1\n\ncolumns\n1,1\n1\n1\n1,1\n",
        "title \"rows\"\nheight 3\nwidth 4\ncolumns\n1 1\n1\n1\n1 1\n\n\nrows\n1 2\n\n2 1\n\ngoal "
        "1",
        "\xef\xbb\xbfWidth: 4\r\nHeight = 3\r\nROWS:\r\n\r\n1, "
        "2\r\n\r\n0\r\n\r\n2;1,\r\nCOLUMNS\r\n"
        "1\t1\r\n# middle\r\n1 # one\r\n1\r\n\"1,1\"",
        "rows 3\n1,2\n,\n2,1\ncolumns 4\n1,1\n1,\n1,\n1,1\n",
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(texts); i++) {
        nonogram_puzzle puzzle = {0};
        fitcl_error error;
        assert_ok(!parse(texts[i], &puzzle, &error), error);
        ck_assert(puzzle.width == 4 && puzzle.height == 3);
        ck_assert(memcmp(puzzle.offsets, ((uint32_t[]){0, 2, 2, 4, 6, 7, 8, 10}), 32) == 0);
        ck_assert(memcmp(puzzle.clues, ((uint32_t[]){1, 2, 2, 1, 1, 1, 1, 1, 1, 1}), 40) == 0);
        nonogram_free(&puzzle);
    }
}
END_TEST

START_TEST(wrong_puzzles_are_refused_by_their_cause)
{
#define SIZE "width 2\nheight 2\n"
    const char *cases[][2] = {
        {"title \"none\"\n", "no line \"height\""},
        {SIZE "rows\n1\n1\n", "no line \"columns\""},
        {"width 99999\n", "line 1: width must be from 1 to 4096"},
        {"width\n", "expected width"},
        {SIZE "width 3\n", "line 3: the width was given as 2"},
        {SIZE "rows\n1\n1\ncolumns\n1", "line 6: only 1 columns follow"},
        {SIZE "rows\n1\n1\n1\ncolumns\n1\n1\n", "line 6: there are more rows"},
        {SIZE "rows\n\n\n1\ncolumns\n1\n0\n", "counting blank lines"},
        {SIZE "rows\n1,1\n0\ncolumns\n1\n1\n", "line 4: these clues do not fit"},
        {SIZE "rows\n-1\n1\ncolumns\n1\n1\n", "a clue must be from 0 to 2"},
        {SIZE "rows\n1a\n1b\ncolumns\n1a\n1b\n", "has a colour"},
        {SIZE "color red FF0000 r\nrows\nred 1\nred 1\ncolumns\nred 1\nred 1\n",
         "line 3: coloured puzzles"},
        {SIZE "rows\n1\n2\ncolumns\n1\n1\n", "fill 3 cells but the columns 2"},
        {SIZE "rows\n1\n1\ncolumns\n1\n1\n====\nrows\n", "one puzzle"},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(cases); i++) {
        nonogram_puzzle puzzle;
        fitcl_error error;
        ck_assert_int_eq(parse(cases[i][0], &puzzle, &error), FITCL_ERROR_FILE);
        assert_contains(error.message, cases[i][1]);
    }
}
END_TEST

enum { WIDTH = 11, HEIGHT = 7, LINES = HEIGHT + WIDTH, STRIDE_BITS = 96, LONGEST = 32 };

/* The lengths of the filled runs of `cells` cells, `step` apart; zeros follow. */
typedef struct line_runs {
    int lengths[LONGEST];
} line_runs;

static line_runs runs_of(const char *cell, size_t step, size_t cells)
{
    line_runs line = {0};
    for (size_t i = 0, run = 0; i < cells; i++) {
        if (cell[i * step] == '#')
            line.lengths[run]++;
        else
            run += line.lengths[run] > 0;
    }
    return line;
}

static line_runs line_of(const uint8_t *bits, size_t line)
{
    char cells[WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = ".#"[bits[i / 8] >> i % 8 & 1];
    return line < HEIGHT ? runs_of(cells + line * WIDTH, 1, WIDTH)
                         : runs_of(cells + line - HEIGHT, WIDTH, HEIGHT);
}

static const char *write_puzzle(const uint8_t *solution)
{
    char text[1024] = "width 11\nheight 7\nrows\n", *end = text + strlen(text);
    for (size_t line = 0; line < LINES; line++) {
        const line_runs runs = line_of(solution, line);
        end += sprintf(end, "%s%d", line == HEIGHT ? "columns\n" : "", runs.lengths[0]);
        for (size_t run = 1; runs.lengths[run]; run++)
            end += sprintf(end, ",%d", runs.lengths[run]);
        end += sprintf(end, "\n");
    }
    return test_write_text("made.non", text);
}

/* Picture 0 is the solution, and picture 1 is blank. */
static void check_distances(size_t count)
{
    uint8_t *pictures = make_keys(1, count * STRIDE_BITS, 3, 1);
    memset(pictures + STRIDE_BITS / 8, 0, STRIDE_BITS / 8);
    uint32_t *distances = test_poisoned(count, sizeof *distances);
    problem puzzle;
    fitcl_error error;
    const problem_request request = {.name = "nonogram", .instance = write_puzzle(pictures)};
    assert_ok(!problem_open(&puzzle, &request, &error), error);
    fitcl_evaluator *evaluator = problem_evaluator(&puzzle, NULL, &error);
    assert_ok(evaluator, error);
    assert_ok(!fitcl_evaluate(
                  evaluator, FITCL_BATCH(.genomes = pictures, .count = count, .fitness = distances),
                  &error),
              error);
    for (size_t i = 0; i < count; i++) {
        int distance = 0;
        for (size_t line = 0; line < LINES; line++) {
            const line_runs clues = line_of(pictures, line);
            const line_runs runs = line_of(pictures + i * STRIDE_BITS / 8, line);
            for (size_t run = 0; run < LONGEST; run++)
                distance += abs(clues.lengths[run] - runs.lengths[run]);
        }
        ck_assert_int_eq(distances[i], distance);
        ck_assert_int_eq(distance == 0, i == 0);
    }
    fitcl_evaluator_destroy(evaluator);
    problem_close(&puzzle);
    free(pictures);
    free(distances);
}

START_TEST(distances_match_plain_c)
{
    check_distances(1500);
}
END_TEST

START_TEST(a_few_distances_match_plain_c)
{
    check_distances(3);
}
END_TEST

START_TEST(the_command_scores_a_puzzle)
{
    const char *puzzle =
        test_write_text("p.non", "width 4\nheight 3\nrows\n1,2\n0\n2,1\ncolumns\n1,1\n1\n1\n1,1\n");
    const char *pictures = test_write_text(
        "p.csv", "1,0,1,1,0,0,0,0,1,1,0,1\n0,0,0,0,0,0,0,0,0,0,0,0\n1,1,1,1,0,0,0,0,1,1,0,1\n");
    const test_process run =
        RUN_FITCL("eval", "--problem", "nonogram", "--instance", puzzle, "--population", pictures);
    ck_assert_msg(run.status == 0, "%s", run.errors);
    ck_assert_str_eq(run.output, "0\n12\n6\n");
}
END_TEST

START_TEST(the_nonogram_example_finds_a_picture_with_the_same_clues)
{
    enum { SIDE = 15, ROW = 2 * SIDE + 3 };
    const test_process run = RUN(test_build_path("examples/nonogram/nonogram"));
    ck_assert_msg(run.status == 0, "%s", run.errors);
    assert_contains(run.output, "found\n");
    const char *drawn = strstr(run.output, "found\n") + 6, *found = drawn + SIDE + 2;
    ck_assert(strlen(drawn) == SIDE * ROW && strchr(drawn, '#'));
    for (size_t i = 0; i < SIDE; i++) {
        const line_runs left[] = {runs_of(drawn + i * ROW, 1, SIDE), runs_of(drawn + i, ROW, SIDE)};
        const line_runs right[] = {runs_of(found + i * ROW, 1, SIDE),
                                   runs_of(found + i, ROW, SIDE)};
        ck_assert(memcmp(left, right, sizeof left) == 0);
    }
}
END_TEST

START_TEST(the_roster_example_keeps_its_rules)
{
    enum { NURSES = 9, DAYS = 28, LABEL = 9, ROW = LABEL + DAYS + 1 };
    const test_process run = RUN(test_build_path("examples/roster/roster"));
    ck_assert_msg(run.status == 0, "%s%s", run.output, run.errors);
    const char *forbidden[] = {"NNNN", "EEEEE", "LLLLL", ".....", "NE", "NL", "LE", ".N.", "N.E"};
    for (size_t i = 0; i < FITCL_COUNT_OF(forbidden); i++)
        ck_assert_msg(!strstr(run.output, forbidden[i]), "%s", forbidden[i]);
    for (size_t day = 0; day < DAYS; day++) {
        int present[128] = {0};
        for (size_t nurse = 0; nurse < NURSES; nurse++) {
            const char *shift = run.output + nurse * ROW + LABEL + day;
            present[*shift & 127]++;
            ck_assert_uint_le(strspn(shift, "ELN"), 5);
        }
        ck_assert(present['E'] >= 2 && present['L'] >= 2 && present['N'] >= 1);
    }
}
END_TEST

void add_nonogram_cases(Suite *suite)
{
    TCase *nonogram = test_case(suite, "nonogram", "");
    tcase_add_test(nonogram, puzzles_read_alike_however_they_are_saved);
    tcase_add_test(nonogram, wrong_puzzles_are_refused_by_their_cause);
    tcase_add_test(nonogram, the_command_scores_a_puzzle);
    tcase_add_test(test_case(suite, "nonogram on devices", "split"), distances_match_plain_c);
    tcase_add_test(test_case(suite, "little nonogram", "grind"), a_few_distances_match_plain_c);
    TCase *examples = test_case(suite, "examples", "slow");
    tcase_add_test(examples, the_nonogram_example_finds_a_picture_with_the_same_clues);
    tcase_add_test(examples, the_roster_example_keeps_its_rules);
}

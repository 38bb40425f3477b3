/* Sources, includes, build errors and the binary cache. */
#include "support.h"

#include "base/text.h"
#include "runtime/program.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ANSWER_KERNEL "kernel void answer(global int *out) { out[0] = ANSWER; }\n"

static fitcl_evaluator *create(const fitcl_options *options, fitcl_stage stage, fitcl_error *error)
{
    stage.kernel = "answer";
    stage.work = FITCL_WORK(.kind = FITCL_WORK_FIXED, .group = {1, {1, 1, 1}});
    stage.arguments = FITCL_ARGUMENTS(FITCL_ARG("out", FITCL_RESULT, .type = FITCL_I32));
    return fitcl_evaluator_create(
        options, FITCL_DESCRIPTOR(.genes = 1, .stages = FITCL_LIST(&stage, 1)), error);
}

static int32_t answer_of(fitcl_stage stage)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = create(NULL, stage, &error);
    assert_ok(evaluator, error);
    int32_t answer = -1;
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = &(float){0}, .count = 1, .fitness = &answer),
                              &error),
              error);
    fitcl_evaluator_destroy(evaluator);
    return answer;
}

static void use_own_cache(void)
{
    unsetenv("FITCL_CACHE");
    setenv("XDG_CACHE_HOME", test_temporary("cache"), 1);
}

static glob_t cache_entries(void)
{
    glob_t found = {0};
    glob(test_temporary("cache/fitcl/*"), 0, NULL, &found);
    return found;
}

static size_t count_cache_entries(void)
{
    glob_t found = cache_entries();
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

START_TEST(the_cache_follows_includes_options_and_defines)
{
    use_own_cache();
    const char *path =
        test_write_text("main.cl", "#include \"part.h\"\n#include \"part.h\"\n" ANSWER_KERNEL);
    test_write_text("part.h",
                    "#pragma once\r\nconstant int base = 1;\r\n#define ANSWER (base + A + B)\r\n");
    fitcl_stage stage = {
        .path = path, .options = "-DA=10", .defines = FITCL_DEFINES({.name = "B", .value = -100})};
    ck_assert_int_eq(answer_of(stage), -89);
    ck_assert_int_eq(answer_of(stage), -89);
    ck_assert_uint_eq(count_cache_entries(), 1);
    test_write_text("part.h", "#pragma once\n#define ANSWER (2 + A + B)\n");
    ck_assert_int_eq(answer_of(stage), -88);
    stage.options = "-DA=20";
    ck_assert_int_eq(answer_of(stage), -78);
    stage.defines = FITCL_DEFINES({.name = "B", .text = "3 * 100"});
    ck_assert_int_eq(answer_of(stage), 322);
    ck_assert_uint_eq(count_cache_entries(), 4);
}
END_TEST

static const fitcl_stage PLAIN = {.source = "#define ANSWER 42\n" ANSWER_KERNEL};

START_TEST(a_damaged_entry_is_replaced_and_a_sound_one_is_kept)
{
    use_own_cache();
    ck_assert_int_eq(answer_of(PLAIN), 42);
    glob_t found = cache_entries();
    ck_assert_uint_eq(found.gl_pathc, 1);
    const char *entry = found.gl_pathv[0];
    struct stat before, after;
    for (int damage = 0; damage < 4; damage++) {
        ck_assert_int_eq(stat(entry, &before), 0);
        FILE *file = fopen(entry, "r+b");
        if (damage == 1)
            ck_assert_int_eq(truncate(entry, before.st_size / 2), 0);
        if (damage == 2)
            ck_assert(!fseek(file, before.st_size - 100, SEEK_SET) && fputs("damage", file) >= 0);
        if (damage == 3)
            ck_assert_int_eq(truncate(entry, 0), 0);
        fflush(file);
        ck_assert_int_eq(answer_of(PLAIN), 42);
        ck_assert_int_eq(stat(entry, &after), 0);
        ck_assert_int_eq(before.st_ino != after.st_ino, damage != 0);
        fclose(file);
    }
    globfree(&found);
}
END_TEST

START_TEST(a_cache_that_cannot_be_written_does_no_harm)
{
    use_own_cache();
    ck_assert_int_eq(mkdir(test_temporary("cache"), 0700), 0);
    test_write_text("cache/fitcl", "a file where the folder should be");
    ck_assert_int_eq(answer_of(PLAIN), 42);
}
END_TEST

START_TEST(processes_can_fill_one_cache_at_once)
{
    use_own_cache();
    for (int i = 0; i < 3; i++)
        if (fork() == 0)
            _exit(answer_of(PLAIN) != 42);
    for (int i = 0, status; i < 3; i++)
        ck_assert(wait(&status) > 0 && status == 0);
    ck_assert_uint_eq(count_cache_entries(), 1);
    ck_assert_int_eq(answer_of(PLAIN), 42);
}
END_TEST

static void keep_errors(fitcl_log_level level, const char *message, void *user)
{
    if (level == FITCL_LOG_ERROR)
        fitcl_text_printf(user, "%s", message);
}

START_TEST(a_failed_build_names_the_users_file_and_line)
{
    test_write_text("part.h", "\n\nint broken(void) { return first_mistake; }\n");
    const char *path =
        test_write_text("\"\n#error\\ä 1.cl",
                        "#include \"part.h\"\n#define ANSWER second_mistake\n\n" ANSWER_KERNEL);
    fitcl_text log = {0};
    fitcl_error error;
    ck_assert_ptr_null(create(FITCL_OPTIONS(.log = keep_errors, .user = &log),
                              (fitcl_stage){.path = path}, &error));
    ck_assert_int_eq(error.status, FITCL_ERROR_BUILD);
    assert_contains(error.message, "part.h:3:");
    assert_contains(error.log, "ä 1.cl:4:");
    ck_assert_ptr_nonnull(log.data);
    assert_contains(log.data, "second_mistake");
    ck_assert_str_eq(error.kernel, "answer");
    ck_assert_str_eq(error.opencl_name, "CL_BUILD_PROGRAM_FAILURE");
    ck_assert(*error.device);
    fitcl_text_free(&log);
}
END_TEST

START_TEST(what_cannot_be_a_program_is_refused_by_its_cause)
{
    const struct {
        fitcl_stage stage;
        const char *cause;
    } cases[] = {
        {{.path = "/no/such/file.cl"}, "cannot read /no/such/file.cl"},
        {{.path = "/dev/zero"}, "larger than the limit"},
        {{.source = NULL}, "no source"},
        {{.source = "kernel void other(int unused) {}"}, "no kernel \"answer\"; it has other"},
        {{.source = "void answer(void) {}"}, "starts with `kernel void`"},
        {{.source = PLAIN.source, .options = "-no-such-option"}, "-no-such-option"},
        {{.source = PLAIN.source, .defines = FITCL_DEFINES({.name = "A B"})}, "not an identifier"},
        {{.source = PLAIN.source, .defines = FITCL_DEFINES({.name = "A", .text = "1\n#error"})},
         "one line"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_error error;
        ck_assert_ptr_null(create(NULL, cases[i].stage, &error));
        assert_contains(error.message, cases[i].cause);
    }
}
END_TEST

START_TEST(includes_are_pasted_only_where_they_count)
{
    const char *path = test_write_text("loop.h", "#include \"loop.h\"\nint pasted;\n");
    fitcl_source source = {0};
    fitcl_error error;
    assert_ok(!fitcl_source_expand(&source,
                                   "/*\n#include \"missing.h\"\n*/ // /*\n #  include \"loop.h\"",
                                   path, NULL, &error),
              error);
    assert_contains(source.text.data, "int pasted;");
    ck_assert(source.complete);

    char options[4200];
    snprintf(options, sizeof options, "-DX -I \"%s\"", test_temporary(""));
    fitcl_text_free(&source.text);
    assert_ok(!fitcl_source_expand(&source, "#include <loop.h>\n#include NAMED_BY_MACRO\n", NULL,
                                   options, &error),
              error);
    assert_contains(source.text.data, "int pasted;");
    ck_assert(!source.complete);
    fitcl_text_free(&source.text);
}
END_TEST

/* As PoCL presents an NVIDIA card. */
START_TEST(a_capability_alone_brings_no_nvidia_options)
{
    fitcl_device_info card = {.type = FITCL_DEVICE_GPU,
                              .platform = "Portable Computing Language",
                              .name = "NVIDIA H100",
                              .vendor = "NVIDIA Corporation",
                              .driver = "3.1",
                              .capability = 90,
                              .extensions = "cl_nv_device_attribute_query"};
    fitcl_quirks quirks = fitcl_quirks_of(&card, false);
    ck_assert(!quirks.reports_registers && !quirks.works_in_wraps && quirks.counts_warnings_aloud);
    card.platform = "NVIDIA CUDA";
    card.extensions = "cl_nv_compiler_options cl_nv_device_attribute_query";
    quirks = fitcl_quirks_of(&card, false);
    ck_assert(quirks.reports_registers && !quirks.counts_warnings_aloud);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *cache = test_case(suite, "cache", "");
    tcase_add_test(cache, the_cache_follows_includes_options_and_defines);
    tcase_add_test(cache, a_damaged_entry_is_replaced_and_a_sound_one_is_kept);
    tcase_add_test(cache, a_cache_that_cannot_be_written_does_no_harm);
    tcase_add_test(cache, processes_can_fill_one_cache_at_once);

    TCase *sources = test_case(suite, "sources", "");
    tcase_add_test(sources, a_failed_build_names_the_users_file_and_line);
    tcase_add_test(sources, what_cannot_be_a_program_is_refused_by_its_cause);
    tcase_add_test(sources, a_capability_alone_brings_no_nvidia_options);
    tcase_add_test(sources, includes_are_pasted_only_where_they_count);
}

/*
 * The places in a compiler's messages. The linker sends the library's request for a build log here.
 * $FITCL_NVIDIA_COMPILER may name libnvidia-nvvm, which then writes the log.
 */
#include "support.h"

#include <dlfcn.h>
#include <fitcl/opencl.h>
#include <stdio.h>

typedef enum author {
    RUNTIME,
    LIKE_NVIDIA,
    NVIDIA,
    LIKE_NVIDIA_ON_A_CALL,
    LIKE_ITS_ASSEMBLER
} author;
static author log_author;
static const char MISTAKE[] = "undeclared_word";

static const char *nvidia_log(const char *source)
{
    void *library = dlopen(getenv("FITCL_NVIDIA_COMPILER"), RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    int (*compile)(const char **, unsigned, const size_t *, const char *, char **, char **);
    *(void **)&compile = dlsym(library, "NvCliCompileProgram");
    char *log = NULL, *ptx = NULL;
    ck_assert_int_ne(compile(&source, 1, &(size_t){strlen(source)},
                             "-cl-nv-arch sm_90 -nv-m64 -cl-nv-cstd=CL1.2", &log, &ptx),
                     0);
    return log;
}

static const char *log_like_nvidia(const char *source)
{
    if (log_author == LIKE_ITS_ASSEMBLER)
        return "(): Warning: Function fit_score is a kernel, so overriding noinline attribute. The "
               "function may be inlined when called.\n"
               "ptxas fatal   : Unresolved extern function 'sinf'\n";
    size_t line = 1;
    for (const char *at = source, *end = strstr(source, MISTAKE); at < end; at++)
        line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    static char log[256];
    snprintf(log, sizeof log,
             log_author == LIKE_NVIDIA
                 ? "<kernel>:%zu:20: error: use of undeclared identifier '%s'\n"
                 : "<kernel>:1:1: warning: something else\n"
                   "<kernel>:%zu:20: warning: implicit declaration of function '%s'\n"
                   "ptxas fatal   : Unresolved extern function\n",
             line, MISTAKE);
    return log;
}

__typeof__(clGetProgramBuildInfo) __real_clGetProgramBuildInfo, __wrap_clGetProgramBuildInfo;

cl_int __wrap_clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                    cl_program_build_info what, size_t room, void *value,
                                    size_t *size)
{
    if (log_author == RUNTIME || what != CL_PROGRAM_BUILD_LOG)
        return __real_clGetProgramBuildInfo(program, device, what, room, value, size);
    static char source[1 << 20];
    ck_assert_int_eq(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL), 0);
    const char *log = log_author == NVIDIA ? nvidia_log(source) : log_like_nvidia(source);
    if (value)
        snprintf(value, room, "%s", log);
    if (size)
        *size = strlen(log) + 1;
    return CL_SUCCESS;
}

#define WRONG "int wrong() {return undeclared_word; }\n"
#define RANDOM "#include <fitcl/random.cl>\n"

START_TEST(a_mistake_in_a_kernel_has_its_file_and_line)
{
    static const struct {
        const char *text, *place;
    } cases[] = {
        {RANDOM "\r\n\r" WRONG, "main.cl:4:"},
        {RANDOM "#include \"part.h\"\n", "part.h:3:"},
        {"#if 0\n#if 1\n" RANDOM "#endif\n#endif /* a\nb */\n" WRONG, "main.cl:7:"},
        {"#ifdef NO\n" RANDOM "#elif 1 \\\r\n + 1\n" WRONG "#endif\n", "main.cl:5:"},
        {RANDOM "#line 70 \"model.m4\"\n#if 1\n#endif\n # line 90\n\n" WRONG, "model.m4:91:"},
    };
    log_author = (author)_i;
    test_write_text("part.h", "#pragma once\n\n" WRONG);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const fitcl_stage stage = {
            .path = test_write_text("main.cl", cases[i].text),
            .kernel = "answer",
            .arguments = FITCL_ARGUMENTS(FITCL_ARG("out", FITCL_RESULT, .type = FITCL_I32))};
        fitcl_error error;
        ck_assert_ptr_null(fitcl_evaluator_create(
            NULL, FITCL_DESCRIPTOR(.genes = 1, .stages = FITCL_LIST(&stage, 1)), &error));
        assert_contains(error.message, cases[i].place);
        assert_contains(error.message, MISTAKE);
        assert_contains(error.log, cases[i].place);
    }
}
END_TEST

/* The vector type makes it run as written, so that the device's compiler finds the mistake. */
START_TEST(a_mistake_in_a_function_has_its_file_and_line)
{
    log_author = (author)_i;
    const char *path = test_write_text("score.cl", "fit_real fitness(fit_genome g) {\n"
                                                   "    float4 v = fit_gene(g, 0);\n"
                                                   "    return v.x + undeclared_word;\n"
                                                   "}\n");
    fitcl_error error;
    ck_assert_ptr_null(fitcl_evaluator_from_function(FITCL_OPTIONS(.force_gpu_variant = true),
                                                     FITCL_FUNCTION(.path = path, .genes = 1),
                                                     &error));
    ck_assert_str_eq(error.opencl_name, "CL_BUILD_PROGRAM_FAILURE");
    assert_contains(error.message, "score.cl:3:");
}
END_TEST

START_TEST(the_first_error_is_quoted_and_not_a_warning_before_it)
{
    log_author = LIKE_ITS_ASSEMBLER;
    fitcl_error error;
    ck_assert_ptr_null(fitcl_evaluator_from_function(
        NULL,
        FITCL_FUNCTION(.source = "fit_real fitness(fit_genome g) { return sinf(undeclared_word); }",
                       .genes = 1),
        &error));
    assert_contains(error.message, "Unresolved extern function 'sinf'. Add #include <math.h>");
    ck_assert_ptr_null(strstr(error.message, "noinline"));
}
END_TEST

static void add_case(TCase *added, int first, int last)
{
    tcase_add_loop_test(added, a_mistake_in_a_kernel_has_its_file_and_line, first, last + 1);
    tcase_add_loop_test(added, a_mistake_in_a_function_has_its_file_and_line, first, last + 1);
}

void add_tests(Suite *suite)
{
    unsetenv("FITCL_DUMP"); /* what is dumped must compile */
    TCase *places = test_case(suite, "places", "");
    add_case(places, RUNTIME, LIKE_NVIDIA);
    tcase_add_loop_test(places, a_mistake_in_a_function_has_its_file_and_line,
                        LIKE_NVIDIA_ON_A_CALL, LIKE_NVIDIA_ON_A_CALL + 1);
    tcase_add_test(places, the_first_error_is_quoted_and_not_a_warning_before_it);
    if (getenv("FITCL_NVIDIA_COMPILER"))
        add_case(test_case(suite, "NVIDIA's own log", "vendors"), NVIDIA, NVIDIA);
}

#include "forms.h"

#include "base/element.h"
#include "base/text.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 37, MOST_SETS = 8, MOST_WORDS = 64 };

const char *source_path(const char *name)
{
    char path[256];
    snprintf(path, sizeof path, "tests/compiler/sources/%s", name);
    return test_source_path(path);
}

fitcl_evaluator *evaluator_in_form(const fitcl_function *function, int form,
                                   const fitcl_options *options)
{
    static const size_t lanes[FORMS] = {[ONE_LANE] = 1, [INTERLEAVED] = 2, [EIGHT_LANES] = 8};
    fitcl_function shaped = *function;
    fitcl_options chosen = options ? *options : *FITCL_OPTIONS(.seed = 0);
    shaped.lanes = lanes[form];
    chosen.force_gpu_variant = form >= ON_GPU;
    setenv("FITCL_TEAM", form == IN_TEAM ? "32" : "1", 1);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(&chosen, &shaped, &error);
    assert_ok(evaluator, error);
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, 0);
    ck_assert_msg(!runs_cpu_form(evaluator) || device->lanes == shaped.lanes, "%s", device->reason);
    return evaluator;
}

static const char *build_with_gcc(const fitcl_function *function, const char *call)
{
    fitcl_text text = {0};
    for (size_t i = 0; i < function->data.count; i++) {
        const fitcl_data_set *set = &function->data.items[i];
        fitcl_text_printf(&text, "#define %s_rows %zu\n#define %s_cols %zu\n", set->name, set->rows,
                          set->name, set->columns ? set->columns : 1);
    }
    fitcl_text_printf(&text,
                      "%s\nvoid reference(void *x, int n, double *s, const void **d) { %s; }\n",
                      test_read(function->path, NULL), call);
    const char *library = test_temporary("reference.so");
    const char *arguments[MOST_WORDS] = {"/usr/bin/env",
                                         "gcc",
                                         "-std=gnu11",
                                         "-w",
                                         "-fpermissive",
                                         "-ffp-contract=off",
                                         "-shared",
                                         "-fPIC",
                                         "-Wl,-Bsymbolic",
                                         test_write_text("reference.c", text.data),
                                         "-o",
                                         library};
    size_t count = 0;
    while (arguments[count])
        count++;
    for (size_t i = 0; i < function->paths.count; i++)
        arguments[count++] = function->paths.items[i];
    arguments[count] = "-lm";
    test_process built = test_run(arguments, NULL);
    ck_assert_msg(!built.status, "%.2000s", built.errors);
    fitcl_text_free(&text);
    return library;
}

static void score_with_gcc(const char *library, const fitcl_function *function, void *genome,
                           double *scores)
{
    const void *data[MOST_SETS];
    for (size_t i = 0; i < function->data.count; i++)
        data[i] = function->data.items[i].values;
    void *handle = dlopen(library, RTLD_NOW);
    ck_assert_msg(handle, "%s", dlerror());
    void (*reference)(void *, int, double *, const void **);
    *(void **)&reference = dlsym(handle, "reference");
    reference(genome, (int)function->genes, scores, data);
    dlclose(handle);
}

static char *make_genomes(fitcl_type type, size_t genes)
{
    char *genomes = test_poisoned(COUNT, fitcl_type_bytes(type, genes));
    uint64_t state = genes;
    for (size_t i = 0; i < COUNT * genes; i++) {
        double gene = (double)seeded_below(&state, 48) / 4 - 4;
        fitcl_element_store(type, genomes, i, type <= FITCL_F64 ? gene : trunc(gene));
    }
    return genomes;
}

void assert_scores_as_gcc(const fitcl_function *function, int form, const char *call)
{
    const char *library = build_with_gcc(function, call);
    fitcl_evaluator *evaluator = evaluator_in_form(function, form, NULL);
    const fitcl_statistics *shape = fitcl_evaluator_statistics(evaluator);
    size_t columns = shape->fitness_columns,
           genome_bytes = fitcl_type_bytes(shape->gene_type, shape->genes);
    char *genomes = make_genomes(shape->gene_type, shape->genes),
         *untouched = make_genomes(shape->gene_type, shape->genes);
    void *scores = scores_of(evaluator, genomes, COUNT);
    ck_assert_mem_eq(genomes, untouched, COUNT * genome_bytes);

    double *expected = test_poisoned(columns, sizeof *expected);
    for (size_t i = 0; i < COUNT; i++) {
        memset(expected, 0, columns * sizeof *expected);
        score_with_gcc(library, function, genomes + i * genome_bytes, expected);
        for (size_t column = 0; column < columns; column++) {
            double score = fitcl_element_value(shape->fitness_type, scores, i * columns + column);
            if (score != expected[column] &&
                !(fabs(score - expected[column]) <= 1e-13 * fabs(expected[column])))
                ck_abort_msg("individual %zu, column %zu: %.17g, not %.17g", i, column, score,
                             expected[column]);
        }
    }
    free(expected);
    free(scores);
    free(untouched);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}

size_t line_of_column(size_t column)
{
    return 100 * (column + 1);
}

const char *write_columns(column_list columns)
{
    fitcl_text text = {0};
    fitcl_text_printf(&text,
                      "#include <math.h>\n#include <stdint.h>\n#include <stdlib.h>\n"
                      "#include <string.h>\n#define FIT_COLUMNS %zu\n",
                      columns.count);
    for (size_t i = 0; i < columns.count; i++)
        fitcl_text_printf(&text,
                          "#line %zu\ndouble f%zu(const double *x, int n, int a, int b, int c) {"
                          "enum { column = %zu }; { %s %s\n%s } }\n",
                          line_of_column(i), i, i, columns.opening, columns.bodies[i],
                          columns.closing);
    fitcl_text_printf(&text, "void fitness(const double *x, int n, double *s) {\n"
                             "int a = x[0] + 4, b = x[1] + 4, c = x[2] + 4;\n");
    for (size_t i = 0; i < columns.count; i++)
        fitcl_text_printf(&text, "s[%zu] = f%zu(x, n, a, b, c);\n", i, i);
    fitcl_text_printf(&text, "}\n");
    const char *path = test_write_text("columns.c", text.data);
    fitcl_text_free(&text);
    return path;
}

void assert_columns_as_gcc(column_list columns, size_t genes, int form)
{
    assert_scores_as_gcc(FITCL_FUNCTION(.path = write_columns(columns), .genes = genes), form,
                         "fitness(x, n, s)");
}

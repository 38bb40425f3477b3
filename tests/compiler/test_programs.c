/*
 * Random programs give gcc's scores in every form, bit for bit, and fail where gcc's build meets an
 * index outside its array. For a longer run, name the seeds: FITCL_PROGRAMS=FIRST,COUNT.
 */
#include "base/element.h"
#include "programs.h"
#include "scoring.h"

#include <dlfcn.h>
#include <stdio.h>

enum { COUNT = 83, USUAL_PROGRAMS = 5, FAULTS_TRIED = 3 };

typedef struct trial {
    random_program program;
    size_t genome_bytes;
    char genomes[COUNT * PROGRAM_GENES * sizeof(double)];
    int whole[PROGRAM_TABLE];
    float real[PROGRAM_TABLE];
    double expected[COUNT][PROGRAM_COLUMNS];
    uint32_t sound[COUNT], faulty[COUNT];
    size_t sound_count, faulty_count;
} trial;

static void make_inputs(trial *self, uint64_t state)
{
    fitcl_type type = self->program.gene_type;
    self->genome_bytes = fitcl_type_bytes(type, PROGRAM_GENES);
    for (size_t i = 0; i < COUNT * PROGRAM_GENES; i++) {
        double gene = (double)seeded_below(&state, 19) - 6;
        fitcl_element_store(type, self->genomes, i,
                            type <= FITCL_F64 ? gene * seeded_uniform(&state, 0.5, 1) : gene);
    }
    for (size_t i = 0; i < PROGRAM_TABLE; i++) {
        self->whole[i] = (int)seeded_below(&state, 60) - 10;
        self->real[i] = (float)seeded_uniform(&state, -3, 3);
    }
}

static void score_with_gcc(trial *self)
{
    const char *library = test_temporary("reference.so");
    const char *marks =
        test_write_text("marks.h", "int faulted;\nstatic int AT(int i, int n) { return i < 0 || i "
                                   ">= n ? (faulted = 1) * 0 : i; }\n");
    test_process built =
        RUN("/usr/bin/env", "gcc", "-std=c11", "-w", "-fwrapv", "-ffp-contract=off", "-fno-builtin",
            "-shared", "-fPIC", "-include", marks,
            test_write_text("program.c", self->program.source.data), "-o", library, "-lm");
    ck_assert_msg(!built.status, "%.2000s", built.errors);
    void *handle = dlopen(library, RTLD_NOW);
    ck_assert_ptr_nonnull(handle);
    void (*fitness)(void *, int, double *, const int *, const float *);
    *(void **)&fitness = dlsym(handle, "fitness");
    int *faulted = dlsym(handle, "faulted");
    for (uint32_t i = 0; i < COUNT; i++) {
        double genome[PROGRAM_GENES];
        *faulted = 0;
        fitness(memcpy(genome, self->genomes + i * self->genome_bytes, self->genome_bytes),
                PROGRAM_GENES, self->expected[i], self->whole, self->real);
        *(*faulted ? &self->faulty[self->faulty_count++] : &self->sound[self->sound_count++]) = i;
    }
}

static void assert_faults(const trial *self, fitcl_evaluator *evaluator, double *scores)
{
    for (size_t i = 0; i < self->faulty_count && i < FAULTS_TRIED; i++) {
        /* Among sound neighbours. */
        uint32_t indices[COUNT];
        memcpy(indices, self->sound, sizeof indices);
        indices[self->sound_count] = indices[self->sound_count / 2];
        indices[self->sound_count / 2] = self->faulty[i];
        fitcl_error error;
        ck_assert_int_eq(
            fitcl_evaluate(evaluator,
                           FITCL_BATCH(.genomes = self->genomes, .count = COUNT, .fitness = scores,
                                       .indices = indices, .index_count = self->sound_count + 1),
                           &error),
            FITCL_ERROR_FAULT);
        char blamed[40];
        snprintf(blamed, sizeof blamed, "for individual %u ", self->faulty[i]);
        assert_contains(error.message, blamed);
    }
}

/* With `sets_standard`, its scores are what the others must give. */
static void assert_form(trial *self, size_t lanes, bool gpu, bool sets_standard)
{
    fitcl_evaluator *evaluator =
        evaluator_for(FITCL_FUNCTION(.source = self->program.source.data, .genes = PROGRAM_GENES,
                                     .lanes = lanes, .options = "-DAT(i,n)=(i)",
                                     .data = FITCL_DATA_SETS(
                                         {"whole", .values = self->whole, .rows = PROGRAM_WHOLES},
                                         {"real", .values = self->real, .rows = PROGRAM_TABLE})),
                      gpu);
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, 0);
    ck_assert_msg(!runs_cpu_form(evaluator) || device->lanes == lanes ||
                      strstr(device->reason, "too long"),
                  "%s", device->reason);
    double(*scores)[PROGRAM_COLUMNS] = test_poisoned(COUNT, sizeof *scores);
    assert_faults(self, evaluator, *scores);
    fitcl_error error;
    assert_ok(
        !fitcl_evaluate(evaluator,
                        FITCL_BATCH(.genomes = self->genomes, .count = COUNT, .fitness = scores,
                                    .indices = self->sound, .index_count = self->sound_count),
                        &error),
        error);
    for (const uint32_t *i = self->sound; i < self->sound + self->sound_count; i++) {
        if (sets_standard)
            memcpy(self->expected[*i], scores[*i], sizeof *scores);
        for (size_t column = 0; column < PROGRAM_COLUMNS; column++) {
            double score = scores[*i][column], expected = self->expected[*i][column];
            if (score != expected && (score == score || expected == expected))
                ck_abort_msg("%zu lanes%s, individual %u, column %zu: %.17g, not %.17g", lanes,
                             gpu ? " on a GPU" : "", *i, column, score, expected);
        }
    }
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}

START_TEST(a_random_program_scores_as_under_gcc)
{
    trial *self = calloc(1, sizeof *self);
    ck_assert_ptr_nonnull(self);
    self->program = make_random_program((uint64_t)_i);
    if (getenv("FITCL_SHOW_PROGRAM"))
        fputs(self->program.source.data, stdout), fflush(stdout);
    make_inputs(self, (uint64_t)_i);
    score_with_gcc(self);
    assert_form(self, 1, false, !self->program.is_exact);
    assert_form(self, 2, false, false);
    assert_form(self, (size_t)4 << _i % 3, false, false);
    /* A real GPU may round a float's quotient and root otherwise. */
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    if (self->program.is_exact && fitcl_devices_info(devices, 0)->type == FITCL_DEVICE_CPU)
        assert_form(self, 0, true, false);
    fitcl_devices_destroy(devices);
    fitcl_text_free(&self->program.source);
    free(self);
}
END_TEST

void add_tests(Suite *suite)
{
    char *rest = getenv("FITCL_PROGRAMS");
    int first = rest ? (int)strtol(rest, &rest, 10) : 1;
    int count = rest && *rest ? (int)strtol(rest + 1, NULL, 10) : rest ? 1 : USUAL_PROGRAMS;
    tcase_add_loop_test(test_case(suite, "programs", "slow"), a_random_program_scores_as_under_gcc,
                        first, first + count);
}

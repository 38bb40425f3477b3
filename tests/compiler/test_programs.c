/*
 * Random programs give gcc's scores in every form, bit for bit, and fail where gcc's build first
 * meets an index outside its array. For a longer run, name the seeds: FITCL_PROGRAMS=FIRST,COUNT.
 * CK_RUN_CASE chooses the generator: `programs`, `loops`, `meanings`, `heaps`, or `few-loops` for
 * Oclgrind.
 */
#include "base/checked.h"
#include "base/element.h"
#include "programs.h"
#include "scoring.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 83, FAULTS_TRIED = 8, FAULT_SCORE = -987654 };

typedef struct fault {
    int line, index; /* the line is 0 if there is none */
} fault;

typedef struct trial {
    random_program program;
    size_t genome_bytes;
    char genomes[COUNT * PROGRAM_MOST_GENES * sizeof(double)];
    int whole[PROGRAM_TABLE];
    float real[PROGRAM_TABLE];
    double expected[COUNT][PROGRAM_COLUMNS];
    fault faults[COUNT];
    uint32_t sound[COUNT], faulty[COUNT];
    size_t sound_count, faulty_count;
    bool scores_faults; /* each form is also built with a score for faults */
} trial;

typedef struct form {
    size_t lanes;     /* on a CPU */
    const char *team; /* on a GPU: the threads for each individual */
} form;

/* gcc reads this ahead of the program, whose lines so keep their numbers. */
static const char marks[] =
    "#include <setjmp.h>\n"
    "struct { int line, index; } first_fault;\n"
    "jmp_buf way_out;\n"
    "static int checked(int index, int length, int line)\n"
    "{\n"
    "    if (index >= 0 && index < length) return index;\n"
    "    first_fault.line = line, first_fault.index = index;\n"
    "    longjmp(way_out, 1);\n"
    "}\n"
    "#define AT(index, length) checked(index, length, __LINE__)\n"
    "void reference(void (*entry)(), void *x, int n, double *score, int *whole, float *real)\n"
    "{\n"
    "    first_fault.line = 0;\n"
    "    if (!setjmp(way_out)) entry(x, n, score, whole, real);\n"
    "}\n";

static void make_inputs(trial *self, uint64_t state)
{
    fitcl_type type = self->program.gene_type;
    bool is_unsigned =
        type == FITCL_U8 || type == FITCL_U16 || type == FITCL_U32 || type == FITCL_U64;
    self->genome_bytes = fitcl_type_bytes(type, self->program.genes);
    for (size_t i = 0; i < COUNT * self->program.genes; i++) {
        double gene = (double)seeded_below(&state, PROGRAM_GREATEST_GENE - PROGRAM_LEAST_GENE + 1) +
                      PROGRAM_LEAST_GENE;
        if (type <= FITCL_F64)
            gene *= seeded_uniform(&state, 0.5, 1);
        fitcl_element_store(type, self->genomes, i, is_unsigned ? fabs(gene) : gene);
    }
    for (size_t i = 0; i < PROGRAM_TABLE; i++) {
        self->whole[i] = (int)seeded_below(&state, 60) - 10;
        self->real[i] = (float)seeded_uniform(&state, -3, 3);
    }
}

static void score_with_gcc(trial *self)
{
    const char *library = test_temporary("reference.so");
    test_process built =
        RUN("/usr/bin/env", "gcc", "-std=c11", "-w", "-fwrapv", "-ffp-contract=off", "-fno-builtin",
            "-shared", "-fPIC", "-include", test_write_text("marks.h", marks),
            test_write_text("program.c", self->program.source.data), "-o", library, "-lm");
    ck_assert_msg(!built.status, "%.2000s", built.errors);
    for (uint32_t i = 0; i < COUNT; i++) {
        /* Each individual starts from the same globals. */
        void *handle = dlopen(library, RTLD_NOW);
        ck_assert_ptr_nonnull(handle);
        void (*reference)(void *, void *, int, double *, int *, float *), (*setup)(void);
        *(void **)&reference = dlsym(handle, "reference");
        *(void **)&setup = dlsym(handle, "setup");
        if (self->program.has_setup)
            setup();
        double genome[PROGRAM_MOST_GENES];
        memcpy(genome, self->genomes + i * self->genome_bytes, self->genome_bytes);
        reference(dlsym(handle, "fitness"), genome, (int)self->program.genes, self->expected[i],
                  self->whole, self->real);
        self->faults[i] = *(const fault *)dlsym(handle, "first_fault");
        dlclose(handle);
        if (self->faults[i].line)
            self->faulty[self->faulty_count++] = i;
        else
            self->sound[self->sound_count++] = i;
    }
}

static trial *start_trial(random_program (*make)(uint64_t), int seed)
{
    /* Some are printed as long functions are, in parts of a few sizes. */
    static const char *const parts[] = {"", "", "10", "", "40", "150", ""};
    ck_assert(!setenv("FITCL_PARTS", parts[(size_t)seed % FITCL_COUNT_OF(parts)], 0));
    trial *self = calloc(1, sizeof *self);
    ck_assert_ptr_nonnull(self);
    self->program = make((uint64_t)seed);
    if (getenv("FITCL_SHOW_PROGRAM"))
        fputs(self->program.source.data, stdout), fflush(stdout);
    self->scores_faults = getenv("FITCL_PROGRAMS") || seed % 3 == 0;
    make_inputs(self, (uint64_t)seed);
    score_with_gcc(self);
    return self;
}

static void end_trial(trial *self)
{
    fitcl_text_free(&self->program.source);
    free(self);
}

static void assert_fault(const trial *self, fitcl_evaluator *evaluator, const char *name,
                         uint32_t culprit, double *scores)
{
    /* Among sound neighbours. */
    uint32_t indices[COUNT];
    memcpy(indices, self->sound, sizeof indices);
    indices[self->sound_count] = indices[self->sound_count / 2];
    indices[self->sound_count / 2] = culprit;
    fitcl_error error;
    fitcl_status status =
        fitcl_evaluate(evaluator,
                       FITCL_BATCH(.genomes = self->genomes, .count = COUNT, .fitness = scores,
                                   .indices = indices, .index_count = self->sound_count + 1),
                       &error);
    const fault *first = &self->faults[culprit];
    char place[64], blamed[40];
    snprintf(place, sizeof place,
             self->program.has_lone_marks ? ":%d: index %d is " : ":%d: index ", first->line,
             first->index);
    snprintf(blamed, sizeof blamed, "for individual %u ", culprit);
    ck_assert_msg(status == FITCL_ERROR_FAULT && strstr(error.message, place) &&
                      strstr(error.message, blamed),
                  "%s: individual %u has index %d in line %d, but: %s", name, culprit, first->index,
                  first->line, status ? error.message : "nothing failed");
}

static void assert_scores(const trial *self, const char *name, uint32_t individual,
                          const double *scores)
{
    for (size_t column = 0; column < PROGRAM_COLUMNS; column++) {
        double score = scores[column], expected = self->expected[individual][column];
        if (!(score == expected && !signbit(score) == !signbit(expected)) &&
            !(isnan(score) && isnan(expected)))
            ck_abort_msg("%s, individual %u, column %zu: %.17g, not %.17g", name, individual,
                         column, score, expected);
    }
}

/* Beside a real GPU the CPU's forms still run on a CPU, so that the GPU is held to its bits. */
static fitcl_evaluator *evaluator_in(const trial *self, form chosen, fitcl_faults faults)
{
    ck_assert(!(chosen.team ? setenv("FITCL_TEAM", chosen.team, 1) : unsetenv("FITCL_TEAM")));
    fitcl_devices *processors =
        chosen.team ? NULL
                    : fitcl_devices_find(FITCL_DEVICE_FILTER(.types = FITCL_DEVICE_CPU), NULL);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.devices = processors, .force_gpu_variant = chosen.team != NULL,
                      .faults = faults, .fault_score = FAULT_SCORE),
        FITCL_FUNCTION(.source = self->program.source.data, .genes = self->program.genes,
                       .setup = self->program.has_setup ? "setup" : NULL, .lanes = chosen.lanes,
                       .options = "-DAT(i,n)=(i)",
                       .data =
                           FITCL_DATA_SETS({"whole", .values = self->whole, .rows = PROGRAM_WHOLES},
                                           {"real", .values = self->real, .rows = PROGRAM_TABLE})),
        &error);
    assert_ok(evaluator, error);
    fitcl_devices_destroy(processors);
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, 0);
    ck_assert_msg(!runs_cpu_form(evaluator) || device->lanes == chosen.lanes ||
                      strstr(device->reason, "too long"),
                  "%s", device->reason);
    ck_assert_msg(!strstr(device->reason, "does not take") &&
                      !strstr(device->reason, "too large to study"),
                  "%s", device->reason);
    return evaluator;
}

static void assert_faults_get_a_score(const trial *self, form chosen, const char *name)
{
    fitcl_evaluator *evaluator = evaluator_in(self, chosen, FITCL_FAULTS_REPLACE);
    double(*scores)[PROGRAM_COLUMNS] = scores_of(evaluator, self->genomes, COUNT);
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->faults, self->faulty_count);
    for (uint32_t i = 0; i < COUNT; i++) {
        if (!self->faults[i].line)
            assert_scores(self, name, i, scores[i]);
        for (size_t column = 0; self->faults[i].line && column < PROGRAM_COLUMNS; column++)
            ck_assert_msg(scores[i][column] == FAULT_SCORE, "%s: individual %u fails", name, i);
    }
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}

/* With `sets_standard`, its scores are what the others must give. */
static void assert_form(trial *self, form chosen, bool sets_standard)
{
    char name[40];
    if (chosen.team)
        snprintf(name, sizeof name, "a GPU's team of %s", chosen.team);
    else
        snprintf(name, sizeof name, "%zu lanes", chosen.lanes);
    fitcl_evaluator *evaluator = evaluator_in(self, chosen, FITCL_FAULTS_FAIL);
    double(*scores)[PROGRAM_COLUMNS] = test_poisoned(COUNT, sizeof *scores);
    for (size_t i = 0; i < fitcl_min(self->faulty_count, FAULTS_TRIED); i++)
        assert_fault(self, evaluator, name, self->faulty[i], *scores);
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
        assert_scores(self, name, *i, scores[*i]);
    }
    free(scores);
    fitcl_evaluator_destroy(evaluator);
    if (self->scores_faults && self->faulty_count)
        assert_faults_get_a_score(self, chosen, name);
}

static void assert_gpu_forms(trial *self)
{
    assert_form(self, (form){.team = "1"}, false);
    assert_form(self, (form){.team = "32"}, false);
    assert_form(self, (form){.team = "64"}, false);
}

START_TEST(a_random_program_scores_as_under_gcc)
{
    trial *self = start_trial(make_random_program, _i);
    assert_form(self, (form){.lanes = 1}, !self->program.is_exact);
    assert_form(self, (form){.lanes = 2}, false);
    assert_form(self, (form){.lanes = (size_t)4 << _i % 3}, false);
    assert_gpu_forms(self);
    end_trial(self);
}
END_TEST

START_TEST(random_loops_score_as_under_gcc)
{
    static const size_t lanes[] = {1, 2, 8};
    trial *self = start_trial(make_random_loops, _i);
    assert_form(self, (form){.lanes = lanes[_i % 3]}, false);
    assert_gpu_forms(self);
    end_trial(self);
}
END_TEST

/* All forms share the front end and the early passes, so each seed takes only one. */
START_TEST(random_meanings_are_those_of_gcc)
{
    static const form forms[] = {{.lanes = 1}, {.team = "1"}, {.lanes = 4}, {.team = "32"}};
    trial *self = start_trial(make_random_meanings, _i);
    assert_form(self, forms[(size_t)_i % FITCL_COUNT_OF(forms)], false);
    end_trial(self);
}
END_TEST

START_TEST(random_heaps_score_as_under_gcc)
{
    static const form forms[] = {{.lanes = 4}, {.team = "1"}, {.lanes = 1}, {.team = "32"}};
    trial *self = start_trial(make_random_heaps, _i);
    assert_form(self, forms[(size_t)_i % FITCL_COUNT_OF(forms)], false);
    end_trial(self);
}
END_TEST

START_TEST(random_loops_score_a_few_individuals_without_a_race)
{
    trial *self = start_trial(make_random_loops, _i);
    self->sound_count = fitcl_min(self->sound_count, self->faulty_count ? 2 : 3);
    self->faulty_count = fitcl_min(self->faulty_count, 1);
    self->scores_faults = false;
    assert_form(self, (form){.team = "1"}, false);
    assert_form(self, (form){.team = "32"}, false);
    end_trial(self);
}
END_TEST

static void add_seeds(TCase *added, const TTest *test, int first, int count)
{
    char *rest = getenv("FITCL_PROGRAMS");
    if (rest) {
        first = (int)strtol(rest, &rest, 10);
        count = *rest ? (int)strtol(rest + 1, NULL, 10) : 1;
    }
    tcase_add_loop_test(added, test, first, first + count);
}

void add_tests(Suite *suite)
{
    add_seeds(test_case(suite, "programs", "slow"), a_random_program_scores_as_under_gcc, 1, 4);
    add_seeds(test_case(suite, "loops", "slow"), random_loops_score_as_under_gcc, 1, 16);
    add_seeds(test_case(suite, "meanings", "slow"), random_meanings_are_those_of_gcc, 1, 12);
    add_seeds(test_case(suite, "heaps", "slow"), random_heaps_score_as_under_gcc, 1, 8);
    const char *variant = getenv("FITCL_VARIANT");
    if (variant && !strcmp(variant, "cpu"))
        test_skip("few-loops", "it has only GPU forms");
    else
        add_seeds(test_case(suite, "few-loops", "grind slow"),
                  random_loops_score_a_few_individuals_without_a_race, 26, 12);
}

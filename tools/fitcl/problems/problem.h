/* What the command and the evolvers know of a problem, built in or given as a fitness file. */
#ifndef PROBLEMS_PROBLEM_H
#define PROBLEMS_PROBLEM_H

#include "formats/variables.h"

#include <fitcl/fitcl.h>

typedef enum genome_kind {
    GENOME_REALS,
    GENOME_BITS,
    GENOME_PERMUTATION,
    GENOME_PROGRAM, /* ragged: see problems/symbolic.h */
} genome_kind;

typedef struct flagged_table {
    char *path;
    table_flags flags;
} flagged_table;

enum { INCLUDES_LIMIT = 1 << 16 };

/* The files that a fitness function includes, so that a change to one of them is noticed. */
typedef struct included_files {
    char **paths;
    uint64_t *hashes; /* of their text, in the order in which they are first read */
    size_t count;
} included_files;

/* The command line's PROBLEM. Zero means not given. Its strings outlive the problem. */
typedef struct problem_request {
    const char *name;
    const char *instance;
    const char *column;
    size_t index; /* from 1 */
    size_t hidden;
    bool forces_product; /* for mlp's first layer, whatever the device; no flag sets it */
    size_t objectives;
    const char *fitness; /* a file, in place of `name` */
    const char *const *further_files, *const *defines, *const *folders;
    size_t further_file_count, define_count, folder_count; /* a define is NAME or NAME=VALUE */
    const char *entry, *setup, *faults;
    bool unchecked;
    const char *const *data; /* NAME=FILE or NAME=FILE:COLUMN,... each */
    size_t data_count;
    bool missing_as_nan;
    flagged_table *tables; /* each of the command's, the population included */
    size_t table_count;
    fitcl_type gene_type;                          /* of a fitness file's genes, if not reals */
    void (*note)(const char *message, void *user); /* remarks for standard error */
    void *user;
} problem_request;

typedef struct problem problem;

typedef struct problem_kind {
    const char *name;
    /* As `fitcl problems` lists them. Unless `instance` is "none", the request must name one. */
    const char *instance, *genome, *columns;
    /* Reads the instance and fills what it decides. `close` follows, also after a failure. */
    fitcl_status (*open)(problem *self, fitcl_error *error);
    /* Optional: checks `genes` and `gene_type` once they are known, and fills what follows. */
    fitcl_status (*shape)(problem *self, fitcl_error *error);
    /* The problem must outlive the evaluator. */
    fitcl_evaluator *(*evaluator)(const problem *self, const fitcl_options *options,
                                  fitcl_error *error);
    void (*close)(problem *self); /* optional */
    /* In place of `evaluator`, where one descriptor is all there is. Its `user` is `self`. */
    fitcl_status (*specialize)(fitcl_target *target, void *user, fitcl_error *error);
} problem_kind;

struct problem {
    const problem_kind *kind;
    const fitcl_descriptor *entry; /* in the registry; NULL for a fitness file */
    problem_request request;
    void *state; /* the kind's own */

    genome_kind genome;
    fitcl_type gene_type; /* for reals and programs, the default until problem_shape */
    bool declares_genes;  /* the default is the function's own, and no file's type replaces it */
    bool lacks_fp64;      /* on all of the devices: a default of f64 then gives way to f32 */
    size_t genes;         /* 0 until problem_shape where the instance does not say; 0 if ragged */
    double low, high;     /* the usual bounds of real genes; equal when there are none */
    variable *variables;  /* where genes need bounds of their own for a search; else NULL */
    bool bounds_are_sure; /* nothing better lies beyond them */

    /* The type and number of the columns are in the evaluator's statistics. */
    size_t objectives; /* the first columns */
    bool maximize;
    bool constrained; /* then column 1 must not exceed `constraint_limit` */
    double constraint_limit;
    bool has_perfect_score; /* then nothing beats a feasible 0 */
    size_t grid_columns;    /* where the genome is a row-major picture */
    uint64_t fingerprint;   /* of the instance's content: tells a checkpoint's problem */
    included_files includes;
};

/*
 * The built-in problems, in the order of their listing. Each entry's `user` is its problem_kind,
 * and its genome is left open for problem_descriptor. The registry lasts as long as the process.
 */
const fitcl_registry *problem_registry(fitcl_error *error);

/* problem_close follows, also after a failure. */
fitcl_status problem_open(problem *self, const problem_request *request, fitcl_error *error);
/* Fixes the gene count and, for reals and programs, the precision. Zero keeps what is there. */
fitcl_status problem_shape(problem *self, size_t genes, fitcl_type precision, fitcl_error *error);
/* Makes it the problem of the highest score. Before problem_shape. */
void problem_maximize(problem *self);
fitcl_evaluator *problem_evaluator(const problem *self, const fitcl_options *options,
                                   fitcl_error *error);
void problem_close(problem *self);

/*
 * A built-in problem's entry, completed by its instance and shape. The problem must stay open, and
 * where it is, while that is in use.
 */
fitcl_descriptor problem_descriptor(const problem *self);

/* For the kinds. */

/* Passes a remark to request.note, if there is one. */
__attribute__((format(printf, 2, 3))) void problem_note(const problem *self, const char *format,
                                                        ...);
/* Mixes bytes into the fingerprint. */
void problem_fingerprint(problem *self, const void *bytes, size_t size);

#endif

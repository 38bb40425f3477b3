/* Source text in, OpenCL C out. The compiler knows no device and no evaluator: see
 * docs/compiler.md. */
#ifndef FITCL_COMPILER_COMPILER_H
#define FITCL_COMPILER_COMPILER_H

#include "compiler/front/front.h"

/* Starts as zeros, and stays where it is. All that it gives lasts until it is freed. */
typedef struct compilation {
    workspace space;
    program code;
    front_end front;
    function_interface interface;

    /* Why a `fit_genome` source has to run as written; empty if it need not. */
    char as_written[512];
    function_traits traits;

    /* After fitcl_emit. */
    const fault_site **sites;
    size_t site_count;
    size_t scratch_bytes; /* for each work-item; on a GPU, for each group */
    bool has_tables;      /* as the parameter `fit_tables` */
    size_t table_bytes;
} compilation;

/* For teams of 32 and of 64. Starts as zeros, and the caller frees the texts. */
enum { SMALLEST_TEAM = 32, TEAM_SIZES = 2 };
typedef struct team_survey {
    gpu_work work[TEAM_SIZES];
    fitcl_text loops[TEAM_SIZES]; /* a line for each, which says whether it is spread, and why */
} team_survey;

/* Reads no more than the entry's parameters. The request's `genes` may be 0. */
fitcl_status fitcl_compile_signature(compilation *self, const compile_request *request,
                                     fitcl_error *error);
/* Runs the passes that all forms share. */
fitcl_status fitcl_compile(compilation *self, const compile_request *request, fitcl_error *error);
/* How many times as fast as scalars FORM_LANES is estimated to be. */
vector_gain fitcl_compilation_gain(const compilation *self, size_t vector_bytes);
/* Either of these two may follow fitcl_compile, once. */
fitcl_status fitcl_survey_teams(compilation *self, bool spreads_all, team_survey *survey,
                                fitcl_error *error);
/* Appends what stands in front of cl/function/function_kernel.cl in a program, and behind it. */
fitcl_status fitcl_emit(compilation *self, const code_form *form, fitcl_text *heading,
                        fitcl_text *output, fitcl_error *error);
/* After fitcl_emit: fills `table_bytes`, which start as zeros. */
void fitcl_gather_tables(const compilation *self, unsigned char *tables);
void fitcl_compilation_free(compilation *self);

#endif

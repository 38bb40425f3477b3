/* What the compiler is given, and what it finds out about a function. */
#ifndef FITCL_COMPILER_INTERFACE_H
#define FITCL_COMPILER_INTERFACE_H

#include "compiler/ir/state.h"
#include "compiler/ir/workspace.h"

#include <fitcl/function.h>

enum { MOST_DATA_SETS = 64, MOST_COLUMNS = 1024, MOST_FILES = 1024 };
/* A data set of no more values may give the size of an array. */
enum { MOST_KNOWN_VALUES = 4096 };

/* In units of fitcl_bulk. */
enum {
    PART_BULK = 1000,
    MOST_WHOLE_BULK = 4 * PART_BULK, /* a longer function is printed in parts */
    MOST_VECTOR_BULK = 40000,        /* a device's compiler takes too long for more */
    MOST_OPTIMISED_BULK = 100000,
};

/* Whose compiler is followed: in its macros, its integers and the order of a call's arguments. */
typedef enum machine_kind {
    MACHINE_HOST,
    MACHINE_X86_64,
    MACHINE_AARCH64,
    MACHINE_DEVICE
} machine_kind;

/* See passes/calls.c. */
typedef enum seal_kind { SEAL_IF_HUGE, SEAL_ALWAYS, SEAL_NEVER } seal_kind;

typedef struct compile_request {
    const char *source; /* the files one after the other, with their includes pasted in */
    const size_t *ends; /* where each file but the last ends in it */
    size_t further_files;
    const char *path;                /* of the first */
    const char *entry;               /* NULL for `fitness` or `term` */
    fitcl_type gene_type, precision; /* either may be FITCL_TYPE_DEFAULT */
    machine_kind machine;
    size_t genes;
    const fitcl_data_set *data; /* whose values are read only up to MOST_KNOWN_VALUES */
    size_t data_count;
    bool ignores_shapes;        /* of the data, in reading the signature */
    const program_state *state; /* NULL without a setup */
    bool unchecked;
    bool rejects; /* a failed guard ends only its individual: see rejection.c */
    seal_kind sealing;
    size_t part_bulk;       /* 0 for PART_BULK */
    const char *unreadable; /* why only the device's compiler can read the source; may be NULL */
    const char *shown_pass; /* after which the program goes to standard error; may be NULL */
} compile_request;

/* The values of FIT_DRAWS in cl/function/function_common.cl. */
typedef enum draw_kind { DRAWS_NONE, DRAWS_SHARED, DRAWS_OWN } draw_kind;

/* The global that a data set goes to. Only the native build needs this. */
typedef struct data_global {
    bool exists, is_pointer, is_const, is_defined;
    unsigned unit; /* that defines it, or EVERY_UNIT */
} data_global;

typedef struct data_parameter {
    const char *name;              /* of the parameter or the global */
    fitcl_type element;            /* FITCL_U8 for structs that are given as bytes */
    fitcl_type assumed;            /* of the values, if the set states no type */
    const struct c_type *declared; /* of an element */
    unsigned width;                /* 4 for float4 */
    bool is_constant;
    data_global global;
    bool is_flat_row; /* one row of several numbers, whose width the program never asks for */
    bool counts_rows; /* of such a set, by NAME_rows */
} data_parameter;

typedef struct function_interface {
    const char *entry, *file;
    unsigned line;
    bool may_run_as_written;   /* on a device, if this compiler refuses any of it */
    bool checks_certain_reads; /* a bad read that every individual makes is an error, not a fault */
    const char *advice_on_doubles; /* for a device that has none */
    bool by_rows;
    bool fills_scores;         /* through a pointer, in place of returning one */
    fitcl_type declared_genes; /* that the first parameter points to; none for a fit_genome */
    fitcl_type gene_type, precision, score_type;
    size_t columns;
    const char *reductions; /* FIT_SUM and the like, separated by commas */
    int64_t most_passes;    /* of a loop whose end is not proved */
    draw_kind draws;
    data_parameter data[MOST_DATA_SETS]; /* in the order of the sets */
    size_t data_count;
    /* The set of each parameter that points to one, or else 0. term() goes by the first. */
    size_t passed[MOST_DATA_SETS];
} function_interface;

/* How individuals share a work-item. The values are those of the tuner's setting. */
typedef enum form_kind {
    FORM_SINGLE,      /* one, in standard OpenCL C */
    FORM_INTERLEAVED, /* a few as scalars, statement by statement */
    FORM_LANES,       /* one in each lane of a vector, with masks */
    FORM_TEAM,        /* one for a whole group of a GPU */
} form_kind;

/* How a GPU's thread gets the genes of a loop that walks along them. */
typedef enum fetch_kind { FETCH_NONE, FETCH_SEVERAL, FETCH_WINDOW } fetch_kind;

enum {
    GPU_GROUP = 64, /* where a thread has an individual, and the group has memory in common */
    SCRATCH_ALIGNMENT = 1024, /* on a CPU: that of the widest vector */
    MOST_COPIED_TABLE_BYTES = 8 << 10,
};

static inline size_t fitcl_window_genes(fitcl_type gene_type)
{
    return fitcl_type_bytes(gene_type, 1) > sizeof(float) ? 16 : 32;
}

typedef struct code_form {
    form_kind kind;
    size_t individuals;
    size_t vector_bytes;  /* of the machine */
    size_t private_limit; /* for one work-item; larger arrays go to scratch memory */
    bool is_for_gpu;
    bool calls_math;     /* in place of inlining it */
    bool is_unoptimised; /* so that the time to compile it stays in proportion */

    /* On a GPU. */
    size_t threads;           /* in a group; 0 where the code does not depend on that */
    size_t local_limit;       /* for a team's arrays; larger ones go to scratch memory */
    size_t local_array_bytes; /* that each thread may have there, for arrays with lookups */
    size_t local_table_bytes; /* that the group may copy there */
    size_t constant_limit;    /* larger tables go to global memory */
    fetch_kind fetches;
    bool clamps;      /* guards set a flag, and do not leave */
    bool spreads_all; /* a team also spreads the loops that gain nothing by it */
} code_form;

/* The instructions that a warp issues for an individual, by the model of passes/team_cost.c. */
typedef struct gpu_work {
    double single, team;
    size_t spread_loops;
} gpu_work;

typedef struct vector_gain {
    double factor;                /* over the speed of scalars */
    const source_place *hindered; /* where vectors lose most; may be NULL */
} vector_gain;

/* What decides the form and the layout. */
typedef struct function_traits {
    size_t lane_bytes;   /* of the private arrays that differ between individuals, for one */
    size_t shared_bytes; /* of the others */
    size_t operations;
    size_t bulk, inlined_bulk; /* with equal calls counted once, and with all of them */
    size_t calls;              /* of functions such as sin */
    size_t lookups;            /* at an index that depends on the individual */
    size_t widest_number;      /* the bytes of the type that most of the work is done in */
    bool uses_double, has_double_math, has_guards;
    /* The first call of printf, and where the bulk passes MOST_VECTOR_BULK; or NULL. */
    const source_place *prints, *grows_long;
    const source_place *prints_freely; /* the first printf that is no warning of whole lines */
    const source_place *largest_array;

    bool uses_runtimes_math; /* whose last bits differ between devices */
    bool diverges;           /* some branch or loop depends on the individual */
    bool looks_up;           /* in a loop, at an index that depends on the individual */
    bool works_by_lane;      /* in a loop, on something that has no vector instruction */
    bool streams_genes;      /* no gene is read in a nested loop or at a looked-up position */
    bool loops_over_genes;
    bool walks;     /* see cl/function/function_walk.cl */
    bool is_costly; /* some loop draws, or calls a function such as sin */
    /* The machine vectors in flight that the innermost loops need to hide their latency; or 0. */
    size_t vectors_to_fill;

    /* For a GPU. */
    size_t indexed_bytes; /* of the private arrays that are looked up */
    size_t table_bytes;   /* that a group had better copy to local memory */
    double gene_reads;    /* for one individual, roughly */
    bool guards_loops;
    bool fits_strips, fits_window; /* see passes/strips.c */
} function_traits;

#endif

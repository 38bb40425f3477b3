/* What the compiler is given, and what it finds out about a function. */
#ifndef FITCL_COMPILER_INTERFACE_H
#define FITCL_COMPILER_INTERFACE_H

#include <fitcl/function.h>

enum { MOST_DATA_SETS = 64, MOST_COLUMNS = 1024 };

typedef struct compile_request {
    const char *source; /* with its includes pasted in */
    const char *path;
    const char *entry;               /* NULL for `fitness` or `term` */
    fitcl_type gene_type, precision; /* either may be FITCL_TYPE_DEFAULT */
    size_t genes;
    const fitcl_data_set *data; /* of which only the names, types and shapes are read */
    size_t data_count;
    bool unchecked;
    const char *unreadable; /* why only the device's compiler can read the source; may be NULL */
} compile_request;

/* The values of FIT_DRAWS in cl/function/function_common.cl. */
typedef enum draw_kind { DRAWS_NONE, DRAWS_SHARED, DRAWS_OWN } draw_kind;

typedef struct data_parameter {
    const char *name;
    fitcl_type element; /* FITCL_U8 for structs that are given as bytes */
    unsigned width;     /* 4 for float4 */
    bool is_constant;
} data_parameter;

typedef struct function_interface {
    const char *entry, *file;
    unsigned line;
    bool is_plain_c;
    bool by_rows;
    bool fills_scores;         /* through a pointer, in place of returning one */
    fitcl_type declared_genes; /* of plain C's first parameter */
    fitcl_type gene_type, precision, score_type;
    size_t columns;
    const char *reductions; /* FIT_SUM and the like, separated by commas */
    draw_kind draws;
    data_parameter data[MOST_DATA_SETS];
    size_t data_count;
} function_interface;

/* How individuals share a work-item. The values are those of the tuner's setting. */
typedef enum form_kind {
    FORM_SINGLE,      /* one, in standard OpenCL C */
    FORM_INTERLEAVED, /* a few as scalars, statement by statement */
    FORM_LANES,       /* one in each lane of a vector, with masks */
} form_kind;

typedef struct code_form {
    form_kind kind;
    size_t individuals;
    size_t vector_bytes;  /* of the machine */
    size_t private_limit; /* for one individual; larger arrays go to scratch memory */
    bool is_for_gpu;
    bool calls_math;     /* in place of inlining it */
    bool is_unoptimised; /* so that the time to compile it stays in proportion */
} code_form;

/* What decides the form and the layout. */
typedef struct function_traits {
    size_t lane_bytes;   /* of the private arrays that differ between individuals, for one */
    size_t shared_bytes; /* of the others */
    size_t operations;
    size_t bulk;          /* the work for the device's compiler, which grows faster than this */
    size_t calls;         /* of functions such as sin */
    size_t lookups;       /* at an index that depends on the individual */
    size_t widest_number; /* the bytes of the type that most of the work is done in */
    bool uses_double, has_double_math, prints, has_guards;

    bool diverges;      /* some branch or loop depends on the individual */
    bool looks_up;      /* in a loop, at an index that depends on the individual */
    bool works_by_lane; /* in a loop, on something that has no vector instruction */
    bool streams_genes; /* no gene is read in a nested loop or at a looked-up position */
    bool loops_over_genes;
    bool walks;     /* see cl/function/function_walk.cl */
    bool is_costly; /* some loop draws, or calls a function such as sin */
    /* The machine vectors in flight that the innermost loops need to hide their latency; or 0. */
    size_t vectors_to_fill;
} function_traits;

#endif

/* The functions that the device provides: OpenCL's elementwise ones, and fitcl's own. */
#ifndef FITCL_COMPILER_IR_BUILTINS_H
#define FITCL_COMPILER_IR_BUILTINS_H

#include <fitcl/base.h>

typedef enum builtin_kind {
    BUILTIN_REAL,      /* its arguments meet in one real type, which it returns */
    BUILTIN_NUMBER,    /* the same, but integers stay integers */
    BUILTIN_INTEGER,   /* takes and returns one integer type */
    BUILTIN_MAGNITUDE, /* the same, returning it unsigned */
    BUILTIN_SCALED,    /* a real and an int */
    BUILTIN_TEST,      /* reals to a truth */
    BUILTIN_SELECT,
    BUILTIN_CONVERSION, /* convert_T with a rounding mode or saturation */
    BUILTIN_GENE,       /* this and the rest take a genome and an integer */
    BUILTIN_INT_GENE,
    BUILTIN_DRAW,
    BUILTIN_SHARED_DRAW,
} builtin_kind;

/* Roughly the operations of one call. */
enum { WEIGHT_LIGHT = 2, WEIGHT_ROOT = 8, WEIGHT_HEAVY = 24, WEIGHT_BY_LANE = 60 };

typedef struct builtin {
    const char *name;
    builtin_kind kind;
    unsigned arguments;
    /* The function of math.cl that stands in for it, without "fitcl_"; NULL goes lane by lane. */
    const char *replacement;
    unsigned weight;
    bool is_in_c; /* plain C has it too */
    /* The host's version, for constants; may be NULL. */
    double (*of_one)(double);
    double (*of_two)(double, double);
} builtin;

/* NULL for a name that is not known, and past the end. */
const builtin *fitcl_builtin_find(const char *name);
const builtin *fitcl_builtin_at(size_t index);

/* The scalar type T of convert_T, convert_T_sat or as_T; FITCL_TYPE_DEFAULT for other names. */
fitcl_type fitcl_conversion_type(const char *name);

#endif

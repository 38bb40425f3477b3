/* The built-in functions and constants that a fitness function may use and still run on vectors. */
#ifndef FITCL_FUNCTION_BUILTINS_H
#define FITCL_FUNCTION_BUILTINS_H

#include "function/tokens.h"

typedef enum builtin_kind {
    BUILTIN_REAL,      /* its arguments meet in one real type, which it returns */
    BUILTIN_NUMBER,    /* the same, but integers stay integers */
    BUILTIN_INTEGER,   /* takes and returns one integer type */
    BUILTIN_MAGNITUDE, /* the same, returning it unsigned */
    BUILTIN_SCALED,    /* a real and an int */
    BUILTIN_TEST,      /* reals to a truth */
    BUILTIN_SELECT,
    BUILTIN_CONVERSION, /* convert_T and as_T */
    BUILTIN_GENE,       /* this and the rest take a genome and an integer */
    BUILTIN_INT_GENE,
    BUILTIN_DRAW,
    BUILTIN_SHARED_DRAW,
} builtin_kind;

typedef struct builtin {
    const char *name;
    builtin_kind kind;
    unsigned arguments;
    /* The function of math.cl that stands in for it, without "fitcl_"; NULL goes lane by lane. */
    const char *replacement;
} builtin;

/* NULL for a name that is not known, and past the end. */
const builtin *fitcl_builtin_find(const char *name);
const builtin *fitcl_builtin_at(size_t index);

/* Whether it takes more than a few instructions. */
bool fitcl_builtin_is_costly(const builtin *called);

/* The scalar type T of convert_T, convert_T_sat or as_T; FITCL_TYPE_DEFAULT for other names. */
fitcl_type fitcl_conversion_type(const char *name);
/* The type of M_PI, INFINITY and the like; FITCL_TYPE_DEFAULT for other names. */
fitcl_type fitcl_constant_type(const token *name, fitcl_type precision);

#endif

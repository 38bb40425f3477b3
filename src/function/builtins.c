#include "function/builtins.h"

#include "base/checked.h"

#include <string.h>

#define REAL BUILTIN_REAL
/* clang-format off */
static const builtin builtins[] = {
    {"sin", REAL, 1, "sin"}, {"cos", REAL, 1, "cos"}, {"tan", REAL, 1, "tan"},
    {"asin", REAL, 1, "asin"}, {"acos", REAL, 1, "acos"}, {"atan", REAL, 1, "atan"},
    {"exp", REAL, 1, "exp"}, {"exp2", REAL, 1, "exp2"}, {"exp10", REAL, 1, "exp10"},
    {"expm1", REAL, 1, "expm1"}, {"sinh", REAL, 1, "sinh"}, {"cosh", REAL, 1, "cosh"},
    {"tanh", REAL, 1, "tanh"}, {"erf", REAL, 1, "erf"}, {"log", REAL, 1, "log"},
    {"log2", REAL, 1, "log2"}, {"log10", REAL, 1, "log10"}, {"log1p", REAL, 1, "log1p"},
    {"cbrt", REAL, 1, "cbrt"}, {"sqrt", REAL, 1, "sqrt"}, {"rsqrt", REAL, 1, "rsqrt"},
    {"fabs", REAL, 1, "fabs"}, {"floor", REAL, 1, "floor"}, {"ceil", REAL, 1, "ceil"},
    {"trunc", REAL, 1, "trunc"}, {"rint", REAL, 1, "rint"}, {"round", REAL, 1, "round"},
    {"sign", REAL, 1, "sign"}, {"degrees", REAL, 1, "degrees"}, {"radians", REAL, 1, "radians"},
    {"pow", REAL, 2, "pow"}, {"atan2", REAL, 2, "atan2"}, {"hypot", REAL, 2, "hypot"},
    {"fmod", REAL, 2, "fmod"}, {"fmin", REAL, 2, "fmin"}, {"fmax", REAL, 2, "fmax"},
    {"fdim", REAL, 2, "fdim"}, {"copysign", REAL, 2, "copysign"}, {"step", REAL, 2, "step"},
    {"fma", REAL, 3, "fma"}, {"mad", REAL, 3, "mad"}, {"mix", REAL, 3, "mix"},
    {"smoothstep", REAL, 3, "smoothstep"}, {"native_sin", REAL, 1, "sin"},
    {"native_cos", REAL, 1, "cos"}, {"native_tan", REAL, 1, "tan"}, {"native_exp", REAL, 1, "exp"},
    {"native_exp2", REAL, 1, "exp2"}, {"native_exp10", REAL, 1, "exp10"},
    {"native_log", REAL, 1, "log"}, {"native_log2", REAL, 1, "log2"},
    {"native_log10", REAL, 1, "log10"}, {"native_sqrt", REAL, 1, "sqrt"},
    {"native_rsqrt", REAL, 1, "rsqrt"}, {"native_powr", REAL, 2, "pow"}, {"asinh", REAL, 1, NULL},
    {"acosh", REAL, 1, NULL}, {"atanh", REAL, 1, NULL}, {"asinpi", REAL, 1, NULL},
    {"acospi", REAL, 1, NULL}, {"atanpi", REAL, 1, NULL}, {"sinpi", REAL, 1, NULL},
    {"cospi", REAL, 1, NULL}, {"tanpi", REAL, 1, NULL}, {"erfc", REAL, 1, NULL},
    {"lgamma", REAL, 1, NULL}, {"tgamma", REAL, 1, NULL}, {"logb", REAL, 1, NULL},
    {"native_recip", REAL, 1, NULL}, {"half_recip", REAL, 1, NULL}, {"half_sin", REAL, 1, NULL},
    {"half_cos", REAL, 1, NULL}, {"half_tan", REAL, 1, NULL}, {"half_exp", REAL, 1, NULL},
    {"half_exp2", REAL, 1, NULL}, {"half_exp10", REAL, 1, NULL}, {"half_log", REAL, 1, NULL},
    {"half_log2", REAL, 1, NULL}, {"half_log10", REAL, 1, NULL}, {"half_sqrt", REAL, 1, NULL},
    {"half_rsqrt", REAL, 1, NULL}, {"atan2pi", REAL, 2, NULL}, {"powr", REAL, 2, NULL},
    {"remainder", REAL, 2, NULL}, {"nextafter", REAL, 2, NULL}, {"maxmag", REAL, 2, NULL},
    {"minmag", REAL, 2, NULL}, {"native_divide", REAL, 2, NULL}, {"half_divide", REAL, 2, NULL},
    {"half_powr", REAL, 2, NULL}, {"min", BUILTIN_NUMBER, 2, "min"},
    {"max", BUILTIN_NUMBER, 2, "max"}, {"clamp", BUILTIN_NUMBER, 3, "clamp"},
    {"popcount", BUILTIN_INTEGER, 1, NULL}, {"clz", BUILTIN_INTEGER, 1, NULL},
    {"mul24", BUILTIN_INTEGER, 2, NULL}, {"mul_hi", BUILTIN_INTEGER, 2, NULL},
    {"rotate", BUILTIN_INTEGER, 2, NULL}, {"hadd", BUILTIN_INTEGER, 2, NULL},
    {"rhadd", BUILTIN_INTEGER, 2, NULL}, {"add_sat", BUILTIN_INTEGER, 2, NULL},
    {"sub_sat", BUILTIN_INTEGER, 2, NULL}, {"mad24", BUILTIN_INTEGER, 3, NULL},
    {"mad_hi", BUILTIN_INTEGER, 3, NULL}, {"mad_sat", BUILTIN_INTEGER, 3, NULL},
    {"bitselect", BUILTIN_INTEGER, 3, NULL}, {"abs", BUILTIN_MAGNITUDE, 1, NULL},
    {"abs_diff", BUILTIN_MAGNITUDE, 2, NULL}, {"pown", BUILTIN_SCALED, 2, NULL},
    {"rootn", BUILTIN_SCALED, 2, NULL}, {"ldexp", BUILTIN_SCALED, 2, NULL},
    {"isnan", BUILTIN_TEST, 1, "isnan"}, {"isinf", BUILTIN_TEST, 1, "isinf"},
    {"isfinite", BUILTIN_TEST, 1, "isfinite"}, {"isnormal", BUILTIN_TEST, 1, NULL},
    {"signbit", BUILTIN_TEST, 1, NULL}, {"isequal", BUILTIN_TEST, 2, NULL},
    {"isnotequal", BUILTIN_TEST, 2, NULL}, {"isgreater", BUILTIN_TEST, 2, NULL},
    {"isgreaterequal", BUILTIN_TEST, 2, NULL}, {"isless", BUILTIN_TEST, 2, NULL},
    {"islessequal", BUILTIN_TEST, 2, NULL}, {"islessgreater", BUILTIN_TEST, 2, NULL},
    {"isordered", BUILTIN_TEST, 2, NULL}, {"isunordered", BUILTIN_TEST, 2, NULL},
    {"select", BUILTIN_SELECT, 3, NULL}, {"fit_gene", BUILTIN_GENE, 2, NULL},
    {"fit_int_gene", BUILTIN_INT_GENE, 2, NULL}, {"fit_uniform", BUILTIN_DRAW, 2, NULL},
    {"fit_normal", BUILTIN_DRAW, 2, NULL}, {"fit_shared_uniform", BUILTIN_SHARED_DRAW, 2, NULL},
    {"fit_shared_normal", BUILTIN_SHARED_DRAW, 2, NULL},
};
/* clang-format on */

const builtin *fitcl_builtin_at(size_t index)
{
    return index < FITCL_COUNT_OF(builtins) ? &builtins[index] : NULL;
}

const builtin *fitcl_builtin_find(const char *name)
{
    static const builtin conversion = {"convert", BUILTIN_CONVERSION, 1, NULL};
    for (size_t i = 0; i < FITCL_COUNT_OF(builtins); i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return fitcl_conversion_type(name) ? &conversion : NULL;
}

bool fitcl_builtin_is_costly(const builtin *called)
{
    /* pow is mostly a square. */
    const token name = {.text = called->name};
    return called->kind >= BUILTIN_DRAW ||
           (called->kind == BUILTIN_REAL &&
            !fitcl_token_among(
                &name, "fabs fmin fmax floor ceil trunc rint fma mad mix step copysign pow"));
}

fitcl_type fitcl_conversion_type(const char *name)
{
    if (strncmp(name, "convert_", strlen("convert_")) != 0 &&
        strncmp(name, "as_", strlen("as_")) != 0)
        return FITCL_TYPE_DEFAULT;
    const char *target = strchr(name, '_') + 1;
    size_t length = strcspn(target, "_");
    for (fitcl_type type = FITCL_F32; type < FITCL_BIT; type++) {
        const char *known = fitcl_type_kernel_name(type);
        if (strlen(known) == length && strncmp(target, known, length) == 0)
            return type;
    }
    return FITCL_TYPE_DEFAULT;
}

fitcl_type fitcl_constant_type(const token *name, fitcl_type precision)
{
    if (fitcl_token_among(name,
                          "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI "
                          "M_2_SQRTPI M_SQRT2 M_SQRT1_2 DBL_EPSILON DBL_MAX DBL_MIN"))
        return precision;
    if (fitcl_token_among(
            name, "M_E_F M_LOG2E_F M_LOG10E_F M_LN2_F M_LN10_F M_PI_F M_PI_2_F M_PI_4_F "
                  "M_1_PI_F M_2_PI_F M_2_SQRTPI_F M_SQRT2_F M_SQRT1_2_F INFINITY NAN MAXFLOAT "
                  "HUGE_VALF FLT_MAX FLT_MIN FLT_EPSILON"))
        return FITCL_F32;
    if (fitcl_token_among(
            name,
            "true false INT_MAX INT_MIN SHRT_MAX SHRT_MIN USHRT_MAX CHAR_MAX CHAR_MIN UCHAR_MAX"))
        return FITCL_I32;
    if (fitcl_token_among(name, "LONG_MAX LONG_MIN"))
        return FITCL_I64;
    return fitcl_token_is(name, "ULONG_MAX")  ? FITCL_U64
           : fitcl_token_is(name, "HUGE_VAL") ? FITCL_F64
           : fitcl_token_is(name, "UINT_MAX") ? FITCL_U32
                                              : FITCL_TYPE_DEFAULT;
}

#include "compiler/ir/builtins.h"

#include "base/checked.h"

#include <math.h>
#include <string.h>

/* clang-format off */
#define ONE(name, inlined, weight) {#name, BUILTIN_REAL, 1, inlined, WEIGHT_##weight, true, name, NULL}
#define TWO(name, inlined, weight) {#name, BUILTIN_REAL, 2, inlined, WEIGHT_##weight, true, NULL, name}
#define IN_C(name, kind, count, inlined, weight) \
    {#name, BUILTIN_##kind, count, inlined, WEIGHT_##weight, true, NULL, NULL}
#define OPENCL(name, kind, count, inlined, weight) \
    {#name, BUILTIN_##kind, count, inlined, WEIGHT_##weight, false, NULL, NULL}

static const builtin builtins[] = {
    ONE(sin, "sin", HEAVY), ONE(cos, "cos", HEAVY), ONE(tan, "tan", HEAVY),
    ONE(asin, "asin", HEAVY), ONE(acos, "acos", HEAVY), ONE(atan, "atan", HEAVY),
    ONE(exp, "exp", HEAVY), ONE(exp2, "exp2", HEAVY), ONE(exp10, "exp10", HEAVY),
    ONE(expm1, "expm1", HEAVY), ONE(sinh, "sinh", HEAVY), ONE(cosh, "cosh", HEAVY),
    ONE(tanh, "tanh", HEAVY), ONE(erf, "erf", HEAVY), ONE(log, "log", HEAVY),
    ONE(log2, "log2", HEAVY), ONE(log10, "log10", HEAVY), ONE(log1p, "log1p", HEAVY),
    ONE(cbrt, "cbrt", HEAVY), ONE(sqrt, "sqrt", ROOT), OPENCL(rsqrt, REAL, 1, "rsqrt", ROOT),
    ONE(fabs, "fabs", LIGHT), ONE(floor, "floor", LIGHT), ONE(ceil, "ceil", LIGHT),
    ONE(trunc, "trunc", LIGHT), ONE(rint, "rint", LIGHT), ONE(round, "round", LIGHT),
    OPENCL(sign, REAL, 1, "sign", LIGHT), OPENCL(degrees, REAL, 1, "degrees", LIGHT),
    OPENCL(radians, REAL, 1, "radians", LIGHT), TWO(pow, "pow", HEAVY), TWO(atan2, "atan2", HEAVY),
    TWO(hypot, "hypot", HEAVY), TWO(fmod, "fmod", HEAVY), IN_C(fmin, REAL, 2, "fmin", LIGHT),
    IN_C(fmax, REAL, 2, "fmax", LIGHT), TWO(fdim, "fdim", LIGHT), TWO(copysign, "copysign", LIGHT),
    OPENCL(step, REAL, 2, "step", LIGHT), IN_C(fma, REAL, 3, "fma", LIGHT),
    OPENCL(mad, REAL, 3, "mad", LIGHT), OPENCL(mix, REAL, 3, "mix", LIGHT),
    OPENCL(smoothstep, REAL, 3, "smoothstep", ROOT), OPENCL(native_sin, REAL, 1, "sin", HEAVY),
    OPENCL(native_cos, REAL, 1, "cos", HEAVY), OPENCL(native_tan, REAL, 1, "tan", HEAVY),
    OPENCL(native_exp, REAL, 1, "exp", HEAVY), OPENCL(native_exp2, REAL, 1, "exp2", HEAVY),
    OPENCL(native_exp10, REAL, 1, "exp10", HEAVY), OPENCL(native_log, REAL, 1, "log", HEAVY),
    OPENCL(native_log2, REAL, 1, "log2", HEAVY), OPENCL(native_log10, REAL, 1, "log10", HEAVY),
    OPENCL(native_sqrt, REAL, 1, "sqrt", ROOT), OPENCL(native_rsqrt, REAL, 1, "rsqrt", ROOT),
    OPENCL(native_powr, REAL, 2, "pow", HEAVY), ONE(asinh, "asinh", HEAVY),
    ONE(acosh, "acosh", HEAVY), ONE(atanh, "atanh", HEAVY), OPENCL(asinpi, REAL, 1, NULL, BY_LANE),
    OPENCL(acospi, REAL, 1, NULL, BY_LANE), OPENCL(atanpi, REAL, 1, NULL, BY_LANE),
    OPENCL(sinpi, REAL, 1, NULL, BY_LANE), OPENCL(cospi, REAL, 1, NULL, BY_LANE),
    OPENCL(tanpi, REAL, 1, NULL, BY_LANE), ONE(erfc, NULL, BY_LANE),
    IN_C(lgamma, REAL, 1, NULL, BY_LANE), ONE(tgamma, NULL, BY_LANE), ONE(logb, NULL, BY_LANE),
    OPENCL(native_recip, REAL, 1, NULL, BY_LANE), OPENCL(half_recip, REAL, 1, NULL, BY_LANE),
    OPENCL(half_sin, REAL, 1, NULL, BY_LANE), OPENCL(half_cos, REAL, 1, NULL, BY_LANE),
    OPENCL(half_tan, REAL, 1, NULL, BY_LANE), OPENCL(half_exp, REAL, 1, NULL, BY_LANE),
    OPENCL(half_exp2, REAL, 1, NULL, BY_LANE), OPENCL(half_exp10, REAL, 1, NULL, BY_LANE),
    OPENCL(half_log, REAL, 1, NULL, BY_LANE), OPENCL(half_log2, REAL, 1, NULL, BY_LANE),
    OPENCL(half_log10, REAL, 1, NULL, BY_LANE), OPENCL(half_sqrt, REAL, 1, NULL, BY_LANE),
    OPENCL(half_rsqrt, REAL, 1, NULL, BY_LANE), OPENCL(atan2pi, REAL, 2, NULL, BY_LANE),
    OPENCL(powr, REAL, 2, NULL, BY_LANE), TWO(remainder, NULL, BY_LANE),
    IN_C(nextafter, REAL, 2, NULL, BY_LANE), OPENCL(maxmag, REAL, 2, NULL, BY_LANE),
    OPENCL(minmag, REAL, 2, NULL, BY_LANE), OPENCL(native_divide, REAL, 2, NULL, BY_LANE),
    OPENCL(half_divide, REAL, 2, NULL, BY_LANE), OPENCL(half_powr, REAL, 2, NULL, BY_LANE),
    OPENCL(min, NUMBER, 2, "min", LIGHT), OPENCL(max, NUMBER, 2, "max", LIGHT),
    OPENCL(clamp, NUMBER, 3, "clamp", LIGHT), OPENCL(popcount, INTEGER, 1, NULL, ROOT),
    OPENCL(clz, INTEGER, 1, NULL, ROOT), OPENCL(mul24, INTEGER, 2, NULL, ROOT),
    OPENCL(mul_hi, INTEGER, 2, NULL, ROOT), OPENCL(rotate, INTEGER, 2, NULL, ROOT),
    OPENCL(hadd, INTEGER, 2, NULL, ROOT), OPENCL(rhadd, INTEGER, 2, NULL, ROOT),
    OPENCL(add_sat, INTEGER, 2, NULL, ROOT), OPENCL(sub_sat, INTEGER, 2, NULL, ROOT),
    OPENCL(mad24, INTEGER, 3, NULL, ROOT), OPENCL(mad_hi, INTEGER, 3, NULL, ROOT),
    OPENCL(mad_sat, INTEGER, 3, NULL, ROOT), OPENCL(bitselect, INTEGER, 3, NULL, ROOT),
    OPENCL(abs, MAGNITUDE, 1, NULL, LIGHT), OPENCL(abs_diff, MAGNITUDE, 2, NULL, ROOT),
    OPENCL(pown, SCALED, 2, NULL, BY_LANE), OPENCL(rootn, SCALED, 2, NULL, BY_LANE),
    IN_C(ldexp, SCALED, 2, NULL, BY_LANE), IN_C(isnan, TEST, 1, "isnan", LIGHT),
    IN_C(isinf, TEST, 1, "isinf", LIGHT), IN_C(isfinite, TEST, 1, "isfinite", LIGHT),
    IN_C(isnormal, TEST, 1, NULL, ROOT), IN_C(signbit, TEST, 1, NULL, ROOT),
    OPENCL(isequal, TEST, 2, NULL, ROOT), OPENCL(isnotequal, TEST, 2, NULL, ROOT),
    IN_C(isgreater, TEST, 2, NULL, ROOT), IN_C(isgreaterequal, TEST, 2, NULL, ROOT),
    IN_C(isless, TEST, 2, NULL, ROOT), IN_C(islessequal, TEST, 2, NULL, ROOT),
    IN_C(islessgreater, TEST, 2, NULL, ROOT), OPENCL(isordered, TEST, 2, NULL, ROOT),
    IN_C(isunordered, TEST, 2, NULL, ROOT), OPENCL(select, SELECT, 3, NULL, LIGHT),
    OPENCL(fit_gene, GENE, 2, NULL, LIGHT), OPENCL(fit_int_gene, INT_GENE, 2, NULL, LIGHT),
    IN_C(fit_uniform, DRAW, 2, NULL, HEAVY), IN_C(fit_normal, DRAW, 2, NULL, HEAVY),
    IN_C(fit_shared_uniform, SHARED_DRAW, 2, NULL, HEAVY),
    IN_C(fit_shared_normal, SHARED_DRAW, 2, NULL, HEAVY),
};
/* clang-format on */

const builtin *fitcl_builtin_at(size_t index)
{
    return index < FITCL_COUNT_OF(builtins) ? &builtins[index] : NULL;
}

const builtin *fitcl_builtin_find(const char *name)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(builtins); i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return NULL;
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

/* Built-ins that C lacks, and arguments of mixed types. The test knows each column's value. */
#define FIT_COLUMNS 12

void fitness(fit_genome g, fit_real *score)
{
    fit_real x = fit_gene(g, 0), y = fit_gene(g, 1);
    int k = convert_int_rtn(x);
    score[0] = max(x, 0) + min(1, y) + clamp(x, -1, 1) + fmax(y, 0.5f);
    score[1] = sqrt(2) * x + pow(2, y) + M_PI;
    score[2] = mix(x, y, 0.25) + step(0, x) + smoothstep(-1, 1, y) + sign(x);
    score[3] = abs(k) + min(k, 1) + clamp(k, -1, 2) + popcount(k + 8) + mul24(k, 3);
    score[4] = pown(x, 3) + ldexp(y, k);
    score[5] = isnan(log(x)) ? 1 : isfinite(y) && signbit(y) ? 2 : 3;
    score[6] = asinh(x) + erfc(y) + cospi(x);
    score[7] = as_uint((float)x) >> 31;
    score[8] =
        select(1.0f, 2.0f, k) + convert_float(k) + select(0, x, y > 0) + (k < LONG_MAX ? 0 : 1);
    score[9] = mad(x, y, 1) + fma(x, x, y) + fdim(x, y) + copysign(2, x);
    score[10] = native_exp(x) + rsqrt(fabs(y) + 1) + degrees(x) + radians(y);
    score[11] = 0.1 * x;
}

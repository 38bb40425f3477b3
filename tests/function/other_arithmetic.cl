/* All that has the same bits on every device and is not in every_function.cl. */
#define FIT_COLUMNS 40

void fitness(fit_genome g, fit_real *score)
{
    fit_real x = fit_gene(g, 0), y = fit_gene(g, 1), product = x * y, series = 0;
    /* Once this is unrolled, both factors are constants. */
    for (int j = 1; j < 4; j++)
        series += (j + 0.1) * 0.7 + x;
    const fit_real results[FIT_COLUMNS] = {
        /* clang-format off */
        x / y, 1 / x, x / 3, x / -4 + y, sqrt(x), rsqrt(x), x * y + 1, 1 - x * y, product + x, series,
        fma(x, y, -product), mad(x, y, -product), floor(x), ceil(x), trunc(x), rint(x), fabs(x),
        sign(x), degrees(x), radians(x), fmin(x, y), fmax(x, y), min(x, y), max(x, y),
        clamp(x, -1, y), fdim(x, y), isnan(y) ? x : copysign(x, y), step(x, y), mix(x, y, 0.3),
        smoothstep(-1, y, x), remainder(x, y), ldexp(x, -100), nextafter(x, y), logb(x),
        isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * isnormal(x),
        (float)x / (float)y, fabs(x) < 1e18 ? (fit_real)(long)x : 0,
        fit_uniform(g, 0), fit_normal(g, 1), fit_shared_normal(g, 2)};
    /* clang-format on */
    for (int column = 0; column < FIT_COLUMNS; column++)
        score[column] = results[column];
}

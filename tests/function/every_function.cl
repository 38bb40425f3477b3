/* The functions of math.cl, in the order of the table in test_math.c. */
#define FIT_COLUMNS 31

void fitness(fit_genome g, fit_real *score)
{
    fit_real x = fit_gene(g, 0), y = fit_gene(g, 1);
    const fit_real results[] = {
        sin(x),      cos(x),      tan(x),     asin(x),   acos(x),    atan(x),     exp(x),
        exp2(x),     exp10(x),    expm1(x),   sinh(x),   cosh(x),    tanh(x),     erf(x),
        log(x),      log2(x),     log10(x),   log1p(x),  cbrt(x),    round(x),    pow(x, y),
        atan2(x, y), hypot(x, y), fmod(x, y), pow(x, 3), pow(x, -2), pow(x, 0.5), pow(x, 2.25),
        asinh(x),    acosh(x),    atanh(x)};
    for (int column = 0; column < FIT_COLUMNS; column++)
        score[column] = results[column];
}

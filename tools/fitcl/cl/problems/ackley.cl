/* A rippled plain with one deep hole; 0 at the origin. */
fit_real fitness(fit_genome g)
{
    fit_real squares = 0, waves = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        fit_real x = fit_gene(g, j);
        squares += x * x;
        waves += cos(6.283185307179586 * x);
    }
    fit_real hole = 1 - exp(-0.2 * sqrt(squares / FIT_GENES));
    fit_real ripples = 1 - exp(waves / FIT_GENES - 1);
    return 20 * hole + 2.718281828459045 * ripples;
}

/* Two sums over the genes. */
fit_real fitness(fit_genome g)
{
    const fit_real turn = 6.283185307179586, e = 2.718281828459045;
    fit_real squares = 0, ripples = 0;
    for (int j = 0; j < FIT_GENES; j++) {
        squares += fit_gene(g, j) * fit_gene(g, j);
        ripples += cos(turn * fit_gene(g, j));
    }
    return 20 + e - 20 * exp(-sqrt(squares / FIT_GENES) / 5) - exp(ripples / FIT_GENES);
}

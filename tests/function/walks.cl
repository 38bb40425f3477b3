/* Genes from BEHIND before the counter to AHEAD after it, from FIRST on. The sums are exact. */
fit_real fitness(fit_genome g)
{
    fit_real total = fit_gene(g, FIT_GENES - 1);
    COUNTER j;
    for (j = FIRST; j < FIT_GENES + 2; j++) {
        if (j % 5 == 3)
            continue;
        if (j >= BEHIND && j - BEHIND < FIT_GENES)
            total += fit_gene(g, j - BEHIND) * (j & 7);
        if (j + AHEAD >= 0 && j + AHEAD < FIT_GENES)
            total -= fit_int_gene(g, j + AHEAD) * (int)(j & 3);
        if (j == FIT_GENES)
            break;
    }
    return total;
}

/* Euler steps of the Lotka-Volterra equations: each waits for the last. */
fit_real fitness(fit_genome g)
{
    fit_real breeding = fit_gene(g, 0), hunting = fit_gene(g, 1);
    fit_real feeding = fit_gene(g, 2), starving = fit_gene(g, 3);
    fit_real hares = 1.0f, foxes = 1.0f, total = 0.0f;
    for (int day = 0; day < 500; day++) {
        fit_real more_hares = hares * (breeding - hunting * foxes);
        fit_real more_foxes = foxes * (feeding * hares - starving);
        hares += 0.001f * more_hares;
        foxes += 0.001f * more_foxes;
        total += (hares - 0.5f) * (hares - 0.5f);
    }
    return total;
}

/* A Duffing oscillator: a long chain of dependent steps, so the lanes in flight matter. */
fit_real fitness(fit_genome g)
{
    fit_real damping = fit_gene(g, 0), stiffness = fit_gene(g, 1), hardening = fit_gene(g, 2);
    fit_real position = fit_gene(g, 3), speed = 0.0f, energy = 0.0f;
    for (int step = 0; step < 400; step++) {
        speed -=
            0.01f * (damping * speed + position * (stiffness + hardening * position * position));
        position += 0.01f * speed;
        energy += position * position;
    }
    return energy;
}

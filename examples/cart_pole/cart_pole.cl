/*
 * A linear controller balances a pole on a cart; the score is the mean time that it stays up. All
 * individuals of a generation get the same starting angles, and each gets gusts of its own.
 */
#define EPISODES 64
#define STEPS 100
#define TICK 0.02

fit_real fitness(fit_genome g)
{
    fit_real seconds = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        fit_real place = 0, speed = 0, spin = 0, standing = 1;
        fit_real angle = 0.2 * fit_shared_uniform(g, episode) - 0.1;
        for (int tick = 0; tick < STEPS; tick++) {
            fit_real push = fit_gene(g, 0) * place + fit_gene(g, 1) * speed +
                            fit_gene(g, 2) * angle + fit_gene(g, 3) * spin;
            push = clamp(push, -10, 10) + fit_normal(g, episode * STEPS + tick);
            place += TICK * speed;
            speed += TICK * push;
            spin += TICK * (9.8 * sin(angle) - push * cos(angle));
            angle += TICK * spin;
            /* A select in place of `break` keeps all individuals in step. */
            standing = fabs(angle) < 0.2 && fabs(place) < 2.4 ? standing : 0;
            seconds += TICK * standing;
        }
    }
    return seconds / EPISODES;
}

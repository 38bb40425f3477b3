/*
 * A linear controller balances a pole on a cart; the score is the mean time that it stays up. All
 * individuals of a generation get the same starting angles, and each gets gusts of its own.
 */
#include <math.h>

#define EPISODES 64
#define STEPS 100
#define TICK 0.02f

float fitness(const float *x)
{
    float seconds = 0;
    for (int episode = 0; episode < EPISODES; episode++) {
        float place = 0, speed = 0, spin = 0, standing = 1;
        float angle = 0.2f * fit_shared_uniform(x, episode) - 0.1f;
        for (int tick = 0; tick < STEPS; tick++) {
            float push = x[0] * place + x[1] * speed + x[2] * angle + x[3] * spin;
            push = fminf(fmaxf(push, -10), 10) + fit_normal(x, episode * STEPS + tick);
            place += TICK * speed;
            speed += TICK * push;
            spin += TICK * (9.8f * sinf(angle) - push * cosf(angle));
            angle += TICK * spin;
            /* A select in place of `break` keeps all individuals in step. */
            standing = fabsf(angle) < 0.2f && fabsf(place) < 2.4f ? standing : 0;
            seconds += TICK * standing;
        }
    }
    return seconds / EPISODES;
}

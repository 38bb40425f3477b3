/* Reward of a linear cart-pole controller over a few episodes, each ending when the pole falls or
 * the cart leaves. */

#define EPISODES 3 /* start[EPISODES * 4] */
#define MAX_STEPS 200
#define GRAVITY 9.8f
#define CART_MASS 1.0f
#define POLE_MASS 0.1f
#define HALF_POLE 0.5f
#define MAX_FORCE 10.0f
#define DT 0.02f

static inline float fitness(const varying float *uniform x, uniform int n,
                            const uniform float start[])
{
    uniform const float total_mass = CART_MASS + POLE_MASS;
    float reward = 0.0f;

    for (uniform int ep = 0; ep < EPISODES; ep++) {
        float pos = start[4 * ep], vel = start[4 * ep + 1];
        float angle = start[4 * ep + 2], spin = start[4 * ep + 3];

        for (uniform int step = 0; step < MAX_STEPS; step++) {
            float force = x[0] * pos + x[1] * vel + x[2] * angle + x[3] * spin + x[4];
            if (force > MAX_FORCE)
                force = MAX_FORCE;
            else if (force < -MAX_FORCE)
                force = -MAX_FORCE;

            float s = sin(angle), c = cos(angle);
            float push = (force + POLE_MASS * HALF_POLE * spin * spin * s) / total_mass;
            float alpha = (GRAVITY * s - c * push) /
                          (HALF_POLE * (4.0f / 3.0f - POLE_MASS * c * c / total_mass));
            float accel = push - POLE_MASS * HALF_POLE * alpha * c / total_mass;

            pos += DT * vel;
            vel += DT * accel;
            angle += DT * spin;
            spin += DT * alpha;
            if (abs(pos) > 2.4f || abs(angle) > 0.21f)
                break;
            reward += 1.0f - 0.1f * abs(pos);
        }
    }
    return reward / EPISODES;
}

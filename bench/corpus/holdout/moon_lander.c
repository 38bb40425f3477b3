/* Cost of a lunar descent under an open-loop plan: a throttle and a tilt for every six seconds. */
#include <math.h>

#define MOON_G 1.62f
#define THRUST 4500.0f
#define EXHAUST_SPEED 3000.0f
#define DRY_MASS 900.0f
#define TICK 0.25f
#define TICKS_PER_PHASE 24

float fitness(const float *plan, int n)
{
    float range, height, vx, vy, fuel, throttle, tilt, accel;
    int tick, phase;

    range = -400.0f;
    height = 600.0f;
    vx = 15.0f;
    vy = -20.0f;
    fuel = 60.0f;

    for (tick = 0; height > 0.0f; tick++) {
        phase = tick / TICKS_PER_PHASE;
        if (2 * phase >= n || height > 800.0f)
            return 1000.0f + height; /* never came down */
        throttle = fuel > 0.0f ? plan[2 * phase] : 0.0f;
        tilt = plan[2 * phase + 1];
        if (throttle < 0.1f)
            throttle = 0.0f; /* the engine cannot burn so low */

        accel = throttle * THRUST / (DRY_MASS + fuel);
        vx += TICK * accel * sinf(tilt);
        vy += TICK * (accel * cosf(tilt) - MOON_G);
        range += TICK * vx;
        height += TICK * vy;
        fuel -= TICK * throttle * THRUST / EXHAUST_SPEED;
    }
    return 10.0f * hypotf(vx, vy) + 0.2f * fabsf(range) + (60.0f - fuel);
}

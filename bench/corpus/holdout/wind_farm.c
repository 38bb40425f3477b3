/* Power of a wind farm in a west wind, with Gaussian wakes that fade beyond a reach. */
#include <math.h>
#include <string.h>

#define TURBINES 30
#define ROTOR 80.0 /* metres across */
#define REACH (15 * ROTOR)
#define SPACING (2 * ROTOR)
#define SQR(v) ((v) * (v))

double fitness(const double *layout, int n)
{
    const double *east = layout, *north = layout + TURBINES;
    double deficit[TURBINES], crowding = 0.0, power = 0.0;
    size_t i, j;

    memset(deficit, 0, sizeof(deficit));
    for (i = 1; i < TURBINES; i++) {
        for (j = 0; j < i; j++) {
            double dx = east[i] - east[j], dy = north[i] - north[j];
            double distance = sqrt(SQR(dx) + SQR(dy));
            if (distance < REACH) {
                double width = 0.04 * fabs(dx) / ROTOR + 0.35;
                double centre = 1.0 - sqrt(1.0 - 0.8 / (8.0 * SQR(width)));
                double loss = centre * exp(-0.5 * SQR(dy / (width * ROTOR)));
                deficit[dx > 0.0 ? i : j] += SQR(loss);
                if (distance < SPACING)
                    crowding += 1.0 - distance / SPACING;
            }
        }
    }
    for (i = 0; i < TURBINES; i++) {
        double speed = 12.0 * fmax(0.0, 1.0 - sqrt(deficit[i]));
        power += 0.3 * speed * speed * speed;
    }
    return power - 200.0 * crowding;
}

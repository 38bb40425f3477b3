/* RMS error of the single-diode model of a solar cell, whose current is implicit in the voltage. */
#include <math.h>
#include <stddef.h>

#define POINTS 26

static const double boltzmann = 1.380649e-23, charge = 1.602177e-19, kelvin = 306.15;

double fitness(const double *p, size_t n, const double *volts, const double *amps)
{
    const double photo = p[0], saturation = p[1] * 1e-6, series = p[2], shunt = p[3];
    const double thermal = p[4] * boltzmann * kelvin / charge;
    double sse = 0;

    for (size_t k = 0; k < POINTS; k++) {
        double current = photo, change;
        unsigned tries = 0;
        do {
            double junction = volts[k] + current * series;
            double diode = saturation * exp(junction / thermal);
            double residual = photo - (diode - saturation) - junction / shunt - current;
            double slope = -diode * series / thermal - series / shunt - 1;
            change = residual / slope;
            current -= change;
        } while (fabs(change) > 1e-10 && ++tries < 100);
        sse += (current - amps[k]) * (current - amps[k]);
    }
    return sqrt(sse / POINTS);
}

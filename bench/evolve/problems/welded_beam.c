/* The welded beam as Coello (2000) poses it. The least cost that is published is 1.724852. */
#include <math.h>

#define FIT_COLUMNS 8

void fitness(const double *x, double *scores)
{
    const double load = 6000, overhang = 14, stretching = 30e6, shearing = 12e6;
    double weld = x[0], length = x[1], height = x[2], breadth = x[3];
    double middle = (weld + height) * (weld + height) / 4,
           reach = sqrt(length * length / 4 + middle);
    double direct = load / (sqrt(2) * weld * length);
    double twisting = load * (overhang + length / 2) * reach /
                      (2 * sqrt(2) * weld * length * (length * length / 12 + middle));
    double buckling = 4.013 * stretching * height * breadth * breadth * breadth /
                      (6 * overhang * overhang) *
                      (1 - height / (2 * overhang) * sqrt(stretching / (4 * shearing)));
    double bar = 0.04811 * height * breadth * (overhang + length);

    scores[0] = 1.10471 * weld * weld * length + bar;
    scores[1] =
        sqrt(direct * direct + direct * twisting * length / reach + twisting * twisting) - 13600;
    scores[2] = 6 * load * overhang / (breadth * height * height) - 30000;
    scores[3] = weld - breadth;
    scores[4] = 0.10471 * weld * weld + bar - 5;
    scores[5] = 0.125 - weld;
    scores[6] = 4 * load * pow(overhang, 3) / (stretching * pow(height, 3) * breadth) - 0.25;
    scores[7] = load - buckling;
}

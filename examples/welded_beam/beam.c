/*
 * A bar that is welded to a wall and carries a load at its end, as Deb and Srinivasan (2006) pose
 * it: the trade-off between its cost and how far it bends, within four limits. Inches and pounds.
 *
 *     fitcl evolve --fitness beam.c --variables variables.csv --objectives 2 --constraints 4 \
 *         --front front.csv --plot front.svg
 */
#include <math.h>

#define FIT_COLUMNS 6

void fitness(const double *x, int n, double *scores)
{
    (void)n;
    const double load = 6000, overhang = 14;
    double weld = x[0], length = x[1], height = x[2], breadth = x[3];

    double reach = sqrt((length * length + (weld + height) * (weld + height)) / 4);
    double inertia =
        sqrt(2) * weld * length * (length * length / 12 + (weld + height) * (weld + height) / 4);
    double direct = load / (sqrt(2) * weld * length);
    double twisting = load * (overhang + length / 2) * reach / inertia;
    double shear = sqrt(direct * direct + twisting * twisting + length * direct * twisting / reach);
    double bending = 6 * load * overhang / (breadth * height * height);
    double buckling = 64746.022 * (1 - 0.0282346 * height) * height * breadth * breadth * breadth;

    scores[0] = 1.10471 * weld * weld * length + 0.04811 * height * breadth * (overhang + length);
    scores[1] = 2.1952 / (breadth * height * height * height);
    scores[2] = shear / 13600 - 1;
    scores[3] = bending / 30000 - 1;
    scores[4] = weld - breadth;
    scores[5] = 1 - buckling / load;
}

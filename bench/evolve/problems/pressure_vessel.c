/*
 * Sandgren's (1990) pressure vessel, whose plates come in sixteenths of an inch. Yang and others
 * (2013) prove that its least cost is 6059.714335.
 */
#define FIT_COLUMNS 5

void fitness(const double *x, double *scores)
{
    const double pi = 3.14159265358979323846;
    double shell = x[0] / 16, head = x[1] / 16, radius = x[2], length = x[3];
    scores[0] = 0.6224 * shell * radius * length + 1.7781 * head * radius * radius +
                3.1661 * shell * shell * length + 19.84 * shell * shell * radius;
    scores[1] = 0.0193 * radius - shell;
    scores[2] = 0.00954 * radius - head;
    scores[3] = 1296000 - pi * radius * radius * (length + 4 * radius / 3);
    scores[4] = length - 240;
}

#include "model.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static double limit = 500; /* mm of rain in a day */

static double bounded(double value)
{
    return value > limit ? limit : value;
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    exit(1);
}

void read_catchment(Catchment *c, const char *path)
{
    char line[200];
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, sizeof line, file) || sscanf(line, "days %d", &c->days) != 1)
        die("cannot read %s\n", path);
    double **columns[] = {&c->rain,  &c->demand, &c->observed, &c->soil,
                          &c->quick, &c->slow,   &c->flow};
    for (int k = 0; k < 7; k++)
        *columns[k] = calloc(c->days + 1, sizeof(double));
    for (int day = 0; day < c->days && fgets(line, sizeof line, file); day++) {
        sscanf(line, "%lf,%lf,%lf", c->rain + day, c->demand + day, c->observed + day);
        c->rain[day] = bounded(c->rain[day]);
    }
    fclose(file);
}

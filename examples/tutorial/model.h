/* A model of how a river answers to the weather. */
#ifndef MODEL_H
#define MODEL_H

/* The model's parameters, which are the genes. */
enum { THAW, MELT_RATE, CAPACITY, SHAPE, DRYING, SEEPAGE, FLOOD_LEVEL, FAST, SLOW, GENES };

/* Water is in millimetres over the whole valley, and temperatures are in degrees Celsius. */
struct day {
    double rain, temperature, flow;
};

struct valley {
    double snow, soil, surface, ground;
};

extern struct day *record;
extern int days;
void read_record(void);

double flow_of_day(const double *x, struct valley *valley, const struct day *day);
double misfit(const double *x);

#endif

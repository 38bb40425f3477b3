#include "net.h"
#include <math.h>
#include <stdlib.h>

static double squash(double v)
{
    return tanh(v);
}
static double logistic(double v)
{
    return v < -40 ? 0 : 1 / (1 + exp(-v));
}

net *net_create(int inputs, int hidden)
{
    int weights = (inputs + 2) * hidden + 1;
    net *self = malloc(sizeof *self + (weights + hidden) * sizeof(double));
    if (!self)
        return NULL;
    *self =
        (net){inputs, hidden, weights, squash, logistic, (double *)((char *)self + sizeof *self)};
    self->level = self->weight + weights;
    for (int i = 0; i < weights; i++)
        self->weight[i] = rand() / (double)RAND_MAX - 0.5;
    return self;
}

double net_run(net *self, const double *input)
{
    const double *w = self->weight;
    for (int h = 0; h < self->hidden; h++) {
        double sum = *w++;
        for (int i = 0; i < self->inputs; i++)
            sum += *w++ * input[i];
        self->level[h] = self->inner(sum);
    }
    double sum = *w++;
    for (int h = 0; h < self->hidden; h++)
        sum += *w++ * self->level[h];
    return self->outer(sum);
}

/* Prospect-theory value of a long-short portfolio under a factor model, net of trading costs. */
#include <math.h>

#define ASSETS 24 /* loading[ASSETS], held[ASSETS] */
#define FACTORS 6
#define SCENARIOS 30
#define LOSS_AVERSION 2.25

double fitness(const double x[], int n, const double loading[][FACTORS],
               const double shock[][FACTORS], const double held[])
{
    double exposure[FACTORS];
    double gross, weight, trade, cost, gain, value;
    int i, k, s;

    gross = 0.0;
    for (i = 0; i < n; i++)
        gross += fabs(x[i]);
    for (k = 0; k < FACTORS; k++)
        exposure[k] = 0.0;

    cost = 0.0;
    for (i = 0; i < n; i++) {
        weight = x[i] / gross;
        trade = weight - held[i];
        if (trade >= 0.0)
            cost += 0.001 * trade + 0.01 * pow(trade, 1.5);
        else
            cost += -0.0015 * trade + 0.012 * pow(-trade, 1.6);
        if (weight < 0.0)
            cost -= 0.004 * weight; /* the fee for borrowing */
        for (k = 0; k < FACTORS; k++)
            exposure[k] += weight * loading[i][k];
    }

    value = 0.0;
    for (s = 0; s < SCENARIOS; s++) {
        gain = -cost;
        for (k = 0; k < FACTORS; k++)
            gain += exposure[k] * shock[s][k];
        if (gain > 0.0)
            value += pow(log(1.0 + gain), 0.88);
        else
            value -= LOSS_AVERSION * pow(-gain, 0.92);
    }
    return -value / SCENARIOS;
}

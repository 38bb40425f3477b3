/* Final equity, discounted by drawdown, of a moving-average crossover with stop-loss, take-profit
 * and cool-down. */
#include <math.h>
#include <stdbool.h>

#define DAYS 1000 /* price[DAYS] */
#define FEE 0.001

double fitness(const double *x, int n, const double *price)
{
    int fast = (int)x[0], slow = (int)x[1], cooldown = (int)x[2];
    double band = x[3], stop = x[4], take = x[5], stake = x[6];
    double fast_sum = 0.0, slow_sum = 0.0;
    double cash = 10000.0, shares = 0.0, entry = 0.0, high = 0.0;
    double peak = cash, drawdown = 0.0;
    bool in_market = false;
    int wait = 0, trades = 0;

    for (int t = 0; t < DAYS; t++) {
        double p = price[t];
        fast_sum += p;
        slow_sum += p;
        if (t >= fast)
            fast_sum -= price[t - fast];
        if (t < slow)
            continue;
        slow_sum -= price[t - slow];

        double signal = (fast_sum / fast) / (slow_sum / slow) - 1.0;
        if (in_market) {
            if (p > high)
                high = p;
            bool stopped = p < high * (1.0 - stop);
            if (stopped || p > entry * (1.0 + take) || signal < -band) {
                cash += shares * p * (1.0 - FEE);
                shares = 0.0;
                in_market = false;
                if (stopped)
                    wait = cooldown;
            }
        } else if (wait > 0) {
            wait--;
        } else if (signal > band) {
            shares = floor(stake * cash / p);
            cash -= shares * p * (1.0 + FEE);
            entry = high = p;
            in_market = true;
            trades++;
        }

        double equity = cash + shares * p;
        if (equity > peak)
            peak = equity;
        else if (1.0 - equity / peak > drawdown)
            drawdown = 1.0 - equity / peak;
    }
    if (trades == 0)
        return 0.0;
    return (cash + shares * price[DAYS - 1]) * (1.0 - drawdown);
}

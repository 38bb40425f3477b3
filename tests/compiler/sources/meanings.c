/* Initialisers, bytes and addresses, a column for each habit. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define FIT_COLUMNS 12

typedef struct settings {
    double rate;
    int counts[3];
} settings;

typedef struct curve {
    int count;
    double knots[];
} curve;

static const curve ramp = {3, {0.5, 1.5, 4}};
static double stack[2];
static int top;

static int digit(double gene)
{
    return (int)fabs(gene);
}

static double pop(void)
{
    return stack[--top];
}

static double minus(double left, double right)
{
    return left - right;
}

static double plus(double left, double right)
{
    return left + right;
}

static const char *side(double gene)
{
    return gene > 2 ? "high" : "low";
}

static double overridden(const double *x)
{
    settings made = {.rate = x[1], .counts = {1, 2, 3}, .rate = 0.5, .counts = {digit(x[0])}};
    settings again = {.counts[0] = digit(x[1]), .counts = {4, 5, 6}};
    return made.rate + made.counts[digit(x[2]) % 3] + 10 * again.counts[digit(x[3]) % 3];
}

static double copied_with_its_tail(const double *x)
{
    size_t bytes = sizeof(curve) + 4 * sizeof(double);
    curve *from = malloc(bytes), *to = calloc(1, bytes);
    from->count = 4;
    memcpy(from->knots, x, 4 * sizeof *x);
    memcpy(to, from, bytes);
    double knot = to->knots[digit(x[0]) % to->count];
    free(from);
    free(to);
    return knot;
}

static double cleared_from_a_member(const double *x)
{
    settings made = {x[0], {1, 2, 3}};
    memset(&made.counts[1], 0, sizeof made - offsetof(settings, counts[1]));
    return made.rate + made.counts[digit(x[1]) % 3];
}

static int distinct_keys(const double *x)
{
    struct {
        char kind;
        int size;
    } seen[4], now;
    int count = 0;
    for (int i = 0; i < 4; i++) {
        memset(&now, 0, sizeof now);
        now.kind = (char)(digit(x[i]) % 2);
        now.size = x[i] > 4;
        int j = 0;
        while (j < count && memcmp(&seen[j], &now, sizeof now) != 0)
            j++;
        if (j == count)
            memcpy(&seen[count++], &now, sizeof now);
    }
    return count;
}

static uint32_t bits_of_a_member(const double *x)
{
    struct {
        int id;
        float weight;
    } items[4];
    for (int i = 0; i < 4; i++)
        items[i].id = i, items[i].weight = (float)x[i];
    uint32_t bits;
    memcpy(&bits, &items[digit(x[0]) % 4].weight, sizeof bits);
    return bits;
}

static int overlaps(const double *x)
{
    double left[4] = {x[0]}, right[4] = {x[1]};
    const double *chosen = x[2] > 2 ? left + 1 : right;
    return chosen < left + 4 && left < chosen + 3;
}

void fitness(const double *x, int n, double *s)
{
    double (*chosen)(double, double) = x[0] > 2 ? plus : minus;
    const unsigned lag = 1 + (unsigned)digit(x[0]) % 3;
    const struct {
        unsigned long word : 32, wide : 40;
    } fields = {(unsigned long)digit(x[0]), (unsigned long)digit(x[1])};
    stack[top++] = x[0];
    stack[top++] = x[1];
    s[0] = minus(pop(), pop());
    s[1] = (double)(fields.word - 5) + (double)(fields.wide - 5) * 8;
    s[2] = overridden(x);
    s[3] = ramp.knots[digit(x[0]) % ramp.count];
    s[4] = copied_with_its_tail(x);
    s[5] = cleared_from_a_member(x);
    s[6] = distinct_keys(x);
    s[7] = bits_of_a_member(x);
    s[8] = (chosen == plus) + 2 * (chosen == minus);
    s[9] = side(x[0]) == side(x[1]);
    s[10] = overlaps(x);
    s[11] = *(x + n - lag);
}

#include "evolve/standing.h"

#include "base/element.h"
#include "base/type.h"

#include <math.h>
#include <string.h>

static const uint64_t SIGN = UINT64_C(1) << 63;

/* Keys rise with the value. No finite double has the key 0 or STANDING_NON_FINITE. */
static uint64_t key_of_real(double value)
{
    uint64_t bits;
    value += 0.0; /* -0 and 0 are one score */
    memcpy(&bits, &value, sizeof bits);
    return !isfinite(value) ? STANDING_NON_FINITE : bits & SIGN ? ~bits : bits | SIGN;
}

static inline uint64_t key_at(fitcl_type type, const void *scores, size_t index)
{
    if (type == FITCL_I64 || type == FITCL_U64)
        return ((const uint64_t *)scores)[index] ^ (type == FITCL_I64 ? SIGN : 0);
    return key_of_real(fitcl_element_value(type, scores, index));
}

/* A long double holds every 64-bit integer and every double. */
static long double value_of_key(fitcl_type type, uint64_t key)
{
    if (type == FITCL_U64)
        return key;
    if (type == FITCL_I64)
        return (int64_t)(key ^ SIGN);
    uint64_t bits = key & SIGN ? key ^ SIGN : ~key;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t ranking_cost(const ranking *self, const void *scores, size_t index)
{
    uint64_t key = key_at(self->type, scores, index);
    return self->maximize ? ~key : key;
}

static standing rank_one(const ranking *self, const void *scores, size_t first)
{
    uint64_t objective = key_at(self->type, scores, first), checked = objective;
    if (fitcl_type_is_real(self->type)) {
        for (size_t column = 1; column < self->columns && checked != STANDING_NON_FINITE; column++)
            checked = key_at(self->type, scores, first + column);
        if (checked == STANDING_NON_FINITE)
            return (standing){STANDING_NON_FINITE, STANDING_NON_FINITE, 0};
    }
    standing ranked = {.cost = self->maximize ? ~objective : objective};
    if (self->constrained) {
        uint64_t load = key_at(self->type, scores, first + 1);
        if (value_of_key(self->type, load) > self->constraint_limit)
            ranked.violation = load == 0 ? 1 : load == STANDING_NON_FINITE ? load - 1 : load;
    }
    return ranked;
}

void ranking_apply(const ranking *self, const void *scores, size_t count, standing *standings)
{
    for (size_t i = 0; i < count; i++)
        standings[i] = rank_one(self, scores, i * self->columns);
}

static long double exact_objective(const ranking *self, standing individual)
{
    if (individual.violation)
        return NAN;
    return value_of_key(self->type, self->maximize ? ~individual.cost : individual.cost);
}

double ranking_objective(const ranking *self, standing individual)
{
    return (double)exact_objective(self, individual);
}

bool ranking_reaches(const ranking *self, standing individual, double target)
{
    /* A score that was printed and is given back as the target must count as reached. */
    if (self->type == FITCL_F32)
        target = (float)target;
    long double objective = exact_objective(self, individual);
    return self->maximize ? objective >= target : objective <= target;
}

uint64_t ranking_least_miss(const ranking *self, double target)
{
    uint64_t low = 0, high = isnan(target) ? 0 : UINT64_MAX;
    while (low < high) {
        standing middle = {.cost = low + (high - low) / 2};
        /* The keys beyond those of the infinities stand for NaNs. */
        if (isnan(exact_objective(self, middle)) ? middle.cost < SIGN
                                                 : ranking_reaches(self, middle, target))
            low = middle.cost + 1;
        else
            high = middle.cost;
    }
    return low;
}

uint64_t ranking_least_overload(const ranking *self)
{
    /* As a float32 the limit would be rounded, and its keys are those of doubles. */
    ranking loads = {.type = self->type == FITCL_F32 ? FITCL_F64 : self->type};
    return ranking_least_miss(&loads, self->constraint_limit);
}

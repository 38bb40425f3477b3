/*
 * Whether two passes of a loop may meet at an element. An index is `stride` times the number of the
 * pass, plus what all passes share, plus a rest of which a range and a common divisor are known.
 * Rows are told apart by that range, and columns by that divisor.
 */
#include "compiler/gpu/dependence.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ACCESSES = 96, FARTHEST_TRIED = 1 << 14 };

typedef struct comparison {
    const loop_facts *facts;
    const instruction *loop;
    const pass_count *count;
    bool trusts_bounds;
} comparison;

/* The first index less the second, for passes that are some distance apart. */
typedef struct difference {
    double stride, farthest; /* the distance is at most `farthest` */
    double low, high;        /* of the rest */
    int64_t divisor;         /* 0 while there is no rest */
} difference;

static void add_rest(difference *apart, const linear_term *term, int64_t factor)
{
    double first = (double)factor * (double)term->within.low,
           second = (double)factor * (double)term->within.high;
    apart->low += fmin(first, second);
    apart->high += fmax(first, second);
    apart->divisor = fitcl_common_divisor(apart->divisor, factor);
}

static linear_term *term_for(linear_sum *sum, const instruction *value)
{
    for (size_t i = 0; i < sum->count; i++)
        if (sum->terms[i].value == value)
            return &sum->terms[i];
    return NULL;
}

/* Takes a term of the first sum against the same of the second, or else adds it to the rest. */
static void subtract(const comparison *self, difference *apart, const linear_term *term,
                     linear_term *other)
{
    const loop_counter *counter = fitcl_counter_at(self->count, term->value);
    bool counts = counter && counter->read == term->value &&
                  ((counter->never_wraps && self->trusts_bounds) ||
                   fitcl_width(term->value->type) >= sizeof(int32_t));
    if (!other || other->factor != term->factor ||
        (!counts && fitcl_is_within(term->value, self->loop))) {
        add_rest(apart, term, term->factor);
        return;
    }
    other->factor = 0;
    if (!counts)
        return;
    apart->stride += (double)term->factor * (double)counter->step;
    double span = fmax((double)term->within.high - (double)other->within.low,
                       (double)other->within.high - (double)term->within.low);
    bool may_come_round =
        !counter->never_wraps && self->count->most * (double)llabs(counter->step) >= 0x1p32;
    if (self->trusts_bounds && !may_come_round)
        apart->farthest = fmin(apart->farthest, floor(span / (double)llabs(counter->step)));
}

/* A row's place in a ring, as in `t & 1`, where the rest of the index stays within that row. */
static const linear_term *ring_row_of(const comparison *self, const linear_sum *sum)
{
    for (const linear_term *each = sum->terms; each < sum->terms + sum->count; each++) {
        const instruction *row = each->value;
        const bounds column = fitcl_bounds_without(sum, row);
        if (row->op == OP_AND && fitcl_is_constant(row->operands[1]) &&
            !fitcl_is_within(row, self->loop) && column.low >= 0 && column.high < each->factor)
            return each;
    }
    return NULL;
}

static bool are_other_rows(const linear_term *first, const linear_term *second)
{
    if (!first || !second || first->factor != second->factor ||
        !fitcl_same(first->value->operands[1], second->value->operands[1]))
        return false;
    const linear_sum one = fitcl_value_as_sum(first->value->operands[0]),
                     two = fitcl_value_as_sum(second->value->operands[0]);
    uint32_t mask = (uint32_t)first->value->operands[1]->integer;
    return one.count == 1 && two.count == 1 && one.terms->value == two.terms->value &&
           one.terms->factor == two.terms->factor && !(mask & (mask + 1)) &&
           (uint32_t)(one.constant - two.constant) & mask;
}

static bool may_meet(const comparison *self, const instruction *first, const instruction *second)
{
    const bounds_at *known = self->facts->bounds;
    const bounds one = known[first->position].operands[INDEX],
                 two = known[second->position].operands[INDEX];
    if (fitcl_accessed_type(first) != fitcl_accessed_type(second) ||
        (self->trusts_bounds && (one.high < two.low || two.high < one.low)))
        return false;
    linear_sum left = fitcl_index_as_sum(first, known), right = fitcl_index_as_sum(second, known);
    if (self->trusts_bounds && are_other_rows(ring_row_of(self, &left), ring_row_of(self, &right)))
        return false;
    difference apart = {.farthest = self->count->most - 1};
    for (const linear_term *each = left.terms; each < left.terms + left.count; each++)
        subtract(self, &apart, each, term_for(&right, each->value));
    for (const linear_term *each = right.terms; each < right.terms + right.count; each++)
        add_rest(&apart, each, -each->factor);
    double offset = (double)(left.constant - right.constant),
           reach = fabs(offset) + fmax(fabs(apart.low), fabs(apart.high));
    /* The sums are right only up to multiples of 2^32. */
    if ((apart.divisor && !self->trusts_bounds) ||
        fabs(apart.stride) * apart.farthest + reach >= 0x1p32)
        return true;
    double farthest = apart.stride != 0 ? fmin(apart.farthest, reach / fabs(apart.stride)) : 1;
    if (farthest > FARTHEST_TRIED)
        return true;
    for (int distance = -(int)farthest; distance <= (int)farthest; distance++) {
        double rest = -(apart.stride * distance + offset);
        if (distance && rest >= apart.low && rest <= apart.high &&
            (!apart.divisor || (int64_t)rest % apart.divisor == 0))
            return true;
    }
    return false;
}

bool fitcl_passes_collide(const loop_facts *facts, const instruction *loop, const object *array,
                          bool trusts_bounds)
{
    const comparison self = {facts, loop, facts->counts[loop->position], trusts_bounds};
    const instruction *accesses[MOST_ACCESSES];
    size_t count = 0;
    FOR_EACH_WITHIN (at, loop) {
        if (at->object != array || !fitcl_is_access(at))
            continue;
        if (count == MOST_ACCESSES)
            return true;
        accesses[count++] = at;
        for (size_t i = 0; i < count; i++)
            if ((at->op == OP_STORE || accesses[i]->op == OP_STORE) &&
                may_meet(&self, accesses[i], at))
                return true;
    }
    return false;
}

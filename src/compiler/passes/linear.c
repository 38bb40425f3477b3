/* Takes an index apart into a constant and multiples of the values that it is made of. */
#include "compiler/passes/passes.h"

#include <stdlib.h>

enum { DEEPEST_SUM = 10 };

typedef struct splitter {
    const bounds_at *known;
    linear_sum sum;
} splitter;

static bool is_wide(const instruction *value)
{
    return fitcl_is_whole(value->type) && fitcl_width(value->type) >= sizeof(int32_t);
}

/* What operand `which` counts for in `at`; 0 where `at` is no sum of multiples. */
static int64_t factor_of(const instruction *at, size_t which)
{
    const instruction *second = at->operands[1];
    bool is_scaled = second && fitcl_is_constant(second) && !which;
    switch (at->op) {
    case OP_CONVERT:
        return fitcl_is_whole(at->operands[0]->type);
    case OP_ADD:
        return 1;
    case OP_SUBTRACT:
        return which ? -1 : 1;
    case OP_NEGATE:
        return -1;
    case OP_MULTIPLY:
        return is_scaled ? (int32_t)second->integer : 0;
    case OP_SHIFT_LEFT:
        return is_scaled && (uint64_t)second->integer < 31 ? (int64_t)1 << second->integer : 0;
    default:
        return 0;
    }
}

/* Adds an operand of `user`. False if there is no room for it. */
static bool add(splitter *self, const instruction *user, size_t which, int64_t factor, int depth)
{
    const instruction *value = user->operands[which];
    linear_sum *sum = &self->sum;
    if (fitcl_is_constant(value)) {
        sum->constant = (int32_t)(uint32_t)(sum->constant + factor * (int32_t)value->integer);
        return true;
    }
    int64_t first = depth && is_wide(value) ? factor * factor_of(value, 0) : 0;
    if (first && llabs(first) <= INT32_MAX) {
        int64_t second = value->operands[1] ? factor * factor_of(value, 1) : 0;
        return add(self, value, 0, first, depth - 1) &&
               (!second || add(self, value, 1, second, depth - 1));
    }
    size_t i = 0;
    while (i < sum->count && sum->terms[i].value != value)
        i++;
    if (i == MOST_TERMS)
        return false;
    if (i == sum->count)
        sum->terms[sum->count++] = (linear_term){
            value, 0, self->known ? self->known[user->position].operands[which] : (bounds){0}};
    sum->terms[i].factor += factor;
    return true;
}

linear_sum fitcl_index_as_sum(const instruction *access, const bounds_at *known)
{
    splitter self = {.known = known};
    if (!add(&self, access, INDEX, 1, DEEPEST_SUM)) {
        self.sum = (linear_sum){0};
        add(&self, access, INDEX, 1, 0);
    }
    return self.sum;
}

linear_sum fitcl_value_as_sum(instruction *value)
{
    return fitcl_index_as_sum(&(instruction){.operands = {value}}, NULL);
}

bounds fitcl_bounds_without(const linear_sum *sum, const instruction *left_out)
{
    bounds rest = {sum->constant, sum->constant};
    for (const linear_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        if (!fitcl_is_modest(term))
            return (bounds){INT32_MIN, INT32_MAX};
        int64_t factor = term->value == left_out ? 0 : term->factor;
        rest.low += factor * (factor > 0 ? term->within.low : term->within.high);
        rest.high += factor * (factor > 0 ? term->within.high : term->within.low);
    }
    return rest;
}

instruction *fitcl_compute_sum(program *code, const linear_sum *sum)
{
    instruction *total = fitcl_int(code, 0);
    for (const linear_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        instruction *value = fitcl_convert(code, (instruction *)term->value, FITCL_I32);
        total =
            fitcl_binary(code, OP_ADD, fitcl_with(code, OP_MULTIPLY, value, term->factor), total);
    }
    return fitcl_with(code, OP_ADD, total, sum->constant);
}

bool fitcl_is_modest(const linear_term *term)
{
    int64_t most = INT32_MAX / (2 * MOST_TERMS) / (llabs(term->factor) + !term->factor);
    return term->within.low >= -most && term->within.high <= most;
}

int64_t fitcl_common_divisor(int64_t a, int64_t b)
{
    return b ? fitcl_common_divisor(b, a % b) : llabs(a);
}

/*
 * Reducing term() over rows, in an order that depends only on their number. FIT_REDUCTIONS lists
 * the reduction of each of the FIT_SCORES columns, or one for all. A NaN always reaches the result.
 * FIT_LOWEST and FIT_HIGHEST are the limits of FIT_RESULT.
 *
 * Under FIT_REJECTS there is one more column, which is positive where a guard has failed. Such an
 * individual gets FIT_FAULT_SCORE in all the others.
 */
/* Integer scores are never NaN, and Oclgrind would print a warning that says so. */
#pragma clang diagnostic ignored "-Wtautological-compare"

#define FIT_SUM 0
#define FIT_MEAN 1
#define FIT_MIN 2
#define FIT_MAX 3

#define FIT_TOTALS (FIT_SCORES + FIT_REJECTS)

constant int fit_reductions[] = {FIT_REDUCTIONS};

static inline int fit_reduction(int column)
{
    if (FIT_REJECTS && column == FIT_SCORES)
        return FIT_MAX;
    return fit_reductions[sizeof fit_reductions == sizeof(int) ? 0 : column];
}

static inline fit_totals fit_neutral(int column)
{
    int reduction = fit_reduction(column);
    return (fit_totals)((FIT_RESULT)(reduction == FIT_MIN   ? FIT_HIGHEST
                                     : reduction == FIT_MAX ? FIT_LOWEST
                                                            : 0));
}

static inline __attribute__((always_inline)) fit_totals fit_combine(int column, fit_totals total,
                                                                    fit_totals value)
{
    if (fit_reduction(column) == FIT_MIN)
        return value < total || value != value ? value : total;
    if (fit_reduction(column) == FIT_MAX)
        return value > total || value != value ? value : total;
    return total + value;
}

/* Knuth's two-sum: `lost` gathers what the additions round away. */
static inline __attribute__((always_inline)) void fit_accumulate(int column, fit_totals *total,
                                                                 fit_totals *lost, fit_totals value)
{
    fit_totals sum = fit_combine(column, *total, value);
    if (fit_reduction(column) <= FIT_MEAN) {
        fit_totals added = sum - *total;
        *lost += (*total - (sum - added)) + (value - added);
    }
    *total = sum;
}

/* An infinite total leaves a NaN in `lost`. */
static inline __attribute__((always_inline)) fit_totals fit_settled(fit_totals total,
                                                                    fit_totals lost)
{
    return lost == lost ? total + lost : total;
}

/* The last stage of term(): a work-item reduces one column of one individual over its blocks. */
#pragma OPENCL FP_CONTRACT OFF

#define fit_totals FIT_RESULT
#include <fitcl/function_total.cl>
#include <fitcl/math_division.cl>

static inline fit_totals fit_mean(fit_totals total, uint rows)
{
    bool is_narrow = sizeof total == sizeof(float), is_real = (fit_totals)1 / 2 != 0;
    if (is_narrow && is_real)
        return (fit_totals)fitcl_float_quotient((float)total, (float)rows);
    return total / rows;
}

static inline fit_totals fit_over_blocks(global const fit_totals *partials, uint count, uint blocks,
                                         int column)
{
    fit_totals total = fit_neutral(column), lost = 0;
    for (uint block = 0; block < blocks; block++)
        fit_accumulate(column, &total, &lost, partials[(ulong)block * count * FIT_TOTALS + column]);
    return fit_settled(total, lost);
}

kernel void fit_finish(global const fit_totals *fit_partials, uint count, uint blocks, uint rows,
#if FIT_REJECTS
                       global uchar *faulted,
#endif
                       global fit_totals *fitness)
{
    size_t individual = get_global_id(0) / FIT_SCORES;
    int column = get_global_id(0) % FIT_SCORES;
    if (individual >= count)
        return;
    fit_partials += individual * FIT_TOTALS;
    fit_totals total = fit_over_blocks(fit_partials, count, blocks, column);
    total = fit_reduction(column) == FIT_MEAN ? fit_mean(total, rows) : total;
#if FIT_REJECTS
    bool has_failed = fit_over_blocks(fit_partials, count, blocks, FIT_SCORES) > 0;
    total = has_failed ? FIT_FAULT_SCORE : total;
    if (column == 0)
        faulted[individual] = has_failed;
#endif
    fitness[get_global_id(0)] = total;
}

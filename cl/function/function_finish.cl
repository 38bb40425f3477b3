/* The last stage of term(): a work-item reduces one column of one individual over its blocks. */
#define fit_totals FIT_RESULT
#include <fitcl/function_total.cl>

kernel void fit_finish(global const fit_totals *fit_partials, uint count, uint blocks, uint rows,
                       global fit_totals *fitness)
{
    size_t individual = get_global_id(0) / FIT_SCORES;
    int column = get_global_id(0) % FIT_SCORES;
    if (individual >= count)
        return;
    fit_totals total = fit_neutral(column), lost = 0;
    for (uint block = 0; block < blocks; block++)
        fit_accumulate(column, &total, &lost,
                       fit_partials[((ulong)block * count + individual) * FIT_SCORES + column]);
    total = fit_settled(total, lost);
    fitness[get_global_id(0)] = fit_reduction(column) == FIT_MEAN ? total / rows : total;
}

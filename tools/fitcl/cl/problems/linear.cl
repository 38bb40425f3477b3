/* One row's squared error. The genes are an intercept, then a coefficient for each input. */
fit_real term(fit_genome g, int row, global const fit_real *targets, global const fit_real *inputs)
{
    fit_real prediction = fit_gene(g, 0);
    for (int j = 1; j < FIT_GENES; j++)
        prediction += fit_gene(g, j) * inputs[row * inputs_cols + j - 1];
    fit_real error = prediction - targets[row];
    return error * error;
}

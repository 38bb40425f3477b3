/* One row's squared error. The genes are an intercept, then a coefficient for each input. */
REAL term(const REAL *x, int n, int row, const REAL *targets, const REAL *inputs)
{
    REAL prediction = x[0];
    for (int j = 1; j < n; j++)
        prediction += x[j] * inputs[row * inputs_cols + j - 1];
    REAL error = prediction - targets[row];
    return error * error;
}

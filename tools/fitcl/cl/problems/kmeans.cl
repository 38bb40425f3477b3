/* One point's squared distance to the nearest centroid. The genes are the centroids in turn. */
fit_real term(fit_genome g, int row, global const fit_real *points)
{
    fit_real nearest = INFINITY;
    for (int first = 0; first < FIT_GENES; first += points_cols) {
        fit_real square = 0;
        for (int j = 0; j < points_cols; j++) {
            fit_real offset = fit_gene(g, first + j) - points[row * points_cols + j];
            square += offset * offset;
        }
        /* Unlike fmin, this lets a NaN gene show in the score. */
        nearest = square < nearest || square != square ? square : nearest;
    }
    return nearest;
}

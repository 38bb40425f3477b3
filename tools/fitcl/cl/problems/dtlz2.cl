/*
 * FIT_COLUMNS objectives, which the host defines, with the unit sphere as their front. The first
 * FIT_COLUMNS - 1 genes are angles; the others widen the sphere unless they are 0.5.
 */
void fitness(fit_genome g, fit_real *score)
{
    fit_real radius = 1;
    for (int j = FIT_COLUMNS - 1; j < FIT_GENES; j++) {
        fit_real offset = fit_gene(g, j) - 0.5;
        radius += offset * offset;
    }
    for (int j = 0; j < FIT_COLUMNS - 1; j++) {
        fit_real angle = 1.5707963267948966 * fit_gene(g, j);
        score[FIT_COLUMNS - 1 - j] = radius * sin(angle);
        radius *= cos(angle);
    }
    score[0] = radius;
}

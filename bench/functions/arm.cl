/* A planar arm's distance from a target, and its heading: sin, cos, atan2 and hypot. */
fit_real fitness(fit_genome g)
{
    fit_real angle = 0, x = 0, y = 0, total = 0;
    for (int joint = 0; joint < FIT_GENES; joint++) {
        angle += fit_gene(g, joint);
        x += cos(angle);
        y += sin(angle);
        total += hypot(x - 3, y - 1) + fabs(atan2(y, x + 50));
    }
    return total;
}

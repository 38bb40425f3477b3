/* Scores a range of individuals with one port, one to a lane. meson.build gives the macros. */
#include CORPUS_FILE

export void CORPUS_SYMBOL(const uniform CORPUS_GENE genomes[], uniform CORPUS_SCORE scores[],
                          uniform int from, uniform int to, const uniform CORPUS_TABLE_0 table_0[],
                          const uniform CORPUS_TABLE_1 table_1[],
                          const uniform CORPUS_TABLE_2 table_2[])
{
    /* clang-format off */
    foreach (i = from ... to) {
        /* clang-format on */
        CORPUS_GENE x[CORPUS_GENES];
        for (uniform int j = 0; j < CORPUS_GENES; j++)
            x[j] = genomes[i * CORPUS_GENES + j];
        scores[i] = fitness(x, CORPUS_GENES CORPUS_TABLES);
    }
}

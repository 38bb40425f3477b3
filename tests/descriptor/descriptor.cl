typedef float real;
typedef struct {
    int a, b, c;
} triple;

kernel void score(global const float *genomes, uint count, global const float *weights,
                  local real *work, constant int *table, triple offsets, global float *scores)
{
    size_t i = get_global_id(0);
    work[get_local_id(0)] = weights[0] * table[0] + offsets.c;
    if (i < count)
        scores[i] = genomes[i] + work[get_local_id(0)];
}

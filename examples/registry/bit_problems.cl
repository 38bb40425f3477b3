/* Three ways to score a string of bits, a byte each. More is better, and FIT_GENES is the most. */

kernel void ones(global const uchar *genomes, uint count, global int *scores)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    int sum = 0;
    for (int j = 0; j < FIT_GENES; j++)
        sum += genomes[i * FIT_GENES + j];
    scores[i] = sum;
}

kernel void leading_ones(global const uchar *genomes, uint count, global int *scores)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    int length = 0;
    while (length < FIT_GENES && genomes[i * FIT_GENES + length])
        length++;
    scores[i] = length;
}

kernel void matches(global const uchar *genomes, uint count, global const uchar *pattern,
                    global int *scores)
{
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    int sum = 0;
    for (int j = 0; j < FIT_GENES; j++)
        sum += genomes[i * FIT_GENES + j] == pattern[j];
    scores[i] = sum;
}

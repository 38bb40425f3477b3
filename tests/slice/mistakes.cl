/* Sums each genome by way of local memory and scratch. A gene of individual 5 picks a mistake. */
typedef int number;

kernel void sum(global const int *genomes, local number *parts, global int *copies,
                global int *sums, global int *firsts)
{
    int i = get_group_id(0), item = get_local_id(0), mistake = i == 5 ? genomes[i * FIT_GENES] : 0;
    parts[item + (mistake == 1 ? FIT_GENES : 0)] = genomes[i * FIT_GENES + item];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item != 0)
        return;
    if (mistake != 2)
        copies[i] = 0;
    for (int j = 0; j < FIT_GENES; j++)
        copies[i] += parts[j];
    if (mistake != 3)
        sums[i] = copies[i];
    if (mistake != 4)
        firsts[i] = parts[0];
    if (mistake == 5)
        sums[get_num_groups(0)] = 1;
    if (mistake == 6)
        copies[-2] = 1;
}

/* A merge sort of each island's keys. */

/* Writes `first` to before `end` of what comes from merging the pairs of runs of `width` keys. */
INLINE void merge(global const ulong *from, global ulong *to, uint count, uint width, uint first,
                  uint end)
{
    uint start = first & ~(2 * width - 1);
    uint middle = min(start + width, count), stop = min(middle + width, count);
    /* Of the keys before `first`, those up to `left` came from the left run. */
    uint left = start + sub_sat(first - start, stop - middle), most = min(first, middle);
    while (left < most) {
        uint probe = (left + most) / 2;
        if (from[probe] < from[middle + first - probe - 1])
            left = probe + 1;
        else
            most = probe;
    }
    uint right = middle + first - left, next = first;
    for (; next < end && left < middle && right < stop; next++) {
        ulong a = from[left], b = from[right];
        to[next] = min(a, b);
        left += a < b;
        right += a >= b;
    }
    for (uint rest = left < middle ? left : right; next < end; next++)
        to[next] = from[rest++];
}

/* An even number of passes, so the keys end where they began. */
kernel void sort_runs(FRONT_PARAMETERS)
{
    TAKE_ITEM((CANDIDATES + RUN - 1) / RUN);
    uint end = min((item + 1) * RUN, CANDIDATES);
    for (uint width = 1, side = brood.side; width < RUN; width *= 2, side ^= 1)
        for (uint first = item * RUN; first < end; first += 2 * width)
            merge(keys_of(keys, &brood, number, side), keys_of(keys, &brood, number, !side), end,
                  width, first, min(first + 2 * width, end));
}

/* Runs of brood.step keys. */
kernel void merge_runs(FRONT_PARAMETERS)
{
    TAKE_ITEM((CANDIDATES + RUN - 1) / RUN);
    merge(keys_of(keys, &brood, number, brood.side), keys_of(keys, &brood, number, !brood.side),
          CANDIDATES, brood.step, item * RUN, min((item + 1) * RUN, CANDIDATES));
}

/*
 * Marks keys in any layout. A line is a row of keys that are evenly spaced in memory: a column, a
 * genome with a gap behind it, or all keys. Whoever includes this file can compare a stretch, which
 * is STRETCH_KEYS adjacent keys, with vectors.
 */

/* Compares up to STRETCH_KEYS keys that lie `step` apart with their successors. */
INLINE uint compare_some(const encoding *job, ulong place, uint step, uint pairs)
{
#if RLE_KEY_BITS == 1
    if (step == 1)
        return compare_bits(job, place, pairs);
#else
    if (step == 1 && pairs == STRETCH_KEYS && suits_vectors(job, place))
        return compare_stretch(job, place);
#endif
    uint mask = 0;
    key last = load_key(job, place);
#if !RLE_ALONE /* unrolled, it makes rle_mark spill on NVIDIA */
#pragma unroll 1
#endif
    for (uint pair = 0; pair < pairs; pair++) {
        const key next = load_key(job, place += step);
        mask |= (uint)differ(last, next) << pair;
        last = next;
    }
    return mask;
}

/* The head mask of the stretch at `position`, with zeros beyond the last key. */
INLINE uint mark_stretch(const encoding *job, uint position)
{
    const uint step = max(job->call.columns, 1u);
    const uint line_keys = job->call.columns ? job->call.segment_keys
                           : job->call.genes ? job->call.genes
                                             : job->count;
    uint mask = 0;
    for (uint bit = 0; bit < STRETCH_KEYS && position + bit < job->count;) {
        const uint left = line_keys - (position + bit) % line_keys;
        const uint keys = min(left, STRETCH_KEYS - bit), ends_line = keys == left;
        const uint some = compare_some(job, place_of(job, position + bit), step, keys - ends_line);
        mask |= (some | ends_line << (keys - 1)) << bit;
        bit += keys;
    }
    return mask;
}

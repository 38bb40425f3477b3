/* Segments: boundary s is the position where segment s starts, and the last one ends them all. */

INLINE uint boundary_position(const encoding *job, uint boundary)
{
    return job->boundaries ? job->boundaries[boundary] - job->first_position
                           : boundary * job->call.segment_keys;
}

INLINE uint first_boundary_from(const encoding *job, uint position)
{
    if (!job->boundaries)
        return position ? (position - 1) / job->call.segment_keys + 1 : 0;
    uint low = 0, high = job->call.segments;
    while (low < high) {
        const uint middle = low + (high - low) / 2;
        if (boundary_position(job, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The tile's keys before a boundary; beyond its size if the boundary is elsewhere or absent. */
INLINE uint keys_before(const encoding *job, const tile_marks *tile, uint boundary)
{
    return boundary <= job->call.segments ? boundary_position(job, boundary) - tile->begin : ~0u;
}

INLINE void mark_boundaries(const encoding *job, const tile_marks *tile)
{
    if (!job->call.segments)
        return;
    for (uint boundary = first_boundary_from(job, tile->begin) + LANE;; boundary += LANES) {
        const uint keys = keys_before(job, tile, boundary);
        if (keys > tile->end - tile->begin)
            break;
        const uint bit = keys + word_keys(job) - 1;
        local uint *word = tile->masks - 1 + bit / word_keys(job);
#if RLE_ALONE
        *word |= 1u << bit % word_keys(job);
#else
        atomic_or(word, 1u << bit % word_keys(job));
#endif
    }
}

/* A boundary between two tiles belongs to the first. */
INLINE void write_offsets(const encoding *job, const tile_marks *tile, uint runs_before)
{
    if (!job->offsets)
        return;
    const uint from = tile->begin ? tile->begin + 1 : 0;
    for (uint boundary = first_boundary_from(job, from) + LANE;; boundary += LANES) {
        const uint keys = keys_before(job, tile, boundary);
        if (keys > tile->end - tile->begin)
            break;
        uint runs = runs_before;
        if (keys) {
            const uint word = (keys - 1) / word_keys(job);
            const uint earlier = low_bits(keys - word * word_keys(job));
            runs += tile->ranks[word] + popcount(kept_mask(job, tile, word) & earlier);
        }
        job->offsets[boundary] = runs;
        if (job->genome_offsets && boundary % job->call.genome_segments == 0)
            job->genome_offsets[boundary / job->call.genome_segments] = runs;
    }
}

/* Bad boundaries do no harm above; this only lets the host report them. */
INLINE void check_boundaries(const encoding *job)
{
    if (!job->call.check_boundaries)
        return;
    global const uint *boundaries = job->boundaries;
    bool bad = boundaries[0] != 0 || boundaries[job->call.segments] != job->call.count;
    for (size_t segment = get_global_id(0); segment < job->call.segments;
         segment += get_global_size(0))
        bad |= boundaries[segment] > boundaries[segment + 1];
    if (bad)
        atomic_or(job->scratch + RLE_BAD_OFFSETS, 1u);
}

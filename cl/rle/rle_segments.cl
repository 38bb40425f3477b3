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

/* Of the tile at `begin`. A boundary between two tiles belongs to the first. */
INLINE uint first_boundary_of(const encoding *job, uint begin)
{
    return first_boundary_from(job, begin ? begin + 1 : 0);
}

/* The keys from `begin` to a boundary; more than any tile has if that is earlier or absent. */
INLINE uint keys_before(const encoding *job, uint begin, uint boundary)
{
    return boundary <= job->call.segments ? boundary_position(job, boundary) - begin : ~0u;
}

INLINE void write_offset(const encoding *job, uint boundary, uint runs)
{
    job->offsets[boundary] = runs;
    if (job->genome_offsets && boundary % job->call.genome_segments == 0)
        job->genome_offsets[boundary / job->call.genome_segments] = runs;
}

/* Bad boundaries do no harm elsewhere; this only lets the host report them. */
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

/*
 * The second of two passes on a GPU. Each work-item takes a word of the head mask, and stages its
 * edges in local memory, in order. Neighbouring work-items then write neighbouring runs.
 *
 * An edge is the last key of a run. Where runs of one key are left out, the first key of each other
 * run is an edge too, so that firsts and lasts alternate.
 */

enum { ROWS = (LANES + RLE_RAKE - 1) / RLE_RAKE };

typedef struct {
    uint begin, count;
    uint paired;    /* 1 if firsts and lasts alternate */
    uint is_open;   /* 1 if they do, and the tile's first edge is a last */
    uint open_from; /* where the run starts that the tile begins in */
} tile_edges;

/* A gap after every 32 keeps work-items with full words on different banks. */
INLINE local ushort *staged_edge(const encoding *job, uint edge)
{
    return (local ushort *)(job->memory + RLE_EDGES_AT(LANES)) + RLE_EDGE_PLACE(edge);
}

/*
 * Sums the counts, of up to 32, of the work-items before this one: first within its row of RLE_RAKE
 * bytes, by multiplying four at a time, and then over the rows.
 */
INLINE uint scan_counts(const encoding *job, uint count, uint *total)
{
    local uint4 *rows = (local uint4 *)(job->memory + RLE_CONTROL_WORDS);
    local uint *sums = (local uint *)(rows + ROWS);
    ((local uchar *)rows)[LANE] = count;
    for (uint unused = LANES; LANE == 0 && unused < ROWS * RLE_RAKE; unused++)
        ((local uchar *)rows)[unused] = 0;
    group_barrier();
    const uint4 row = rows[LANE / RLE_RAKE];
    const uint words[4] = {row.x, row.y, row.z, row.w};
    uint before = 0;
#pragma unroll
    for (uint word = 0; word < 4; word++) {
        const uint bytes = min(sub_sat(LANE % RLE_RAKE, 4 * word), 4u);
        before += (words[word] & low_bits(8 * bytes)) * 0x01010101u >> 24;
    }
    if (LANE % RLE_RAKE == RLE_RAKE - 1 || LANE == LANES - 1)
        sums[LANE / RLE_RAKE] = before + count;
    group_barrier();
    *total = 0;
#pragma unroll
    for (uint other = 0; other < ROWS; other++) {
        *total += sums[other];
        before += other < LANE / RLE_RAKE ? sums[other] : 0;
    }
    return before;
}

INLINE void stage_edges(const encoding *job, tile_edges *tile)
{
    const uint position = tile->begin + LANE * RLE_WORD_KEYS;
    uint edges = stored_masks(job)[position / RLE_WORD_KEYS];
    tile->paired = job->call.non_trivial;
    tile->is_open = 0;
    if (tile->paired) {
        edges ^= edges << 1 | stored_mask_before(job, position) >> 31;
        tile->is_open = ~stored_mask_before(job, tile->begin) >> 31;
    }
    uint edge = scan_counts(job, popcount(edges), &tile->count);
    for (; edges; edges &= edges - 1)
        *staged_edge(job, edge++) = LANE * RLE_WORD_KEYS + lowest_bit(edges);
    group_barrier();
}

/* How many runs the tile's first `edges` edges close. */
INLINE uint runs_closed(const tile_edges *tile, uint edges)
{
    return (edges + tile->is_open) >> tile->paired;
}

/* Where the run starts that `edge` closes. */
INLINE uint start_before(const encoding *job, const tile_edges *tile, uint edge)
{
    return edge ? tile->begin + *staged_edge(job, edge - 1) + 1 - tile->paired : tile->open_from;
}

INLINE void emit_runs(const encoding *job, const tile_edges *tile, uint first_run)
{
    const uint runs = min(runs_closed(tile, tile->count), sub_sat(job->call.capacity, first_run));
    /* The usual outputs have a loop without branches, which can have several loads under way. */
    const bool is_usual =
        job->values && job->lengths && !job->starts && !job->call.genes && !tile->paired;
    const uint usual_runs = is_usual ? runs : 0;
#pragma unroll 4
    for (uint run = LANE; run < usual_runs; run += LANES) {
        const uint last = tile->begin + *staged_edge(job, run);
        job->values[first_run + run] = load_key(job, job->origin + last);
        job->lengths[first_run + run] = last + 1 - start_before(job, tile, run);
    }
    for (uint run = usual_runs + LANE; run < runs; run += LANES) {
        const uint edge = ((run + 1) << tile->paired) - 1 - tile->is_open;
        write_run(job, first_run + run, start_before(job, tile, edge),
                  tile->begin + *staged_edge(job, edge) + 1);
    }
}

INLINE uint edges_among(const encoding *job, const tile_edges *tile, uint keys)
{
    uint low = 0, high = tile->count;
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (*staged_edge(job, middle) < keys)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

INLINE void emit_offsets(const encoding *job, const tile_edges *tile, uint first_run)
{
    if (!job->offsets)
        return;
    for (uint boundary = first_boundary_of(job, tile->begin) + LANE;; boundary += LANES) {
        const uint keys = keys_before(job, tile->begin, boundary);
        if (keys > job->tile_keys)
            break;
        write_offset(job, boundary, first_run + runs_closed(tile, edges_among(job, tile, keys)));
    }
}

/* Returns `before` for the next tile. */
INLINE summary emit_tile(const encoding *job, uint index, summary before)
{
    tile_edges tile;
    tile.begin = index * job->tile_keys;
    tile.open_from = open_from_of(before);
    stage_edges(job, &tile);
    emit_runs(job, &tile, runs_of(before));
    emit_offsets(job, &tile, runs_of(before));
    return make_summary(runs_of(before) + runs_closed(&tile, tile.count),
                        start_before(job, &tile, tile.count));
}

/*
 * The single pass: a tile learns what lies before it from the summaries that others publish.
 *
 * OpenCL orders no memory between groups, so each of a summary's two words says by itself what it
 * is: 0 for nothing yet, the tile's own value plus 1, or the value for all keys up to the tile's
 * end with the top bit set. Later states are larger, so atomic_max never takes one back.
 */

#define INCLUSIVE 0x80000000u

enum { CONTROL_TICKET, CONTROL_TAKEN, CONTROL_RUNS, CONTROL_OPEN_FROM };

/* Tiles start in the order of their tickets, so those that a group waits for have all started. */
INLINE uint take_ticket(const encoding *job)
{
    if (LANE == 0)
        job->memory[CONTROL_TICKET] = atomic_inc(job->scratch + RLE_TICKET);
    group_barrier();
    return job->memory[CONTROL_TICKET];
}

INLINE void publish(const encoding *job, uint tile, summary value, uint state)
{
    const bool withheld = job->call.withheld_tile && tile % job->call.withheld_tile == 0;
    if (LANE == 0 && !withheld) {
        atomic_max(tile_words(job->scratch, tile) + 1, open_from_of(value) + state);
        atomic_max(tile_words(job->scratch, tile), runs_of(value) + state);
    }
}

INLINE uint published_value(uint word)
{
    return word & INCLUSIVE ? word - INCLUSIVE : word - 1;
}

/*
 * Reads `span` tiles back from `unknown`, and adds them to `before` up to the first that is missing
 * or inclusive. Returns how many tiles are still unknown.
 */
INLINE uint poll(const encoding *job, uint unknown, uint span, summary *before)
{
    local uint *control = job->memory, *polled = job->memory + job->call.polled_at;
    if (LANE == 0) {
        control[CONTROL_TAKEN] = span;
        control[CONTROL_RUNS] = runs_of(*before);
        control[CONTROL_OPEN_FROM] = open_from_of(*before);
    }
    group_barrier();
    for (uint back = LANE; back < span; back += LANES) {
        /* OpenCL 1.2 has no atomic load. */
        const uint runs = atomic_or(tile_words(job->scratch, unknown - 1 - back), 0u);
        const uint open_from = atomic_or(tile_words(job->scratch, unknown - 1 - back) + 1, 0u);
        polled[2 * back] = runs;
        polled[2 * back + 1] = open_from;
        if (!runs || !open_from || runs & ~open_from & INCLUSIVE)
            atomic_min(control + CONTROL_TAKEN, back);
        else if (runs & INCLUSIVE)
            atomic_min(control + CONTROL_TAKEN, back + 1);
    }
    group_barrier();
    const uint taken = control[CONTROL_TAKEN];
    for (uint back = LANE; back < taken; back += LANES) {
        atomic_add(control + CONTROL_RUNS, published_value(polled[2 * back]));
        atomic_max(control + CONTROL_OPEN_FROM, published_value(polled[2 * back + 1]));
    }
    count_for_tests(job, RLE_POLLS, span > 0);
    count_for_tests(job, RLE_POLLED_TILES, span);
    group_barrier();
    *before = make_summary(control[CONTROL_RUNS], control[CONTROL_OPEN_FROM]);
    const uint farthest = taken ? polled[2 * (taken - 1)] : 0;
    group_barrier();
    /* The flag exceeds any count of tiles. With a choice here, PoCL 6 aborts under LLVM 18. */
    return sub_sat(unknown, taken | (farthest & INCLUSIVE));
}

/* Returns how many tiles are still unknown when the patience has run out. */
INLINE uint look_back(const encoding *job, uint unknown, uint window, summary *before)
{
    uint fruitless = 0;
    do {
        const uint left = poll(job, unknown, min(window, unknown), before);
        fruitless = left < unknown ? 0 : fruitless + 1;
        unknown = left;
    } while (unknown && fruitless < job->call.patience);
    return unknown;
}

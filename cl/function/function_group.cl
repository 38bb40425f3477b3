/*
 * What the threads of a GPU's group do together, and how one of them fetches a strip of genes.
 *
 *     FIT_GROUP        the threads of a group; 0 where the planner chooses
 *     FIT_TEAM         whether they score one individual, and not one each
 *     FIT_HAS_SCRATCH  whether some arrays lie in global memory
 *
 * A slice has fewer than 2^31 elements, so a place within a group's genomes needs only 32 bits.
 */
#define FIT_THREAD ((int)get_local_id(0))
#define FIT_MEET                                                                                   \
    barrier(CLK_LOCAL_MEM_FENCE | (FIT_TEAM && FIT_HAS_SCRATCH ? CLK_GLOBAL_MEM_FENCE : 0))

/*
 * PoCL on a CPU crashes or hangs on barriers among branches and exits, so there a team has only
 * one. It ends a loop around the whole function: each meeting jumps to it, and the next pass
 * resumes behind that meeting. Loops with a meeting go round by the same way, or they would get two
 * entries. The place to resume at is volatile, or LLVM takes that loop apart and PoCL 5 crashes.
 */
/* clang-format off */
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__NVPTX__)
#define FIT_TEAM_STARTS(cases) volatile uint fit_resume = 0; do { switch (fit_resume) { cases default: break; }
#define FIT_TEAM_RESUMES(place) case place: goto fit_resume##place;
#define FIT_TEAM_MEETS(place) fit_resume = place; goto fit_barrier; fit_resume##place:
#define FIT_TEAM_REPEATS(place) FIT_TEAM_MEETS(place)
#define FIT_TEAM_ENDS fit_resume = 0; fit_barrier: FIT_MEET; } while (fit_resume);
#else
#define FIT_TEAM_STARTS(cases)
#define FIT_TEAM_MEETS(place) FIT_MEET
#define FIT_TEAM_REPEATS(place)
#define FIT_TEAM_ENDS
#endif
/* clang-format on */

/*
 * A loop without a barrier. If all threads run it alike, PoCL adds barriers of its own, and PoCL 5
 * then crashes. So there the loop seems to depend on the thread.
 */
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__NVPTX__) && FIT_KEEPS_TOGETHER
#define FIT_OWN_LOOP for (volatile int fit_goes_on = FIT_THREAD + 1; fit_goes_on;)
#else
#define FIT_OWN_LOOP for (;;)
#endif

/* Returns the number before that of the first ballot. */
FIT_INLINE uint fit_open_votes(local uint *votes)
{
    if (FIT_THREAD == 0)
        *votes = 0;
    return 0;
}

/* After the next meeting `*votes` is the ballot if any thread voted, so nobody has to clear it. */
FIT_INLINE void fit_vote(local uint *votes, uint ballot, bool holds)
{
    if (holds)
        atomic_xchg(votes, ballot);
}

#if FIT_LOADS == FIT_LOAD_TILE
#define FIT_TILE_ROWS (FIT_TEAM ? 1 : FIT_GROUP)

/* The group reads its genomes in order. FIT_PITCH keeps their rows in different banks. */
FIT_INLINE void fit_load_tile(fit_slice slice, local FIT_STORED *tile)
{
    ulong first = get_group_id(0) * FIT_TILE_ROWS;
    global const FIT_STORED *genomes = slice.genomes + first * slice.stride;
    uint rows = FIT_TEAM ? 1 : first < slice.count ? min(slice.count - first, (ulong)FIT_GROUP) : 0;
#pragma unroll 8
    for (uint start = 0; start < rows * FIT_ELEMENTS; start += FIT_GROUP) {
        uint cell = start + FIT_THREAD;
        uint row = FIT_TEAM ? 0 : cell / FIT_ELEMENTS, element = cell - row * FIT_ELEMENTS;
        if (cell < rows * FIT_ELEMENTS)
            tile[row * FIT_PITCH + element] = genomes[row * (uint)slice.stride + element];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
#endif

#if FIT_LOADS == FIT_LOAD_WINDOW
/* Neighbouring threads load neighbouring genes, and put each into the column of its own thread. */
FIT_INLINE void fit_fetch_window(fit_genome g, uint first, uint count, local FIT_STORED *window)
{
    uint top = get_group_id(0) * FIT_GROUP, last = g.slice.count - 1 - top;
    uint gene = (uint)FIT_THREAD % count, row = (uint)FIT_THREAD / count;
    global const FIT_STORED *genes =
        g.slice.genomes + top * g.slice.stride + min(first + gene, FIT_ELEMENTS - 1u);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < count; k++, row += FIT_GROUP / count)
        window[gene * (FIT_GROUP + 1) + row] = genes[min(row, last) * (uint)g.slice.stride];
    barrier(CLK_LOCAL_MEM_FENCE);
}
#endif

#if FIT_LOADS == FIT_LOAD_WINDOW || FIT_LOADS == FIT_LOAD_SEVERAL
/* The most genes in one load at which genomes without gaps all start. */
#if FIT_ELEMENTS % 4 == 0 && FIT_GENE_BITS < 64
#define FIT_AT_ONCE 4
#elif FIT_ELEMENTS % 2 == 0
#define FIT_AT_ONCE 2
#endif

/* A strip may reach beyond the genome, where the function reads nothing of it. */
FIT_INLINE void fit_fetch_several(fit_genome g, uint first, uint count, FIT_STORED *strip)
{
#ifdef FIT_AT_ONCE
    typedef FITCL_JOIN(FIT_STORED, FIT_AT_ONCE) piece;
    if (((ulong)g.slice.genomes | g.slice.stride * sizeof(FIT_STORED)) % sizeof(piece) == 0) {
#pragma unroll
        for (uint k = 0; k < count / FIT_AT_ONCE; k++) {
            uint at = min(first / FIT_AT_ONCE + k, FIT_ELEMENTS / FIT_AT_ONCE - 1u);
            piece genes = ((global const piece *)g.elements)[at];
            strip[FIT_AT_ONCE * k] = genes.s0;
            strip[FIT_AT_ONCE * k + 1] = genes.s1;
#if FIT_AT_ONCE == 4
            strip[FIT_AT_ONCE * k + 2] = genes.s2;
            strip[FIT_AT_ONCE * k + 3] = genes.s3;
#endif
        }
        return;
    }
#endif
#pragma unroll
    for (uint k = 0; k < count; k++)
        strip[k] = g.elements[min(first + k, FIT_ELEMENTS - 1u)];
}
#endif

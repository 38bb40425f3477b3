/* What the host tells the run-length kernels. This file is both C and OpenCL C. */
#ifndef FITCL_RLE_CALL_CL
#define FITCL_RLE_CALL_CL

/* The words of the scratch buffer. Two words for each group follow them. */
enum {
    RLE_TOTAL,
    RLE_BAD_OFFSETS,
    RLE_TICKET,
    /* Counted only for tests, which see by them that a policy has its effect. */
    RLE_STAGING_ROUNDS,
    RLE_POLLED_TILES,
    RLE_POLLS,
    RLE_RECOMPUTED_TILES,
    RLE_HEADER_WORDS = 16,
};

enum {
    RLE_WORD_KEYS = 32,
    RLE_THRESHOLD_KEYS = 1024, /* thresholds are runs per so many keys */
    RLE_RAKE = 16,             /* entries that one work-item scans for its group */
    RLE_BLOCK_RUNS = 1024,     /* whose lengths one group sums for decoding */
    RLE_CLEARED_WORDS = 4096,  /* by one group */
    RLE_CONTROL_WORDS = 4,
    RLE_STAGING_SLACK = 48, /* a lone work-item stages whole vectors, beyond the last position */
};

/* The local memory of rle_emit in a group: the control words, five for each rake, and the edges. */
#define RLE_EDGES_AT(lanes) (RLE_CONTROL_WORDS + 5 * (((lanes) + RLE_RAKE - 1) / RLE_RAKE))
#define RLE_EDGE_PLACE(edge) ((edge) + (edge) / 32 * 2)

/* All fields have 32 bits, so that host and device agree on the layout. */
typedef struct {
    unsigned group_tiles; /* in two passes */
    unsigned count;       /* keys; with ragged segments, the most that there can be */
    unsigned capacity;
    unsigned non_trivial;
    unsigned streaming; /* the output will not stay in the cache anyway */
    unsigned first_key, first_value, first_length, first_start, first_boundary, first_offset;

    unsigned segments;     /* 0 for a plain array */
    unsigned segment_keys; /* where there are no boundaries to say it */
    unsigned genome_segments;
    unsigned check_boundaries;
    /* Keys that do not lie one after the other: `genes` is 0 if they do. */
    unsigned genes, stride;
    unsigned columns; /* 0 unless a genome is read column by column */

    unsigned items, staging_depth, window, dense_window, dense_threshold, head_mask_threshold;
    unsigned patience;
    /* Where the arrays of a group start in its local memory, in words. */
    unsigned polled_at, marks_at, spare_marks_at, scan_at, staging_at;

    unsigned counting;      /* for tests */
    unsigned withheld_tile; /* for tests: tiles that are a multiple of this publish nothing */
} rle_call;

typedef struct {
    unsigned runs;
    unsigned tile_keys; /* a multiple of 32 */
    unsigned first_key, first_value, first_length;
} rle_decoding;

#endif

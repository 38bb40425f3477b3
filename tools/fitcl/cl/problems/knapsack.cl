/*
 * The total value and weight of the items whose bits are set.
 *
 * The host cuts each amount into `digits` digits of DIGIT_BITS, and puts a digit of an item's value
 * beside that of its weight in one word. So one 32-bit addition serves both sums, and 16 additions
 * cannot overflow either half.
 *
 * Bit b of x is (x >> b) - 2 (x >> b + 1), so the sum of the chosen items among 16 is the sum of
 * (x >> b) (item[b] - 2 item[b - 1]), modulo 2^32. That needs no masks. `factors` holds those
 * differences, indexed [digit][block][bit][lane], where a block is LANES neighbouring words of a
 * genome. Items past the last count as zero, whatever the bits there.
 *
 * CPU: a work-item takes TEAM individuals, which share each load of factors; a block is one vector.
 * GPU: a group takes one individual, and its work-items take the words in turn.
 *
 * From the host: DIGIT_BITS, LANES, TEAM, GROUP, and SCORE, which is long or double.
 */

/* Real items are whole numbers of 1 / scale. For the others the scale is 1. */
static void store_totals(global SCORE *scores, ulong2 totals, global const SCORE *scales)
{
    scores[0] = (SCORE)totals.x / scales[0];
    scores[1] = (SCORE)totals.y / scales[1];
}

#if FIT_GPU

kernel void knapsack(global const uint *genomes, uint stride, uint count, uint words,
                     global const uint *factors, uint digits, global const SCORE *scales,
                     global SCORE *scores)
{
    local ulong2 shares[GROUP];
    size_t individual = get_group_id(0);
    uint id = get_local_id(0), blocks = (words + LANES - 1) / LANES;
    ulong2 totals = 0;
    for (uint word = id; word < words; word += GROUP) {
        uint bits = genomes[individual * stride + word];
        for (uint digit = 0; digit < digits; digit++) {
            global const uint *factor =
                factors + (digit * blocks + word / LANES) * 32 * LANES + word % LANES;
            uint low = 0, high = 0;
            for (uint bit = 0; bit < 16; bit++) {
                low += ((bits & 0xffff) >> bit) * factor[bit * LANES];
                high += (bits >> (bit + 16)) * factor[(bit + 16) * LANES];
            }
            totals += (ulong2)((low & 0xffff) + (high & 0xffff), (low >> 16) + (high >> 16))
                      << (digit * DIGIT_BITS);
        }
    }
    shares[id] = totals;
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            shares[id] += shares[id + step];
    }
    if (id == 0)
        store_totals(scores + 2 * individual, shares[0], scales);
}

#else

#define PASTE(a, b) a##b
#define WIDE(name, lanes) PASTE(name, lanes)
#define INLINE static __attribute__((always_inline))
typedef WIDE(uint, LANES) block;

/* Reads nothing beyond the genome's last word. */
INLINE block load_block(global const uint *genome, uint first, uint words)
{
    if (first + LANES <= words)
        return WIDE(vload, LANES)(0, genome + first);
    uint rest[LANES];
    for (uint lane = 0; lane < LANES; lane++)
        rest[lane] = first + lane < words ? genome[first + lane] : 0;
    return WIDE(vload, LANES)(0, rest);
}

INLINE ulong sum_of_lanes(block sums)
{
    uint lanes[LANES];
    WIDE(vstore, LANES)(sums, 0, lanes);
    ulong sum = 0;
    for (uint lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

/* Adds the 16 items that one half of each word chooses. */
INLINE void add_half(const block *bits, uint upper, global const block *factors, block *values,
                     block *weights)
{
    block both[TEAM] = {0}, rest[TEAM];
#pragma unroll
    for (uint member = 0; member < TEAM; member++)
        rest[member] = upper ? bits[member] >> 16 : bits[member] & 0xffff;
#pragma unroll 4
    for (uint bit = 0; bit < 16; bit++) {
        block factor = factors[16 * upper + bit];
#pragma unroll
        for (uint member = 0; member < TEAM; member++) {
            both[member] += rest[member] * factor;
            rest[member] >>= 1;
        }
    }
#pragma unroll
    for (uint member = 0; member < TEAM; member++) {
        values[member] += both[member] & 0xffff;
        weights[member] += both[member] >> 16;
    }
}

kernel void knapsack(global const uint *genomes, uint stride, uint count, uint words,
                     global const uint *factors, uint digits, global const SCORE *scales,
                     global SCORE *scores)
{
    size_t first = get_global_id(0) * TEAM;
    if (first >= count)
        return;
    global const block *next = (global const block *)factors;
    ulong2 totals[TEAM] = {0};
    for (uint digit = 0; digit < digits; digit++) {
        block values[TEAM] = {0}, weights[TEAM] = {0}, bits[TEAM];
        for (uint word = 0; word < words; word += LANES, next += 32) {
#pragma unroll
            for (uint member = 0; member < TEAM; member++) {
                size_t individual = min(first + member, (size_t)count - 1);
                bits[member] = load_block(genomes + individual * stride, word, words);
            }
            add_half(bits, 0, next, values, weights);
            add_half(bits, 1, next, values, weights);
        }
#pragma unroll
        for (uint member = 0; member < TEAM; member++)
            totals[member] += (ulong2)(sum_of_lanes(values[member]), sum_of_lanes(weights[member]))
                              << (digit * DIGIT_BITS);
    }
    for (uint member = 0; member < TEAM && first + member < count; member++)
        store_totals(scores + 2 * (first + member), totals[member], scales);
}

#endif

/*
 * The weight of the soft clauses that each assignment leaves unsatisfied, and the number of hard
 * clauses that it breaks.
 *
 * The bits are sliced: a pack of individuals is first transposed into `slices`, where one word
 * holds the same literal of 32 individuals. A few ORs then test a clause for the whole pack.
 * Literal 2 v is variable v, and 2 v + 1 its negation. Clauses 0 to soft - 1 are soft, those of
 * weight 1 first; the rest are hard, and weigh 1.
 *
 * CPU: a work-item per 32 x LANES individuals. The sums are sliced too, with a vector per digit.
 * GPU: a group per 32 individuals. It tests GROUP clauses at once, then adds up their weights.
 *
 * From the host: GROUP, and LANES, which is 1 or 16.
 */

#define INLINE static __attribute__((always_inline))

#if LANES == 16
typedef uint16 slice;
#else
typedef uint slice;
#endif

/* A bit for each individual that leaves the clause unsatisfied. */
INLINE slice unsatisfied(global const slice *truths, global const uint *starts,
                         global const uint *literals, uint clause)
{
    slice satisfied = 0;
#pragma unroll 1
    for (uint at = starts[clause], end = starts[clause + 1]; at < end; at++)
        satisfied |= truths[literals[at]];
    return ~satisfied;
}

#if FIT_GPU

kernel void maxsat(global const uint *genomes, uint stride, uint count, uint words,
                   global const uint *starts, global const uint *literals,
                   global const ulong *weights, uint soft, uint clauses, global uint *slices,
                   global ulong *scores)
{
    local uint failures[GROUP];
    local ulong2 shares[GROUP]; /* first what each clause costs, then each work-item's sums */
    size_t first = get_group_id(0) * 32;
    uint id = get_local_id(0), member = id % 32, members = min(count - (uint)first, 32U);

    global uint *truths = slices + 2 * first * words;
    for (uint variable = id; variable < 32 * words; variable += GROUP) {
        uint bits = 0;
        for (uint i = 0; i < members; i++)
            bits |= (genomes[(first + i) * stride + variable / 32] >> member & 1) << i;
        vstore2((uint2)(bits, ~bits), variable, truths);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    ulong2 sums = 0;
    for (uint base = 0; base < clauses; base += GROUP) {
        uint clause = base + id;
        failures[id] = clause < clauses ? unsatisfied(truths, starts, literals, clause) : 0;
        shares[id] = (ulong2)(clause < soft ? weights[clause] : 0, clause < soft ? 0 : 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = id - member; i < id - member + 32; i++)
            if (failures[i] >> member & 1)
                sums += shares[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    shares[id] = sums;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= members)
        return;
    for (uint i = id + 32; i < GROUP; i += 32)
        sums += shares[i];
    vstore2(sums, first + id, scores);
}

#else

/* 32 words for each lane, to be seen both ways. */
typedef union square {
    slice rows[32];
    uint words[32 * LANES];
} square;

/* Transposes the 32 x 32 bits of each lane, by swapping ever smaller blocks. */
static void transpose(slice *rows)
{
    uint mask = 0xffff;
#pragma unroll
    for (uint width = 16; width > 0; width /= 2, mask ^= mask << width) {
#pragma unroll 1
        for (uint pair = 0; pair < 16; pair++) {
            uint row = pair + (pair & -width);
            slice swapped = (rows[row] >> width ^ rows[row + width]) & mask;
            rows[row] ^= swapped << width;
            rows[row + width] ^= swapped;
        }
    }
}

/*
 * A carry-save sum for each individual. An addend waits in `waiting` until a second one comes for
 * the same digit, so that adding costs one full adder on average, and not one per digit.
 */
typedef struct sliced_sum {
    slice digits[64], waiting[64];
} sliced_sum;

INLINE slice add_to_digit(slice *digit, slice a, slice b)
{
    slice carry = (a & b) | ((a ^ b) & *digit);
    *digit ^= a ^ b;
    return carry;
}

/* `total` is the sum of all weights so far: its ones are the digits that have an addend waiting. */
INLINE void add_weight(sliced_sum *sum, ulong *total, slice chosen, ulong weight)
{
    for (; weight != 0; weight &= weight - 1) {
        ulong lowest = weight & -weight;
        uint digit = popcount(lowest - 1);
        slice carry = chosen;
        for (; *total >> digit & 1; digit++)
            carry = add_to_digit(&sum->digits[digit], sum->waiting[digit], carry);
        sum->waiting[digit] = carry;
        *total += lowest;
    }
}

/* Counts eight clauses of weight 1 in the three lowest digits, and returns the carry out of them.
 */
INLINE slice count_eight(slice *digits, global const slice *truths, global const uint *starts,
                         global const uint *literals, uint clause)
{
    slice twos[4];
#pragma unroll
    for (uint pair = 0; pair < 4; pair++, clause += 2)
        twos[pair] = add_to_digit(&digits[0], unsatisfied(truths, starts, literals, clause),
                                  unsatisfied(truths, starts, literals, clause + 1));
    slice fours = add_to_digit(&digits[1], twos[0], twos[1]);
    return add_to_digit(&digits[2], fours, add_to_digit(&digits[1], twos[2], twos[3]));
}

/* Turns the sliced sums into numbers, which go to every other entry of `scores`. */
static void store_sums(sliced_sum *sum, ulong total, uint members, global ulong *scores)
{
    square halves[2];
    slice carry = 0;
#pragma unroll 1
    for (uint part = 0; part < 2; part++) {
#pragma unroll 1
        for (uint row = 0, digit = 32 * part; row < 32; row++, digit++) {
            slice waiting = total >> digit & 1 ? sum->waiting[digit] : (slice)0;
            carry = add_to_digit(&sum->digits[digit], waiting, carry);
            halves[part].rows[row] = sum->digits[digit];
        }
        if (total >> 32 * part != 0)
            transpose(halves[part].rows);
    }
    for (uint member = 0; member < members; member++)
        scores[2 * member] = upsample(halves[1].words[member], halves[0].words[member]);
}

kernel void maxsat(global const uint *genomes, uint stride, uint count, uint words,
                   global const uint *starts, global const uint *literals,
                   global const ulong *weights, uint soft, uint clauses, global uint *slices,
                   global ulong *scores)
{
    size_t first = get_group_id(0) * 32 * LANES;
    uint members = min(count - (uint)first, 32U * LANES);

    global slice *truths = (global slice *)(slices + 2 * first * words);
    for (uint word = 0; word < words; word++) {
        square bits;
        global const uint *next = genomes + first * stride + word;
        for (uint member = 0; member < members; member++, next += stride)
            bits.words[member] = *next;
        for (uint member = members; member < 32 * LANES; member++)
            bits.words[member] = 0;
        transpose(bits.rows);
#pragma unroll 1
        for (uint row = 0; row < 32; row++) {
            truths[64 * word + 2 * row] = bits.rows[row];
            truths[64 * word + 2 * row + 1] = ~bits.rows[row];
        }
    }

#pragma unroll 1
    for (uint column = 0, clause = 0; column < 2; column++) {
        sliced_sum sum;
        for (uint digit = 0; digit < 64; digit++)
            sum.digits[digit] = 0;
        ulong total = 0;
        uint end = column == 0 ? soft : clauses;
        for (; clause + 8 <= end && weights[clause + 7] == 1; clause += 8)
            add_weight(&sum, &total, count_eight(sum.digits, truths, starts, literals, clause), 8);
        for (; clause < end; clause++)
            add_weight(&sum, &total, unsatisfied(truths, starts, literals, clause),
                       weights[clause]);
        store_sums(&sum, total, members, scores + 2 * first + column);
    }
}

#endif

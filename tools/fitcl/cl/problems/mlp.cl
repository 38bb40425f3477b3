/*
 * The squared error of a network with one tanh layer; follows row_blocks.cl.
 *
 * A work-item keeps the sums of TILE_UNITS hidden units for one block of rows in registers, so each
 * loaded input meets TILE_UNITS weights and each weight LANES rows. The hidden layer is never
 * stored. With FROM_PRODUCT a product stage has made those sums instead.
 *
 * The host defines INPUTS, HIDDEN, TILE_UNITS and FROM_PRODUCT.
 */
#pragma OPENCL FP_CONTRACT ON

/* Where the parts of a genome start. */
#define HIDDEN_BIASES (HIDDEN * INPUTS)
#define OUTPUT_WEIGHTS (HIDDEN_BIASES + HIDDEN)
#define OUTPUT_BIAS (OUTPUT_WEIGHTS + HIDDEN)

INLINE BLOCK add_unit(BLOCK output, BLOCK sum, global const REAL *genome, uint unit)
{
    return MATH(tanh)(sum + genome[HIDDEN_BIASES + unit]) * genome[OUTPUT_WEIGHTS + unit] + output;
}

/* `units` is a constant, up to TILE_UNITS. */
INLINE void weigh_inputs(BLOCK *weighed, global const REAL *weights, global const BLOCK *inputs,
                         size_t pitch, uint units)
{
    BLOCK sums[TILE_UNITS];
#pragma unroll
    for (uint unit = 0; unit < TILE_UNITS; unit++)
        sums[unit] = 0;
    for (size_t input = 0; input < INPUTS; input++) {
        BLOCK values = inputs[input * pitch];
#pragma unroll
        for (size_t unit = 0; unit < TILE_UNITS; unit++)
            if (unit < units)
                sums[unit] = values * weights[unit * INPUTS + input] + sums[unit];
    }
#pragma unroll
    for (uint unit = 0; unit < TILE_UNITS; unit++)
        weighed[unit] = sums[unit];
}

INLINE BLOCK predict(global const REAL *genome, global const BLOCK *inputs, size_t pitch)
{
    BLOCK output = genome[OUTPUT_BIAS];
    for (uint first = 0; first < HIDDEN; first += TILE_UNITS) {
        BLOCK sums[TILE_UNITS];
        uint units = min(HIDDEN - first, (uint)TILE_UNITS);
        if (units == TILE_UNITS)
            weigh_inputs(sums, genome + first * INPUTS, inputs, pitch, TILE_UNITS);
        else
            weigh_inputs(sums, genome + first * INPUTS, inputs, pitch, HIDDEN % TILE_UNITS);
#if FIT_GPU
#pragma unroll
#endif
        for (uint unit = 0; unit < TILE_UNITS; unit++)
            if (unit < units)
                output = add_unit(output, sums[unit], genome, first + unit);
    }
    return output;
}

INLINE BLOCK predict_from_sums(global const REAL *genome, global const BLOCK *sums, size_t pitch)
{
    BLOCK output = genome[OUTPUT_BIAS];
    for (uint unit = 0; unit < HIDDEN; unit++)
        output = add_unit(output, sums[unit * pitch], genome, unit);
    return output;
}

SEGMENT_KERNEL void mlp(global const REAL *genomes, ulong stride, global const REAL *table,
                        uint rows, uint segment_blocks,
#if FROM_PRODUCT
                        global const REAL *hidden_sums,
#endif
                        global REAL *segment_sums)
{
    local REAL item_sums[GROUP];
    size_t individual = get_group_id(0), pitch = column_pitch(rows);
    global const REAL *genome = genomes + individual * stride;
    BLOCK sums = 0;
    uint end = end_block(rows, segment_blocks);
    for (uint start = first_block(segment_blocks); start < end; start += GROUP) {
        uint block = own_block(start, rows);
        global const BLOCK *inputs = blocks_at(table, INPUTS, block);
#if FROM_PRODUCT
        global const BLOCK *own = (global const BLOCK *)hidden_sums + individual * HIDDEN * pitch;
        BLOCK predicted = predict_from_sums(genome, own + block, pitch);
#else
        BLOCK predicted = predict(genome, inputs, pitch);
#endif
        sums += squared_error(predicted, inputs[INPUTS * pitch], rows, start);
    }
    store_segment_sum(sums, item_sums, segment_sums);
}

/*
 * The squared error of postfix programs; follows row_blocks.cl.
 *
 * `decode` checks each program once and rewrites it as steps. `interpret` trusts those steps, and
 * runs them on a block of rows at a time with the top of the stack in registers. All work-items of
 * a group run the same program, so a GPU never diverges.
 *
 * The host defines the operations and limits of symbolic.h, without their prefix.
 */
#pragma OPENCL FP_CONTRACT OFF

/* A step is two words. A leaf and the binary operation after it become one, which pushes nothing.
 */
#define END 0
#define WITH_CONSTANT(operation) ((operation) + (LAST + 1 - FIRST_BINARY))
#define WITH_VARIABLE(operation) ((operation) + 2 * (LAST + 1 - FIRST_BINARY))

static bool is_whole_number(REAL gene, uint low, uint end)
{
    return gene >= low && gene < end && gene == (REAL)(uint)gene;
}

/* Returns the number of steps: 0 for a malformed program. A constant's operand is its position. */
static uint decode_program(global const REAL *genes, uint gene_count, uint features,
                           global uint *steps)
{
    if (gene_count % 2 != 0 || gene_count > 2 * MAX_INSTRUCTIONS)
        return 0;
    uint depth = 0, written = 0, previous = 0;
    for (uint position = 0; position < gene_count; position += 2) {
        if (!is_whole_number(genes[position], CONSTANT, LAST + 1))
            return 0;
        uint operation = (uint)genes[position];
        uint arity = (operation >= FIRST_UNARY) + (operation >= FIRST_BINARY);
        if (depth < arity || depth - arity == MAX_DEPTH ||
            (operation == VARIABLE && !is_whole_number(genes[position + 1], 0, features)))
            return 0;
        depth = depth - arity + 1;
        if (arity == 2 && previous < FIRST_UNARY) {
            steps[2 * written - 2] =
                previous == CONSTANT ? WITH_CONSTANT(operation) : WITH_VARIABLE(operation);
        } else {
            steps[2 * written] = operation;
            steps[2 * written + 1] =
                operation == VARIABLE ? (uint)genes[position + 1] : position + 1;
            written++;
        }
        previous = operation;
    }
    return depth == 1 ? written : 0;
}

/* A program has a word for each of its genes, and two for END. */
static size_t first_step(global const uint *offsets, size_t individual)
{
    return offsets[individual] + 2 * individual;
}

kernel void decode(global const REAL *genomes, global const uint *offsets, uint count,
                   uint features, global uint *steps)
{
    size_t individual = get_global_id(0);
    if (individual >= count)
        return;
    uint first = offsets[individual];
    steps += first_step(offsets, individual);
    uint length = decode_program(genomes + first, offsets[individual + 1] - first, features, steps);
    steps[2 * length] = END;
    steps[2 * length + 1] = 0;
}

#define UNARY(operation, value)                                                                    \
    case operation:                                                                                \
        top = (value);                                                                             \
        break
#define BINARY(operation, sign)                                                                    \
    case operation:                                                                                \
        top = *--below sign top;                                                                   \
        break;                                                                                     \
    case WITH_CONSTANT(operation):                                                                 \
        top = top sign genes[operand];                                                             \
        break;                                                                                     \
    case WITH_VARIABLE(operation):                                                                 \
        top = top sign inputs[operand * pitch];                                                    \
        break

/* Inlined on a CPU, these would push the top of the stack out of its registers at every step. */
#if FIT_GPU
#define APART INLINE
#else
#define APART static __attribute__((noinline))
#endif

APART void apply_function(uint operation, BLOCK *value)
{
    BLOCK x = *value;
    *value = operation == SIN   ? MATH(sin)(x)
             : operation == COS ? MATH(cos)(x)
             : operation == EXP ? MATH(exp)(x)
             : operation == LOG ? MATH(log)(x)
                                : MATH(tanh)(x);
}

/* `below` has room for MAX_DEPTH + 1 blocks. */
INLINE BLOCK run(global const uint *step, global const REAL *genes, global const BLOCK *inputs,
                 size_t pitch, BLOCK *below)
{
    BLOCK top = 0;
    for (;; step += 2) {
        uint operand = step[1];
        switch (step[0]) {
        case END:
            return top;
        case CONSTANT:
            *below++ = top;
            top = genes[operand];
            break;
        case VARIABLE:
            *below++ = top;
            top = inputs[operand * pitch];
            break;
        case SIN:
        case COS:
        case EXP:
        case LOG:
        case TANH:
            *below = top;
            apply_function(step[0], below);
            top = *below;
            break;
            UNARY(NEGATE, -top);
            UNARY(ABS, MATH(fabs)(top));
            UNARY(SQUARE, top * top);
            UNARY(SQRT, MATH(sqrt)(top));
            BINARY(ADD, +);
            BINARY(SUBTRACT, -);
            BINARY(MULTIPLY, *);
            BINARY(DIVIDE, /);
#if !FIT_GPU
        default:
            __builtin_unreachable();
#endif
        }
    }
}

SEGMENT_KERNEL void interpret(global const REAL *genomes, global const uint *offsets,
                              global const uint *steps, global const REAL *table, uint rows,
                              uint features, uint segment_blocks, global REAL *segment_sums)
{
    local REAL item_sums[GROUP];
    BLOCK stack[MAX_DEPTH + 1];
    size_t individual = get_group_id(0), pitch = column_pitch(rows);
    global const REAL *genes = genomes + offsets[individual];
    steps += first_step(offsets, individual);
    bool malformed = steps[0] == END;
    BLOCK sums = malformed ? NAN : 0;
    uint end = malformed ? 0 : end_block(rows, segment_blocks);
    for (uint start = first_block(segment_blocks); start < end; start += GROUP) {
        uint block = own_block(start, rows);
        global const BLOCK *inputs = blocks_at(table, features, block);
        BLOCK predicted = run(steps, genes, inputs, pitch, stack);
        sums += squared_error(predicted, inputs[features * pitch], rows, start);
    }
    store_segment_sum(sums, item_sums, segment_sums);
}

/* Error of a linear genetic program, one instruction a gene, run by a switch interpreter on integer
 * test cases. */

#define CASES 24 /* input[CASES * 2], target[CASES] */
#define REGISTERS 4

enum Op { OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_XOR, OP_SHIFT, OP_LOAD, OP_SKIP };

static inline double fitness(const varying int *uniform x, uniform int n, const uniform int input[],
                             const uniform int target[])
{
    int64 error = 0;

    for (uniform int c = 0; c < CASES; c++) {
        unsigned int reg[REGISTERS] = {input[2 * c], input[2 * c + 1], 1, 0};

        for (varying int pc = 0; pc < n; pc++) {
            int op = x[pc] & 7;
            int dst = (x[pc] >> 3) & 3;
            unsigned int a = reg[(x[pc] >> 5) & 3];
            unsigned int b = reg[(x[pc] >> 7) & 3];

            switch (op) {
            case OP_ADD:
                reg[dst] = a + b;
                break;
            case OP_SUB:
                reg[dst] = a - b;
                break;
            case OP_MUL:
                reg[dst] = a * b;
                break;
            case OP_DIV:
                reg[dst] = b != 0 ? a / max(b, 1u) : 1;
                break;
            case OP_XOR:
                reg[dst] = a ^ b;
                break;
            case OP_SHIFT:
                reg[dst] = a >> (b & 7);
                break;
            case OP_LOAD:
                reg[dst] = x[pc] >> 5;
                break;
            case OP_SKIP:
                if (a < b)
                    pc++;
                break;
            }
        }
        error += abs((int)(reg[0] & 0xffff) - target[c]);
    }
    return (double)error / CASES;
}

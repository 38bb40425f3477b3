/* Error of a linear genetic program, one instruction a gene, run by a switch interpreter on integer
 * test cases. */
#include <stdint.h>
#include <stdlib.h>

#define CASES 24 /* input[CASES * 2], target[CASES] */
#define REGISTERS 4

enum { OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_XOR, OP_SHIFT, OP_LOAD, OP_SKIP };

double fitness(const int *x, int n, const int *input, const int *target)
{
    long error = 0;

    for (int c = 0; c < CASES; c++) {
        uint32_t reg[REGISTERS] = {input[2 * c], input[2 * c + 1], 1, 0};

        for (int pc = 0; pc < n; pc++) {
            int op = x[pc] & 7;
            int dst = (x[pc] >> 3) & 3;
            uint32_t a = reg[(x[pc] >> 5) & 3];
            uint32_t b = reg[(x[pc] >> 7) & 3];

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
                reg[dst] = b != 0 ? a / b : 1;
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

/* Error of a postfix formula, a token a gene. An operator that lacks its operands does nothing. */
#include <math.h>
#include <stdint.h>

#define SAMPLES 20
#define DEPTH 12

typedef enum { PUSH_X, PUSH_Y, PUSH_CONSTANT, PLUS, MINUS, TIMES, OVER, ROOT, TOKENS } token;

static const int operands[TOKENS] = {0, 0, 0, 2, 2, 2, 2, 1};
static const double constants[] = {0.5, 1.0, 2.0, 3.14159};

static double interpret(const uint8_t *code, int length, double x, double y)
{
    double stack[DEPTH];
    int top = 0;

    for (const uint8_t *at = code; at != code + length; ++at) {
        token op = (token)(*at % TOKENS);
        if (top < operands[op] || (operands[op] == 0 && top == DEPTH))
            continue;
        switch (op) {
        case PUSH_X:
            stack[top++] = x;
            break;
        case PUSH_Y:
            stack[top++] = y;
            break;
        case PUSH_CONSTANT:
            stack[top++] = constants[*at / TOKENS % 4];
            break;
        case PLUS:
            top--;
            stack[top - 1] += stack[top];
            break;
        case MINUS:
            top--;
            stack[top - 1] -= stack[top];
            break;
        case TIMES:
            top--;
            stack[top - 1] *= stack[top];
            break;
        case OVER:
            top--;
            if (fabs(stack[top]) > 1e-6)
                stack[top - 1] /= stack[top];
            break;
        default:
            stack[top - 1] = sqrt(fabs(stack[top - 1]));
        }
    }
    return top ? stack[top - 1] : 0.0;
}

double fitness(const uint8_t *code, int length, const double *xs, const double *ys,
               const double *wanted)
{
    double error = 0.0;
    for (int i = 0; i < SAMPLES; i++)
        error += fmin(fabs(interpret(code, length, xs[i], ys[i]) - wanted[i]), 100.0);
    return error / SAMPLES;
}

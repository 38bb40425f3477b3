/*
 * A rough timing of loops. Where each pass waits for the last and has little else to do, only more
 * individuals in flight can keep the arithmetic units busy.
 */
#include "base/checked.h"
#include "function/syntax.h"

/* A core starts two operations per cycle, and each takes about four. */
enum { OPERATIONS_IN_FLIGHT = 8 };

/* A product that is added to something shares one instruction with that sum. */
static bool is_fused(const node *sum, const node *operand)
{
    return sum->kind == NODE_BINARY && (sum->text[0] == '+' || sum->text[0] == '-') &&
           operand->kind == NODE_BINARY && operand->text[0] == '*';
}

/* Runs through the code once. Returns the step at which its last value is ready. */
static size_t finish_of(const node *at, size_t *operations)
{
    if (at->kind == NODE_VARIABLE)
        return at->variable->ready;
    size_t finish = 0;
    bool fused = false;
    for (size_t i = at->kind == NODE_ASSIGNMENT; i < OPERANDS; i++) {
        for (const node *operand = at->operands[i]; operand; operand = operand->next) {
            size_t ready = finish_of(operand, operations);
            bool fuses = !fused && operand->varies && is_fused(at, operand);
            *operations -= fuses;
            finish = fitcl_max(finish, ready - fuses);
            fused |= fuses;
        }
    }
    const node *target = at->kind == NODE_ASSIGNMENT ? at->operands[0] : at;
    if (target && target->variable && (at->kind == NODE_ASSIGNMENT || at->kind == NODE_DECLARATION))
        target->variable->ready = finish;
    bool computes = at->varies && (at->kind == NODE_BINARY || at->kind == NODE_CHOICE ||
                                   at->kind == NODE_COMPARISON || at->kind == NODE_BUILTIN ||
                                   at->kind == NODE_CALL);
    *operations += computes;
    return finish + computes;
}

size_t fitcl_vectors_to_fill(const node *first)
{
    size_t most = 0;
    for (const node *at = first; at; at = at->next) {
        size_t inner = 0;
        for (size_t i = 0; i < OPERANDS; i++)
            inner = fitcl_max(inner, fitcl_vectors_to_fill(at->operands[i]));
        if (!inner && at->kind >= NODE_LOOP) {
            size_t operations = 0, once = finish_of(at, &operations),
                   twice = finish_of(at, &(size_t){0});
            inner = operations && twice > once
                        ? fitcl_divide_up(OPERATIONS_IN_FLIGHT * (twice - once), operations)
                        : 1;
        }
        most = fitcl_max(most, inner);
    }
    return most;
}

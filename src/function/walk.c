/*
 * Finds a walk: one loop that goes through the genome gene by gene and looks only at the genes next
 * to its counter. Those can stay in registers: see cl/function/function_walk.cl.
 */
#include "function/builtins.h"
#include "function/syntax.h"

enum {
    WIDEST_SPAN = 4,
    FARTHEST_OFFSET = 1 << 20,
    MOST_STRAY_READS = 4, /* outside the loop, where each is a gather */
};

typedef struct survey {
    gene_walk walk;
    size_t stray_reads;
    bool spoiled;
} survey;

static bool reads_gene(const node *at)
{
    return at->kind == NODE_BUILTIN &&
           (at->builtin->kind == BUILTIN_GENE || at->builtin->kind == BUILTIN_INT_GENE);
}

static bool is_wide_integer(value_type type)
{
    return type.shape == SHAPE_SCALAR && type.element >= FITCL_I32 && type.element <= FITCL_U64;
}

bool fitcl_offset_from(const variable *counter, const node *position, int64_t *offset)
{
    const node *left = position->operands[0], *right = position->operands[1];
    *offset = 0;
    if (position->kind == NODE_VARIABLE)
        return position->variable == counter;
    /* An index is an int, whatever the counter is. */
    if (position->kind == NODE_CONVERSION)
        return is_wide_integer(position->type) && fitcl_offset_from(counter, left, offset);
    if (position->kind != NODE_BINARY || (position->text[0] != '+' && position->text[0] != '-'))
        return false;
    int64_t distance;
    if (!fitcl_node_value(right, &distance) || distance < -FARTHEST_OFFSET ||
        distance > FARTHEST_OFFSET || !fitcl_offset_from(counter, left, offset))
        return false;
    *offset += position->text[0] == '+' ? distance : -distance;
    return *offset >= -FARTHEST_OFFSET && *offset <= FARTHEST_OFFSET;
}

/* The integer that the loop's step raises by one, if it is the same for all individuals. */
static const variable *counter_of(const node *loop)
{
    const node *step = loop->kind == NODE_LOOP ? loop->operands[2] : NULL;
    step = step && step->kind == NODE_POSTFIX ? step->operands[1] : step;
    if (!step || step->kind != NODE_ASSIGNMENT || step->operands[0]->kind != NODE_VARIABLE)
        return NULL;
    const variable *counter = step->operands[0]->variable;
    int64_t stride;
    bool counts = is_wide_integer(counter->type) && !counter->varies &&
                  fitcl_offset_from(counter, step->operands[1], &stride) && stride == 1;
    return counts ? counter : NULL;
}

/* Whether a node of this kind anywhere in the list has `target` as its first operand. */
static bool touches(const node *at, node_kind kind, const variable *target)
{
    for (; at; at = at->next) {
        if (at->kind == kind && at->operands[0]->variable == target)
            return true;
        for (size_t i = 0; i < OPERANDS; i++)
            if (touches(at->operands[i], kind, target))
                return true;
    }
    return false;
}

static void note_read(survey *state, const node *read, const node *loop)
{
    gene_walk *walk = &state->walk;
    if (!loop) {
        state->stray_reads++;
        return;
    }
    const variable *counter = counter_of(loop);
    int64_t offset;
    if (!counter || !fitcl_offset_from(counter, read->operands[0]->next, &offset) ||
        (walk->loop && walk->loop != loop)) {
        state->spoiled = true;
        return;
    }
    if (!walk->loop)
        *walk = (gene_walk){loop, counter, offset, offset};
    walk->lowest = offset < walk->lowest ? offset : walk->lowest;
    walk->highest = offset > walk->highest ? offset : walk->highest;
}

/* `loop` is the outermost one around `at`. `allowed`: genes may be read here. */
static void visit(survey *state, const node *at, const node *loop, bool allowed)
{
    for (; at; at = at->next) {
        if (reads_gene(at)) {
            state->spoiled |= !allowed;
            note_read(state, at, loop);
        }
        bool repeats = at->kind >= NODE_LOOP;
        for (size_t i = 0; i < OPERANDS; i++) {
            /* A label could lead into the middle of a loop. */
            bool is_plain = at->kind != NODE_SWITCH && (!repeats || (i == 1 && !loop));
            visit(state, at->operands[i], repeats && !loop ? at : loop, allowed && is_plain);
        }
    }
}

gene_walk fitcl_find_walk(const syntax_tree *tree)
{
    survey state = {0};
    for (const node *declaration = tree->top; declaration; declaration = declaration->next)
        visit(&state, declaration->operands[0], NULL, declaration->variable == tree->entry);
    const gene_walk walk = state.walk;
    if (!walk.loop || state.spoiled || state.stray_reads > MOST_STRAY_READS ||
        walk.highest - walk.lowest > WIDEST_SPAN ||
        touches(walk.loop->operands[0], NODE_ASSIGNMENT, walk.counter) ||
        touches(walk.loop->operands[1], NODE_ASSIGNMENT, walk.counter) ||
        touches(tree->top, NODE_ADDRESS, walk.counter))
        return (gene_walk){0};
    return walk;
}

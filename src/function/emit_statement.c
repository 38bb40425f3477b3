/* Statements and functions for all lanes at once. Control flow is the same in every lane. */
#include "function/builtins.h"
#include "function/emitter.h"

#include <string.h>

/* Clang stops at 256, and macros add a few. */
enum { DEEPEST_BRACKETS = 200 };
/* Weights stand for operations, roughly. */
enum { MOST_UNROLLED = 9, HEAVIEST_UNROLLED = 800, BUILTIN_WEIGHT = 15, CALL_WEIGHT = 80 };

static void emit_statement(emitter *state, const node *statement);

static void emit_declarator(emitter *state, const variable *declared)
{
    fitcl_emit_type(state, declared->type, declared->varies);
    EMIT(state, " ");
    fitcl_emit_name(state, declared);
    for (const node *size = declared->sizes; size; size = size->next) {
        EMIT(state, "[");
        if (size->text[0])
            fitcl_emit_value(state, size, false);
        EMIT(state, "]");
    }
}

static void emit_head(emitter *state, const variable *function)
{
    EMIT(state, "FIT_INLINE ");
    emit_declarator(state, function);
    const node *parameter = function->routine->parameters;
    for (EMIT(state, "(%s", parameter ? "" : "void"); parameter; parameter = parameter->next) {
        emit_declarator(state, parameter->variable);
        EMIT(state, "%s", parameter->next ? ", " : "");
    }
    EMIT(state, ")");
}

/* An expression whose value is not used, if there is one. */
static void emit_effect(emitter *state, const node *value)
{
    if (value)
        fitcl_emit_value(state, value->kind == NODE_POSTFIX ? value->operands[1] : value, false);
}

static void emit_body(emitter *state, const node *body)
{
    EMIT(state, "%s", body->kind == NODE_BLOCK ? "" : "{\n");
    emit_statement(state, body);
    EMIT(state, "%s", body->kind == NODE_BLOCK ? "" : "}\n");
}

static size_t weight_of(const node *at)
{
    size_t weight = 0;
    for (; at; at = at->next) {
        weight +=
            at->kind == NODE_BUILTIN && at->builtin->kind == BUILTIN_REAL ? BUILTIN_WEIGHT : 1;
        if (at->kind >= NODE_LOOP)
            return HEAVIEST_UNROLLED;
        if (at->kind == NODE_CALL)
            weight += CALL_WEIGHT;
        for (size_t i = 0; i < OPERANDS; i++)
            weight += weight_of(at->operands[i]);
    }
    return weight;
}

/* The passes of `for (int i = a; i < b; i += c)` with constant a, b and c; 0 for any other loop. */
static int64_t passes_of(const node *loop)
{
    const node *test = loop->operands[0], *step = loop->operands[2];
    step = step && step->kind == NODE_POSTFIX ? step->operands[1] : step;
    if (!step || step->kind != NODE_ASSIGNMENT || test->kind != NODE_COMPARISON ||
        test->text[0] != '<')
        return 0;
    const variable *counter = test->operands[0]->variable;
    const node *next = step->operands[1];
    int64_t end, stride;
    if (!counter || counter != step->operands[0]->variable || !counter->starts_known ||
        next->kind != NODE_BINARY || next->text[0] != '+' ||
        !fitcl_node_value(test->operands[1], &end) ||
        !fitcl_node_value(next->operands[1], &stride) || stride < 1 || counter->value < 0 ||
        end < counter->value)
        return 0;
    return (end - counter->value) / stride + 1;
}

/*
 * The compiler takes wide vectors for too much code to unroll. But only then can it keep small
 * arrays in registers, and lift work on the genes out of an outer loop.
 */
static bool is_worth_unrolling(const node *loop)
{
    int64_t passes = passes_of(loop);
    return passes > 0 && passes <= MOST_UNROLLED &&
           (size_t)passes * weight_of(loop->operands[1]) <= HEAVIEST_UNROLLED;
}

/* The genome is the entry's first parameter. */
static void emit_walk_call(emitter *state, const char *name)
{
    const gene_walk *walk = state->walk;
    EMIT(state, "%s(", name);
    fitcl_emit_name(state, state->entry->routine->parameters->variable);
    EMIT(state, ", &fit_near, (uint)");
    fitcl_emit_name(state, walk->counter);
    EMIT(state, " + %d, %d);\n", (int)walk->highest, (int)(walk->highest - walk->lowest));
}

static void emit_walk(emitter *state, const node *loop)
{
    EMIT(state, "{ fit_walk fit_near; ");
    emit_walk_call(state, "fit_start_walk");
    EMIT(state, "FIT_UNROLL_WALK for (; ");
    fitcl_emit_value(state, loop->operands[0], false);
    EMIT(state, "; ");
    emit_effect(state, loop->operands[2]);
    EMIT(state, ") { ");
    emit_walk_call(state, "fit_walk_on");
    state->loops++;
    state->walking = true;
    emit_body(state, loop->operands[1]);
    state->walking = false;
    state->loops--;
    EMIT(state, "} }\n");
}

static void emit_control(emitter *state, const node *statement)
{
    node_kind kind = statement->kind;
    bool repeats = kind == NODE_LOOP || kind == NODE_DO;
    if (kind == NODE_LOOP && is_worth_unrolling(statement)) {
        EMIT(state, "_Pragma(\"unroll\") ");
        repeats = false;
    } else if (statement == state->walk->loop) {
        emit_walk(state, statement);
        return;
    }
    state->loops += repeats;
    if (kind == NODE_DO) {
        EMIT(state, "do ");
        emit_body(state, statement->operands[1]);
    }
    EMIT(state, "%s",
         kind == NODE_IF       ? "if ("
         : kind == NODE_SWITCH ? "switch ("
         : kind == NODE_DO     ? "while ("
                               : "for (; ");
    fitcl_emit_value(state, statement->operands[0], false);
    if (kind == NODE_LOOP) {
        EMIT(state, "; ");
        emit_effect(state, statement->operands[2]);
    }
    EMIT(state, "%s", kind == NODE_DO ? ");\n" : ") ");
    if (kind != NODE_DO)
        emit_body(state, statement->operands[1]);
    if (kind == NODE_IF && statement->operands[2]) {
        EMIT(state, "else ");
        emit_body(state, statement->operands[2]);
    }
    state->loops -= repeats;
}

static void emit_statement(emitter *state, const node *statement)
{
    const node *first = statement->operands[0];
    switch (statement->kind) {
    case NODE_FUNCTION:
        emit_head(state, statement->variable);
        if (first)
            emit_statement(state, first);
        break;
    case NODE_BLOCK:
        for (EMIT(state, "{\n"); first; first = first->next)
            emit_statement(state, first);
        EMIT(state, "}\n");
        return;
    case NODE_DECLARATION:
    case NODE_RETURN:
        if (statement->kind == NODE_DECLARATION)
            emit_declarator(state, statement->variable);
        EMIT(state, "%s", statement->kind == NODE_RETURN ? "return " : first ? " = " : "");
        if (first)
            fitcl_emit_value(state, first, statement->variable->varies);
        break;
    case NODE_LABEL:
        EMIT(state, "%s ", statement->text);
        emit_effect(state, first);
        EMIT(state, ": ");
        emit_statement(state, statement->operands[1]);
        return;
    case NODE_JUMP:
    case NODE_EXPRESSION:
        EMIT(state, "%s", statement->kind == NODE_JUMP ? statement->text : "");
        emit_effect(state, first);
        break;
    default:
        emit_control(state, statement);
        return;
    }
    EMIT(state, ";\n");
}

void fitcl_emit_lanes(const syntax_tree *tree, fitcl_type precision, fitcl_text *output,
                      fitcl_refusal *refusal)
{
    emitter state = {
        .output = output, .precision = precision, .entry = tree->entry, .walk = &tree->walk};
    for (const node *declaration = tree->top; declaration; declaration = declaration->next)
        emit_statement(&state, declaration);
    int depth = 0;
    for (size_t i = 0; i < output->length && depth <= DEEPEST_BRACKETS; i++)
        depth +=
            (strchr("([{", output->data[i]) != NULL) - (strchr(")]}", output->data[i]) != NULL);
    if (depth > DEEPEST_BRACKETS)
        fitcl_refuse(refusal, tree->entry->name, "the code is nested too deeply");
}

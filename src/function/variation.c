/*
 * Which values differ between individuals. A variable varies everywhere if it does anywhere, and a
 * parameter if any call makes it so. Marks are only ever added, so the passes come to rest.
 */
/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the kind of a node says which operands it has
 */
#include "base/checked.h"
#include "base/type.h"
#include "function/builtins.h"
#include "function/syntax.h"

typedef struct analysis {
    syntax_tree *tree;
    fitcl_refusal *refusal;
    unsigned loops;
    bool changed;
} analysis;

static void mark(analysis *state, variable *marked)
{
    state->changed |= !marked->varies;
    marked->varies = true;
}

/* Marks whatever variables a private pointer or an assignment's target can stand for. */
static void mark_storage(analysis *state, const node *place)
{
    if (place->kind == NODE_VARIABLE) {
        mark(state, place->variable);
    } else if (place->kind == NODE_CHOICE) {
        mark_storage(state, place->operands[1]);
        mark_storage(state, place->operands[2]);
    } else {
        mark_storage(state, place->operands[place->kind == NODE_COMMA]);
    }
}

/* A pointer and the memory that it is aimed at must be laid out alike. */
static void flow(analysis *state, const node *value, variable *receiver)
{
    if (value->varies)
        mark(state, receiver);
    if (receiver->varies && receiver->type.shape == SHAPE_POINTER &&
        fitcl_is_private_memory(receiver->type))
        mark_storage(state, value);
}

bool fitcl_is_lookup(const node *value)
{
    if (value->kind != NODE_INDEX)
        return false;
    const node *base = value->operands[0];
    return value->operands[1]->varies ||
           (base->type.shape == SHAPE_ARRAY ? fitcl_is_lookup(base)
                                            : base->varies && base->type.space != SPACE_PRIVATE);
}

static void visit_assignment(analysis *state, const node *assignment)
{
    const node *target = assignment->operands[0], *value = assignment->operands[1];
    if (fitcl_is_lookup(target))
        fitcl_refuse(state->refusal, assignment->place,
                     "the element that is written depends on the individual");
    else if (target->kind == NODE_VARIABLE)
        flow(state, value, target->variable);
    else if (value->varies)
        mark_storage(state, target);
}

static void visit_choice(analysis *state, node *choice)
{
    unsigned effects = choice->operands[1]->effects | choice->operands[2]->effects;
    if (choice->operands[0]->varies) {
        if (effects & EFFECT_WRITES)
            fitcl_refuse(state->refusal, choice->place,
                         "a side effect under `%s` depends on the individual", choice->text);
        if (fitcl_is_private_memory(choice->type) || choice->type.shape == SHAPE_GENOME)
            fitcl_refuse(state->refusal, choice->place,
                         "the choice of an array depends on the individual");
        choice->effects |= effects & EFFECT_TRAPS ? EFFECT_TRAPS_BY_LANE : 0;
    } else if (choice->varies && fitcl_is_private_memory(choice->type)) {
        mark_storage(state, choice);
    }
}

/* Private pointers point to the same place in every lane, whatever lies there. */
static void visit_comparison(analysis *state, node *comparison)
{
    if (!comparison->varies || !fitcl_is_private_memory(comparison->operands[0]->type))
        return;
    mark_storage(state, comparison->operands[0]);
    mark_storage(state, comparison->operands[1]);
    comparison->varies = false;
}

static void visit_call(analysis *state, node *call, bool masked)
{
    const routine *callee = call->variable->routine;
    const node *parameter = callee->parameters;
    for (const node *argument = call->operands[0]; argument;
         argument = argument->next, parameter = parameter->next)
        flow(state, argument, parameter->variable);
    unsigned effects = callee->body ? callee->body->effects & ~(unsigned)EFFECT_WRITES : 0;
    if (masked && effects & EFFECT_TRAPS_BY_LANE)
        fitcl_refuse(state->refusal, call->place,
                     "`%s` looks up or divides, and is called for some individuals only",
                     call->text);
    state->changed |= (call->effects | effects) != call->effects;
    call->effects |= effects;
    call->varies = call->variable->varies;
}

static unsigned trap_effects(bool by_lane)
{
    return EFFECT_TRAPS | (by_lane ? EFFECT_TRAPS_BY_LANE : 0);
}

static void visit_builtin(analysis *state, node *call)
{
    builtin_kind kind = call->builtin->kind;
    call->varies |= kind == BUILTIN_GENE || kind == BUILTIN_INT_GENE || kind == BUILTIN_DRAW;
    call->effects |= call->varies && fitcl_builtin_is_costly(call->builtin) ? EFFECT_COSTS : 0;
    const node *position = call->operands[0]->next;
    if ((kind != BUILTIN_GENE && kind != BUILTIN_INT_GENE) || position->kind == NODE_LITERAL)
        return;
    call->effects |= trap_effects(position->varies);
    state->tree->loops_over_genes |= state->loops > 0;
    if (state->loops > 1 || position->effects & EFFECT_TRAPS)
        state->tree->streams_genes = false;
}

bool fitcl_division_may_trap(const node *value)
{
    return value->kind == NODE_BINARY && (value->text[0] == '/' || value->text[0] == '%') &&
           !fitcl_type_is_real(value->type.element) && value->operands[1]->kind != NODE_LITERAL;
}

static void visit_declaration(analysis *state, const node *declaration)
{
    variable *declared = declaration->variable;
    declared->is_outside_loops = !state->loops;
    if (declaration->operands[0])
        flow(state, declaration->operands[0], declared);
    if (declared->type.shape != SHAPE_ARRAY || declared->type.space != SPACE_PRIVATE)
        return;
    size_t *total = declared->varies ? &state->tree->lane_bytes : &state->tree->shared_bytes;
    *total = fitcl_saturating_add(
        *total,
        fitcl_saturating_multiply(declared->elements, fitcl_type_bytes(declared->type.element, 1)));
}

/* Applies the rule for a node whose operands are done. */
static void apply(analysis *state, node *at, bool masked)
{
    const node *first = at->operands[0], *second = at->operands[1];
    switch (at->kind) {
    case NODE_VARIABLE:
        at->varies = at->variable->varies;
        break;
    case NODE_CONVERSION:
        if (first->varies && first->type.element == TYPE_TRUTH)
            fitcl_refuse(
                state->refusal, at->place,
                "a comparison that depends on the individual is used as a number; write c ? 1 : 0");
        break;
    case NODE_BINARY:
        if (fitcl_is_private_memory(at->type) && second->varies)
            fitcl_refuse(state->refusal, at->place, "a private pointer depends on the individual");
        at->effects |= fitcl_division_may_trap(at) ? trap_effects(at->varies) : 0;
        break;
    case NODE_INDEX:
        at->effects |= trap_effects(fitcl_is_lookup(at));
        break;
    case NODE_CHOICE:
        visit_choice(state, at);
        break;
    case NODE_COMPARISON:
        visit_comparison(state, at);
        break;
    case NODE_COMMA:
        at->varies = second->varies;
        break;
    case NODE_ASSIGNMENT:
        visit_assignment(state, at);
        break;
    case NODE_CALL:
        visit_call(state, at, masked);
        break;
    case NODE_BUILTIN:
        visit_builtin(state, at);
        break;
    case NODE_DECLARATION:
        visit_declaration(state, at);
        break;
    case NODE_RETURN:
        if (first)
            flow(state, first, at->variable);
        break;
    default:
        if (at->kind >= NODE_IF && first->varies)
            fitcl_refuse(state->refusal, at->place,
                         "the condition of this `%s` depends on the individual%s", at->text,
                         at->kind == NODE_IF ? "; write c ? a : b" : "");
        at->effects |= at->kind >= NODE_LOOP ? EFFECT_TRAPS : 0;
        state->tree->is_costly |= at->kind >= NODE_LOOP && at->effects & EFFECT_COSTS;
    }
}

/* `masked`: only some lanes would get here. */
static void visit(analysis *state, node *at, bool masked)
{
    state->loops += at->kind >= NODE_LOOP;
    bool splits_lanes = false;
    for (size_t i = 0; i < OPERANDS; i++) {
        for (node *operand = at->operands[i]; operand; operand = operand->next) {
            visit(state, operand, masked || splits_lanes);
            splits_lanes |= i == 0 && at->kind == NODE_CHOICE && operand->varies;
            at->varies |= operand->varies;
            state->changed |= (at->effects | operand->effects) != at->effects;
            at->effects |= operand->effects;
            if (at->kind != NODE_INDEX && operand->type.shape == SHAPE_ARRAY &&
                fitcl_is_lookup(operand))
                fitcl_refuse(state->refusal, operand->place,
                             "a pointer to a row depends on the individual");
        }
    }
    state->loops -= at->kind >= NODE_LOOP;
    apply(state, at, masked);
}

void fitcl_find_variation(syntax_tree *tree, fitcl_refusal *refusal)
{
    analysis state = {.tree = tree, .refusal = refusal, .changed = true};
    tree->streams_genes = true;
    tree->entry->varies = tree->entry->type.shape != SHAPE_VOID;
    for (const node *parameter = tree->entry->routine->parameters; parameter;
         parameter = parameter->next)
        parameter->variable->varies = fitcl_is_private_memory(parameter->variable->type);
    while (state.changed && !refusal->reason[0]) {
        state.changed = false;
        tree->lane_bytes = tree->shared_bytes = 0;
        for (node *declaration = tree->top; declaration; declaration = declaration->next)
            visit(&state, declaration, false);
    }
    tree->vectors_to_fill = fitcl_vectors_to_fill(tree->top);
    tree->walk = fitcl_find_walk(tree);
}
/* NOLINTEND(clang-analyzer-core.NullDereference) */

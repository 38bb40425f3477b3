/*
 * Makes the sums of a loop unconditional: `if (c) total += a; else total += b;` chooses its term,
 * and adds that once. A team's fold then needs no branch and only one value for a pass. Where
 * nothing was added, the term is -0, which leaves every number as it is.
 */
#include "compiler/gpu/gpu.h"

enum { MOST_SUM_TERMS = 8, UNREACHED = -1 };

static instruction *neutral(program *code, fitcl_type type)
{
    return fitcl_type_is_real(type) ? fitcl_real(code, type, -0.0) : fitcl_integer(code, type, 0);
}

static bool adds_to(const instruction *value, const instruction *total)
{
    return (value->op == OP_ADD || value->op == OP_SUBTRACT) &&
           (value->operands[0] == total) != (value->operands[1] == total) &&
           (value->op == OP_ADD || value->operands[0] == total);
}

/* What `value` has added to `total`, which it may also be. */
static instruction *term_of(program *code, const instruction *value, const instruction *total)
{
    if (value == total)
        return neutral(code, total->type);
    instruction *term = value->operands[value->operands[0] == total];
    return value->op == OP_SUBTRACT ? fitcl_unary(code, OP_NEGATE, term) : term;
}

/* `c ? total + a : total` and `c ? total + a : total + b`. */
static void choose_term(program *code, instruction *choice)
{
    instruction *yes = choice->operands[1], *no = choice->operands[2];
    instruction *totals[] = {yes, no, yes->operands[0], yes->operands[1]};
    for (size_t i = 0; i < 4; i++) {
        instruction *total = totals[i];
        if ((i >= 2 && !total) || (total->op != OP_GET && total->op != OP_COPY) ||
            (yes != total && !adds_to(yes, total)) || (no != total && !adds_to(no, total)))
            continue;
        fitcl_insert_before(code, choice);
        instruction *first = term_of(code, yes, total), *second = term_of(code, no, total);
        fitcl_replace(choice,
                      fitcl_append(code, OP_ADD, total->type, total,
                                   fitcl_select(code, choice->operands[0], first, second), NULL));
        return;
    }
}

/* One variable, and one branch or block at the top of a loop's body. */
typedef struct gatherer {
    program *code;
    instruction *construct;
    variable *total;
    const instruction *entering; /* the value that it has in front of the construct; may be NULL */
    int *uses;                   /* by position */
    int *additions;              /* the most on any path to there, likewise */
    variable *terms[MOST_SUM_TERMS];
    bool has_failed;
} gatherer;

static const instruction *added_to(const gatherer *self, const instruction *set, int additions)
{
    const instruction *sum = set->operands[0];
    for (size_t i = 0; i < 2 && sum && sum->operands[i]; i++) {
        const instruction *old = sum->operands[i];
        bool is_current = old == self->entering
                              ? !additions
                              : old->op == OP_GET && old->variable == self->total &&
                                    old->position > self->construct->position &&
                                    self->additions[old->position] == additions;
        if (is_current && adds_to(sum, old) && self->uses[sum->position] == 1)
            return old;
    }
    return NULL;
}

static int greater(int a, int b)
{
    return a > b ? a : b;
}

/* Numbers the additions along each path. Returns how many there may have been behind `at`. */
static int count_additions(gatherer *self, const instruction *at, int additions)
{
    int ends[2] = {additions, at->otherwise ? additions : UNREACHED};
    self->additions[at->position] = at->body ? UNREACHED : additions;
    const instruction_list *arms[] = {at->body, at->op == OP_IF ? at->otherwise : NULL};
    for (size_t arm = 0; arm < 2 && arms[arm]; arm++)
        for (const instruction *each = arms[arm]->first; each && ends[arm] != UNREACHED;
             each = each->next)
            ends[arm] = count_additions(self, each, ends[arm]);
    if (at->op == OP_EXIT) {
        int *behind = &self->additions[at->target->position];
        self->has_failed |= at->target->position < self->construct->position;
        *behind = greater(*behind, additions);
        return UNREACHED;
    }
    if (at->op != OP_SET || at->variable != self->total)
        return at->body ? greater(greater(ends[0], ends[1]), self->additions[at->position])
                        : additions;
    self->has_failed |= additions == MOST_SUM_TERMS || !added_to(self, at, additions) ||
                        at->list->loops != self->construct->list->loops;
    return additions + 1;
}

/* The variable's reads in the construct must serve nothing but its additions. */
static bool is_only_added_to(gatherer *self)
{
    int reads = 0;
    FOR_EACH_WITHIN (at, self->construct) {
        if (at->variable != self->total)
            continue;
        const instruction *old =
            at->op == OP_SET ? added_to(self, at, self->additions[at->position]) : NULL;
        if (at->op == OP_SET && !old)
            return false;
        reads += at->op == OP_GET ? self->uses[at->position] : -(old != self->entering);
    }
    return !reads;
}

static const instruction *value_in_front(const instruction *construct, const variable *total)
{
    const instruction *at = construct->previous;
    while (at && at->variable != total)
        at = at->previous;
    for (const instruction *set = total->sets; at && set; set = set->set.next)
        if (set->position > at->position && set->position < construct->position)
            return NULL;
    return !at || at->op == OP_GET ? at : at->operands[0];
}

static void gather(gatherer *self)
{
    program *code = self->code;
    self->entering = value_in_front(self->construct, self->total);
    int count = count_additions(self, self->construct, 0);
    if (self->has_failed || count <= 0 || !is_only_added_to(self))
        return;
    fitcl_insert_before(code, self->construct);
    for (int i = 0; i < count; i++)
        self->terms[i] = fitcl_variable_from(code, neutral(code, self->total->type));
    for (instruction *set = self->total->sets; set; set = set->set.next) {
        if (set->position < self->construct->position || set->position > self->construct->end)
            continue;
        int additions = self->additions[set->position];
        fitcl_insert_before(code, set);
        set->operands[0] = term_of(code, set->operands[0], added_to(self, set, additions));
        set->variable = self->terms[additions];
    }
    fitcl_insert_after(code, self->construct);
    instruction *sum = fitcl_get(code, self->total);
    for (int i = 0; i < count; i++)
        sum = fitcl_binary(code, OP_ADD, sum, fitcl_get(code, self->terms[i]));
    fitcl_set(code, self->total, sum);
}

/* Stops after the first change, which outdates the positions. */
static bool gather_one(program *code, int *uses, int *additions)
{
    const link_table tried_in = NEW_TABLE(code); /* by variable */
    size_t before = code->instruction_count;
    FOR_EACH_INSTRUCTION (at, code)
        for (size_t i = 0; i < OPERANDS; i++)
            if (at->operands[i])
                uses[at->operands[i]->position]++;
    FOR_EACH_INSTRUCTION (at, code) {
        if (!at->body || at->op == OP_LOOP || !at->list->owner || at->list->owner->op != OP_LOOP)
            continue;
        FOR_EACH_WITHIN (set, at) {
            if (set->op != OP_SET || NOTE(tried_in, set->variable) == at ||
                set->variable->life.begin > at->list->owner->position)
                continue;
            NOTE(tried_in, set->variable) = at;
            gather(&(gatherer){code, at, set->variable, .uses = uses, .additions = additions});
            if (code->instruction_count != before)
                return true;
        }
    }
    return false;
}

void fitcl_choose_terms(program *code)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_SELECT && at->list->loops && at->type != TYPE_TRUTH)
            choose_term(code, at);
}

void fitcl_gather_sums(program *code)
{
    enum { MOST_GATHERED = 32 };
    for (int i = 0; i < MOST_GATHERED; i++) {
        if (!gather_one(code, fitcl_borrow(code->space, code->body.end, sizeof(int)),
                        fitcl_borrow(code->space, code->body.end, sizeof(int))))
            return;
        fitcl_number(code);
    }
}

/* Whether the variable's next SET follows before anything can read this one. */
static bool is_overwritten(const instruction *set)
{
    const instruction *next = set->set.next;
    if (!next || next->list != set->list)
        return false;
    for (const instruction *at = set->next; at != next; at = fitcl_following(at))
        if (at->op == OP_EXIT || at->variable == set->variable)
            return false;
    return true;
}

void fitcl_merge_steps(program *code)
{
    for (const variable *each = code->variables; each; each = each->next)
        for (instruction *set = each->sets; set; set = set->set.next)
            if (is_overwritten(set))
                fitcl_unlink(set);
}

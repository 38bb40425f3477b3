/* Sweeps the code that can be reached until nothing more is learned: see trace.h. */
#include "compiler/memory/trace.h"

/* A floor that sinks more often belongs to a counter that goes down. */
enum { MOST_FALLS = 3 };

static const knowledge anything = {.is_reached = true, .numbers = {.step = 1}, .may_stray = true};

/* Lists are never changed, so they can be shared. */
static const target *with_targets(const tracer *self, const target *set, const target *added)
{
    if (!set || set == added)
        return added;
    for (const target *before = set; added && added != before; added = added->next) {
        const target *each = before;
        while (each && each->reached != added->reached)
            each = each->next;
        if (each)
            continue;
        target *made = BORROW(self->code->space, target);
        *made = (target){set, added->reached};
        set = made;
    }
    return set;
}

bool fitcl_learn(const tracer *self, knowledge *known, const knowledge *added)
{
    const knowledge old = *known;
    if (!added->is_reached)
        return false;
    if (!old.is_reached) {
        *known = *added;
        known->falls = 0;
        known->may_stray |= old.may_stray;
        return true;
    }
    known->constant = fitcl_same(old.constant, added->constant) ? old.constant : NULL;
    known->targets = with_targets(self, old.targets, added->targets);
    known->may_stray |= added->may_stray;
    progression *numbers = &known->numbers;
    *numbers = fitcl_joined_progressions(old.numbers, added->numbers);
    bool sinks = numbers->has_floor && numbers->base < old.numbers.base;
    numbers->has_floor &= (known->falls += sinks) <= MOST_FALLS;
    return sinks || known->constant != old.constant || known->targets != old.targets ||
           known->may_stray != old.may_stray || numbers->step != old.numbers.step ||
           numbers->has_floor != old.numbers.has_floor || numbers->scalings != old.numbers.scalings;
}

static const target *only(const tracer *self, object *reached)
{
    target *made = BORROW(self->code->space, target);
    made->reached = reached;
    return made;
}

knowledge fitcl_knowledge_of(const tracer *self, const instruction *value)
{
    if (!fitcl_is_constant(value))
        return NOTE(self->values, value);
    return (knowledge){.is_reached = true,
                       .constant = (instruction *)value,
                       .numbers = fitcl_is_whole(value->type) ? fitcl_progression_of(value->integer)
                                                              : ANY_NUMBER,
                       .targets = value->object ? only(self, value->object) : NULL,
                       .may_stray = !value->object};
}

static progression numbers_of(const tracer *self, const instruction *user, size_t which)
{
    const instruction *value = user->operands[which];
    if (!value || !fitcl_is_whole(value->type))
        return ANY_NUMBER;
    if (fitcl_is_constant(value))
        return fitcl_progression_of(value->integer);
    /* The bounds of an unsigned number say nothing of one that has wrapped round. */
    const bounds within = self->bounds[user->position].operands[which];
    return fitcl_progression_from(
        fitcl_knowledge_of(self, value).numbers,
        within.high < INT64_MAX || fitcl_is_signed(value->type) ? within.low : INT64_MIN);
}

footprint fitcl_footprint_of(const tracer *self, const instruction *access)
{
    int64_t width = (int64_t)fitcl_width(fitcl_accessed_type(access));
    const progression index = fitcl_progression_from(numbers_of(self, access, INDEX), 0);
    int64_t last = index.step ? self->bounds[access->position].operands[INDEX].high : index.base;
    return (footprint){index.has_floor ? index.base * width : 0, last * width,
                       (index.has_floor ? index.step : 1) * width, width};
}

static instruction *constant_of(const tracer *self, const instruction *value)
{
    return !value || fitcl_is_constant(value) ? (instruction *)value
                                              : NOTE(self->values, value).constant;
}

/* A clamp of an index leads outside every object, where nothing is reached. */
static knowledge of_choice(const tracer *self, const instruction *choice)
{
    const instruction *condition = constant_of(self, choice->operands[0]);
    knowledge found = {0};
    for (size_t arm = 1; arm < OPERANDS; arm++) {
        if (condition && (condition->integer != 0) != (arm == 1))
            continue;
        knowledge added = fitcl_knowledge_of(self, choice->operands[arm]);
        added.numbers = numbers_of(self, choice, choice->choice.is_clamp ? 2 : arm);
        fitcl_learn(self, &found, &added);
    }
    return found;
}

static instruction *computed(const tracer *self, const instruction *at)
{
    instruction again = *at;
    bool are_constant = true;
    for (size_t i = 0; i < OPERANDS && at->operands[i]; i++) {
        instruction *constant = again.operands[i] = constant_of(self, at->operands[i]);
        are_constant &= constant != NULL;
        if (constant && at->type == TYPE_TRUTH && at->op == (constant->integer ? OP_OR : OP_AND))
            return constant;
    }
    if (!are_constant)
        return NULL;
    return constant_of(self, at) ? constant_of(self, at)
                                 : fitcl_evaluate_constant(self->code, &again);
}

/* An address is an int32. Other numbers carry it, or a part of it, where they stand for bytes. */
static knowledge of_operation(const tracer *self, const instruction *at)
{
    if (at->op == OP_SELECT)
        return of_choice(self, at);
    if (at->op == OP_COPY)
        return fitcl_knowledge_of(self, at->operands[0]);
    const instruction *constant = computed(self, at);
    if (constant)
        return fitcl_knowledge_of(self, constant);
    knowledge found = anything;
    found.numbers = fitcl_progression_after(at, numbers_of(self, at, 0), numbers_of(self, at, 1));
    if (at->op == OP_CONVERT || at->op == OP_REINTERPRET)
        found.targets = fitcl_knowledge_of(self, at->operands[0]).targets;
    return found;
}

const target *fitcl_targets_of(const tracer *self, const instruction *access, target *direct)
{
    *direct = (target){.reached = access->object};
    return access->object ? direct : fitcl_knowledge_of(self, access->operands[ADDRESS]).targets;
}

/* Returns what a load may give. */
static knowledge follow(tracer *self, const instruction *at)
{
    knowledge found = {0};
    target direct;
    for (const target *each = fitcl_targets_of(self, at, &direct); each; each = each->next) {
        if (at->op == OP_LOAD)
            fitcl_trace_load(self, at, each->reached, &found);
        else if (at->op == OP_STORE)
            fitcl_trace_store(self, at, each->reached);
        else
            self->changes += fitcl_apply_view(at, each->reached);
    }
    return found;
}

static void trace(tracer *self, instruction *at)
{
    knowledge found = {0};
    if (at->op <= OP_BUILTIN)
        found = of_operation(self, at);
    else if (at->op == OP_GET)
        found = NOTE(self->variables, at->variable);
    else if (at->op == OP_LOAD || at->op == OP_STORE || at->op == OP_VIEW)
        found = follow(self, at);
    else if (at->op == OP_DECLARE)
        found = (knowledge){true, .numbers = ANY_NUMBER, .targets = only(self, at->object)};
    else if (at->op == OP_SET) {
        const knowledge value = fitcl_knowledge_of(self, at->operands[0]);
        self->changes += fitcl_learn(self, &NOTE(self->variables, at->variable), &value);
    }
    fitcl_learn(self, &NOTE(self->values, at), found.is_reached ? &found : &anything);
}

static bool sweep(tracer *self, const instruction_list *list);

/* Returns whether what stands behind it can be reached. */
static bool sweep_construct(tracer *self, instruction *at)
{
    if (at->op == OP_BLOCK)
        return sweep(self, at->body) || fitcl_is_reached(self, at);
    if (at->op == OP_LOOP) {
        for (size_t before = SIZE_MAX; before != self->changes;) {
            before = self->changes;
            sweep(self, at->body);
        }
        return fitcl_is_reached(self, at);
    }
    const instruction *condition = constant_of(self, at->operands[0]);
    bool goes_on = (!condition || condition->integer) && sweep(self, at->body);
    return ((!condition || !condition->integer) && sweep(self, at->otherwise)) || goes_on;
}

static bool sweep(tracer *self, const instruction_list *list)
{
    for (instruction *at = list->first; at; at = at->next) {
        if (at->op == OP_EXIT)
            NOTE(self->values, at->target).is_reached = true;
        if (at->op == OP_EXIT || (at->body && !sweep_construct(self, at)))
            return false;
        if (!at->body)
            trace(self, at);
    }
    return true;
}

bool fitcl_needs_trace(const program *code)
{
    FOR_EACH_INSTRUCTION (at, code)
        if (fitcl_has_open_address(at) || (at->op == OP_DECLARE && !at->object->is_sized))
            return true;
    return code->state_objects != NULL;
}

tracer fitcl_new_tracer(program *code)
{
    return (tracer){code, NULL, NEW_TABLE(code), NEW_TABLE(code), NEW_TABLE(code), 0};
}

tracer fitcl_trace(program *code)
{
    tracer self = fitcl_new_tracer(code);
    self.bounds = fitcl_find_bounds(code);
    /* One that may be read before it is written starts as zero. */
    for (const variable *each = code->variables; each; each = each->next)
        if (!each->life.begin)
            NOTE(self.variables, each) =
                fitcl_knowledge_of(&self, fitcl_integer(code, each->type, 0));
    for (size_t before = SIZE_MAX; before != self.changes;) {
        before = self.changes;
        sweep(&self, &code->body);
    }
    return self;
}

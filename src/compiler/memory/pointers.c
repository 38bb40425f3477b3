/*
 * Finds the objects that each pointer may reach, and turns an access through it into a branch for
 * each of them. Afterwards every access names its object, and every object has a size.
 *
 * A malloc in a loop whose result outlives the pass makes one instance in each pass. The instances
 * lie in one object, and have addresses in a row.
 */
#include "base/checked.h"
#include "compiler/memory/memory.h"

typedef struct target {
    const struct target *next;
    object *reached; /* NULL for a null pointer */
} target;

typedef struct pool {
    const target *held; /* by pointers that lie in the object */
    size_t instances, instance_bytes;
    unsigned first_address;
} pool;

typedef struct tracer {
    program *code;
    const target **by_variable;
    bool changed;
} tracer;

static void include(tracer *self, const target **set, const target *added)
{
    for (; added; added = added->next) {
        const target *each = *set;
        while (each && each->reached != added->reached)
            each = each->next;
        if (each)
            continue;
        target *made = NEW(self->code->space, target);
        *made = (target){*set, added->reached};
        *set = made;
        self->changed = true;
    }
}

static const target *targets_of(tracer *self, instruction *value)
{
    if ((fitcl_is_constant(value) || value->op == OP_DECLARE) && value->type == FITCL_I32 &&
        !value->notes)
        include(self, (const target **)&value->notes, &(target){.reached = value->object});
    return value->notes;
}

/* An address is an int32. Other numbers carry it, or a part of it, where they stand for bytes. */
static void trace(tracer *self, instruction *at)
{
    const target **own = (const target **)&at->notes;
    if (at->op == OP_GET)
        include(self, own, self->by_variable[at->variable->number]);
    if (at->op == OP_SET)
        include(self, &self->by_variable[at->variable->number], targets_of(self, at->operands[0]));
    if (at->op == OP_COPY || at->op == OP_CONVERT || at->op == OP_REINTERPRET)
        include(self, own, targets_of(self, at->operands[0]));
    for (size_t i = 1; at->op == OP_SELECT && i < OPERANDS; i++)
        include(self, own, targets_of(self, at->operands[i]));
    if (at->op != OP_LOAD && at->op != OP_STORE)
        return;
    const target direct = {.reached = at->object};
    for (const target *each = at->object ? &direct : targets_of(self, at->operands[ADDRESS]); each;
         each = each->next) {
        pool *memory = each->reached ? each->reached->notes : NULL;
        if (memory && at->op == OP_STORE)
            include(self, &memory->held, targets_of(self, at->operands[STORED]));
        else if (memory && (at->type == FITCL_I32 || fitcl_may_overlay(at, each->reached)))
            include(self, own, memory->held);
    }
    if (at->op == OP_LOAD && at->type == FITCL_I32)
        include(self, own, &(target){0});
}

/* Notes that pointers to these objects may be kept from position `since` on. */
static void hold(const target *set, unsigned since)
{
    for (; set; set = set->next) {
        const instruction *made = set->reached ? set->reached->declaration : NULL;
        const instruction *loop =
            made && set->reached->is_allocated ? fitcl_loop_since(made, since) : NULL;
        if (loop)
            set->reached->escapes = true;
    }
}

static void check_size(program *code, const instruction *declaration)
{
    const object *made = declaration->object;
    if (fitcl_is_constant(declaration->operands[0]) && !made->is_sized)
        fitcl_stop(code->space, FITCL_ERROR_LIMIT, declaration->place,
                   "the size of `%s` is %lld bytes; it must be from 0 to 2 GiB", made->name,
                   (long long)declaration->operands[0]->integer);
    if (!made->is_sized)
        fitcl_stop(
            code->space, FITCL_ERROR_BUILD, declaration->place,
            "the size of `%s` is not known when the function is built; give it the largest size "
            "that it can need, from constants, n and the shapes of the data",
            made->name);
}

static void make_pool(program *code, instruction *declaration)
{
    object *made = declaration->object;
    pool *own = made->notes;
    own->instances = 1;
    for (const instruction *outer = declaration->list->owner; outer; outer = outer->list->owner) {
        int64_t passes = outer->op == OP_LOOP ? fitcl_count_loop(outer).passes : 1;
        if (passes < 0)
            fitcl_stop(
                code->space, FITCL_ERROR_BUILD, declaration->place,
                "it is not known how often this allocates; use a `for` with constant bounds, or "
                "allocate one array in front of the loop");
        own->instances = fitcl_saturating_multiply(own->instances, (size_t)passes);
    }
    own->instances = fitcl_max(own->instances, 1);
    own->instance_bytes = made->bytes;
    made->bytes = fitcl_saturating_multiply(
        own->instances, fitcl_round_up(fitcl_max(made->bytes, 1), sizeof(int64_t)));
    if (made->bytes > INT32_MAX || code->object_count + own->instances > INT32_MAX)
        fitcl_stop(code->space, FITCL_ERROR_LIMIT, declaration->place,
                   "this allocates more than 2 GiB in all");
    own->first_address = code->object_count + 1;
    code->object_count += (unsigned)own->instances;

    fitcl_insert_before(code, code->body.first);
    fitcl_append(code, OP_DECLARE, FITCL_I32, fitcl_integer(code, FITCL_U64, (int64_t)made->bytes),
                 NULL, NULL)
        ->object = made;
    variable *next = fitcl_variable_from(code, fitcl_int(code, own->first_address));
    fitcl_insert_before(code, declaration);
    instruction *address = fitcl_get(code, next);
    fitcl_set(code, next, fitcl_with(code, OP_ADD, address, 1));
    fitcl_replace(declaration, address);
}

static instruction *points_to(program *code, instruction *address, object *reached)
{
    const pool *own = reached->notes;
    if (!own || !own->instances)
        return fitcl_binary(code, OP_EQUAL, address, fitcl_address(code, reached));
    instruction *instance = fitcl_with(code, OP_SUBTRACT, address, own->first_address);
    return fitcl_with(code, OP_LESS, fitcl_convert(code, instance, FITCL_U32),
                      (int64_t)own->instances);
}

/* Does what `at` does, to one object. Returns the value, if there is one. */
static instruction *reach(program *code, const instruction *at, object *reached)
{
    const pool *own = reached->notes;
    size_t instances = own ? own->instances : 0,
           bytes = instances ? own->instance_bytes : reached->bytes;
    if (at->op == OP_BOUND) {
        fitcl_guard_bound(code, at, reached, bytes);
        return NULL;
    }
    instruction *index = at->operands[INDEX];
    if (instances) {
        instruction *instance =
            fitcl_with(code, OP_SUBTRACT, at->operands[ADDRESS], own->first_address);
        size_t step = reached->bytes / instances / fitcl_width(fitcl_accessed_type(at));
        index = fitcl_binary(code, OP_ADD, index,
                             fitcl_with(code, OP_MULTIPLY, instance, (int64_t)step));
    }
    instruction *access = at->op == OP_LOAD
                              ? fitcl_load(code, reached, at->type, index)
                              : fitcl_store(code, reached, index, at->operands[STORED]);
    access->kind = at->kind;
    access->view = at->view;
    return access;
}

static void expand(tracer *self, instruction *at)
{
    program *code = self->code;
    instruction *address = at->operands[ADDRESS];
    size_t count = 0, largest = 0;
    bool may_be_null = false, may_be_writable = false;
    for (const target *each = targets_of(self, address); each; each = each->next) {
        if (at->op == OP_VIEW && each->reached)
            fitcl_apply_view(at, each->reached);
        may_be_null |= !each->reached;
        may_be_writable |= each->reached && each->reached->home != HOME_DATA;
        count += each->reached != NULL;
        const pool *own = each->reached ? each->reached->notes : NULL;
        largest = fitcl_max(largest, !own             ? 0
                                     : own->instances ? own->instance_bytes
                                                      : each->reached->bytes);
    }
    fitcl_insert_before(code, at);
    if (at->op == OP_VIEW) {
        fitcl_unlink(at);
        return;
    }
    if (at->op == OP_EXTENT) {
        fitcl_replace(at, fitcl_integer(code, at->type, (int64_t)largest));
        return;
    }
    variable *result =
        at->op == OP_LOAD ? fitcl_variable_from(code, fitcl_integer(code, at->type, 0)) : NULL;
    instruction *points_nowhere = fitcl_integer(code, TYPE_TRUTH, may_be_null || !count);
    for (const target *each = targets_of(self, address); each; each = each->next) {
        if (!each->reached)
            continue;
        instruction *is_here = points_to(code, address, each->reached);
        points_nowhere =
            fitcl_binary(code, OP_AND, points_nowhere, fitcl_unary(code, OP_NOT, is_here));
        /* The pointers in one array of structs share their targets, so this may never happen. */
        if (at->op == OP_STORE && may_be_writable && each->reached->home == HOME_DATA) {
            fitcl_guard(code, (fault_site){.kind = FAULT_DATA_WRITE, .name = each->reached->name},
                        is_here, NULL);
            continue;
        }
        fitcl_open(code, OP_IF,
                   count == 1 && at->op != OP_BOUND ? fitcl_integer(code, TYPE_TRUTH, 1) : is_here);
        instruction *value = reach(code, at, each->reached);
        if (result)
            fitcl_set(code, result, value);
        fitcl_insert_before(code, at);
    }
    if (at->op == OP_BOUND)
        fitcl_guard(code, (fault_site){.kind = FAULT_NULL, .name = at->text}, points_nowhere, NULL);
    if (result)
        fitcl_replace(at, fitcl_get(code, result));
    else
        fitcl_unlink(at);
}

static bool has_open_address(const instruction *at)
{
    return at->operands[ADDRESS] && fitcl_takes_address(at);
}

static void trace_all(tracer *self)
{
    program *code = self->code;
    self->by_variable =
        fitcl_take(code->space, code->variable_count + 1, sizeof *self->by_variable);
    do {
        self->changed = false;
        FOR_EACH_INSTRUCTION (at, code)
            trace(self, at);
    } while (self->changed);
    for (const variable *each = code->variables; each; each = each->next)
        hold(self->by_variable[each->number], each->life.begin);
    for (const object *each = code->objects; each; each = each->next)
        hold(((const pool *)each->notes)->held,
             each->declaration && !each->is_allocated ? each->declaration->position : 0);
}

/* The constant that a short computation has come to, or else the value itself. */
static instruction *settled(program *code, instruction *value, unsigned depth)
{
    if (fitcl_is_constant(value) || value->op > OP_SELECT || !depth)
        return value;
    instruction again = *value;
    for (size_t i = 0; i < OPERANDS && again.operands[i]; i++)
        if (!fitcl_is_constant(again.operands[i] = settled(code, again.operands[i], depth - 1)))
            return value;
    instruction *constant = fitcl_simpler(code, &again);
    return constant ? constant : value;
}

void fitcl_resolve_pointers(program *code)
{
    tracer self = {.code = code};
    bool any_open = false;
    FOR_EACH_INSTRUCTION (at, code)
        any_open |= has_open_address(at);
    for (object *each = code->objects; each; each = each->next)
        each->notes = NEW(code->space, pool);
    if (any_open)
        trace_all(&self);
    /* A size may be that of the largest object that a pointer reaches. */
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op == OP_EXTENT && has_open_address(at))
            expand(&self, at);
        if (at->op != OP_DECLARE)
            continue;
        instruction *bytes = settled(code, at->operands[0], 8);
        if (!at->object->is_sized && fitcl_is_constant(at->operands[0] = bytes) &&
            (uint64_t)bytes->integer <= INT32_MAX) {
            at->object->bytes = (size_t)bytes->integer;
            at->object->is_sized = true;
        }
        check_size(code, at);
        if (at->object->escapes)
            make_pool(code, at);
    }
    FOR_EACH_INSTRUCTION (at, code)
        if (has_open_address(at))
            expand(&self, at);
    /* From here on an address is only a number, also in what has just been added. */
    FOR_EACH_INSTRUCTION (at, code) {
        for (size_t i = 0; i < OPERANDS; i++) {
            if (at->operands[i] && at->operands[i]->op == OP_DECLARE)
                at->operands[i] = fitcl_address(code, at->operands[i]->object);
            if (at->operands[i] && fitcl_is_constant(at->operands[i]))
                at->operands[i]->object = NULL;
        }
    }
}

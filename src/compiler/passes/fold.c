/*
 * One walk through the program that computes what is constant, forwards the values of variables
 * and stores, merges equal values, drops branches that are never taken, and settles which object an
 * access reaches.
 */
#include "compiler/passes/passes.h"

typedef struct last_write {
    int64_t number;
    const instruction *store; /* NULL if it is not known what was written */
} last_write;

typedef struct folder {
    program *code;
    instruction **seen; /* a hash table of values and guards */
    size_t buckets;
    link_table next_seen;                            /* in the same bucket */
    link_table exits;                                /* see fitcl_tidy_block */
    SIDE_TABLE(const instruction_list *) open_lists; /* of the constructs that it is in */
    link_table known_by, passed_sets; /* by variable: its last GET or SET, and see fitcl_next_set */
    SIDE_TABLE(last_write) last_writes; /* by object */
    SIDE_TABLE(int64_t) versions;       /* by load: equal ones have no write between them */
    int64_t writes;                     /* counts whatever may have changed memory */
    int64_t last_anywhere;              /* the last of those that may have changed any object */
    unsigned seal;                      /* the position of the sealed block that it is in; or 0 */
    bool changed;
} folder;

static void fold_list(folder *self, instruction_list *list);

/* Whether an instruction that has been passed has always run by now. */
static bool is_in_sight(const folder *self, const instruction *at)
{
    return !at->list->owner || NOTE(self->open_lists, at->list->owner) == at->list;
}

static int64_t version_of(const folder *self, const instruction *at)
{
    return at->op == OP_LOAD ? NOTE(self->versions, at) : 0;
}

static size_t hash_of(const folder *self, const instruction *at)
{
    size_t hash = at->op * 31U + at->type + (size_t)version_of(self, at) * 977 +
                  (at->object ? at->object->address : 0);
    for (size_t i = 0; i < OPERANDS; i++) {
        const instruction *operand = at->operands[i];
        size_t part = !operand                     ? 0
                      : fitcl_is_constant(operand) ? (size_t)operand->integer
                                                   : operand->position;
        hash = (hash + part + (part >> 32)) * 0x9e3779b97f4a7c15U;
    }
    return hash >> 20;
}

static bool are_alike(const folder *self, const instruction *first, const instruction *second)
{
    for (size_t i = 0; i < OPERANDS; i++)
        if (!fitcl_same(first->operands[i], second->operands[i]))
            return false;
    if (first->op != second->op || first->type != second->type || first->object != second->object)
        return false;
    if (first->op == OP_LOAD)
        return version_of(self, first) == version_of(self, second) &&
               first->access.view == second->access.view;
    return (first->op != OP_BUILTIN && first->op != OP_DRAW) || first->builtin == second->builtin;
}

/* A sealed block computes its own reals, or it would differ from those of the other calls. */
static bool is_sealed_off(const folder *self, const instruction *value, const instruction *source)
{
    return fitcl_type_is_real(value->type) && !fitcl_is_constant(value) &&
           source->position < self->seal;
}

/* An equal instruction that has always run by now; otherwise `at` is entered for those to come. */
static instruction *find_twin(folder *self, instruction *at)
{
    instruction **bucket = &self->seen[hash_of(self, at) % self->buckets];
    for (instruction **link = bucket; *link;) {
        if (!is_in_sight(self, *link))
            *link = NOTE(self->next_seen, *link);
        else if (are_alike(self, *link, at) && !is_sealed_off(self, at, *link))
            return *link;
        else
            link = &NOTE(self->next_seen, *link);
    }
    NOTE(self->next_seen, at) = *bucket;
    *bucket = at;
    return NULL;
}

/* What the variable was last seen to hold, if no write can have come between. */
static instruction *known_value(const folder *self, instruction *read)
{
    const instruction *next = fitcl_next_set(self->passed_sets, read);
    instruction *source = NOTE(self->known_by, read->variable);
    instruction *known = source && source->op == OP_SET ? source->operands[0] : source;
    if (source && is_in_sight(self, source) && !is_sealed_off(self, known, source)) {
        const instruction *loop = fitcl_loop_since(read, source->position);
        if (!loop || !next || next->position > loop->end)
            return known;
    }
    NOTE(self->known_by, read->variable) = read;
    return NULL;
}

void fitcl_guard_bound(program *code, const instruction *bound, const object *target, size_t bytes)
{
    size_t width = bound->bound.step_bytes, count = bytes / width;
    bool in_elements = target->element_bytes >= width && target->element_bytes % width == 0 &&
                       bytes % target->element_bytes == 0;
    size_t steps = in_elements ? target->element_bytes / width : 1;
    fitcl_guard_index(code,
                      (fault_site){.kind = target->home == HOME_DATA ? FAULT_DATA : FAULT_INDEX,
                                   .name = target->name[0] == '(' && bound->bound.pointer
                                               ? bound->bound.pointer
                                               : target->name,
                                   .length = (count < INT32_MAX ? count : INT32_MAX) / steps,
                                   .steps = steps},
                      bound->operands[INDEX]);
}

bool fitcl_apply_view(const instruction *cast, object *target)
{
    const object before = *target;
    const byte_layout *view = cast->view.layout;
    /* Allocated memory is taken to hold what it is first pointed to as. */
    if (target->is_allocated && !target->leaf_types && !target->layout) {
        target->leaf_types = view->leaf_types;
        target->layout = view;
        target->element_bytes = view->bytes;
    }
    /* Of a setup's memory nothing is known, so a number may be read there as another. */
    if (target->is_allocated && !target->layout && !(view->leaf_types & (view->leaf_types - 1)))
        target->leaf_types &= view->leaf_types | 1U << TYPE_NONE;
    target->is_mixed |= target->is_allocated && view != target->layout;
    target->is_punned |= cast->view.kind == VIEW_PUNS ||
                         (cast->view.kind == VIEW_BEHIND_STRUCT && !target->is_allocated);
    return target->leaf_types != before.leaf_types || target->is_mixed != before.is_mixed ||
           target->is_punned != before.is_punned;
}

static void resolve_operands(folder *self, instruction *at)
{
    for (size_t i = 0; i < OPERANDS; i++) {
        instruction *operand = fitcl_original(at->operands[i]);
        /* What is allocated in a loop may be several objects: see pointers.c. */
        if (operand && operand->op == OP_DECLARE && !operand->list->loops)
            operand = fitcl_address(self->code, operand->object);
        at->operands[i] = operand;
    }
    const instruction *address = at->operands[ADDRESS];
    if (fitcl_takes_address(at) && address && fitcl_is_constant(address) && address->object &&
        !address->object->instances) {
        at->object = address->object;
        at->operands[ADDRESS] = NULL;
        self->changed = true;
    }
}

/* `written` is NULL where it may be any object. */
static void note_write(folder *self, object *written, const instruction *store)
{
    self->writes++;
    if (written)
        NOTE(self->last_writes, written) = (last_write){self->writes, store};
    else
        self->last_anywhere = self->writes;
}

/* What a loop writes may have been written, by an earlier pass, anywhere in it. */
static void note_writes_in(folder *self, const instruction_list *list)
{
    for (const instruction *at = list ? list->first : NULL; at; at = at->next) {
        if (at->op == OP_STORE || at->op == OP_DECLARE || at->op == OP_MEET || at->op == OP_FETCH)
            note_write(self, at->op == OP_FETCH ? NULL : at->object, NULL);
        note_writes_in(self, at->body);
        note_writes_in(self, at->otherwise);
    }
}

/* What has just been stored there; or NULL. Notes the version that the load reads.
 */
static instruction *stored_value(const folder *self, instruction *load)
{
    const last_write *last = load->object ? &NOTE(self->last_writes, load->object) : NULL;
    bool is_latest = last && last->number > self->last_anywhere;
    NOTE(self->versions, load) = fitcl_is_read_only(load->object) ? 0
                                 : !load->object                  ? self->writes
                                 : is_latest                      ? last->number
                                                                  : self->last_anywhere;
    const instruction *store = is_latest ? last->store : NULL;
    return store && is_in_sight(self, store) &&
                   !is_sealed_off(self, store->operands[STORED], store) &&
                   fitcl_accessed_type(store) == load->type &&
                   fitcl_same(store->operands[INDEX], load->operands[INDEX])
               ? store->operands[STORED]
               : NULL;
}

static instruction *simpler_value(folder *self, instruction *at)
{
    program *code = self->code;
    const object *target = at->object;
    if (at->op == OP_GET)
        return known_value(self, at);
    if (at->op == OP_EXTENT)
        return target && target->is_sized ? fitcl_integer(code, at->type, (int64_t)target->bytes)
                                          : NULL;
    if (at->op == OP_LOAD && target && target->home == HOME_CONSTANT && fitcl_is_harmless(code, at))
        return fitcl_image_element(code, target, at->type, (size_t)at->operands[INDEX]->integer);
    instruction *simpler = at->op == OP_LOAD ? stored_value(self, at) : NULL;
    simpler = simpler ? simpler : fitcl_simpler(code, at);
    return simpler ? simpler : find_twin(self, at);
}

static void note_size(folder *self, const instruction *declaration)
{
    const instruction *bytes = declaration->operands[0];
    if (!fitcl_is_constant(bytes) || (uint64_t)bytes->integer > INT32_MAX)
        return;
    self->changed |= !declaration->object->is_sized;
    declaration->object->is_sized = true;
    declaration->object->bytes = (size_t)bytes->integer;
}

/* Returns whether the instruction has to stay. */
static bool fold_effect(folder *self, instruction *at)
{
    switch (at->op) {
    case OP_DECLARE:
        note_size(self, at);
        note_write(self, at->object, NULL);
        return at->object->home != HOME_CONSTANT;
    case OP_STORE:
        note_write(self, at->object, at);
        return true;
    case OP_MEET:
    case OP_FETCH:
        note_write(self, NULL, NULL);
        return true;
    case OP_SET:
        NOTE(self->known_by, at->variable) = at;
        return true;
    case OP_BOUND:
        if (!at->object || !at->object->is_sized)
            return !self->code->is_unchecked;
        fitcl_guard_bound(self->code, at, at->object, at->object->bytes);
        return false;
    case OP_VIEW:
        if (at->object)
            fitcl_apply_view(at, at->object);
        return !at->object;
    case OP_GUARD:
        return (!self->code->is_unchecked || at->site->kind == FAULT_REFUSAL) &&
               !fitcl_equals(at->operands[FAILS], 0) && !find_twin(self, at);
    case OP_EXIT:
        fitcl_chain(self->exits, at->target, at);
        return true;
    default:
        return true;
    }
}

static void fold_construct(folder *self, instruction *at)
{
    if (at->op == OP_LOOP)
        note_writes_in(self, at->body);
    unsigned outer = self->seal;
    self->seal = fitcl_is_sealed(at) ? at->position : outer;
    fold_list(self, at->body);
    self->seal = outer;
    if (at->otherwise)
        fold_list(self, at->otherwise);
    NOTE(self->open_lists, at) = NULL;
    self->changed |= at->op == OP_IF ? fitcl_tidy_branch(self->code, at, self->known_by)
                                     : fitcl_tidy_block(at, self->exits);
}

/* Returns the instruction to go on with. */
static instruction *fold(folder *self, instruction *at)
{
    resolve_operands(self, at);
    fitcl_insert_before(self->code, at);
    if (at->op == OP_IF && fitcl_is_constant(at->operands[0])) {
        fitcl_move((at->operands[0]->integer ? at->body : at->otherwise)->first, NULL, at->list,
                   at->next);
    } else if (at->body) {
        instruction *next = at->next;
        fold_construct(self, at);
        return next;
    } else if (at->op <= OP_LOAD) {
        instruction *simpler = simpler_value(self, at);
        if (!simpler)
            return at->next;
        fitcl_replace(at, simpler);
    } else if (fold_effect(self, at)) {
        return at->next;
    }
    fitcl_unlink(at);
    self->changed = true;
    return at->next;
}

static void fold_list(folder *self, instruction_list *list)
{
    if (list->owner)
        NOTE(self->open_lists, list->owner) = list;
    for (instruction *at = list->first; at; at = fold(self, at)) {
        /* Nothing behind an exit is ever reached. */
        if (!list->owner || !at->previous ||
            fitcl_falls_through(&(instruction_list){.last = at->previous}))
            continue;
        list->last = at->previous;
        list->last->next = NULL;
        self->changed = true;
        break;
    }
}

bool fitcl_fold(program *code)
{
    folder self = {.code = code,
                   .buckets = code->body.end | 1,
                   .next_seen = NEW_TABLE(code),
                   .exits = NEW_TABLE(code),
                   .open_lists = NEW_TABLE(code),
                   .known_by = NEW_TABLE(code),
                   .passed_sets = NEW_TABLE(code),
                   .last_writes = NEW_TABLE(code),
                   .versions = NEW_TABLE(code),
                   .writes = 1,
                   .last_anywhere = 1};
    self.seen = fitcl_borrow(code->space, self.buckets, sizeof *self.seen);
    /* An object is there even if every path jumps past its declaration, which then goes. */
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_DECLARE)
            note_size(&self, at);
    fold_list(&self, &code->body);
    return self.changed;
}

/*
 * Turns control flow that divides the lanes into masks. Each arm of such an IF, and each such BLOCK
 * or LOOP, is a region with a mask of the lanes that are in it.
 *
 *     IF          both arms run, one after the other. An arm that is not short is skipped if empty.
 *     EXIT        takes its lanes out of every region up to its target.
 *     LOOP        runs until its mask is empty.
 *     SET, STORE  keep the old value of lanes outside, where those will read it.
 *     an index    is made harmless for lanes outside, as are a divisor and the argument of a
 *                 function that has a slow path.
 *     GUARD       fails only for lanes inside.
 *     PRINT       is done by each of them in turn.
 *
 * Everything else runs in all lanes, and control flow that is the same for all stays as it is.
 */
#include "compiler/ir/builtins.h"
#include "compiler/passes/passes.h"

/* A test that is mispredicted costs about this many operations. */
enum { WORTH_SKIPPING = 24 };

typedef struct region {
    struct region *outer;
    instruction *construct;
    variable *mask;
    unsigned losses; /* counts the exits that have taken lanes from it */
    bool is_busy;    /* some lane is known to be in it */
} region;

typedef struct masker {
    program *code;
    const code_form *form;
    region *inner; /* NULL while all lanes are there */
} masker;

static void mask_list(masker *self, instruction_list *list);

static instruction *current_mask(const masker *self)
{
    return self->inner ? fitcl_get(self->code, self->inner->mask)
                       : fitcl_integer(self->code, TYPE_TRUTH, 1);
}

static region new_region(masker *self, instruction *construct, instruction *mask)
{
    variable *held = fitcl_variable_from(self->code, mask);
    held->varies = true;
    return (region){.outer = self->inner, .construct = construct, .mask = held};
}

static void leave_if_empty(masker *self)
{
    program *code = self->code;
    if (!self->inner || self->inner->is_busy)
        return;
    fitcl_exit_if(code, fitcl_unary(code, OP_NOT, fitcl_unary(code, OP_ANY, current_mask(self))),
                  self->inner->construct);
    self->inner->is_busy = true;
}

static bool is_worth_skipping(const instruction *first)
{
    return fitcl_weight_from(first, WORTH_SKIPPING) >= WORTH_SKIPPING;
}

static void mask_branch(masker *self, instruction *branch)
{
    program *code = self->code;
    instruction *outside = current_mask(self), *condition = branch->operands[0];
    instruction_list *arms[] = {branch->body, branch->otherwise};
    for (size_t i = 0; i < 2; i++) {
        if (!arms[i]->first)
            continue;
        fitcl_insert_before(code, branch);
        region arm = new_region(self, NULL,
                                fitcl_binary(code, OP_AND, outside,
                                             i ? fitcl_unary(code, OP_NOT, condition) : condition));
        arm.construct = fitcl_open(code, OP_BLOCK, NULL);
        fitcl_move(arms[i]->first, NULL, arm.construct->body, NULL);
        self->inner = &arm;
        if (is_worth_skipping(arm.construct->body->first)) {
            fitcl_insert_before(code, arm.construct->body->first);
            leave_if_empty(self);
        }
        mask_list(self, arm.construct->body);
        self->inner = arm.outer;
    }
    fitcl_unlink(branch);
}

static void mask_construct(masker *self, instruction *at)
{
    if (at->op == OP_LOOP)
        leave_if_empty(self);
    region *around = self->inner;
    bool was_busy = !around || around->is_busy;
    unsigned losses = around ? around->losses : 0;
    if (at->op == OP_IF && at->divides) {
        mask_branch(self, at);
    } else if (at->divides) {
        region own = new_region(self, at, current_mask(self));
        own.is_busy = was_busy;
        self->inner = &own;
        mask_list(self, at->body);
        self->inner = around;
    } else {
        mask_list(self, at->body);
        if (around)
            around->is_busy = was_busy;
        if (at->otherwise)
            mask_list(self, at->otherwise);
    }
    at->divides = false;
    if (around)
        around->is_busy = was_busy && around->losses == losses;
}

static void mask_exit(masker *self, instruction *leaves)
{
    program *code = self->code;
    if (leaves->is_optional || !self->inner) {
        fitcl_unlink(leaves);
        return;
    }
    instruction *stays = fitcl_unary(code, OP_NOT, current_mask(self));
    for (region *left = self->inner;
         left && left->construct != leaves->target && (left = left->outer);) {
        fitcl_set(code, left->mask, fitcl_binary(code, OP_AND, fitcl_get(code, left->mask), stays));
        left->losses++;
    }
    leaves->target = self->inner->construct;
    leaves->divides = false;
}

/* An index that all lanes share, but that none may have wanted. */
static instruction *inside(program *code, const instruction *access, instruction *index)
{
    instruction *is_inside = fitcl_with(code, OP_LESS, fitcl_convert(code, index, FITCL_U32),
                                        (int64_t)fitcl_length_of(code, access));
    return fitcl_select(code, is_inside, index, fitcl_int(code, 0));
}

/* An index that has only a few values chooses among their elements, which are plain vectors. */
static void choose_element(masker *self, instruction *at)
{
    program *code = self->code;
    fitcl_type type = fitcl_accessed_type(at);
    instruction *mask = at->op == OP_STORE && at->needs_mask ? current_mask(self)
                                                             : fitcl_integer(code, TYPE_TRUTH, 1);
    instruction *chosen = NULL;
    const instruction *either = fitcl_either_index(at);
    for (size_t i = 0; i < fitcl_choices_of(at, self->form->vector_bytes); i++) {
        instruction *index =
            either ? inside(code, at, fitcl_convert(code, either->operands[1 + i], FITCL_I32))
                   : fitcl_int(code, (int64_t)i);
        instruction *is_here = !either ? fitcl_binary(code, OP_EQUAL, at->operands[INDEX], index)
                               : i     ? fitcl_unary(code, OP_NOT, either->operands[0])
                                       : either->operands[0];
        instruction *element = fitcl_load(code, at->object, type, index);
        is_here = fitcl_binary(code, OP_AND, is_here, mask);
        if (at->op == OP_STORE)
            fitcl_store(code, at->object, index,
                        fitcl_select(code, is_here, at->operands[STORED], element));
        else
            chosen = chosen ? fitcl_select(code, is_here, element, chosen) : element;
    }
    if (chosen)
        fitcl_replace(at, chosen);
    else
        fitcl_unlink(at);
}

/* Lanes outside read element 0, and write one behind the last, which every varying array has. */
static void mask_access(masker *self, instruction *at)
{
    program *code = self->code;
    instruction *index = at->operands[INDEX];
    int64_t length = (int64_t)fitcl_length_of(code, at);
    if (index->varies) {
        at->operands[INDEX] = fitcl_select(code, current_mask(self), index,
                                           fitcl_int(code, at->op == OP_STORE ? length : 0));
        return;
    }
    if (!self->inner->is_busy)
        at->operands[INDEX] = index = inside(code, at, index);
    if (at->op == OP_STORE && at->needs_mask)
        at->operands[STORED] =
            fitcl_select(code, current_mask(self), at->operands[STORED],
                         fitcl_load(code, at->object, fitcl_accessed_type(at), index));
}

static void mask_guard(masker *self, instruction *guard)
{
    program *code = self->code;
    instruction *fails = guard->operands[FAILS];
    if (fails->varies) {
        guard->operands[FAILS] = fitcl_binary(code, OP_AND, fails, current_mask(self));
        return;
    }
    instruction *branch = fitcl_open(code, OP_IF, fails);
    guard->operands[FAILS] = current_mask(self);
    fitcl_unlink(guard);
    fitcl_link(guard, branch->body, NULL);
}

static void mask_operands(masker *self, instruction *at)
{
    program *code = self->code;
    if (fitcl_may_trap(at) &&
        (at->varies ? fitcl_width(at->type) > sizeof(int32_t) : !self->inner->is_busy)) {
        instruction *mask =
            at->varies ? current_mask(self) : fitcl_unary(code, OP_ANY, current_mask(self));
        at->operands[1] =
            fitcl_select(code, mask, at->operands[1], fitcl_integer(code, at->type, 1));
    }
    for (size_t i = 0; i < OPERANDS && at->op == OP_BUILTIN && fitcl_weight(at) >= WEIGHT_HEAVY;
         i++) {
        instruction *given = at->operands[i];
        if (given && given->varies && fitcl_type_is_real(given->type))
            at->operands[i] =
                fitcl_select(code, current_mask(self), given, fitcl_real(code, given->type, 0.75));
    }
}

static void mask_instruction(masker *self, instruction *at)
{
    program *code = self->code;
    if (at->body)
        mask_construct(self, at);
    else if (at->op == OP_EXIT && at->divides)
        mask_exit(self, at);
    else if (fitcl_choices_of(at, self->form->vector_bytes))
        choose_element(self, at);
    else if (!self->inner)
        return;
    else if (at->op == OP_SET && at->needs_mask)
        at->operands[0] =
            fitcl_select(code, current_mask(self), at->operands[0], fitcl_get(code, at->variable));
    else if (fitcl_is_access(at))
        mask_access(self, at);
    else if (at->op == OP_GUARD)
        mask_guard(self, at);
    else if (at->op == OP_PRINT)
        at->operands[PRINTERS] = at->previous && at->previous->op == OP_PRINT
                                     ? at->previous->operands[PRINTERS]
                                     : current_mask(self);
    else
        mask_operands(self, at);
}

static void mask_list(masker *self, instruction_list *list)
{
    bool repeats = list->owner && list->owner->op == OP_LOOP;
    for (instruction *at = list->first, *next; at; at = next) {
        next = at->next;
        unsigned losses = self->inner ? self->inner->losses : 0;
        fitcl_insert_before(self->code, at);
        mask_instruction(self, at);
        if (self->inner && self->inner->losses != losses && (repeats || is_worth_skipping(next))) {
            self->code->into = list;
            self->code->before = next;
            leave_if_empty(self);
        }
    }
}

/* Each lane then prints a line in one go. */
static void gather_lines(program *code)
{
    FOR_EACH_INSTRUCTION (at, code) {
        for (instruction *last = at, *next;
             last->op == OP_PRINT && (next = fitcl_rest_of_line(last)) != last; last = next) {
            fitcl_move(last->next, next, at->list, at);
        }
    }
}

void fitcl_add_masks(program *code, const code_form *form)
{
    gather_lines(code);
    mask_list(&(masker){.code = code, .form = form}, &code->body);
}

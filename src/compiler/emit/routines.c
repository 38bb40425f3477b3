/*
 * Makes one routine of all sealed blocks with the same shape. A shape is the code without its
 * constants and without the names of what it uses from outside. Those that differ from block to
 * block become parameters. Inner blocks come first, so that an outer one sees only their calls.
 */
#include "compiler/emit/routines.h"

#include "base/checked.h"
#include "compiler/ir/builtins.h"
#include "compiler/passes/passes.h"

#include <limits.h>
#include <string.h>

typedef struct shape {
    struct shape *next, *twin; /* of another shape, and of the same */
    instruction *block;
    uint64_t hash, *words;
    size_t word_count, word_room;
    instruction ***holes; /* the operands that are constants, or values from outside */
    size_t hole_count, hole_room;
    argument_list shared, locals; /* variables and arrays */
    bool may_fail;
} shape;

/* Of a variable or an object. */
typedef struct usage {
    lifetime span; /* of its uses, and of what gives them their content */
    const shape *seen_in;
    size_t number;  /* among the names of that shape */
    unsigned types; /* of the arrays that this shape has listed */
    size_t listed;  /* a variable's place in the list */
} usage;

typedef struct finder {
    program *code;
    SIDE_TABLE(usage) variables, objects;
    size_t *ordinals; /* by position: where an instruction starts in its shape */
    unsigned positions;
    /* Scalars do so little with a constant that a part would lose by having them all passed. */
    bool in_lanes;
    routine_set *found;
    routine **end;
} finder;

static void *grown(const finder *self, void *items, size_t count, size_t *room, size_t size)
{
    if (count < *room)
        return items;
    void *larger = fitcl_take(self->code->space, *room = 2 * count + 16, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

static void add_argument(const finder *self, argument_list *list, argument added)
{
    list->items = grown(self, list->items, list->count, &list->room, sizeof added);
    list->items[list->count++] = added;
}

static void add_word(const finder *self, shape *own, uint64_t word)
{
    own->words = grown(self, own->words, own->word_count, &own->word_room, sizeof word);
    own->hash = fitcl_mix(own->hash, own->words[own->word_count++] = word);
}

#define FLAGS(...) as_bits((const bool[CHAR_BIT]){__VA_ARGS__})
static unsigned as_bits(const bool *flags)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < CHAR_BIT; i++)
        bits |= (unsigned)flags[i] << i;
    return bits;
}

static void widen(usage *used, unsigned begin, unsigned end)
{
    used->span.begin = used->span.end && used->span.begin < begin ? used->span.begin : begin;
    used->span.end = used->span.end > end ? used->span.end : end;
}

/* A read that no write is sure to precede may see what an earlier call has left. */
static void find_spans(const finder *self)
{
    const link_table latest = NEW_TABLE(self->code), earlier = NEW_TABLE(self->code);
    FOR_EACH_INSTRUCTION (at, self->code) {
        const instruction *set = at->variable ? fitcl_sure_set(latest, earlier, at) : NULL;
        if (at->variable)
            widen(&NOTE(self->variables, at->variable), set ? set->position : 0, at->position);
        const instruction *declaration = at->object ? at->object->declaration : NULL;
        if (at->object)
            widen(&NOTE(self->objects, at->object),
                  declaration ? (unsigned)fitcl_min(declaration->position, at->position) : 0,
                  at->position);
    }
}

static bool lies_within(lifetime span, const instruction *block)
{
    return span.begin > block->position && span.end <= block->end;
}

static bool is_new(shape *own, usage *used)
{
    if (used->seen_in == own)
        return false;
    *used = (usage){used->span, own, .number = own->word_count};
    return true;
}

static void add_variable(const finder *self, shape *own, variable *held, bool is_written)
{
    usage *used = &NOTE(self->variables, held);
    bool is_own = NOTE(self->found->owns_variable, held) = lies_within(used->span, own->block);
    argument_list *list = is_own ? &own->locals : &own->shared;
    if (is_new(own, used)) {
        used->listed = list->count;
        add_argument(self, list, (argument){.variable = held, .type = held->type});
    }
    list->items[used->listed].is_written |= is_written;
    add_word(self, own, used->number << 16 | held->type << 8 | FLAGS(held->varies, is_own));
}

static void add_array(const finder *self, shape *own, object *array, fitcl_type type,
                      bool shows_length)
{
    usage *used = &NOTE(self->objects, array);
    bool is_own = NOTE(self->found->owns_object, array) =
        array->home == HOME_PRIVATE && lies_within(used->span, own->block);
    is_new(own, used);
    if (!(used->types >> type & 1))
        add_argument(self, is_own ? &own->locals : &own->shared,
                     (argument){.array = array, .type = type});
    used->types |= 1U << type;
    add_word(self, own, used->number << 16 | array->home << 8 | FLAGS(array->varies, is_own));
    add_word(self, own, array->home == HOME_DATA ? array->data_set : array->pitch);
    add_word(self, own, shows_length || is_own || array->pitch ? array->bytes : 0);
}

/* Constants that the device's compiler makes much of stay where they are. */
static bool keeps_constant(const instruction *at, size_t which)
{
    return which == 1 && (at->op == OP_BUILTIN ? at->builtin->weight >= WEIGHT_HEAVY
                                               : (at->op == OP_DIVIDE || at->op == OP_REMAINDER) &&
                                                     fitcl_is_whole(at->type));
}

static void add_operand(const finder *self, shape *own, instruction **operand, bool keeps)
{
    enum { INSIDE = 1, KEPT, HOLE };
    const instruction *value = *operand;
    if (!value) {
        add_word(self, own, 0);
    } else if (!fitcl_is_constant(value) &&
               lies_within((lifetime){value->position, value->position}, own->block)) {
        add_word(self, own, self->ordinals[value->position] << 2 | INSIDE);
    } else if (fitcl_is_constant(value) && keeps) {
        add_word(self, own, value->type << 2 | KEPT);
        add_word(self, own, (uint64_t)value->integer);
    } else {
        add_word(self, own, value->type << 3 | FLAGS(value->varies) << 2 | HOLE);
        own->holes = grown(self, own->holes, own->hole_count, &own->hole_room, sizeof operand);
        own->holes[own->hole_count++] = operand;
    }
}

static void add_call(const finder *self, shape *own, const routine_call *call)
{
    add_word(self, own, call->callee->block->position);
    own->may_fail |= call->callee->may_fail;
    for (size_t i = 0; i < call->arguments.count; i++) {
        argument *given = &call->arguments.items[i];
        if (given->value)
            add_operand(self, own, &given->value, false);
        else if (given->variable)
            add_variable(self, own, given->variable, given->is_written);
        else
            add_array(self, own, given->array, given->type, false);
    }
}

/* All that the printer makes use of, beside names and operands. */
static unsigned facts_of(const instruction *at)
{
    bool computes = fitcl_is_arithmetic(at);
    return (at->op == OP_LOOP ? at->loop.unrolling : 0U) << 8 |
           FLAGS(fitcl_is_individual(at), fitcl_is_sealed(at),
                 at->op == OP_SELECT && at->choice.is_unsure, computes && at->arithmetic.is_bounded,
                 computes && at->arithmetic.is_index, computes && at->arithmetic.is_steady);
}

static void add_list(const finder *self, shape *own, const instruction_list *list)
{
    for (instruction *at = list ? list->first : NULL; at; at = at->next) {
        if (at->op == OP_DECLARE)
            continue;
        self->ordinals[at->position] = own->word_count;
        add_word(self, own, (uint64_t)at->op << 32 | at->type << 16 | facts_of(at));
        own->may_fail |= at->op == OP_GUARD;
        if (at->op == OP_BUILTIN || at->op == OP_DRAW || at->op == OP_PRINT)
            add_word(self, own,
                     (uintptr_t)(at->op == OP_PRINT ? at->print.format : at->builtin->name));
        if (at->op == OP_EXIT)
            add_word(self, own,
                     at->target == own->block ? UINT64_MAX : self->ordinals[at->target->position]);
        for (size_t i = 0; i < OPERANDS; i++)
            add_operand(self, own, &at->operands[i],
                        keeps_constant(at, i) || (own->block->block.is_part && !self->in_lanes));
        if (at->variable)
            add_variable(self, own, at->variable, at->op == OP_SET);
        if (at->object)
            add_array(self, own, at->object, fitcl_accessed_type(at), at->operands[INDEX]->varies);
        if (fitcl_is_sealed(at)) {
            add_call(self, own, &NOTE(self->found->calls, at));
        } else if (at->body) {
            add_list(self, own, at->body);
            add_list(self, own, at->otherwise);
        }
    }
    add_word(self, own, UINT64_MAX);
}

static bool agree(const shape *first, size_t hole, size_t other)
{
    for (const shape *each = first; each; each = each->twin)
        if (!fitcl_same(*each->holes[hole], *each->holes[other]))
            return false;
    return true;
}

static bool is_one_constant(const shape *first, size_t hole)
{
    for (const shape *each = first; each; each = each->twin)
        if (!fitcl_is_constant(*each->holes[hole]) ||
            !fitcl_same(*each->holes[hole], *first->holes[hole]))
            return false;
    return true;
}

static instruction *new_parameter(finder *self, const instruction *block, const instruction *like)
{
    instruction *made = NEW(self->code->space, instruction);
    *made = (instruction){OP_GET, like->type, .list = block->list, .position = ++self->positions,
                          .varies = like->varies};
    return made;
}

static void make_routine(finder *self, shape *first)
{
    workspace *space = self->code->space;
    routine *made = *self->end = NEW(space, routine);
    *made = (routine){.block = first->block, .locals = first->locals, .may_fail = first->may_fail};
    self->end = &made->next;
    for (size_t i = 0; i < first->shared.count; i++)
        add_argument(self, &made->parameters, first->shared.items[i]);
    /* Holes that every block fills alike share a parameter. */
    size_t *leaders = fitcl_take(space, first->hole_count, sizeof *leaders), leader_count = 0;
    instruction **parameters = fitcl_take(space, first->hole_count, sizeof *parameters);
    for (size_t hole = 0; hole < first->hole_count; hole++) {
        if (is_one_constant(first, hole))
            continue;
        for (size_t i = 0; i < leader_count && !parameters[hole]; i++)
            parameters[hole] = agree(first, hole, leaders[i]) ? parameters[leaders[i]] : NULL;
        if (parameters[hole])
            continue;
        leaders[leader_count++] = hole;
        parameters[hole] = new_parameter(self, first->block, *first->holes[hole]);
        add_argument(self, &made->parameters,
                     (argument){.value = parameters[hole], .type = parameters[hole]->type});
    }
    for (shape *each = first; each; each = each->twin) {
        routine_call *call = &NOTE(self->found->calls, each->block);
        *call = (routine_call){made, each->shared};
        for (size_t i = 0; i < leader_count; i++)
            add_argument(self, &call->arguments, (argument){.value = *each->holes[leaders[i]]});
    }
    for (size_t hole = 0; hole < first->hole_count; hole++)
        *first->holes[hole] = parameters[hole] ? parameters[hole] : *first->holes[hole];
}

static void add_block(const finder *self, shape **shapes, instruction *block)
{
    shape *own = NEW(self->code->space, shape);
    own->block = block;
    add_list(self, own, block->body);
    for (; *shapes; shapes = &(*shapes)->next) {
        shape *other = *shapes;
        if (other->hash == own->hash && other->word_count == own->word_count &&
            memcmp(other->words, own->words, own->word_count * sizeof *own->words) == 0) {
            own->twin = other->twin;
            other->twin = own;
            return;
        }
    }
    *shapes = own;
}

/* Takes the blocks whose inner ones are all done. Returns whether the list has any that are not. */
static bool add_blocks(const finder *self, shape **shapes, const instruction_list *list)
{
    bool is_open = false;
    for (instruction *at = list ? list->first : NULL; at; at = at->next) {
        if (fitcl_is_sealed(at) && NOTE(self->found->calls, at).callee)
            continue;
        bool waits = add_blocks(self, shapes, at->body);
        waits |= add_blocks(self, shapes, at->otherwise);
        if (fitcl_is_sealed(at) && !waits)
            add_block(self, shapes, at);
        is_open |= waits || fitcl_is_sealed(at);
    }
    return is_open;
}

const routine_set *fitcl_find_routines(program *code, bool in_lanes)
{
    routine_set *found = NEW(code->space, routine_set);
    *found = (routine_set){NULL, NEW_TABLE(code), NEW_TABLE(code), NEW_TABLE(code)};
    finder self = {code,
                   NEW_TABLE(code),
                   NEW_TABLE(code),
                   fitcl_take(code->space, code->body.end, sizeof(size_t)),
                   code->body.end,
                   in_lanes,
                   found,
                   &found->first};
    find_spans(&self);
    for (shape *shapes = NULL; add_blocks(&self, &shapes, &code->body);)
        for (; shapes; shapes = shapes->next)
            make_routine(&self, shapes);
    return found;
}

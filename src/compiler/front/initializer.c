/* Initialisers. Constants go into the object's image, and other values are stored. */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <limits.h>
#include <string.h>

typedef struct filler {
    parser *state;
    object *target;
    unsigned char *image;
    size_t capacity;
    size_t reached;    /* the end of the bytes that have a value */
    size_t stored_end; /* of those whose value is stored, and so comes after the image */
    struct whole_value *wholes;
} filler;

/* A struct that was given one value, or a union that was given this member. */
typedef struct whole_value {
    struct whole_value *next;
    const record *record;
    size_t start;
    const member *chosen;
} whole_value;

/* An aggregate that is being filled, and its part that comes next. */
typedef struct level {
    struct level *outer;
    operand whole;
    size_t index;
    const member *part;
    const token *repeated; /* what follows `[index ... last]` */
    size_t last;
} level;

/* The instructions for one value of a list. */
typedef struct item {
    struct item *previous;
    size_t rank; /* of the element or member that it belongs to */
    instruction *first;
} item;

static size_t start_of(operand place)
{
    return (size_t)place.value->integer * fitcl_alignment_of(place.type);
}

static unsigned char *room_at(filler *self, operand place, size_t bytes)
{
    size_t start = start_of(place), end = start + bytes;
    self->reached = fitcl_max(self->reached, end);
    if (end > self->capacity) {
        self->capacity = fitcl_max(2 * self->capacity, end);
        unsigned char *larger = fitcl_take(self->state->space, self->capacity, 1);
        self->image = self->image ? memcpy(larger, self->image, self->target->image_bytes) : larger;
        self->target->image = self->image;
    }
    self->target->image_bytes = fitcl_max(self->target->image_bytes, end);
    return self->image + start;
}

static bool takes_string(const c_type *type, operand value)
{
    return value.type->kind == KIND_ARRAY && value.name && value.name->kind == TOKEN_QUOTED &&
           type->kind == KIND_ARRAY && fitcl_is_integer_type(type->base) &&
           fitcl_size_of(type->base) == fitcl_size_of(value.type->base);
}

static void store(filler *self, operand place, operand value)
{
    fitcl_assign(self->state, place, value);
    self->stored_end = fitcl_max(self->stored_end, start_of(place) + fitcl_size_of(place.type));
    self->reached = fitcl_max(self->reached, self->stored_end);
}

/* Takes back what earlier designators gave to an aggregate that now starts anew. */
static void clear(filler *self, operand place)
{
    size_t start = start_of(place), end = start + fitcl_size_of(place.type);
    if (start < self->target->image_bytes)
        memset(self->image + start, 0, fitcl_min(end, self->target->image_bytes) - start);
    if (start >= self->stored_end || start == end)
        return;
    operand zeros = fitcl_new_place(self->state, place.type, NULL);
    zeros.address->object->starts_filled = true;
    fitcl_copy_place(self->state, place, zeros);
    self->stored_end = fitcl_max(self->stored_end, end);
}

/* `chosen` is NULL for a value of the whole. gcc forgets such a value, or a union's other member.
 */
static void choose_member(filler *self, operand whole, const member *chosen)
{
    const record *shape = whole.type->record;
    whole_value *known = start_of(whole) < self->reached ? self->wholes : NULL;
    while (known && (known->record != shape || known->start != start_of(whole)))
        known = known->next;
    if (known && known->chosen != chosen && (shape->is_union || !known->chosen))
        clear(self, whole);
    if (!known && (shape->is_union || !chosen)) {
        *(known = NEW(self->state->space, whole_value)) =
            (whole_value){self->wholes, shape, start_of(whole), NULL};
        self->wholes = known;
    }
    if (known)
        known->chosen = chosen;
}

static size_t fill_string(filler *self, operand place, operand value)
{
    parser *state = self->state;
    const object *text = value.address->object;
    size_t width = fitcl_size_of(place.type->base);
    size_t count =
        fitcl_min(text->image_bytes / width, place.type->length ? place.type->length : SIZE_MAX);
    clear(self, place);
    memcpy(room_at(self, place, count * width), text->image, count * width);
    for (size_t i = 0; i < count && start_of(place) + i * width < self->stored_end; i++)
        fitcl_assign(state,
                     fitcl_element_of(state, place,
                                      fitcl_number_operand(fitcl_int(state->code, (int64_t)i))),
                     fitcl_number_operand(
                         fitcl_image_element(state->code, text, value.type->base->number, i)));
    return count;
}

/* Returns the elements that an open array gets from it. */
static size_t fill(filler *self, operand place, operand value)
{
    if (takes_string(place.type, value))
        return fill_string(self, place, value);
    value = fitcl_converted(self->state, value, place.type);
    if (place.type->record)
        choose_member(self, place, NULL);
    if (place.type->kind == KIND_NUMBER && fitcl_is_constant(value.value) && !place.bits &&
        start_of(place) >= self->stored_end)
        fitcl_to_bytes(value.value, room_at(self, place, fitcl_size_of(place.type)));
    else
        store(self, place, value);
    return 1;
}

static level *enter(parser *state, level *outer, operand whole)
{
    level *entered = NEW(state->space, level);
    *entered = (level){.outer = outer,
                       .whole = whole,
                       .part = whole.type->record ? whole.type->record->members : NULL};
    return entered;
}

static bool is_full(const level *at)
{
    const c_type *type = at->whole.type;
    return type->record
               ? !at->part
               : (type->length || (at->outer && at->outer->outer)) && at->index >= type->length;
}

static operand part_of(filler *self, const level *at)
{
    parser *state = self->state;
    if (is_full(at) ||
        fitcl_saturating_multiply(
            at->index + 1,
            fitcl_size_of(at->whole.type->record ? &fitcl_void : at->whole.type->base)) >
            LARGEST_OBJECT)
        fitcl_reject(state, state->at, "this initialiser has more values than there is room for");
    if (at->part) {
        choose_member(self, at->whole, at->part);
        return fitcl_member_of(state, at->whole, at->part);
    }
    return fitcl_element_of(state, at->whole,
                            fitcl_number_operand(fitcl_int(state->code, (int64_t)at->index)));
}

static void advance(level *at)
{
    at->index++;
    at->part = at->part && !at->whole.type->record->is_union ? at->part->next : NULL;
}

static size_t parse_index(parser *state)
{
    return fitcl_min((size_t)fitcl_parse_constant(state, "a designator"), LARGEST_OBJECT);
}

static level *parse_designator(filler *self, level *at)
{
    parser *state = self->state;
    const token *start = state->at++;
    const c_type *type = at->whole.type;
    if (type->kind != (fitcl_token_is(start, "[") ? KIND_ARRAY : KIND_RECORD))
        fitcl_reject(state, start, "this `%s` does not suit what is initialised", start->text);
    if (type->kind == KIND_ARRAY) {
        at->index = parse_index(state);
        at->last = fitcl_accept(state, "...") ? parse_index(state) : at->index;
        if (at->last < at->index)
            fitcl_reject(state, start, "this range is empty");
        fitcl_expect(state, "]");
        at->repeated = state->at;
        return at;
    }
    const token *name = fitcl_expect_name(state);
    while ((at->part = fitcl_find_member(at->whole.type->record, name->text)) && !at->part->name)
        at = enter(state, at, part_of(self, at));
    if (!at->part)
        fitcl_reject_mistake(state, name, "there is no member `%s`", name->text);
    return at;
}

static level *parse_further_designators(filler *self, level *at)
{
    parser *state = self->state;
    while (!fitcl_accept(state, "=")) {
        if (!fitcl_token_among(state->at, "[ ."))
            fitcl_unexpected(state, "`=`");
        at = parse_designator(self, enter(state, at, part_of(self, at)));
    }
    return at;
}

/* Goes back to the value for the next element of a range. NULL if no range has one. */
static level *repeat(filler *self, level *at)
{
    parser *state = self->state;
    while (at && at->index >= at->last)
        at = at->outer;
    if (!at)
        return NULL;
    const token *end = state->at;
    state->at = at->repeated;
    at->index++;
    at = parse_further_designators(self, at);
    if (fitcl_may_have_effects(state, state->at, end))
        fitcl_reject(
            state, state->at,
            "the value for a range cannot call or assign here; put it in a variable first");
    return at;
}

/* Where the next value goes. */
static level *find_next(filler *self, level *top, level *at)
{
    parser *state = self->state;
    if (!fitcl_token_among(state->at, "[ .")) {
        while (at->outer && is_full(at))
            advance(at = at->outer);
        return at;
    }
    return parse_further_designators(self, parse_designator(self, top));
}

/* gcc computes the values in the order of their places, whatever that of the designators. */
static void sort_in(parser *state, item **last, const level *top, bookmark start)
{
    instruction *first = fitcl_made_since(state, start), *before = NULL;
    if (!first || (top->part && top->whole.type->record->is_union))
        return;
    size_t rank = top->part ? CHAR_BIT * top->part->offset + top->part->shift : top->index;
    for (; *last && (*last)->rank > rank; last = &(*last)->previous, state->work++)
        before = (*last)->first;
    if (before)
        fitcl_move(first, state->code->before, before->list, before);
    item *added = NEW(state->space, item);
    *added = (item){*last, rank, first};
    *last = added;
}

static size_t parse_value(filler *self, operand place);

/* The braces of inner aggregates may be left out. Returns the elements of an array. */
static size_t parse_list(filler *self, operand whole)
{
    parser *state = self->state;
    level *top = enter(state, NULL, whole), *at = top;
    size_t count = 0;
    item *last = NULL;
    for (level *again = NULL; !fitcl_token_is(state->at, "}");) {
        bookmark start = fitcl_bookmark(state);
        at = again ? again : find_next(self, top, at);
        operand part = part_of(self, at);
        if (fitcl_token_is(state->at, "{")) {
            parse_value(self, part);
        } else {
            operand value = fitcl_parse_assignment(state);
            if (at == top && !count && takes_string(whole.type, value))
                return fill(self, whole, value);
            while (fitcl_is_aggregate(part.type) && !takes_string(part.type, value) &&
                   !(part.type->record && fitcl_same_record(part.type->record, value.type->record)))
                part = part_of(self, at = enter(state, at, part));
            fill(self, part, value);
        }
        count = fitcl_max(count, top->index + 1);
        sort_in(state, &last, top, start);
        if ((again = repeat(self, at)))
            continue;
        advance(at);
        if (!fitcl_accept(state, ","))
            break;
    }
    return count;
}

static size_t parse_value(filler *self, operand place)
{
    parser *state = self->state;
    if (!fitcl_accept(state, "{"))
        return fill(self, place, fitcl_parse_assignment(state));
    fitcl_descend(state);
    self->target->starts_filled = true;
    if (!place.bits)
        clear(self, place);
    size_t count = fitcl_is_aggregate(place.type)   ? parse_list(self, place)
                   : fitcl_token_is(state->at, "}") ? 0
                                                    : parse_value(self, place);
    fitcl_accept(state, ",");
    fitcl_expect(state, "}");
    state->depth--;
    return count;
}

void fitcl_parse_initializer(parser *state, operand *place)
{
    filler self = {.state = state, .target = place->address->object};
    self.target->image_bytes = 0;
    if (fitcl_is_variable_length(place->type)) {
        /* Its length may yet turn out to be a constant, but `{0}` is all that is portable. */
        fitcl_expect(state, "{");
        if (!fitcl_token_is(state->at, "}") && fitcl_parse_constant(state, "its value"))
            fitcl_reject(state, state->at, "an array of variable length can only start as {0}");
        fitcl_expect(state, "}");
        self.target->starts_filled = true;
        return;
    }
    size_t count = parse_value(&self, *place);
    self.target->starts_filled |= self.target->image_bytes > 0;
    /* A last member without a length is as long as its values. */
    if (place->type->record && self.reached > fitcl_size_of(place->type))
        self.target->declaration->operands[0] =
            fitcl_integer(state->code, FITCL_U64, (int64_t)self.reached);
    if (place->type->kind != KIND_ARRAY || place->type->length)
        return;
    c_type *completed = fitcl_copy_type(state->space, place->type);
    completed->length = count;
    place->type = completed;
    fitcl_size_place(state, place);
}

/*
 * Finds the pointers in what a setup has left. Only variables have types of their own. All else is
 * seen through pointers, each of which gives a view of one element. The work goes by certainty:
 *
 * 1. A view is believed if each of its pointers is null or an address.
 * 2. What lies on either side of it is taken for more such elements, up to the next view.
 * 3. The words that no type has explained are pointers if they lead into a live piece.
 *
 * Each step may find work for an earlier one, which then comes first.
 */
#include "base/checked.h"
#include "native/memory/memory.h"

#include <string.h>

enum { WORD = 8, LOWEST_ADDRESS = 1 << 16, SMALL_BYTES = 1024 };

/* What is known of a word. */
enum {
    IS_NUMBER = 1,
    IS_POINTER = 2, /* and it has been followed */
    IS_SETTLED = IS_NUMBER | IS_POINTER,
    STARTS_VIEW = 4,    /* of any type */
    STARTS_NUMBERS = 8, /* which go on until something else starts */
    STARTS_UNTYPED = 16,
};

typedef struct view {
    uint32_t piece, offset;
    const native_type *type;
    /* A struct may be the first member of a larger one, so what follows it is only a guess. */
    bool is_guess;
} view;

typedef struct queue {
    fitcl_text views;
    size_t done;
} queue;

typedef struct walker {
    setup_memory *memory;
    type_table *types;
    walk_result *result;
    unsigned char *marks;     /* for each word */
    const native_type **seen; /* for each word, the last large type that was viewed there */
    queue views, rows;
    bool
        guesses; /* the first step has run out once, so that all further types rest on the second */
} walker;

static unsigned char *mark_of(const walker *self, const piece *in, uint64_t offset)
{
    return &self->marks[in->first_word + offset / WORD];
}

static uint64_t word_at(const piece *in, uint64_t offset)
{
    uint64_t word;
    memcpy(&word, in->content + offset, sizeof word);
    return word;
}

static bool has_failed(const walker *self)
{
    const walk_result *result = self->result;
    return self->memory->arena.failed || self->types->arena.failed || self->views.views.failed ||
           self->rows.views.failed || result->reached.failed || result->pointers.failed ||
           result->families.items.failed || result->families.arena.failed;
}

static void reach(walker *self, piece *reached, uint32_t in_family)
{
    const uint32_t number = (uint32_t)(reached - self->memory->pieces);
    reached->family = in_family;
    APPEND_TO(self->result->reached, number);
}

static void add_view(walker *self, piece *target, uint32_t offset, const native_type *type,
                     bool is_guess)
{
    if (!target->type && type->shape > SHAPE_BYTES && type->bytes)
        target->type = type;
    if (offset == target->bytes)
        return;
    const native_type *element = fitcl_without_arrays(type);
    unsigned char *mark = mark_of(self, target, offset);
    *mark |= STARTS_VIEW;
    if (element->shape <= SHAPE_BYTES)
        *mark |= STARTS_UNTYPED;
    else if (element->shape == SHAPE_NUMBER)
        *mark |= is_guess ? 0 : STARTS_NUMBERS;
    else if (element->bytes)
        APPEND_TO(self->views.views,
                  ((view){(uint32_t)(target - self->memory->pieces), offset, element, is_guess}));
}

/* Old numerical code keeps a pointer one element in front of an allocation, to count from 1. */
static piece *target_of(const walker *self, uint64_t address, const native_type *pointee)
{
    if (pointee->shape == SHAPE_FILE)
        return NULL;
    piece *found = fitcl_piece_at(self->memory, address);
    if (found || pointee->bytes > HEAP_GAP_BYTES)
        return found;
    found = fitcl_piece_at(self->memory, address + pointee->bytes);
    return found && !found->symbol && found->address == address + pointee->bytes ? found : NULL;
}

static void follow(walker *self, const piece *holder, uint64_t offset, const native_type *pointee,
                   slot from, bool is_guess)
{
    unsigned char *mark = mark_of(self, holder, offset);
    const uint64_t address = word_at(holder, offset);
    if (!address || (*mark & (is_guess ? IS_SETTLED : IS_POINTER)))
        return;
    *mark |= IS_POINTER;
    piece *target = target_of(self, address, pointee);
    const found_pointer found = {
        (uint32_t)(holder - self->memory->pieces),
        {.offset = (uint32_t)offset,
         .target = target ? (uint32_t)(target - self->memory->pieces) : NO_PIECE,
         .target_offset = target ? (int32_t)(address - target->address) : 0,
         .step = (uint16_t)pointee->step,
         .is_guess = self->guesses || is_guess}};
    APPEND_TO(self->result->pointers, found);
    if (!target)
        return;
    family_table *families = &self->result->families;
    const bool is_unnamed = fitcl_piece_kind(target) == BLOCK_UNNAMED;
    if (!target->family)
        reach(self, target,
              is_unnamed ? fitcl_family_behind(families, holder->family, from, pointee)
                         : holder->family);
    else if (is_unnamed)
        fitcl_meet_family(families, holder->family, from, pointee, target->family);
    add_view(self, target, address < target->address ? 0 : (uint32_t)found.pointer.target_offset,
             pointee, is_guess);
}

static uint64_t length_of(const native_type *array, const piece *in, uint64_t offset)
{
    uint64_t room = offset < in->bytes ? in->bytes - offset : 0, each = array->element->bytes;
    return each ? (array->is_open ? room : fitcl_min(room, array->bytes)) / each : 0;
}

static bool holds_word(const piece *in, uint64_t offset)
{
    return offset % WORD == 0 && offset + WORD <= in->bytes;
}

static bool is_believable(const walker *self, const piece *in, uint64_t offset,
                          const native_type *type)
{
    if (!type->has_pointers || type->shape == SHAPE_UNION)
        return true;
    if (type->shape == SHAPE_POINTER)
        return !holds_word(in, offset) || word_at(in, offset) < LOWEST_ADDRESS ||
               fitcl_is_mapped(self->memory, word_at(in, offset));
    for (size_t i = 0; i < type->member_count; i++)
        if (!is_believable(self, in, offset + type->members[i].offset, type->members[i].type))
            return false;
    /* Other data may lie behind an array without a length. */
    size_t length = type->shape == SHAPE_ARRAY && !type->is_open ? length_of(type, in, offset) : 0;
    for (size_t i = 0; i < length; i++)
        if (!is_believable(self, in, offset + i * type->element->bytes, type->element))
            return false;
    return true;
}

/* A union's word is a pointer if one of its members says so, and it leads into a live piece. */
typedef enum certainty { CERTAIN, GUESSED, IN_UNION } certainty;

static void visit(walker *self, piece *in, uint64_t offset, const native_type *type, slot at,
                  certainty sure);

static void visit_array(walker *self, piece *in, uint64_t offset, const native_type *type, slot at,
                        certainty sure)
{
    const native_type *element = fitcl_without_arrays(type);
    /* An array of numbers may be a pool, into which other views lead. */
    if (element->shape <= SHAPE_NUMBER) {
        *mark_of(self, in, offset) |= element->shape != SHAPE_NUMBER ? STARTS_UNTYPED
                                      : sure == CERTAIN              ? STARTS_NUMBERS
                                                                     : 0;
        return;
    }
    for (size_t i = 0, length = length_of(type, in, offset); i < length; i++) {
        uint64_t start = offset + i * type->element->bytes;
        if (type->is_open && i &&
            ((*mark_of(self, in, start) & STARTS_VIEW) ||
             !is_believable(self, in, start, type->element)))
            return;
        visit(self, in, start, type->element, at, sure);
    }
}

/* This recurses only as deep as the type's declaration nests. */
static void visit(walker *self, piece *in, uint64_t offset, const native_type *type, slot at,
                  certainty sure)
{
    if (offset >= in->bytes)
        return;
    if (type->shape == SHAPE_POINTER && holds_word(in, offset)) {
        uint64_t address = word_at(in, offset);
        if (sure == CERTAIN || (sure == GUESSED ? fitcl_is_mapped(self->memory, address)
                                                : fitcl_piece_at(self->memory, address) != NULL))
            follow(self, in, offset, fitcl_pointee(self->types, type), at, sure != CERTAIN);
    } else if (type->shape == SHAPE_ARRAY) {
        visit_array(self, in, offset, type, at, sure);
    } else if (type->shape <= SHAPE_NUMBER && sure == CERTAIN) {
        *mark_of(self, in, offset) |= IS_NUMBER;
    } else if (type->shape == SHAPE_UNION) {
        *mark_of(self, in, offset) |= STARTS_UNTYPED;
        sure = IN_UNION;
    }
    for (size_t i = 0; i < type->member_count; i++) {
        const native_member *each = &type->members[i];
        visit(self, in, offset + each->offset, each->type,
              (slot){at.offset + each->offset, each->name ? each->name : at.name}, sure);
    }
}

static void take_view(walker *self, view taken)
{
    piece *in = &self->memory->pieces[taken.piece];
    /* A million nodes may each point to the one large struct that owns them. */
    if (taken.type->bytes > SMALL_BYTES) {
        const native_type **seen = &self->seen[in->first_word + taken.offset / WORD];
        if (*seen && (*seen)->bytes >= taken.type->bytes)
            return;
        *seen = taken.type;
    }
    if (!is_believable(self, in, taken.offset, taken.type)) {
        *mark_of(self, in, taken.offset) |= STARTS_UNTYPED;
        return;
    }
    visit(self, in, taken.offset, taken.type, (slot){0}, taken.is_guess ? GUESSED : CERTAIN);
    if (taken.type->has_pointers) {
        in->holder = in->holder ? in->holder : taken.type;
        in->is_mixed |= !fitcl_is_same_native_type(in->holder, taken.type);
    }
    if (taken.type->has_pointers && !taken.type->is_open && in->bytes >= 2 * taken.type->bytes)
        APPEND_TO(self->rows.views, taken);
}

static void extend_view(walker *self, view taken)
{
    piece *in = &self->memory->pieces[taken.piece];
    const uint64_t bytes = taken.type->bytes;
    const certainty sure = taken.is_guess || taken.type->shape != SHAPE_POINTER ? GUESSED : CERTAIN;
    for (int side = 0; side < 2; side++) {
        const uint64_t stride = side ? -bytes : bytes;
        for (uint64_t offset = taken.offset + stride; offset <= in->bytes - bytes;
             offset += stride) {
            unsigned char *mark = mark_of(self, in, offset);
            if ((*mark & (STARTS_VIEW | IS_SETTLED)) ||
                !is_believable(self, in, offset, taken.type))
                break;
            *mark |= STARTS_VIEW;
            self->guesses = in->is_extended = true;
            visit(self, in, offset, taken.type, (slot){0},
                  sure == CERTAIN && word_at(in, offset) >= LOWEST_ADDRESS ? CERTAIN : GUESSED);
        }
    }
}

/* A piece of whole structs is either an array, or a larger struct that starts with one of them. */
static bool seems_number(const walker *self, const piece *in, uint64_t offset, const piece *target)
{
    const native_type *type = in->type;
    if (in->symbol || !type || type->shape != SHAPE_STRUCT || type->is_open ||
        in->bytes % type->bytes || offset < type->bytes)
        return false;
    /* The program keeps addresses in this member, if it does so in the first element. */
    const uint64_t member = offset % type->bytes;
    if ((*mark_of(self, in, member) & IS_SETTLED) == IS_NUMBER &&
        fitcl_piece_at(self->memory, word_at(in, member)))
        return true;
    /* In a long array, some pair of integers could well point into a large piece. */
    return offset >= SMALL_BYTES && word_at(in, offset) != target->address;
}

static void sweep(walker *self, piece *in)
{
    static const native_type untyped = {.shape = SHAPE_UNKNOWN};
    bool holds_numbers = false;
    for (uint64_t offset = 0; in->address % WORD == 0 && holds_word(in, offset); offset += WORD) {
        const unsigned mark = *mark_of(self, in, offset);
        if (mark & (IS_SETTLED | STARTS_NUMBERS | STARTS_UNTYPED))
            holds_numbers = (mark & (STARTS_NUMBERS | STARTS_UNTYPED)) == STARTS_NUMBERS;
        const uint64_t address = word_at(in, offset);
        if (holds_numbers || (mark & IS_SETTLED) || address >> 56)
            continue;
        const piece *target = fitcl_piece_at(self->memory, address);
        if (target && !seems_number(self, in, offset, target))
            follow(self, in, offset, &untyped, (slot){in->bytes > SMALL_BYTES ? 0 : offset, NULL},
                   true);
    }
}

static bool take_next(queue *from, view *taken)
{
    if (from->done == COUNT_IN(view, from->views)) {
        from->done = from->views.length = 0;
        return false;
    }
    *taken = ITEMS_OF(view, from->views)[from->done++];
    return true;
}

static void visit_variables(walker *self)
{
    const setup_memory *memory = self->memory;
    const fitcl_text *reached = &self->result->reached;
    fitcl_new_family(&self->result->families, 0, NULL, NULL);
    /* In the order of the symbols, since that of the addresses may change from run to run. */
    for (int is_thread_local = 0; is_thread_local < 2; is_thread_local++)
        for (piece *each = memory->pieces; each < memory->pieces + memory->count; each++)
            if (fitcl_piece_kind(each) == BLOCK_VARIABLE &&
                each->symbol->is_thread_local == is_thread_local) {
                each->type = fitcl_without_arrays(each->symbol->type);
                reach(self, each,
                      fitcl_new_family(&self->result->families, 0, each->symbol->name, each->type));
            }
    for (size_t i = 0, count = COUNT_IN(uint32_t, *reached); i < count && !has_failed(self); i++) {
        piece *each = &memory->pieces[ITEMS_OF(uint32_t, *reached)[i]];
        visit(self, each, 0, each->symbol->type, (slot){0}, CERTAIN);
    }
}

/* Where two types may claim the same words, the steps that rest on either are not known. */
static void doubt_guesses(walker *self)
{
    bool is_in_doubt = false;
    for (size_t i = 0; i < self->memory->count; i++)
        is_in_doubt |= self->memory->pieces[i].is_mixed && self->memory->pieces[i].is_extended;
    found_pointer *all = ITEMS_OF(found_pointer, self->result->pointers);
    for (size_t i = 0; is_in_doubt && i < COUNT_IN(found_pointer, self->result->pointers); i++)
        all[i].pointer.step = all[i].pointer.is_guess ? 0 : all[i].pointer.step;
}

bool fitcl_walk(setup_memory *memory, symbol_table *symbols, walk_result *result)
{
    walker self = {.memory = memory, .types = &symbols->types, .result = result};
    self.marks = fitcl_arena_allocate(&memory->arena, memory->word_count, sizeof *self.marks);
    self.seen = fitcl_arena_allocate(&memory->arena, memory->word_count, sizeof *self.seen);
    if (!has_failed(&self))
        visit_variables(&self);
    for (size_t swept = 0; !has_failed(&self);) {
        view taken;
        if (take_next(&self.views, &taken))
            take_view(&self, taken);
        else if (take_next(&self.rows, &taken))
            extend_view(&self, taken);
        else if (swept < COUNT_IN(uint32_t, result->reached))
            sweep(&self, &memory->pieces[ITEMS_OF(uint32_t, result->reached)[swept++]]);
        else
            break;
    }
    if (!has_failed(&self)) {
        doubt_guesses(&self);
        fitcl_settle_families(&result->families);
    }
    bool is_done = !has_failed(&self);
    fitcl_text_free(&self.views.views);
    fitcl_text_free(&self.rows.views);
    return is_done;
}

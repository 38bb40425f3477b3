/*
 * Pointers in memory. An index counts steps of what it points to, which keeps it simple for the
 * passes. But if a program may read a stored pointer as one of another type, as through a `void
 * **`, all of its stored pointers count bytes.
 */
#include "compiler/front/parser.h"

typedef struct stored_index {
    struct stored_index *next;
    instruction *access;
    int shift;
} stored_index;

void fitcl_note_stored_index(parser *state, instruction *access, const c_type *pointer)
{
    int shift = __builtin_ctzl(fitcl_alignment_of(pointer->base));
    if (!shift)
        return;
    stored_index *added = NEW(state->space, stored_index);
    *added = (stored_index){state->stored_indices, access, shift};
    state->stored_indices = added;
}

/* A bit that stands for the type's stars and the step behind the last one; 0 without a star. */
static uint64_t kind_of_pointer(const c_type *type)
{
    enum { STEPS = 4, MOST_STARS = 15 };
    int stars = 0;
    for (; (type = fitcl_innermost(type))->kind == KIND_POINTER; type = type->base)
        stars += stars < MOST_STARS;
    return stars ? (uint64_t)1 << (STEPS * stars + __builtin_ctzl(fitcl_alignment_of(type))) : 0;
}

void fitcl_note_pointer_cast(parser *state, operand pointer, const c_type *target)
{
    const c_type *from = fitcl_innermost(pointer.type->base);
    state->mixes_pointers |= fitcl_moves_bytes(state) &&
                             !fitcl_same_record(from->record, target->record) &&
                             fitcl_has_pointers(from) && fitcl_has_pointers(target);
    /* The step of a struct that is completed later is not known yet. */
    state->mixes_pointers |= !state->is_linked && target->record && !target->record->is_complete &&
                             !fitcl_equals(pointer.value, 0);
    uint64_t before = kind_of_pointer(from), after = kind_of_pointer(target);
    if (fitcl_equals(pointer.address, 0) || pointer.address->op == OP_DECLARE)
        return;
    const c_type *element = fitcl_innermost(target);
    state->casts_holders |= fitcl_has_pointers(element) &&
                            (before != after || !fitcl_same_record(from->record, element->record));
    if (before == after)
        return;
    state->pointers_cast_from |= before;
    state->pointers_cast_to |= after;
    uint64_t all = state->pointers_cast_from | state->pointers_cast_to;
    state->mixes_pointers |=
        state->pointers_cast_from && state->pointers_cast_to && (all & (all - 1));
}

void fitcl_settle_stored_pointers(parser *state)
{
    program *code = state->code;
    if (!state->mixes_pointers)
        return;
    instruction_list *resumed = code->into;
    for (const stored_index *each = state->stored_indices; each; each = each->next) {
        instruction *access = each->access;
        code->place = access->place;
        fitcl_insert_before(code, access);
        if (access->op == OP_STORE) {
            access->operands[1] = fitcl_append(code, OP_SHIFT_LEFT, FITCL_I32, access->operands[1],
                                               fitcl_int(code, each->shift), NULL);
            continue;
        }
        /* The load itself becomes the shift, so that its users need not be found. */
        instruction *load = fitcl_load(code, NULL, FITCL_I32, access->operands[0]);
        load->operands[ADDRESS] = access->operands[ADDRESS];
        load->access = access->access;
        *access = (instruction){.op = OP_SHIFT_RIGHT,
                                .type = FITCL_I32,
                                .operands = {load, fitcl_int(code, each->shift)},
                                .id = access->id,
                                .next = access->next,
                                .previous = load,
                                .list = access->list,
                                .place = access->place};
    }
    fitcl_insert_into(code, resumed);
}

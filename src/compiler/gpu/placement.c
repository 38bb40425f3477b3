/* Which arrays each object needs, and whether they fit where they are. */
#include "base/checked.h"
#include "compiler/gpu/gpu.h"

enum { LARGEST_PRINTED_TABLE = 16 << 10, MOST_PRINTED_BYTES = 64 << 10 };

void fitcl_note_used_types(program *code)
{
    for (object *each = code->objects; each; each = each->next)
        each->used_types = 0;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOAD || at->op == OP_STORE)
            at->object->used_types |= 1U << fitcl_accessed_type(at);
        else if (at->op == OP_FETCH)
            at->object->used_types |= 1U << code->gene_type;
}

size_t fitcl_bytes_in(const program *code, object_home home)
{
    size_t total = 0;
    for (const object *each = code->objects; each; each = each->next)
        total += each->home == home ? fitcl_bytes_of_arrays(each) : 0;
    return total;
}

static size_t copies_of(const object *array, const code_form *form)
{
    return array->varies ? form->individuals : 1;
}

/* Moves arrays to scratch memory, the largest first, until the rest fit. */
static void spill(program *code, const code_form *form, object_home home, size_t limit,
                  size_t *scratch)
{
    size_t total = 0;
    for (const object *each = code->objects; each; each = each->next)
        total += each->home == home ? fitcl_bytes_of_arrays(each) * copies_of(each, form) : 0;
    for (size_t least = (size_t)1 << 32; least && total > limit; least /= 2) {
        for (object *each = code->objects; each && total > limit; each = each->next) {
            if (each->home != home || each->pitch || fitcl_bytes_of_arrays(each) < least)
                continue;
            total -= fitcl_bytes_of_arrays(each) * copies_of(each, form);
            each->home = HOME_SCRATCH;
            each->offset = fitcl_round_up(*scratch, copies_of(each, form) * sizeof(double));
            /* Neighbouring threads then touch neighbouring addresses. */
            each->pitch = each->is_shared ? 0 : code->threads;
            *scratch = each->offset + fitcl_scratch_bytes(each) * copies_of(each, form) *
                                          (size_t)__builtin_popcount(each->used_types);
        }
    }
}

/* Large tables would take a device's compiler long to read as text. */
static void list_tables(program *code)
{
    size_t room = MOST_PRINTED_BYTES;
    for (object *each = code->objects; each; each = each->next) {
        if (each->home != HOME_CONSTANT || !each->is_listed)
            continue;
        if (fitcl_bytes_of_arrays(each) > fitcl_min(room, LARGEST_PRINTED_TABLE))
            each->home = HOME_TABLES;
        else
            room -= fitcl_bytes_of_arrays(each);
    }
}

size_t fitcl_place_objects(program *code, const code_form *form)
{
    size_t scratch = 0;
    fitcl_note_used_types(code);
    if (!form->is_for_gpu)
        list_tables(code);
    /* A GPU's thread has a place in scratch memory only if the group's size is fixed. */
    if (!form->is_for_gpu || code->threads)
        spill(code, form, HOME_PRIVATE, form->private_limit, &scratch);
    if (form->kind == FORM_TEAM)
        spill(code, form, HOME_LOCAL, form->local_limit, &scratch);
    return form->is_for_gpu ? scratch : fitcl_round_up(scratch, SCRATCH_ALIGNMENT);
}

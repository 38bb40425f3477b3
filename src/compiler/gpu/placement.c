/* Which arrays each object needs, and whether they fit where they are. */
#include "base/checked.h"
#include "compiler/gpu/gpu.h"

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

/* Moves arrays to scratch memory, the largest first, until the rest fit. */
static void spill(program *code, object_home home, size_t limit, size_t *scratch)
{
    size_t total = fitcl_bytes_in(code, home);
    for (size_t least = (size_t)1 << 32; least && total > limit; least /= 2) {
        for (object *each = code->objects; each && total > limit; each = each->next) {
            if (each->home != home || each->pitch || fitcl_bytes_of_arrays(each) < least)
                continue;
            total -= fitcl_bytes_of_arrays(each);
            each->home = HOME_SCRATCH;
            each->slot = *scratch;
            /* Neighbouring threads then touch neighbouring addresses. */
            each->pitch = each->is_shared ? 0 : code->threads;
            *scratch += fitcl_scratch_bytes(each) * (size_t)__builtin_popcount(each->used_types);
        }
    }
}

size_t fitcl_place_objects(program *code, const code_form *form)
{
    size_t scratch = 0;
    fitcl_note_used_types(code);
    /* A GPU's thread has a place in scratch memory only if the group's size is fixed. */
    if (form->is_for_gpu ? code->threads != 0 : form->kind == FORM_SINGLE)
        spill(code, HOME_PRIVATE, form->private_limit, &scratch);
    if (form->kind == FORM_TEAM)
        spill(code, HOME_LOCAL, form->local_limit, &scratch);
    return scratch;
}

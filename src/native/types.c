#include "native/types.h"

#include "base/checked.h"

#include <dwarf.h>
#include <search.h>
#include <string.h>

static const native_type unknown_type = {.shape = SHAPE_UNKNOWN, .bytes = 1},
                         void_type = {.shape = SHAPE_BYTES, .bytes = 1, .step = 1};

static int compare_entries(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const native_type *)first)->entry.addr,
              b = (uintptr_t)((const native_type *)second)->entry.addr;
    return (a > b) - (a < b);
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(((const native_type *)first)->name, ((const native_type *)second)->name);
}

uint64_t fitcl_attribute_number(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr_integrate(entry, attribute, &found), &value) ? 0 : value;
}

static void read_members(type_table *self, native_type *made)
{
    Dwarf_Die child;
    size_t count = 0;
    for (int end = dwarf_child(&made->entry, &child); !end; end = dwarf_siblingof(&child, &child))
        count++;
    native_member *members = fitcl_arena_allocate(&self->arena, count, sizeof *members);
    made->members = members;
    for (int end = !members || dwarf_child(&made->entry, &child); !end;
         end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) != DW_TAG_member)
            continue;
        const native_type *type = fitcl_type_of(self, &child);
        uint64_t offset = fitcl_attribute_number(&child, DW_AT_data_member_location) +
                          fitcl_attribute_number(&child, DW_AT_data_bit_offset) / 8;
        members[made->member_count++] = (native_member){dwarf_diename(&child), offset, type};
        made->step = (uint32_t)fitcl_max(made->step, type->step);
        made->has_pointers |= type->has_pointers;
        made->is_open = type->is_open;
    }
}

static type_shape shape_of(Dwarf_Die *entry, const char *name, uint64_t bytes)
{
    switch (dwarf_tag(entry)) {
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
        return bytes == 1 ? SHAPE_BYTES : SHAPE_NUMBER;
    case DW_TAG_pointer_type:
        return SHAPE_POINTER;
    case DW_TAG_array_type:
        return SHAPE_ARRAY;
    case DW_TAG_structure_type:
        return name && strcmp(name, "_IO_FILE") == 0     ? SHAPE_FILE
               : dwarf_hasattr(entry, DW_AT_declaration) ? SHAPE_UNKNOWN
                                                         : SHAPE_STRUCT;
    case DW_TAG_union_type:
        return SHAPE_UNION;
    default:
        return SHAPE_UNKNOWN;
    }
}

/* This recurses only into what the type holds, so no deeper than the declarations nest. */
static void describe(type_table *self, native_type *made)
{
    Dwarf_Word bytes = 0;
    if (dwarf_aggregate_size(&made->entry, &bytes))
        bytes = 0;
    made->bytes = bytes;
    made->shape = shape_of(&made->entry, made->name, bytes);
    if (made->shape == SHAPE_STRUCT || made->shape == SHAPE_UNION) {
        read_members(self, made);
    } else if (made->shape == SHAPE_ARRAY) {
        made->element = fitcl_type_of(self, &made->entry);
        made->step = made->element->step;
        made->has_pointers = made->element->has_pointers;
        made->is_open = !bytes;
    } else if (made->shape <= SHAPE_POINTER && made->shape != SHAPE_UNKNOWN) {
        made->step = (uint32_t)bytes;
        made->has_pointers = made->shape == SHAPE_POINTER;
    }
}

static const native_type *read_type(type_table *self, Dwarf_Die *entry)
{
    native_type key = {.entry = *entry, .name = dwarf_diename(entry)};
    native_type *const *known = tfind(&key, &self->by_entry, compare_entries);
    if (!known && key.name && dwarf_hasattr(entry, DW_AT_declaration))
        known = tfind(&key, &self->by_name, compare_names);
    if (known)
        return *known;
    native_type *made = fitcl_arena_copy(&self->arena, &key, sizeof key);
    if (!made || !tsearch(made, &self->by_entry, compare_entries)) {
        self->arena.failed = true;
        return &unknown_type;
    }
    describe(self, made);
    return made;
}

const native_type *fitcl_type_of(type_table *self, Dwarf_Die *owner)
{
    Dwarf_Attribute attribute;
    Dwarf_Die entry;
    if (!dwarf_formref_die(dwarf_attr_integrate(owner, DW_AT_type, &attribute), &entry) ||
        dwarf_peel_type(&entry, &entry))
        return &void_type;
    return read_type(self, &entry);
}

const native_type *fitcl_pointee(type_table *self, const native_type *pointer)
{
    native_type *own = (native_type *)pointer;
    if (!own->element)
        own->element = fitcl_type_of(self, &own->entry);
    return own->element;
}

void fitcl_note_struct(type_table *self, Dwarf_Die *definition)
{
    if (dwarf_hasattr(definition, DW_AT_declaration) || !dwarf_diename(definition))
        return;
    const native_type *type = read_type(self, definition);
    self->arena.failed |= type->name && !tsearch(type, &self->by_name, compare_names);
}

bool fitcl_is_same_native_type(const native_type *first, const native_type *second)
{
    if (first == second)
        return true;
    if (first->shape != second->shape || first->bytes != second->bytes)
        return false;
    if (first->shape == SHAPE_STRUCT || first->shape == SHAPE_UNION)
        return first->name && second->name && strcmp(first->name, second->name) == 0;
    return first->shape == SHAPE_BYTES || first->shape == SHAPE_UNKNOWN;
}

static void leave_alone(void *type)
{
    (void)type;
}

void fitcl_type_table_free(type_table *self)
{
    tdestroy(self->by_entry, leave_alone);
    tdestroy(self->by_name, leave_alone);
    fitcl_arena_free(&self->arena);
}

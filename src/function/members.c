#include "function/members.h"

static void visit_type(const c_type *type, fitcl_member found, fitcl_member_callback visit,
                       void *user);

/* The members of an anonymous struct count as those of the one around it. */
static void visit_members(const record *holder, size_t offset, size_t depth,
                          fitcl_member_callback visit, void *user)
{
    for (const member *each = holder->members; each; each = each->next) {
        const record *inner = each->type->record;
        if (!each->name && inner && !inner->is_union)
            visit_members(inner, offset + each->offset, depth, visit, user);
        else if (each->name || inner)
            visit_type(each->type,
                       (fitcl_member){.name = each->name ? each->name->text : "",
                                      .depth = depth,
                                      .offset = offset + each->offset,
                                      .type = each->bits ? FITCL_BIT : FITCL_TYPE_DEFAULT},
                       visit, user);
    }
}

static void visit_type(const c_type *type, fitcl_member found, fitcl_member_callback visit,
                       void *user)
{
    const c_type *element = fitcl_innermost(type);
    found.struct_size = sizeof found;
    found.element_bytes = fitcl_size_of(element);
    found.count = found.element_bytes ? fitcl_size_of(type) / found.element_bytes : 0;
    const record *inner = element->record && !element->record->is_union ? element->record : NULL;
    if (inner)
        found.type = FITCL_STRUCTS;
    else if (element->kind == KIND_NUMBER && !found.type)
        found.type = fitcl_type_in_memory(element->number);
    visit(&found, user);
    if (inner)
        visit_members(inner, 0, found.depth + 1, visit, user);
}

void fitcl_visit_data_types(const translation *function, size_t count, fitcl_member_callback visit,
                            void *user)
{
    for (size_t set = 0; set < count; set++)
        if (function->interface->data[set].declared)
            visit_type(function->interface->data[set].declared,
                       (fitcl_member){.name = function->data[set].name}, visit, user);
}

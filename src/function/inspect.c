#include "function/inspect.h"

#include "base/error.h"
#include "function/translation.h"

#include <stdlib.h>

static void visit_type(const c_type *type, fitcl_member found, const fitcl_question *asked);

/* The members of an anonymous struct count as those of the one around it. */
static void visit_members(const record *holder, size_t offset, size_t depth,
                          const fitcl_question *asked)
{
    for (const member *each = holder->members; each; each = each->next) {
        const record *inner = each->type->record;
        if (!each->name && inner && !inner->is_union)
            visit_members(inner, offset + each->offset, depth, asked);
        else if (each->name || inner)
            visit_type(each->type,
                       (fitcl_member){.name = each->name ? each->name->text : "",
                                      .depth = depth,
                                      .offset = offset + each->offset,
                                      .type = each->bits ? FITCL_BIT : FITCL_TYPE_DEFAULT},
                       asked);
    }
}

static void visit_type(const c_type *type, fitcl_member found, const fitcl_question *asked)
{
    const c_type *element = fitcl_innermost(type);
    found.element_bytes = fitcl_size_of(element);
    found.count = found.element_bytes ? fitcl_size_of(type) / found.element_bytes : 0;
    const record *inner = element->record && !element->record->is_union ? element->record : NULL;
    if (inner)
        found.type = FITCL_STRUCTS;
    else if (element->kind == KIND_NUMBER && !found.type)
        found.type = fitcl_type_in_memory(element->number);
    asked->visit_member(&found, asked->user);
    if (inner)
        visit_members(inner, 0, found.depth + 1, asked);
}

static fitcl_status answer(translation *self, const fitcl_function *function,
                           const fitcl_question *asked, fitcl_error *error)
{
    self->ignores_shapes = asked->visit_member;
    self->visitor = (fitcl_source){.visit = asked->visit_include, .user = asked->user};
    if (asked->visit_include)
        return fitcl_translate_files(self, function, error);
    fitcl_status status = asked->needs_device ? fitcl_translate(self, function, &self->arena, error)
                                              : fitcl_translate_signature(self, function, error);
    if (status)
        return status;
    const function_interface *interface = self->interface;
    if (asked->gene_type)
        *asked->gene_type = interface->declared_genes;
    if (asked->is_term)
        *asked->is_term = interface->by_rows;
    if (asked->needs_device)
        *asked->needs_device = self->variants[0].compiled.as_written[0] ||
                               self->variants[FOR_GPU].compiled.as_written[0];
    for (size_t set = 0; asked->visit_member && set < function->data.count; set++)
        if (interface->data[set].declared)
            visit_type(interface->data[set].declared, (fitcl_member){.name = self->data[set].name},
                       asked);
    return FITCL_OK;
}

fitcl_status fitcl_function_inspect(const fitcl_function *function, fitcl_question asked,
                                    fitcl_error *error)
{
    fitcl_function given;
    fitcl_status status = fitcl_function_read(&given, function, error);
    if (status)
        return status;
    translation *translated = calloc(1, sizeof *translated);
    if (!translated)
        return fitcl_fail_memory(error);
    status = answer(translated, &given, &asked, error);
    fitcl_translation_free(translated);
    free(translated);
    return status;
}

fitcl_status fitcl_function_gene_type(const fitcl_function *function, fitcl_type *type,
                                      fitcl_error *error)
{
    return type ? fitcl_function_inspect(function, (fitcl_question){.gene_type = type}, error)
                : fitcl_fail(error, FITCL_ERROR_INVALID, "the place for the gene type is NULL");
}

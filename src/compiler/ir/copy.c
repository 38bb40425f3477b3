/* Copying code. `notes` leads from an instruction or an object to its latest copy. */
#include "compiler/ir/build.h"

instruction *fitcl_copy_of(program *code, instruction *value)
{
    if (value && fitcl_is_constant(value) && value->object && value->object->notes)
        return fitcl_address(code, value->object->notes);
    return value && !fitcl_is_constant(value) && value->notes ? value->notes : value;
}

void fitcl_copy_object(program *code, object *original)
{
    object *twin = fitcl_new_object(code, original->name, HOME_PRIVATE), *next = twin->next;
    unsigned number = twin->number;
    *twin = *original;
    twin->next = next, twin->number = number, twin->notes = NULL;
    original->notes = twin;
}

instruction *fitcl_copy_alone(program *code, instruction *at)
{
    /* An object has one declaration, which is where it gets its first content. */
    if (at->op == OP_DECLARE)
        fitcl_copy_object(code, at->object);
    instruction *made = fitcl_append(code, at->op, at->type, NULL, NULL, NULL), links = *made;
    *made = *at;
    made->next = links.next, made->previous = links.previous, made->list = links.list;
    made->body = links.body, made->otherwise = links.otherwise;
    made->notes = NULL, made->is_marked = false;
    at->notes = made;
    for (size_t i = 0; i < OPERANDS; i++)
        made->operands[i] = fitcl_copy_of(code, at->operands[i]);
    if (at->object && at->object->notes)
        made->object = at->object->notes;
    if (at->op == OP_EXIT)
        made->target = fitcl_copy_of(code, at->target);
    return made;
}

void fitcl_copy_list(program *code, const instruction_list *list)
{
    for (instruction *at = list->first; at; at = at->next) {
        instruction *made = fitcl_copy_alone(code, at);
        for (size_t arm = 0; at->body && arm < 1U + (at->op == OP_IF); arm++) {
            fitcl_insert_into(code, arm ? made->otherwise : made->body);
            fitcl_copy_list(code, arm ? at->otherwise : at->body);
            fitcl_insert_after(code, made);
        }
    }
}

/* Copying code. */
#include "compiler/ir/build.h"

copier fitcl_new_copier(program *code)
{
    return (copier){code, NEW_TABLE(code), NEW_TABLE(code)};
}

instruction *fitcl_copy_of(const copier *self, instruction *value)
{
    if (value && !fitcl_is_constant(value))
        return NOTE(self->copies, value) ? NOTE(self->copies, value) : value;
    object *twin = value && value->object ? NOTE(self->twins, value->object) : NULL;
    return twin ? fitcl_address(self->code, twin) : value;
}

instruction *fitcl_copy_alone(const copier *self, instruction *at)
{
    /* An object has one declaration, which is where it gets its first content. */
    if (at->op == OP_DECLARE)
        NOTE(self->twins, at->object) = fitcl_new_twin(self->code, at->object);
    instruction *made = fitcl_append(self->code, at->op, at->type, NULL, NULL, NULL), own = *made;
    *made = *at;
    made->next = own.next, made->previous = own.previous, made->list = own.list;
    made->body = own.body, made->otherwise = own.otherwise, made->id = own.id;
    NOTE(self->copies, at) = made;
    for (size_t i = 0; i < OPERANDS; i++)
        made->operands[i] = fitcl_copy_of(self, at->operands[i]);
    if (at->object && NOTE(self->twins, at->object))
        made->object = NOTE(self->twins, at->object);
    if (at->op == OP_EXIT)
        made->target = fitcl_copy_of(self, at->target);
    return made;
}

void fitcl_copy_list(const copier *self, const instruction_list *list)
{
    for (instruction *at = list->first; at; at = at->next) {
        instruction *made = fitcl_copy_alone(self, at);
        for (size_t arm = 0; at->body && arm < 1U + (at->op == OP_IF); arm++) {
            fitcl_insert_into(self->code, arm ? made->otherwise : made->body);
            fitcl_copy_list(self, arm ? at->otherwise : at->body);
            fitcl_insert_after(self->code, made);
        }
    }
}

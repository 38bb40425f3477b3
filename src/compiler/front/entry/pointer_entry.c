/* An entry in plain C: `double fitness(const double *x, int n, const double *data, ...)`. */
#include "compiler/front/front.h"

static const symbol *candidate(front_end *self, const char *name)
{
    const symbol *found = fitcl_function_named(self, name);
    return found && found->body ? found : NULL;
}

/* Other files may use the name `term` for helpers of their own. */
static bool stands_alone(front_end *self, const symbol *fitness)
{
    self->state.unit = fitness->unit;
    if (self->request->further_files && !fitcl_find_symbol(&self->state, "term", false))
        return true;
    const symbol *term = fitcl_find_definition(&self->state, "term");
    return !term || term->kind == SYMBOL_BROKEN;
}

static const symbol *choose(front_end *self)
{
    if (self->request->entry)
        return candidate(self, self->request->entry);
    const symbol *fitness = candidate(self, "fitness");
    if (!fitness)
        self->state.unit = 0;
    const symbol *term = fitness && stands_alone(self, fitness) ? NULL : candidate(self, "term");
    if (!fitness || !term)
        return fitness ? fitness : term;
    const token *end = fitcl_behind_brackets(&self->state, term->body);
    return fitcl_calls_between(term->body, end, fitness) ? term : fitness;
}

static bool can_be_data(const c_type *element)
{
    return element->kind == KIND_NUMBER ||
           (element->record && element->record->is_complete && !element->record->has_pointers);
}

static void bind_genome(front_end *self, const entry_parameter *given)
{
    const c_type *gene = given->type ? given->type->base : NULL;
    if (gene && gene->kind == KIND_OPAQUE)
        fitcl_reject_operand(&self->state, (operand){.type = gene}, "a gene");
    if (!gene || gene->kind != KIND_NUMBER || given->type->kind != KIND_POINTER)
        WRONG_SIGNATURE(
            self, self->entry->name,
            "the first parameter of %s() must be the genome, such as `const double *x`%s",
            self->interface->entry, fitcl_adapter_hint(self));
    self->interface->declared_genes = fitcl_type_in_memory(gene->number);
    object *genome = fitcl_new_object(self->code, fitcl_parameter_name(given), HOME_GENOME);
    self->code->declared_gene = gene->number;
    genome->leaf_types = fitcl_leaf_types(gene);
    genome->element_bytes = fitcl_width(gene->number);
    genome->bytes = self->code->genes * genome->element_bytes;
    genome->is_sized = true;
    fitcl_bind_object(self, given, genome);
}

static fitcl_type score_type(front_end *self, const c_type *score)
{
    const function_interface *interface = self->interface;
    bool returns_nothing = self->entry->operand.type->base->kind == KIND_VOID;
    if (!score)
        WRONG_SIGNATURE(
            self, self->entry->name,
            "for result columns, write `void %s(const double *x, int n, %sdouble *score, ...)`%s",
            interface->entry, interface->by_rows ? "int row, " : "",
            returns_nothing ? fitcl_adapter_hint(self) : "");
    if (score->kind == KIND_POINTER || score->kind == KIND_RECORD)
        WRONG_SIGNATURE(self, self->entry->name, "%s() must return a number%s", interface->entry,
                        fitcl_adapter_hint(self));
    if (score->kind != KIND_NUMBER)
        fitcl_reject_operand(&self->state, (operand){.type = score}, "a score");
    /* The sum over the rows of a narrow integer would soon overflow. */
    return interface->by_rows ? fitcl_common_type(score->number, FITCL_I32)
                              : fitcl_type_in_memory(score->number);
}

/* It is a null pointer, or must not be used. */
static void bind_other(front_end *self, const entry_parameter *given)
{
    bool is_pointer = given->type->kind == KIND_POINTER, is_used = fitcl_is_used(self, given);
    const c_type *element = fitcl_innermost(is_pointer ? given->type->base : given->type);
    if (is_used && element->record && element->record->has_pointers)
        WRONG_SIGNATURE(self, given->first,
                        "the struct of `%s` holds pointers, which mean nothing on a device; make "
                        "them data sets of their own, or fill it in a setup%s",
                        fitcl_parameter_name(given), fitcl_adapter_hint(self));
    if (is_used && element->was_record && self->request->data_count)
        fitcl_reject_operand(&self->state, (operand){.type = element}, "a data set");
    if (is_used && !is_pointer)
        WRONG_SIGNATURE(
            self, given->first, "no data set can stand for the parameter `%s` of %s()%s",
            fitcl_parameter_name(given), self->interface->entry, fitcl_adapter_hint(self));
    if (is_pointer)
        fitcl_bind_parameter(&self->state, given->name, given->type,
                             fitcl_number_operand(fitcl_int(self->code, 0)));
    else if (given->name)
        fitcl_add_symbol(&self->state, given->name, SYMBOL_OPERAND, &fitcl_void)->operand =
            fitcl_number_operand(fitcl_int(self->code, 0));
}

const entry_rules fitcl_pointer_entry = {
    .choose = choose,
    .can_be_data = can_be_data,
    .bind_genome = bind_genome,
    .score_type = score_type,
    .bind_other = bind_other,
    .advice_on_doubles = "in C a literal such as 0.5 is a double, and 0.5f a float",
};

/* An entry in OpenCL C: `fit_real fitness(fit_genome g, global const float *data, ...)`. */
#include "compiler/front/front.h"

bool fitcl_opens_genome(const token *open)
{
    return fitcl_token_is(open, "(") &&
           fitcl_token_is(open + 1 + fitcl_token_is(open + 1, "const"), "fit_genome");
}

/* It may lack its body, which the device's compiler may yet find in a header. */
static const symbol *candidate(front_end *self, const char *name)
{
    const symbol *found = fitcl_function_named(self, name);
    return found && fitcl_opens_genome(found->operand.type->parameters) ? found : NULL;
}

static bool is_called(const front_end *self, const symbol *function)
{
    return fitcl_calls_between(self->tokens.items, self->tokens.items + self->tokens.count,
                               function);
}

static const symbol *choose(front_end *self)
{
    if (self->request->entry)
        return candidate(self, self->request->entry);
    const symbol *fitness = candidate(self, "fitness"), *term = candidate(self, "term");
    if (!fitness || !term)
        return fitness ? fitness : term;
    if (is_called(self, fitness) == is_called(self, term))
        WRONG_SIGNATURE(self, term->name,
                        "both fitness() and term() are defined; keep one of them");
    return is_called(self, fitness) ? term : fitness;
}

static bool can_be_data(const c_type *element)
{
    return element->space && element->number;
}

static void bind_genome(front_end *self, const entry_parameter *given)
{
    if (given->type->kind != KIND_GENOME)
        WRONG_SIGNATURE(self, given->first, "`fit_genome` is fitcl's own type; do not define it");
    fitcl_bind_parameter(&self->state, given->name, given->type, (operand){.type = given->type});
}

/* As written, the function gets a pointer to fit_real whatever it declares. */
static fitcl_type score_type(front_end *self, const c_type *score)
{
    const function_interface *interface = self->interface;
    if (!score || (interface->fills_scores && score->number != interface->precision))
        WRONG_SIGNATURE(self, self->entry->name,
                        "for result columns, write `void %s(fit_genome g, %sfit_real *score, ...)`",
                        interface->entry, interface->by_rows ? "int row, " : "");
    return interface->precision;
}

static void refuse_parameter(front_end *self, const entry_parameter *given)
{
    WRONG_SIGNATURE(
        self, given->first,
        "the parameter `%s` of %s() must be a `global const T *`, with T a built-in number type%s",
        fitcl_parameter_name(given), self->interface->entry,
        given->type->kind != KIND_POINTER
            ? ". Pass a single number as a define, or as a data set of one value; NAME_rows is a "
              "set's length"
        : fitcl_innermost(given->type->base)->number ? ": write `global` before its type"
                                                     : "");
}

const entry_rules fitcl_genome_entry = {
    .choose = choose,
    .can_be_data = can_be_data,
    .bind_genome = bind_genome,
    .score_type = score_type,
    .bind_other = refuse_parameter,
    .untyped_data = FITCL_F32,
    .checks_certain_reads = true,
    .advice_on_doubles =
        "write `fit_real` for `double`, and INFINITY for HUGE_VAL, with a precision of 32 bits",
};

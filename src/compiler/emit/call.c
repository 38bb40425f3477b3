/* The heading and the end of a routine, and its calls. It returns whether a guard has failed. */
#include "compiler/emit/printer.h"

static void print_variable_type(printer *self, const argument *given)
{
    fitcl_print_type(self, given->type, given->variable->varies);
}

static void print_parameter(printer *self, const argument *given, size_t number)
{
    PRINT(self, ", ");
    if (given->array) {
        fitcl_print_pointer_type(self, given->array, given->type);
        PRINT(self, "restrict ");
        fitcl_print_name(self, given->array, given->type);
    } else if (given->value) {
        fitcl_print_type(self, given->type, given->value->varies);
        PRINT(self, " ");
        fitcl_print_operand(self, given->value, false);
    } else if (given->is_written) {
        print_variable_type(self, given);
        PRINT(self, " *fit_kept%zu", number);
    } else {
        print_variable_type(self, given);
        PRINT(self, " ");
        fitcl_print_variable(self, given->variable);
    }
}

/* LLVM would put the address into a static routine, where PoCL does not make it the group's own. */
static bool takes_local_memory(const routine *own)
{
    for (size_t i = 0; i < own->parameters.count; i++)
        if (own->parameters.items[i].array && own->parameters.items[i].array->home == HOME_LOCAL)
            return true;
    return false;
}

void fitcl_open_routine(printer *self)
{
    const routine *own = self->routine;
    PRINT(self,
          "%s%sFIT_ROUTINE fit_routine%u(fit_genome fit_g, int fit_row, fit_totals *fit_scores%s",
          takes_local_memory(own) ? "" : "static ",
          self->form->is_unoptimised ? "__attribute__((optnone)) " : "", own->block->position,
          own->may_fail ? ", global uint *fit_faults" : "");
    for (size_t i = 0; i < own->parameters.count; i++)
        print_parameter(self, &own->parameters.items[i], i);
    PRINT(self, ")\n{\n");
    for (size_t i = 0; i < own->parameters.count; i++) {
        const argument *given = &own->parameters.items[i];
        if (given->is_written) {
            fitcl_print_declaration(self, given->variable);
            PRINT(self, " = *fit_kept%zu;\n", i);
        }
    }
    for (size_t i = 0; i < own->locals.count; i++) {
        const argument *local = &own->locals.items[i];
        if (local->array) {
            fitcl_print_array(self, local->array, local->type);
        } else {
            fitcl_print_declaration(self, local->variable);
            PRINT(self, " = 0;\n");
        }
    }
}

void fitcl_close_routine(printer *self)
{
    const routine *own = self->routine;
    PRINT(self, "end%u_0:;\n", own->block->position);
    for (size_t i = 0; i < own->parameters.count; i++) {
        const argument *given = &own->parameters.items[i];
        if (given->is_written) {
            PRINT(self, "*fit_kept%zu = ", i);
            fitcl_print_variable(self, given->variable);
            PRINT(self, ";\n");
        }
    }
    PRINT(self, "return false;\n");
}

/* It gets the addresses of copies, which lets the variables themselves stay in registers. */
void fitcl_print_call(printer *self, const routine_call *call)
{
    const argument *given = call->arguments.items;
    size_t count = call->arguments.count;
    PRINT(self, "{\n");
    for (size_t i = 0; i < count; i++) {
        if (given[i].is_written) {
            print_variable_type(self, &given[i]);
            PRINT(self, " fit_copy%zu = ", i);
            fitcl_print_variable(self, given[i].variable);
            PRINT(self, ";\n");
        }
    }
    PRINT(self, "fit_failed = fit_routine%u(fit_g, fit_row, fit_scores%s",
          call->callee->block->position, call->callee->may_fail ? ", fit_faults" : "");
    for (size_t i = 0; i < count; i++) {
        PRINT(self, ", ");
        if (given[i].array)
            fitcl_print_name(self, given[i].array, given[i].type);
        else if (given[i].value)
            fitcl_print_operand(self, given[i].value, false);
        else if (given[i].is_written)
            PRINT(self, "&fit_copy%zu", i);
        else
            fitcl_print_variable(self, given[i].variable);
    }
    PRINT(self, ");\n");
    for (size_t i = 0; i < count; i++) {
        if (given[i].is_written) {
            fitcl_print_variable(self, given[i].variable);
            PRINT(self, " = fit_copy%zu;\n", i);
        }
    }
    PRINT(self, "}\n%s",
          call->callee->may_fail ? "if (FIT_RARELY(fit_failed)) goto fit_end;\n" : "");
}

/*
 * Prints a program as OpenCL C, for any form. A value that varies is a vector in FORM_LANES, and
 * one scalar for each individual in FORM_INTERLEAVED. The names that it uses are those of
 * cl/function/.
 */
#ifndef FITCL_COMPILER_EMIT_PRINTER_H
#define FITCL_COMPILER_EMIT_PRINTER_H

#include "compiler/emit/routines.h"
#include "compiler/interface.h"

typedef struct printer {
    const program *code;
    const function_interface *interface;
    const code_form *form;
    fitcl_text *heading, *output;

    const routine_set *routines; /* may be NULL */
    const routine *routine;      /* that is being printed; NULL for fit_call */
    size_t copy;      /* the individual that is being printed, of those that are interleaved */
    bool is_apart;    /* within a construct that each of them runs on its own */
    bool looks_ahead; /* some read prefetches the next genomes */

    const fault_site **sites; /* by the number that the kernel reports */
    size_t site_count;
} printer;

#define PRINT(self, ...) fitcl_text_printf((self)->output, __VA_ARGS__)

/* statement.c */
/* Fills `sites`, and gives each guard its number there as its SITE. */
void fitcl_number_sites(program *code, printer *self);
/* The tables, the routines and fit_call. */
void fitcl_print_program(printer *self, const routine_set *routines, size_t scratch_bytes);
/* What stands in front of the expression that gives a value. */
void fitcl_print_definition(printer *self, const instruction *value);

/* call.c */
void fitcl_open_routine(printer *self);
void fitcl_close_routine(printer *self);
void fitcl_print_call(printer *self, const routine_call *call);

/* meeting.c */
void fitcl_open_team(printer *self);
void fitcl_print_meeting(printer *self, const instruction *at);
/* At the end of any construct's list. */
void fitcl_print_end_of_pass(printer *self, const instruction *construct);
bool fitcl_has_votes(const program *code);
bool fitcl_has_barrier(const instruction *loop);

/* value.c */
void fitcl_print_type(printer *self, fitcl_type type, bool varies);
void fitcl_print_constant(printer *self, const instruction *constant);
/* With `as_varying`, a shared value goes to all lanes. */
void fitcl_print_operand(printer *self, const instruction *value, bool as_varying);
void fitcl_print_variable(printer *self, const variable *named);
void fitcl_print_declaration(printer *self, const variable *named);
/* What computes `at`. */
void fitcl_print_value(printer *self, const instruction *at);

/* access.c */
void fitcl_print_name(printer *self, const object *named, fitcl_type type);
void fitcl_print_pointer_type(printer *self, const object *array, fitcl_type type);
void fitcl_print_table(printer *self, const object *table, fitcl_type type);
void fitcl_print_array(printer *self, const object *array, fitcl_type type);
/* Defines FIT_LOCALS in the heading, since only a kernel can declare local memory. */
void fitcl_print_locals(printer *self, bool votes);
void fitcl_print_fetch(printer *self, const instruction *fetch);
void fitcl_print_load(printer *self, const instruction *load);
void fitcl_print_store(printer *self, const instruction *store);
void fitcl_print_gene(printer *self, const instruction *gene);

static inline bool fitcl_is_vector(const printer *self, bool varies)
{
    return varies && self->form->kind == FORM_LANES;
}

/* Tells the names of one interleaved individual from those of the others. */
static inline void fitcl_print_copy(printer *self, bool varies)
{
    if (varies && self->form->kind == FORM_INTERLEAVED)
        PRINT(self, "_%zu", self->copy);
}

#endif

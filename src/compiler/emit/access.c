/* Objects, and reading and writing them. */
#include "base/checked.h"
#include "compiler/emit/printer.h"
#include "compiler/ir/build.h"

#include <math.h>

static const char *space_of(const printer *self, const object *array)
{
    static const char *const spaces[] = {[HOME_PRIVATE] = "",
                                         [HOME_LOCAL] = "local ",
                                         [HOME_SCRATCH] = "global ",
                                         [HOME_CONSTANT] = "constant ",
                                         [HOME_TABLES] = "global const ",
                                         [HOME_DATA] = "global const "};
    return array->home == HOME_DATA && self->interface->data[array->data_set].is_constant
               ? "constant const "
               : spaces[array->home];
}

void fitcl_print_pointer_type(printer *self, const object *array, fitcl_type type)
{
    PRINT(self, "%s", space_of(self, array));
    fitcl_print_type(self, type, array->varies);
    PRINT(self, " *");
}

void fitcl_print_name(printer *self, const object *named, fitcl_type type)
{
    const char *element = fitcl_type_kernel_name(type);
    /* A routine is given all that it does not declare. */
    if (self->routine && named->home >= HOME_CONSTANT) {
        PRINT(self, "p%u_%s", named->address, element);
        return;
    }
    if (named->home > HOME_CONSTANT) {
        PRINT(self, "((%s%s *)", space_of(self, named), element);
        PRINT(self, named->home == HOME_DATA ? "fit_data%zu)" : "(fit_tables + %zuUL))",
              named->home == HOME_DATA ? named->data_set : named->offset);
        return;
    }
    PRINT(self, "a%u_%s", named->address, element);
    fitcl_print_copy(self, named->varies);
}

static bool holds_nan(program *code, const object *table, fitcl_type type)
{
    for (size_t i = 0; fitcl_type_is_real(type) && i * fitcl_width(type) < table->image_bytes; i++)
        if (isnan(fitcl_image_element(code, table, type, i)->real))
            return true;
    return false;
}

/* A NaN is no constant expression on PoCL, so a table that holds one is written as integers. */
void fitcl_print_table(printer *self, const object *table, fitcl_type type)
{
    program *code = (program *)self->code;
    size_t length = fitcl_max(table->bytes / fitcl_width(type), 1);
    fitcl_type written = !holds_nan(code, table, type) ? type
                         : type == FITCL_F32           ? FITCL_U32
                                                       : FITCL_U64;
    if (written != type) {
        PRINT(self, "#define ");
        fitcl_print_name(self, table, type);
        PRINT(self, " ((constant %s *)bits_of_", fitcl_type_kernel_name(type));
        fitcl_print_name(self, table, type);
        PRINT(self, ")\n");
    }
    PRINT(self, "constant %s %s", fitcl_type_kernel_name(written),
          written != type ? "bits_of_" : "");
    fitcl_print_name(self, table, type);
    PRINT(self, "[%zu] = {", length);
    for (size_t i = 0; i < length && (!i || i * fitcl_width(type) < table->image_bytes); i++) {
        PRINT(self, "%s", !i ? "" : i % 8 ? ", " : ",\n");
        fitcl_print_constant(self, fitcl_image_element(code, table, written, i));
    }
    PRINT(self, "};\n");
}

void fitcl_print_array(printer *self, const object *array, fitcl_type type)
{
    size_t length = array->bytes / fitcl_width(type);
    if (array->home == HOME_LOCAL)
        return;
    if (array->home == HOME_SCRATCH) {
        size_t earlier = (size_t)__builtin_popcount(array->used_types & ((1U << type) - 1));
        size_t copies = array->varies ? self->form->individuals : 1;
        fitcl_print_pointer_type(self, array, type);
        fitcl_print_name(self, array, type);
        PRINT(self, " = (global void *)(fit_scratch + %zuUL);\n",
              array->offset + (earlier * copies + self->copy) * fitcl_scratch_bytes(array));
        return;
    }
    fitcl_print_type(self, type, array->varies);
    PRINT(self, " ");
    fitcl_print_name(self, array, type);
    /* Lanes that are masked write to the element behind the last. */
    PRINT(self, "[%zu];\n", length + (!length || fitcl_is_vector(self, array->varies)));
}

void fitcl_print_locals(printer *self, bool votes)
{
    fitcl_text_printf(self->heading, "#define FIT_LOCALS(each)%s",
                      votes ? " each(uint, fit_votes, 1)" : "");
    for (const object *each = self->code->objects; each; each = each->next) {
        for (fitcl_type type = FITCL_F32; each->home == HOME_LOCAL && type < TYPE_TRUTH; type++) {
            const char *element = fitcl_type_kernel_name(type);
            if (each->used_types >> type & 1)
                fitcl_text_printf(
                    self->heading, " each(%s, a%u_%s, %zu)", element, each->address, element,
                    fitcl_max(each->bytes / fitcl_width(type), 1) * fitcl_max(each->pitch, 1));
        }
    }
    fitcl_text_printf(self->heading, "\n");
}

static void print_element(printer *self, const instruction *access)
{
    const object *array = access->object;
    fitcl_print_name(self, array, fitcl_accessed_type(access));
    PRINT(self, "[%s", array->pitch && fitcl_bytes_of_arrays(array) > INT32_MAX ? "(long)" : "");
    fitcl_print_operand(self, access->operands[INDEX], false);
    if (array->pitch)
        PRINT(self, " * %zu + FIT_THREAD", array->pitch);
    PRINT(self, "]");
}

void fitcl_print_fetch(printer *self, const instruction *fetch)
{
    const object *strip = fetch->object;
    PRINT(self, "fit_fetch_%s(fit_g, ", strip->home == HOME_LOCAL ? "window" : "several");
    fitcl_print_operand(self, fetch->operands[0], false);
    PRINT(self, ", %zu, ", strip->bytes / fitcl_width(self->code->gene_type));
    fitcl_print_name(self, strip, self->code->gene_type);
    PRINT(self, ");\n");
}

/* Opens one of the macros of cl/function/function_lookup.cl. */
static void print_lookup(printer *self, const char *macro, const instruction *access)
{
    fitcl_type type = fitcl_accessed_type(access);
    const object *array = access->object;
    PRINT(self, "%s(%s, ", macro, fitcl_type_kernel_name(type));
    if (array->varies)
        PRINT(self, "(%s%s *)", space_of(self, array), fitcl_type_kernel_name(type));
    fitcl_print_name(self, array, type);
    if (!array->varies)
        PRINT(self, ", %zu", array->bytes / fitcl_width(type));
    PRINT(self, ", ");
    fitcl_print_operand(self, access->operands[INDEX], true);
}

void fitcl_print_load(printer *self, const instruction *load)
{
    if (!fitcl_is_vector(self, load->operands[INDEX]->varies)) {
        print_element(self, load);
        return;
    }
    print_lookup(self, load->object->varies ? "FIT_LOOK_UP_OWN" : "FIT_LOOK_UP", load);
    PRINT(self, ")");
}

void fitcl_print_store(printer *self, const instruction *store)
{
    bool scatters = fitcl_is_vector(self, store->operands[INDEX]->varies);
    if (scatters)
        print_lookup(self, "FIT_SCATTER", store);
    else
        print_element(self, store);
    PRINT(self, scatters ? ", " : " = ");
    fitcl_print_operand(self, store->operands[STORED], store->object->varies);
    PRINT(self, scatters ? ");\n" : ";\n");
}

void fitcl_print_gene(printer *self, const instruction *gene)
{
    const instruction *index = gene->operands[INDEX];
    bool in_lanes = self->form->kind == FORM_LANES;
    /* One plain loop over the genes is the place to fetch the next individuals from memory. */
    bool looks_ahead = in_lanes && gene->list->loops == 1 && !self->looks_ahead && !index->varies &&
                       !fitcl_is_constant(index);
    self->looks_ahead |= looks_ahead;
    if (in_lanes && gene->gene.is_near)
        PRINT(self, "fit_stored_near(&fit_near, %d, fit_g", gene->gene.distance);
    else
        PRINT(self, "fit_stored_gene(fit_g");
    fitcl_print_copy(self, true);
    PRINT(self, ", %s", looks_ahead ? "fit_look_ahead(fit_g, " : "");
    fitcl_print_operand(self, index, false);
    PRINT(self, looks_ahead ? "))" : ")");
}

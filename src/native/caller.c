/* Writes the guest's call of the entry, whose parameters the debugging information gives. */
#include "native/check.h"

#include <dwarf.h>
#include <string.h>

typedef struct caller {
    type_table *types;
    const function_interface *interface;
    size_t first_data_block;
    fitcl_text declarations, parameters, arguments;
    size_t count;
    bool has_row, has_scores;
} caller;

/* NULL for any other type. */
static const char *number_name(const native_type *type)
{
    static const char *const enumerations[] = {
        [1] = "uint8_t", [2] = "uint16_t", [4] = "int32_t", [8] = "int64_t"};
    if (type->shape != SHAPE_NUMBER && (type->shape != SHAPE_BYTES || !type->entry.addr))
        return NULL;
    return dwarf_tag((Dwarf_Die *)&type->entry) == DW_TAG_base_type ? type->name
                                                                    : enumerations[type->bytes];
}

static const char *pointee_name(const caller *self, const native_type *pointer)
{
    return pointer->shape == SHAPE_POINTER ? number_name(fitcl_pointee(self->types, pointer))
                                           : NULL;
}

/* The number of its data set, or the number of data sets. */
static size_t data_for(const caller *self, Dwarf_Die *parameter)
{
    const char *name = dwarf_diename(parameter);
    size_t index = 0;
    while (index < self->interface->data_count &&
           (!name || self->interface->data[index].global.exists ||
            strcmp(self->interface->data[index].name, name) != 0))
        index++;
    return index;
}

static bool is_plain_number(const caller *self, Dwarf_Die *parameter)
{
    return dwarf_tag(parameter) == DW_TAG_formal_parameter &&
           number_name(fitcl_type_of(self->types, parameter)) &&
           data_for(self, parameter) == self->interface->data_count;
}

static void add_argument(caller *self, Dwarf_Die *parameter, const native_type *type)
{
    const function_interface *interface = self->interface;
    const size_t set = data_for(self, parameter);
    Dwarf_Die next;
    if (!self->count) {
        fitcl_text_printf(&self->declarations, "typedef %s gene;\n", pointee_name(self, type));
        fitcl_text_printf(&self->arguments, "genome");
    } else if (interface->fills_scores && !self->has_scores && type->shape == SHAPE_POINTER) {
        fitcl_text_printf(&self->declarations, "typedef %s score;\n", pointee_name(self, type));
        fitcl_text_printf(&self->arguments, ", scores");
        self->has_scores = true;
    } else if (set < interface->data_count && type->shape == SHAPE_POINTER) {
        fitcl_text_printf(&self->arguments, ", blocks[%zu]", self->first_data_block + set);
    } else if (set < interface->data_count) {
        fitcl_text_printf(&self->arguments, ", *(%s_t *)blocks[%zu]",
                          fitcl_type_name(interface->data[set].element),
                          self->first_data_block + set);
    } else if (self->count == 1 && type->shape != SHAPE_POINTER &&
               (!interface->by_rows ||
                (!dwarf_siblingof(parameter, &next) && is_plain_number(self, &next)))) {
        fitcl_text_printf(&self->arguments, ", GENES");
    } else {
        fitcl_text_printf(&self->arguments, interface->by_rows && !self->has_row ? ", row" : ", 0");
        self->has_row = true;
    }
    fitcl_text_printf(&self->parameters, "%s%s", self->count++ ? ", " : "",
                      type->shape == SHAPE_POINTER ? "void *" : number_name(type));
}

static void write_call(const caller *self, const char *result, size_t genes, fitcl_text *text)
{
    const function_interface *interface = self->interface;
    const bool is_packed = interface->gene_type == FITCL_BIT;
    fitcl_text_printf(
        text,
        "typedef float float32_t;\ntypedef double float64_t;\ntypedef uint32_t bit_t;\n%s"
        "enum { GENES = %zu, COLUMNS = %zu };\n"
        "int guest_reduction(size_t column) {\n"
        "    static const int all[] = {%s};\n"
        "    return all[sizeof all > sizeof *all ? column : 0];\n"
        "}\n"
        "void guest_call(uint64_t entry, const void *given, size_t row, long double *values,\n"
        "                char **blocks) {\n"
        "    const %s_t *stored = given;\n"
        "    static gene *genome;\n"
        "    genome = genome ? genome : aligned_alloc(64, GENES * sizeof *genome);\n"
        "    for (size_t j = 0; j < GENES; j++)\n"
        "        genome[j] = %s;\n"
        "    %s scores[COLUMNS] = {0};\n"
        "    %s((%s (*)(%s))entry)(%s);\n"
        "    for (size_t column = 0; column < COLUMNS; column++)\n"
        "        values[column] = scores[column];\n"
        "}\n",
        self->declarations.data, genes, interface->columns,
        interface->by_rows ? interface->reductions : "FIT_SUM",
        fitcl_type_name(interface->gene_type),
        is_packed ? "stored[j / 32] >> j % 32 & 1" : "stored[j]", result ? result : "score",
        result ? "*scores = " : "", result ? result : "void", self->parameters.data,
        self->arguments.data);
}

fitcl_status fitcl_write_caller(native_check *check, fitcl_text *text, fitcl_error *error)
{
    caller self = {.types = &check->symbols.types,
                   .interface = check->interface,
                   .first_data_block = check->state.block_count};
    Dwarf_Die function = check->entry->entry, child;
    Dwarf_Attribute origin;
    /* The code of a function that is also inlined only refers to its declaration. */
    dwarf_formref_die(dwarf_attr(&function, DW_AT_abstract_origin, &origin), &function);
    const char *result = number_name(fitcl_type_of(self.types, &function));
    bool is_callable = !result == self.interface->fills_scores;
    for (int end = dwarf_child(&function, &child); !end && is_callable;
         end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) != DW_TAG_formal_parameter)
            continue;
        const native_type *type = fitcl_type_of(self.types, &child);
        is_callable = self.count ? type->shape == SHAPE_POINTER || number_name(type)
                                 : pointee_name(&self, type) != NULL;
        if (is_callable)
            add_argument(&self, &child, type);
    }
    fitcl_status status = FITCL_OK;
    if (self.declarations.failed || self.parameters.failed || self.arguments.failed)
        status = fitcl_fail_memory(error);
    else if (!is_callable || !self.count)
        status =
            fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                       "the check cannot call %s(): in the native build its parameters must be "
                       "the same as for fitcl, and each a number or a pointer",
                       self.interface->entry);
    else
        write_call(&self, result, check->request->genes, text);
    fitcl_text_free(&self.declarations);
    fitcl_text_free(&self.parameters);
    fitcl_text_free(&self.arguments);
    return status;
}

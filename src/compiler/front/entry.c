/* The entry function: what each of its parameters is, and where its scores go. */
#include "base/checked.h"
#include "compiler/front/front.h"

#include <string.h>

#define STOP(self, at, ...)                                                                        \
    fitcl_stop((self)->code->space, FITCL_ERROR_SIGNATURE, &(at)->place, __VA_ARGS__)

typedef struct parameter {
    const token *first, *name;
    const c_type *type; /* NULL behind the last */
} parameter;

static parameter next_parameter(front_end *self)
{
    parameter read = {.first = self->state.at};
    fitcl_locate(&self->state, read.first);
    read.type = fitcl_parse_parameter(&self->state, &read.name);
    return read;
}

static void bind(front_end *self, const parameter *to, operand value)
{
    fitcl_bind_parameter(&self->state, to->name, to->type, value);
}

static void bind_object(front_end *self, const parameter *to, object *target)
{
    bind(self, to,
         (operand){.type = to->type,
                   .value = fitcl_int(self->code, 0),
                   .address = fitcl_address(self->code, target)});
}

static const char *name_of(const parameter *given)
{
    return given->name ? given->name->text : "";
}

static bool points_to_numbers(const parameter *given)
{
    return given->type && given->type->kind == KIND_POINTER && given->type->base &&
           given->type->base->kind == KIND_NUMBER;
}

static fitcl_type in_memory(fitcl_type number)
{
    return number == TYPE_TRUTH ? FITCL_U8 : number;
}

static void bind_genome(front_end *self, const parameter *given)
{
    function_interface *interface = self->interface;
    if (interface->is_plain_c && given->type && given->type->base &&
        given->type->base->kind == KIND_OPAQUE)
        fitcl_reject_operand(&self->state, (operand){.type = given->type->base}, "a gene");
    if (interface->is_plain_c && !points_to_numbers(given))
        STOP(self, self->entry->name,
             "the first parameter of %s() must be the genome, such as `const double *x`",
             interface->entry);
    fitcl_type declared = interface->is_plain_c ? given->type->base->number : TYPE_NONE;
    interface->declared_genes = in_memory(declared);
    interface->gene_type = self->request->gene_type ? self->request->gene_type
                           : declared               ? interface->declared_genes
                                                    : FITCL_F32;
    if (!self->request->precision && interface->gene_type == FITCL_F64)
        self->state.precision = FITCL_F64;
    interface->precision = self->state.precision;
    self->code->gene_type = interface->gene_type;
    if (!interface->is_plain_c) {
        bind(self, given, (operand){.type = given->type});
        return;
    }
    object *genome = fitcl_new_object(self->code, name_of(given), HOME_GENOME);
    genome->slot = declared;
    genome->leaf_types = fitcl_leaf_types(given->type->base);
    genome->element_bytes = fitcl_width(declared);
    genome->bytes = self->code->genes * genome->element_bytes;
    genome->is_sized = true;
    bind_object(self, given, genome);
}

static bool is_integer(const parameter *given)
{
    return given->type && fitcl_is_integer_type(given->type);
}

static void bind_length(front_end *self, const parameter *given)
{
    instruction *genes = fitcl_integer(self->code, given->type->number, (int64_t)self->code->genes);
    if (genes->integer != (int64_t)self->code->genes)
        STOP(self, given->first, "`%s` cannot hold the number of genes, %zu; make it an int",
             name_of(given), self->code->genes);
    bind(self, given, fitcl_number_operand(genes));
}

/* The length and the row, as far as the function takes them. Returns the parameter behind them. */
static parameter bind_integers(front_end *self)
{
    function_interface *interface = self->interface;
    bool is_term = strcmp(interface->entry, "term") == 0,
         is_fitness = strcmp(interface->entry, "fitness") == 0;
    parameter given = next_parameter(self);
    bool takes_two = is_integer(&given) && fitcl_starts_declaration(&self->state);
    if (takes_two) {
        const token *second = self->state.at;
        takes_two = fitcl_is_integer_type(fitcl_parse_specifiers(&self->state, true).type) &&
                    !fitcl_token_among(self->state.at, "* (") &&
                    !fitcl_token_is(self->state.at + 1, "[");
        self->state.at = second;
    }
    if (interface->is_plain_c && is_integer(&given) && (takes_two || !is_term)) {
        bind_length(self, &given);
        given = next_parameter(self);
    }
    interface->by_rows = is_term || (!is_fitness && is_integer(&given));
    if (!interface->by_rows)
        return given;
    if (!given.type || given.type->kind != KIND_NUMBER)
        STOP(self, self->entry->name, "the parameter of %s() behind the genome must be `int row`",
             interface->entry);
    bind(self, &given,
         fitcl_number_operand(fitcl_append(self->code, OP_ROW, FITCL_I32, NULL, NULL, NULL)));
    return next_parameter(self);
}

static void bind_scores(front_end *self, const parameter *given)
{
    c_type *array = fitcl_derived_type(self->code->space, KIND_ARRAY, given->type->base);
    array->length = self->interface->columns;
    self->scores = fitcl_new_place(&self->state, array, given->name);
    self->scores.address->object->starts_filled = true;
    bind(self, given, self->scores);
}

/* Returns whether the parameter is the array of scores. */
static bool read_score_type(front_end *self, const parameter *given)
{
    function_interface *interface = self->interface;
    const c_type *result = self->entry->operand.type->base;
    interface->fills_scores =
        result->kind == KIND_VOID && points_to_numbers(given) && !given->type->base->space &&
        !given->type->base->is_const &&
        (interface->is_plain_c || given->type->base->number == interface->precision);
    const char *row = interface->by_rows ? "int row, " : "";
    if (!interface->fills_scores && (interface->columns > 1 || result->kind == KIND_VOID))
        STOP(self, self->entry->name, "for result columns, write `void %s(%s, %s%s *score, ...)`",
             interface->entry, interface->is_plain_c ? "const double *x, int n" : "fit_genome g",
             row, interface->is_plain_c ? "double" : "fit_real");
    result = interface->fills_scores ? given->type->base : result;
    fitcl_locate(&self->state, self->entry->name);
    if (interface->is_plain_c && result->kind != KIND_NUMBER)
        fitcl_reject_operand(&self->state, (operand){.type = result}, "a score");
    /* The sum over the rows of a narrow integer would soon overflow. */
    interface->score_type = !interface->is_plain_c ? interface->precision
                            : interface->by_rows   ? fitcl_common_type(result->number, FITCL_I32)
                                                   : in_memory(result->number);
    if (interface->by_rows && fitcl_is_whole(interface->score_type) &&
        strstr(interface->reductions, "FIT_MEAN"))
        STOP(self, self->entry->name, "FIT_MEAN needs scores of type float or double");
    return interface->fills_scores;
}

/* Whether the body does more with the parameter than `(void)name`. */
static bool is_used(front_end *self, const parameter *given)
{
    const token *at = self->entry->body;
    if (!at || !given->name)
        return !at;
    for (const token *end = fitcl_behind_brackets(&self->state, at); at < end; at++)
        if (fitcl_token_is(at, given->name->text) && !fitcl_token_among(at - 1, ". ->") &&
            !(fitcl_token_is(at - 1, ")") && fitcl_token_is(at - 2, "void")))
            return true;
    return false;
}

/* One that no data set can stand for is a null pointer, or must not be used. */
static void bind_odd_parameter(front_end *self, const parameter *given, const c_type *element)
{
    bool is_plain_c = self->interface->is_plain_c, is_pointer = given->type->kind == KIND_POINTER;
    if (is_plain_c && element->record && element->record->has_pointers && is_used(self, given))
        STOP(self, given->first,
             "the struct that `%s` points to holds pointers, which mean nothing on a "
             "device; make them arrays, or data sets of their own",
             name_of(given));
    if (element->was_record && self->interface->data_count < self->request->data_count &&
        is_used(self, given))
        fitcl_reject_operand(&self->state, (operand){.type = element}, "a data set");
    if (is_plain_c && is_pointer)
        bind(self, given, fitcl_number_operand(fitcl_int(self->code, 0)));
    else if (is_plain_c && !is_used(self, given) && given->name)
        fitcl_add_symbol(&self->state, given->name, SYMBOL_OPERAND, &fitcl_void)->operand =
            fitcl_number_operand(fitcl_int(self->code, 0));
    else if (!is_plain_c || given->name)
        STOP(self, given->first,
             "the parameter `%s` of %s() must be a `%sconst T *`, with T a %s%s", name_of(given),
             self->interface->entry, is_plain_c ? "" : "global ",
             is_plain_c ? "number or a struct" : "built-in number type",
             !is_pointer ? ". Pass a single number as a define, or as a data set of one value; "
                           "NAME_rows is a set's length"
             : element->number ? ": write `global` before its type"
                               : "");
}

/* The one type of all the numbers in a struct, if they have one and are given in another than
 * bytes. */
static fitcl_type element_of_struct(const front_end *self, const c_type *type)
{
    size_t index = self->interface->data_count;
    fitcl_type given =
        index < self->request->data_count ? self->request->data[index].type : FITCL_U8;
    unsigned leaves = fitcl_leaf_types(type);
    if (given == FITCL_U8 || given == FITCL_I8 || !given || !leaves || (leaves & (leaves - 1)))
        return given == FITCL_I8 ? given : FITCL_U8;
    return in_memory((fitcl_type)__builtin_ctz(leaves));
}

static void check_row(front_end *self, const parameter *given, const c_type *row)
{
    size_t index = self->interface->data_count;
    const c_type *element = fitcl_innermost(row);
    if (index >= self->request->data_count || row == element || element->kind != KIND_NUMBER ||
        fitcl_is_variable_length(row))
        return;
    const fitcl_data_set *set = &self->request->data[index];
    size_t wanted = fitcl_size_of(row) / fitcl_size_of(element);
    /* A list of one column is taken row by row, as C would. */
    if (set->columns > 1 && set->columns != wanted &&
        set->columns != fitcl_size_of(row->base) / fitcl_size_of(element))
        STOP(self, given->first, "a row of `%s` has %zu values, but data set %s has %zu columns",
             name_of(given), wanted, set->name, set->columns);
}

/* Structs with other members than the function's would give wrong scores, and no other sign. */
static void check_struct_size(front_end *self, const parameter *given, size_t bytes,
                              size_t row_bytes)
{
    size_t index = self->interface->data_count;
    if (index >= self->request->data_count || !given->name)
        return;
    const fitcl_data_set *set = &self->request->data[index];
    if (set->type == FITCL_U8 && set->columns > 1 && set->columns != bytes &&
        set->columns != row_bytes)
        fitcl_warn(
            &self->state, given->name,
            "the structs that `%s` points to differ in size from a row of its data set; check "
            "that the members have the same types");
}

static void bind_data(front_end *self, const parameter *given)
{
    function_interface *interface = self->interface;
    const c_type *row = given->type->kind == KIND_POINTER ? given->type->base : &fitcl_void;
    const c_type *element = fitcl_innermost(row);
    bool is_struct =
        element->record && element->record->is_complete && !element->record->has_pointers;
    if (interface->is_plain_c ? !is_struct && element->kind != KIND_NUMBER
                              : !element->space || !element->number) {
        bind_odd_parameter(self, given, element);
        return;
    }
    if (interface->data_count == MOST_DATA_SETS)
        fitcl_stop(self->code->space, FITCL_ERROR_LIMIT, NULL,
                   "a fitness function is limited to %d data sets", MOST_DATA_SETS);
    object *table = fitcl_new_object(self->code, name_of(given), HOME_DATA);
    table->slot = interface->data_count;
    table->element_bytes =
        fitcl_is_variable_length(row) ? fitcl_size_of(element) : fitcl_size_of(row);
    check_row(self, given, row);
    if (is_struct)
        check_struct_size(self, given, fitcl_size_of(element), table->element_bytes);
    table->leaf_types = is_struct ? 0 : fitcl_leaf_types(element);
    interface->data[interface->data_count] = (data_parameter){
        .name = name_of(given),
        .element = is_struct ? element_of_struct(self, element) : in_memory(element->number),
        .width = element->kind == KIND_OPAQUE ? (unsigned)element->length : 1,
        .is_constant = element->space == SPACE_CONSTANT};
    interface->data_count++;
    bind_object(self, given, table);
}

void fitcl_read_signature(front_end *self)
{
    function_interface *interface = self->interface;
    const token *name = self->entry->name;
    interface->entry = name->text;
    interface->file = name->place.file;
    interface->line = name->place.line;
    fitcl_enter_scope(&self->state);
    fitcl_begin_call(&self->state, &self->call, self->entry, name);
    parameter given = next_parameter(self);
    bind_genome(self, &given);
    given = bind_integers(self);
    if (read_score_type(self, &given)) {
        bind_scores(self, &given);
        given = next_parameter(self);
    }
    for (; given.type; given = next_parameter(self))
        bind_data(self, &given);
}

static void size_table(front_end *self, object *table)
{
    const fitcl_data_set *set = &self->request->data[table->slot];
    fitcl_type element = self->interface->data[table->slot].element;
    table->bytes = set->rows * set->columns * fitcl_width(element);
    table->is_sized = true;
    if (table->leaf_types)
        return;
    if ((fitcl_width(element) == 1 && set->type && set->type != element) ||
        table->bytes % table->element_bytes)
        STOP(self, self->entry->name,
             "`%s` points to structs of %zu bytes, so data set %s must be whole structs: give it "
             "the type "
             "FITCL_U8, and rows times columns as its bytes",
             table->name, table->element_bytes, set->name);
}

void fitcl_match_data(front_end *self)
{
    const function_interface *interface = self->interface;
    const token *name = self->entry->name;
    size_t given = self->request->data_count, taken = interface->data_count;
    const char *plural = taken == 1 ? "" : "s";
    if (given < taken)
        STOP(self, name, "%s() takes %zu data set%s but is given %zu: there is none for `%s`",
             name->text, taken, plural, given, interface->data[given].name);
    if (given > taken)
        STOP(self, name,
             "%s() takes %zu data set%s but is given %zu: there is no parameter for %s that points "
             "to numbers or structs",
             name->text, taken, plural, given, self->request->data[taken].name);
    if (interface->by_rows && !given)
        STOP(self, name, "%s() needs a data set, whose rows it is reduced over", name->text);
    for (object *each = self->code->objects; each; each = each->next)
        if (each->home == HOME_DATA)
            size_table(self, each);
}

static void give_score(front_end *self, instruction *column, operand score)
{
    fitcl_append(self->code, OP_RESULT, TYPE_NONE, column,
                 fitcl_as_number(&self->state, score, self->interface->score_type), NULL);
}

static void give_column(front_end *self, instruction *column)
{
    give_score(self, column,
               fitcl_element_of(&self->state, self->scores, fitcl_number_operand(column)));
}

void fitcl_read_body(front_end *self)
{
    enum { MOST_APART = 32 };
    const function_interface *interface = self->interface;
    program *code = self->code;
    if (self->refusal.reason[0])
        fitcl_stop(code->space, FITCL_ERROR_BUILD, &self->refusal.place, "%s",
                   self->refusal.reason);
    if (self->request->unreadable && !interface->is_plain_c)
        fitcl_reject(&self->state, self->entry->name, "%s", self->request->unreadable);
    if (self->request->unreadable)
        fitcl_stop(code->space, FITCL_ERROR_BUILD, NULL, "%s; use a define or an #include",
                   self->request->unreadable);
    if (!self->entry->body)
        fitcl_reject(&self->state, self->entry->name, "%s() has no body here", interface->entry);
    operand result = fitcl_finish_call(&self->state, !interface->fills_scores);
    if (!interface->fills_scores) {
        give_score(self, fitcl_int(code, 0), result);
    } else if (interface->columns > MOST_APART) {
        instruction *column = fitcl_open_count(code, interface->columns);
        give_column(self, column);
        fitcl_close_count(code, column);
    } else {
        for (size_t column = 0; column < interface->columns; column++)
            give_column(self, fitcl_int(code, (int64_t)column));
    }
    fitcl_find_unseen_writes(&self->state);
    fitcl_link_state(&self->state);
    fitcl_settle_stored_pointers(&self->state);
}

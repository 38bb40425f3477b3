/* The entry function: what each of its parameters is, and where its scores go. */
#include "base/checked.h"
#include "compiler/front/front.h"

#include <string.h>

#define STOP(self, at, ...)                                                                        \
    fitcl_stop((self)->code->space, FITCL_ERROR_SIGNATURE, &(at)->place, __VA_ARGS__)

static void bind(front_end *self, const entry_parameter *to, operand value)
{
    fitcl_bind_parameter(&self->state, to->name, to->type, value);
}

static void bind_object(front_end *self, const entry_parameter *to, object *target)
{
    bind(self, to,
         (operand){.type = to->type,
                   .value = fitcl_int(self->code, 0),
                   .address = fitcl_address(self->code, target),
                   .is_place = to->type->kind != KIND_POINTER});
}

static const char *name_of(const entry_parameter *given)
{
    return given->name ? given->name->text : "";
}

static bool points_to_numbers(const entry_parameter *given)
{
    return given->type && given->type->kind == KIND_POINTER && given->type->base &&
           given->type->base->kind == KIND_NUMBER;
}

static void bind_genome(front_end *self, const entry_parameter *given)
{
    function_interface *interface = self->interface;
    if (interface->is_plain_c && given->type && given->type->base &&
        given->type->base->kind == KIND_OPAQUE)
        fitcl_reject_operand(&self->state, (operand){.type = given->type->base}, "a gene");
    if (interface->is_plain_c && !points_to_numbers(given))
        STOP(self, self->entry->name,
             "the first parameter of %s() must be the genome, such as `const double *x`%s",
             interface->entry, fitcl_adapter_hint(self));
    fitcl_type declared = interface->is_plain_c ? given->type->base->number : TYPE_NONE;
    interface->declared_genes = fitcl_type_in_memory(declared);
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

static bool is_integer(const entry_parameter *given)
{
    return given->type && fitcl_is_integer_type(given->type);
}

static void bind_length(front_end *self, const entry_parameter *given)
{
    instruction *genes = fitcl_integer(self->code, given->type->number, (int64_t)self->code->genes);
    if (genes->integer != (int64_t)self->code->genes)
        STOP(self, given->first, "`%s` cannot hold the number of genes, %zu; make it an int",
             name_of(given), self->code->genes);
    bind(self, given, fitcl_number_operand(genes));
}

static void bind_scores(front_end *self, const entry_parameter *given)
{
    c_type *array = fitcl_derived_type(self->code->space, KIND_ARRAY, given->type->base);
    array->length = self->interface->columns;
    self->scores = fitcl_new_place(&self->state, array, given->name);
    self->scores.address->object->starts_filled = true;
    bind(self, given, self->scores);
}

static void read_score_type(front_end *self, const entry_parameter *given)
{
    function_interface *interface = self->interface;
    const c_type *result = self->entry->operand.type->base;
    const char *row = interface->by_rows ? "int row, " : "";
    if (!interface->fills_scores && (interface->columns > 1 || result->kind == KIND_VOID))
        STOP(self, self->entry->name, "for result columns, write `void %s(%s, %s%s *score, ...)`%s",
             interface->entry, interface->is_plain_c ? "const double *x, int n" : "fit_genome g",
             row, interface->is_plain_c ? "double" : "fit_real",
             result->kind == KIND_VOID ? fitcl_adapter_hint(self) : "");
    result = interface->fills_scores ? given->type->base : result;
    fitcl_locate(&self->state, self->entry->name);
    if (interface->is_plain_c && (result->kind == KIND_POINTER || result->kind == KIND_RECORD))
        STOP(self, self->entry->name, "%s() must return a number%s", interface->entry,
             fitcl_adapter_hint(self));
    if (interface->is_plain_c && result->kind != KIND_NUMBER)
        fitcl_reject_operand(&self->state, (operand){.type = result}, "a score");
    /* The sum over the rows of a narrow integer would soon overflow. */
    interface->score_type = !interface->is_plain_c ? interface->precision
                            : interface->by_rows   ? fitcl_common_type(result->number, FITCL_I32)
                                                   : fitcl_type_in_memory(result->number);
    if (interface->by_rows && fitcl_is_whole(interface->score_type) &&
        strstr(interface->reductions, "FIT_MEAN"))
        STOP(self, self->entry->name, "FIT_MEAN needs scores of type float or double");
}

/* Whether the body does more with the parameter than `(void)name`. */
static bool is_used(front_end *self, const entry_parameter *given)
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
static void bind_odd_parameter(front_end *self, const entry_parameter *given)
{
    bool is_plain_c = self->interface->is_plain_c, is_pointer = given->type->kind == KIND_POINTER;
    const c_type *element = fitcl_innermost(is_pointer ? given->type->base : given->type);
    if (is_plain_c && element->record && element->record->has_pointers && is_used(self, given))
        STOP(self, given->first,
             "the struct of `%s` holds pointers, which mean nothing on a device; make them data "
             "sets of their own, or fill it in a setup%s",
             name_of(given), fitcl_adapter_hint(self));
    if (element->was_record && self->request->data_count && is_used(self, given))
        fitcl_reject_operand(&self->state, (operand){.type = element}, "a data set");
    if (is_plain_c && is_pointer)
        bind(self, given, fitcl_number_operand(fitcl_int(self->code, 0)));
    else if (is_plain_c && !is_used(self, given) && given->name)
        fitcl_add_symbol(&self->state, given->name, SYMBOL_OPERAND, &fitcl_void)->operand =
            fitcl_number_operand(fitcl_int(self->code, 0));
    else if (is_plain_c && given->name)
        STOP(self, given->first, "no data set can stand for the parameter `%s` of %s()%s",
             name_of(given), self->interface->entry, fitcl_adapter_hint(self));
    else if (!is_plain_c)
        STOP(self, given->first,
             "the parameter `%s` of %s() must be a `global const T *`, with T a built-in number "
             "type%s",
             name_of(given), self->interface->entry,
             !is_pointer ? ". Pass a single number as a define, or as a data set of one value; "
                           "NAME_rows is a set's length"
             : element->number ? ": write `global` before its type"
                               : "");
}

static void bind_data(front_end *self, const entry_parameter *given)
{
    const token *at = given->name ? given->name : given->first;
    object *table = fitcl_new_object(self->code, name_of(given), HOME_DATA);
    bool is_pointer = given->type->kind == KIND_POINTER;
    fitcl_describe_data(self, table, given->set, at, is_pointer ? given->type->base : given->type);
    if (!is_pointer)
        fitcl_check_room(self, table, at, given->type);
    bind_object(self, given, table);
}

static bool points_to_data(const front_end *self, const entry_parameter *given)
{
    return given->type->kind == KIND_POINTER && fitcl_can_be_data(self, given->type->base);
}

/* An integer is the length or the row, unless a data set that nothing else needs has its name. */
static bool is_counter(const front_end *self, const entry_parameter *given)
{
    if (!is_integer(given) || !self->interface->is_plain_c ||
        fitcl_data_set_named(self, given->name) == NO_SET)
        return is_integer(given);
    size_t pointers = 0;
    for (const entry_parameter *each = given; each->type; each++)
        pointers += points_to_data(self, each);
    bool has_scores = pointers && self->entry->operand.type->base->kind == KIND_VOID;
    return self->request->data_count <= pointers - has_scores;
}

/* The genome, and as far as the function takes them the length, the row and the scores. */
static entry_parameter *cast_first_roles(front_end *self)
{
    function_interface *interface = self->interface;
    bool is_term = strcmp(interface->entry, "term") == 0,
         is_fitness = strcmp(interface->entry, "fitness") == 0;
    entry_parameter *next = self->parameters;
    if (next->type)
        next++->role = ROLE_GENOME;
    if (interface->is_plain_c && is_counter(self, next) && (is_counter(self, next + 1) || !is_term))
        next++->role = ROLE_LENGTH;
    interface->by_rows = is_term || (!is_fitness && is_counter(self, next));
    if (interface->by_rows && next->type && next->type->kind == KIND_NUMBER)
        next++->role = ROLE_ROW;
    interface->fills_scores =
        self->entry->operand.type->base->kind == KIND_VOID && points_to_numbers(next) &&
        !next->type->base->space && !next->type->base->is_const &&
        (interface->is_plain_c || next->type->base->number == self->state.precision);
    if (interface->fills_scores)
        next++->role = ROLE_SCORES;
    return next;
}

/* A first reading, since a data set's place depends on the names of all parameters. */
static void cast_roles(front_end *self)
{
    const signature all = fitcl_signature_of(&self->state, self->entry->operand.type);
    /* Room for the second reading too, which may get further. */
    const token *open = self->entry->operand.type->parameters;
    self->parameters = fitcl_take(self->code->space,
                                  (size_t)(fitcl_behind_brackets(&self->state, open) - open) + 1,
                                  sizeof(entry_parameter));
    for (size_t i = 0; i < all.count; i++)
        self->parameters[i] =
            (entry_parameter){.name = all.names[i], .type = all.types[i], .set = NO_SET};
    entry_parameter *takers = cast_first_roles(self), *end = takers;
    for (; end->type; end++) {
        bool is_value = self->interface->is_plain_c && fitcl_can_be_data(self, end->type);
        if (is_value || points_to_data(self, end))
            end->role = !is_value || is_used(self, end) ? ROLE_DATA : ROLE_SPARE;
    }
    fitcl_assign_data(self, takers, (size_t)(end - takers));
    size_t *passed = self->interface->passed;
    for (; takers < end; takers++)
        if (takers->set != NO_SET && takers->type->kind == KIND_POINTER)
            *passed++ = takers->set;
}

static void start_globals(front_end *self)
{
    fitcl_read_late_values(&self->state);
    if (self->request->state)
        fitcl_start_from_state(&self->state, self->request->state);
    fitcl_give_globals(self);
    self->state.prologue = fitcl_append(self->code, OP_BLOCK, TYPE_NONE, NULL, NULL, NULL)->body;
}

/* Reads it again, where the lengths in its type can name the earlier ones. False behind the last.
 */
static bool read_parameter(front_end *self, entry_parameter *into)
{
    into->first = self->state.at;
    fitcl_locate(&self->state, into->first);
    return (into->type = fitcl_parse_parameter(&self->state, &into->name)) != NULL;
}

void fitcl_read_signature(front_end *self)
{
    function_interface *interface = self->interface;
    const token *name = self->entry->name;
    interface->entry = name->text;
    interface->file = name->place.file;
    interface->line = name->place.line;
    cast_roles(self);
    start_globals(self);
    fitcl_enter_scope(&self->state);
    fitcl_begin_call(&self->state, &self->call, self->entry, name);
    entry_parameter *next = self->parameters;
    read_parameter(self, next);
    bind_genome(self, next++);
    if (read_parameter(self, next) && next->role == ROLE_LENGTH) {
        bind_length(self, next++);
        read_parameter(self, next);
    }
    if (interface->by_rows && next->role != ROLE_ROW)
        STOP(self, name, "the parameter of %s() behind the genome must be `int row`", name->text);
    if (interface->by_rows) {
        bind(self, next++,
             fitcl_number_operand(fitcl_append(self->code, OP_ROW, FITCL_I32, NULL, NULL, NULL)));
        read_parameter(self, next);
    }
    read_score_type(self, next);
    for (; next->type; read_parameter(self, ++next)) {
        if (next->role == ROLE_SCORES)
            bind_scores(self, next);
        else if (next->role && next->set != NO_SET)
            bind_data(self, next);
        else
            bind_odd_parameter(self, next);
    }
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

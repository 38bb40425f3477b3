/* The entry function: what each of its parameters is, and where its scores go. */
#include "base/checked.h"
#include "compiler/front/front.h"

#include <string.h>

static void bind(front_end *self, const entry_parameter *to, operand value)
{
    fitcl_bind_parameter(&self->state, to->name, to->type, value);
}

void fitcl_bind_object(front_end *self, const entry_parameter *to, object *target)
{
    bind(self, to,
         (operand){.type = to->type,
                   .value = fitcl_int(self->code, 0),
                   .address = fitcl_address(self->code, target),
                   .is_place = to->type->kind != KIND_POINTER});
}

const char *fitcl_parameter_name(const entry_parameter *given)
{
    return given->name ? given->name->text : "";
}

static bool points_to_numbers(const entry_parameter *given)
{
    return given->type && given->type->kind == KIND_POINTER && given->type->base &&
           given->type->base->kind == KIND_NUMBER;
}

static void read_gene_type(front_end *self)
{
    function_interface *interface = self->interface;
    interface->gene_type = self->request->gene_type    ? self->request->gene_type
                           : interface->declared_genes ? interface->declared_genes
                                                       : FITCL_F32;
    if (!self->request->precision && interface->gene_type == FITCL_F64)
        self->state.precision = FITCL_F64;
    interface->precision = self->state.precision;
    self->code->gene_type = interface->gene_type;
}

static bool is_integer(const entry_parameter *given)
{
    return given->type && fitcl_is_integer_type(given->type);
}

static void bind_length(front_end *self, const entry_parameter *given)
{
    instruction *genes = fitcl_integer(self->code, given->type->number, (int64_t)self->code->genes);
    if (genes->integer != (int64_t)self->code->genes)
        WRONG_SIGNATURE(self, given->first,
                        "`%s` cannot hold the number of genes, %zu; make it an int",
                        fitcl_parameter_name(given), self->code->genes);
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
    bool returns_score = interface->columns == 1 && result->kind != KIND_VOID;
    fitcl_locate(&self->state, self->entry->name);
    interface->score_type =
        self->language.entry->score_type(self, interface->fills_scores ? given->type->base
                                               : returns_score         ? result
                                                                       : NULL);
    if (interface->by_rows && fitcl_is_whole(interface->score_type) &&
        strstr(interface->reductions, "FIT_MEAN"))
        WRONG_SIGNATURE(self, self->entry->name, "FIT_MEAN needs scores of type float or double");
}

bool fitcl_is_used(front_end *self, const entry_parameter *given)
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

static void bind_data(front_end *self, const entry_parameter *given)
{
    const token *at = given->name ? given->name : given->first;
    object *table = fitcl_new_object(self->code, fitcl_parameter_name(given), HOME_DATA);
    bool is_pointer = given->type->kind == KIND_POINTER;
    fitcl_describe_data(self, table, given->set, at, is_pointer ? given->type->base : given->type);
    if (!is_pointer)
        fitcl_check_room(self, table, at, given->type);
    fitcl_bind_object(self, given, table);
}

static bool points_to_data(const front_end *self, const entry_parameter *given)
{
    return given->type->kind == KIND_POINTER && fitcl_can_be_data(self, given->type->base);
}

/* An integer is the length or the row, unless a data set that nothing else needs has its name. */
static bool is_counter(const front_end *self, const entry_parameter *given)
{
    if (!is_integer(given) || fitcl_data_set_named(self, given->name) == NO_SET)
        return is_integer(given);
    size_t pointers = 0;
    for (const entry_parameter *each = given; each->type; each++)
        pointers += points_to_data(self, each) || points_to_numbers(each);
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
    bool knows_length = next->type && next->type->kind == KIND_GENOME;
    if (next->type)
        next++->role = ROLE_GENOME;
    if (!knows_length && is_counter(self, next) && (is_counter(self, next + 1) || !is_term))
        next++->role = ROLE_LENGTH;
    interface->by_rows = is_term || (!is_fitness && is_counter(self, next));
    if (interface->by_rows && next->type && next->type->kind == KIND_NUMBER)
        next++->role = ROLE_ROW;
    interface->fills_scores = self->entry->operand.type->base->kind == KIND_VOID &&
                              points_to_numbers(next) && !next->type->base->space &&
                              !next->type->base->is_const;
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
        bool is_value = fitcl_can_be_data(self, end->type);
        if (is_value || points_to_data(self, end))
            end->role = !is_value || fitcl_is_used(self, end) ? ROLE_DATA : ROLE_SPARE;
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
    const entry_rules *rules = self->language.entry;
    const token *name = self->entry->name;
    interface->entry = name->text;
    interface->file = name->place.file;
    interface->line = name->place.line;
    interface->may_run_as_written = self->language.may_run_as_written;
    interface->checks_certain_reads = rules->checks_certain_reads;
    interface->advice_on_doubles = rules->advice_on_doubles;
    cast_roles(self);
    start_globals(self);
    fitcl_enter_scope(&self->state);
    fitcl_begin_call(&self->state, &self->call, self->entry, name);
    entry_parameter *next = self->parameters;
    read_parameter(self, next);
    rules->bind_genome(self, next++);
    read_gene_type(self);
    if (read_parameter(self, next) && next->role == ROLE_LENGTH) {
        bind_length(self, next++);
        read_parameter(self, next);
    }
    if (interface->by_rows && next->role != ROLE_ROW)
        WRONG_SIGNATURE(self, name, "the parameter of %s() behind the genome must be `int row`",
                        name->text);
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
            rules->bind_other(self, next);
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
    if (self->request->unreadable)
        fitcl_stop(code->space, FITCL_ERROR_BUILD, NULL,
                   "%s; give a macro in `defines`, and a header by #include",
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
    fitcl_find_unseen_writes(&self->state, self->entry);
    fitcl_link_state(&self->state);
    fitcl_settle_stored_pointers(&self->state);
}

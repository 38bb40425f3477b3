/*
 * Where each data set goes: to the parameter of its name, or else to a parameter by its position,
 * or else to the global of its name.
 */
#include "base/checked.h"
#include "compiler/front/front.h"

#include <ctype.h>
#include <string.h>

size_t fitcl_data_set_named(const front_end *self, const token *name)
{
    for (size_t set = 0; name && set < self->request->data_count; set++)
        if (fitcl_token_is(name, self->request->data[set].name))
            return set;
    return NO_SET;
}

bool fitcl_can_be_data(const front_end *self, const c_type *element)
{
    return self->language.entry->can_be_data(fitcl_innermost(element));
}

/* A variable, also one that is only declared; or NULL. */
static symbol *global_named(front_end *self, const char *name)
{
    /* As written, the global would keep its own values. */
    if (self->language.may_run_as_written)
        return NULL;
    parser *state = &self->state;
    symbol *found = fitcl_find_definition(state, name);
    for (symbol *each = *fitcl_bucket_of(state, name); !found && each; each = each->in_bucket)
        if (each->kind == SYMBOL_EXTERN && fitcl_token_is(each->name, name))
            found = each;
    return found && found->kind != SYMBOL_FUNCTION ? found : NULL;
}

static void take_set(front_end *self, entry_parameter *taker, size_t set, bool *is_taken)
{
    is_taken[taker->set = set] = true;
    self->interface->data[set].name = taker->name ? taker->name->text : "";
}

/* An `extern` gets its definition here, in time for the initialisers that point to it. */
static void define_global(front_end *self, size_t set)
{
    parser *state = &self->state;
    symbol *global = self->globals[set];
    if (global->kind == SYMBOL_BROKEN)
        WRONG_SIGNATURE(self, global->name, "`%s` cannot take a data set: %s", global->name->text,
                        global->complaint);
    const c_type *type = global->operand.type;
    if (!fitcl_can_be_data(self, type->kind == KIND_POINTER ? type->base : type))
        WRONG_SIGNATURE(
            self, global->name,
            "`%s` cannot take a data set, which holds numbers or structs without pointers; fill "
            "it in a setup",
            global->name->text);
    if (global->kind == SYMBOL_OPERAND &&
        NOTE(self->state.is_folded, global->operand.address->object))
        WRONG_SIGNATURE(
            self, global->name,
            "`%s` cannot take a data set, since a declaration outside the functions is computed "
            "from its initialiser; compute that in a function",
            global->name->text);
    self->interface->data[set].global = (data_global){.exists = true,
                                                      .is_pointer = type->kind == KIND_POINTER,
                                                      .is_const = fitcl_innermost(type)->is_const,
                                                      .is_defined = global->kind != SYMBOL_EXTERN,
                                                      .unit = fitcl_unit_in_state(global)};
    if (global->kind != SYMBOL_EXTERN)
        return;
    state->unit = global->unit;
    fitcl_locate(state, global->name);
    self->globals[set] = fitcl_add_symbol(state, global->name, SYMBOL_OPERAND, type);
    self->globals[set]->operand = fitcl_new_place(state, type, global->name);
}

void fitcl_assign_data(front_end *self, entry_parameter *takers, size_t count)
{
    const compile_request *request = self->request;
    bool is_taken[MOST_DATA_SETS] = {0};
    size_t sets_left = request->data_count, takers_left = 0, next = 0;
    for (entry_parameter *each = takers; each < takers + count; each++) {
        size_t set = each->role == ROLE_NONE ? NO_SET : fitcl_data_set_named(self, each->name);
        if (set != NO_SET && !is_taken[set])
            take_set(self, each, set, is_taken), sets_left--;
        else
            takers_left += each->role == ROLE_DATA;
    }
    for (size_t set = 0; sets_left > takers_left && set < request->data_count; set++) {
        if (is_taken[set] || !(self->globals[set] = global_named(self, request->data[set].name)))
            continue;
        is_taken[set] = true;
        self->interface->data[set].name = request->data[set].name;
        define_global(self, set);
    }
    self->interface->data_count = request->data_count;
    for (entry_parameter *each = takers; each < takers + count; each++) {
        if (each->role != ROLE_DATA || each->set != NO_SET)
            continue;
        while (next < MOST_DATA_SETS && is_taken[next])
            next++;
        if (next == MOST_DATA_SETS)
            fitcl_stop(self->code->space, FITCL_ERROR_LIMIT, NULL,
                       "a fitness function is limited to %d data sets", MOST_DATA_SETS);
        take_set(self, each, next, is_taken);
        self->interface->data_count = fitcl_max(self->interface->data_count, next + 1);
    }
}

/* The one type of all the numbers in a struct, if they have one and are given in another than
 * bytes. */
static fitcl_type element_of_struct(fitcl_type given, const c_type *type)
{
    unsigned leaves = fitcl_leaf_types(type);
    if (given == FITCL_U8 || given == FITCL_I8 || !given || !leaves || (leaves & (leaves - 1)))
        return given == FITCL_I8 ? given : FITCL_U8;
    return fitcl_type_in_memory((fitcl_type)__builtin_ctz(leaves));
}

static void check_row(front_end *self, const fitcl_data_set *set, const token *at,
                      const object *table, const c_type *row)
{
    const c_type *element = fitcl_innermost(row);
    if (row == element || element->kind != KIND_NUMBER || fitcl_is_variable_length(row))
        return;
    size_t wanted = fitcl_size_of(row) / fitcl_size_of(element);
    /* A list of one column is taken row by row, as C would. */
    if (set->columns > 1 && set->columns != wanted &&
        set->columns != fitcl_size_of(row->base) / fitcl_size_of(element))
        WRONG_SIGNATURE(self, at, "a row of `%s` has %zu values, but data set %s has %zu columns",
                        table->name, wanted, set->name, set->columns);
}

/* Structs with other members than the function's would give wrong scores, and no other sign. */
static void check_struct_width(front_end *self, const fitcl_data_set *set, const token *at,
                               const object *table, const c_type *row)
{
    size_t bytes = fitcl_size_of(fitcl_innermost(row)), given = table->bytes / set->rows;
    size_t width = given / set->columns;
    if (set->columns > 1 && given != bytes && given != table->element_bytes &&
        (!fitcl_is_variable_length(row) || given % bytes))
        WRONG_SIGNATURE(
            self, at,
            "`%s` points to structs of %zu %s, but a row of data set %s has %zu: check that they "
            "have the same members",
            table->name, bytes / width, width == 1 ? "bytes" : "values", set->name, set->columns);
}

/* Whether the program itself has the word, beside the #define that fitcl gives it. */
static bool asks_for_shape(const front_end *self, const char *name, const char *ending)
{
    static const char DEFINE[] = "\n#define ";
    const char *source = self->request->source;
    for (const char *at = source; (at = strstr(at + 1, name));) {
        bool starts_word = at[-1] != '_' && !isalnum((unsigned char)at[-1]);
        if (starts_word && strncmp(at + strlen(name), ending, strlen(ending)) == 0 &&
            !((size_t)(at - source) >= strlen(DEFINE) &&
              strncmp(at - strlen(DEFINE), DEFINE, strlen(DEFINE)) == 0))
            return true;
    }
    return false;
}

void fitcl_describe_data(front_end *self, object *table, size_t set, const token *at,
                         const c_type *row)
{
    const c_type *element = fitcl_innermost(row);
    const fitcl_data_set *given = set < self->request->data_count && !self->request->ignores_shapes
                                      ? &self->request->data[set]
                                      : NULL;
    data_parameter *described = &self->interface->data[set];
    described->element = element->record
                             ? element_of_struct(given ? given->type : FITCL_U8, element)
                             : fitcl_type_in_memory(element->number);
    fitcl_type untyped = self->language.entry->untyped_data;
    described->assumed = untyped ? untyped : described->element;
    described->declared = element;
    described->width = element->kind == KIND_OPAQUE ? (unsigned)element->length : 1;
    described->is_constant = element->space == SPACE_CONSTANT;
    table->data_set = set;
    table->element_bytes = fitcl_size_of(fitcl_is_variable_length(row) ? element : row);
    table->leaf_types = element->record ? 0 : fitcl_leaf_types(element);
    if (!given)
        return;
    check_row(self, given, at, table, row);
    table->bytes = given->rows * given->columns * fitcl_width(described->element);
    table->is_sized = true;
    bool is_converted =
        fitcl_width(described->element) == 1 && given->type && given->type != described->element;
    if (element->record &&
        (is_converted || !table->element_bytes || table->bytes % table->element_bytes))
        WRONG_SIGNATURE(
            self, at,
            "`%s` points to structs of %zu bytes, so data set %s must be whole structs: give it "
            "the type FITCL_U8, and rows times columns as its bytes",
            table->name, table->element_bytes, given->name);
    if (element->record)
        check_struct_width(self, given, at, table, row);
    described->is_flat_row = given->rows == 1 && given->columns > 1 && row->kind == KIND_NUMBER &&
                             !asks_for_shape(self, given->name, "_cols");
    described->counts_rows = described->is_flat_row && asks_for_shape(self, given->name, "_rows");
}

void fitcl_check_room(front_end *self, const object *table, const token *at, const c_type *type)
{
    size_t room = fitcl_size_of(type);
    if (!room || table->bytes <= room)
        return;
    size_t width = fitcl_width(self->interface->data[table->data_set].element);
    WRONG_SIGNATURE(self, at, "`%s` has room for %zu value%s, but data set %s has %zu", table->name,
                    room / width, room == width ? "" : "s",
                    self->request->data[table->data_set].name, table->bytes / width);
}

/* The set takes the place of whatever the object was to start with. */
static void give_content(front_end *self, object *holder, size_t set, const token *name,
                         const c_type *row)
{
    program *code = self->code;
    fitcl_describe_data(self, holder, set, name, row);
    holder->leaf_types = fitcl_leaf_types(row);
    holder->layout = fitcl_layout_of(&self->state, row);
    holder->is_given = true;
    holder->starts_filled = false;
    holder->declaration->operands[0] = fitcl_integer(code, FITCL_U64, (int64_t)holder->bytes);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_STORE && at->operands[ADDRESS] && at->operands[ADDRESS]->object == holder)
            fitcl_unlink(at);
}

void fitcl_give_globals(front_end *self)
{
    parser *state = &self->state;
    for (size_t set = 0; set < self->request->data_count; set++) {
        symbol *global = self->globals[set];
        if (!global || global->kind != SYMBOL_OPERAND)
            continue;
        operand *place = &global->operand;
        const c_type *type = place->type, *row = type->base ? type->base : type;
        fitcl_locate(state, global->name);
        operand target =
            type->kind == KIND_POINTER ? fitcl_new_place(state, row, global->name) : *place;
        give_content(self, target.address->object, set, global->name, row);
        place->constant = NULL;
        if (type->kind == KIND_POINTER) {
            fitcl_assign(state, *place, fitcl_pointer_to(state, target));
            continue;
        }
        fitcl_check_room(self, place->address->object, global->name, type);
        /* It ends where its values do. */
        place->is_inside &= place->address->object->bytes == fitcl_size_of(type);
    }
}

void fitcl_match_data(front_end *self)
{
    const function_interface *interface = self->interface;
    const token *name = self->entry->name;
    size_t given = self->request->data_count, taken = interface->data_count;
    if (given < taken)
        WRONG_SIGNATURE(self, name,
                        "%s() takes %zu data set%s but is given %zu: there is none for `%s`%s",
                        name->text, taken, taken == 1 ? "" : "s", given,
                        interface->data[given].name, given ? "" : fitcl_adapter_hint(self));
    const char *spare = NULL;
    for (size_t set = given; set--;)
        if (!interface->data[set].element)
            spare = self->request->data[set].name, taken--;
    if (spare)
        WRONG_SIGNATURE(
            self, name,
            "%s() takes %zu data set%s but is given %zu: there is no parameter for %s that points "
            "to numbers or structs%s",
            name->text, taken, taken == 1 ? "" : "s", given, spare,
            self->language.may_run_as_written ? "" : ", and no global of that name");
    if (interface->by_rows && !given)
        WRONG_SIGNATURE(self, name, "%s() needs a data set, whose rows it is reduced over%s",
                        name->text, fitcl_adapter_hint(self));
}

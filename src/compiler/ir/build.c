#include "compiler/ir/build.h"

enum { MOST_INSTRUCTIONS = 2000000 };

void fitcl_insert_before(program *code, instruction *at)
{
    code->into = at->list;
    code->before = at;
    code->place = at->place;
}

void fitcl_insert_after(program *code, instruction *at)
{
    code->into = at->list;
    code->before = at->next;
}

void fitcl_insert_into(program *code, instruction_list *list)
{
    code->into = list;
    code->before = NULL;
}

variable *fitcl_new_variable(program *code, fitcl_type type)
{
    variable *made = NEW(code->space, variable);
    *made = (variable){.next = code->variables, .id = ++code->variable_count, .type = type};
    return code->variables = made;
}

object *fitcl_new_object(program *code, const char *name, object_home home)
{
    object *made = NEW(code->space, object);
    *made = (object){.next = code->objects,
                     .address = ++code->last_address,
                     .id = ++code->last_object_id,
                     .name = name,
                     .place = code->place,
                     .home = home};
    return code->objects = made;
}

object *fitcl_new_twin(program *code, const object *original)
{
    object *twin = fitcl_new_object(code, original->name, HOME_PRIVATE), own = *twin;
    *twin = *original;
    twin->next = own.next, twin->address = own.address, twin->id = own.id;
    return twin;
}

object *fitcl_new_table(program *code, const char *name, const void *image, size_t image_bytes,
                        size_t bytes)
{
    object *made = fitcl_new_object(code, name, HOME_CONSTANT);
    made->image = image;
    made->image_bytes = image_bytes;
    made->bytes = bytes;
    made->is_sized = made->starts_filled = true;
    return made;
}

instruction *fitcl_declare(program *code, object *declared)
{
    instruction *bytes = fitcl_integer(code, FITCL_U64, (int64_t)declared->bytes);
    declared->declaration = fitcl_append(code, OP_DECLARE, FITCL_I32, bytes, NULL, NULL);
    declared->declaration->object = declared;
    return declared->declaration;
}

static instruction_list *new_list(program *code, instruction *owner)
{
    instruction_list *list = NEW(code->space, instruction_list);
    list->owner = owner;
    return list;
}

instruction *fitcl_append(program *code, operation op, fitcl_type type, instruction *first,
                          instruction *second, instruction *third)
{
    if (++code->instruction_count > MOST_INSTRUCTIONS)
        fitcl_stop(
            code->space, FITCL_ERROR_LIMIT, code->place,
            "with its calls inlined, the function is too large; put repeated code into a loop");
    instruction *made = NEW(code->space, instruction);
    *made = (instruction){.op = op,
                          .type = type,
                          .operands = {first, second, third},
                          .place = code->place,
                          .id = ++code->last_id,
                          .position = (unsigned)code->instruction_count};
    for (size_t i = 0; i < OPERANDS && type && op != OP_ANY; i++)
        made->varies |= made->operands[i] && made->operands[i]->varies;
    if (op == OP_IF || op == OP_BLOCK || op == OP_LOOP)
        made->body = new_list(code, made);
    if (op == OP_IF)
        made->otherwise = new_list(code, made);
    fitcl_link(made, code->into, code->before);
    return made;
}

instruction *fitcl_compute(program *code, operation op, fitcl_type type, instruction *first,
                           instruction *second, instruction *third)
{
    const instruction wanted = {.op = op, .type = type, .operands = {first, second, third}};
    instruction *simpler = fitcl_simpler(code, &wanted);
    return simpler ? simpler : fitcl_append(code, op, type, first, second, third);
}

instruction *fitcl_unary(program *code, operation op, instruction *value)
{
    return fitcl_compute(code, op, op == OP_ANY ? TYPE_TRUTH : value->type, value, NULL, NULL);
}

instruction *fitcl_binary(program *code, operation op, instruction *left, instruction *right)
{
    bool compares = op >= OP_EQUAL && op <= OP_AT_MOST;
    return fitcl_compute(code, op, compares ? TYPE_TRUTH : left->type, left, right, NULL);
}

instruction *fitcl_with(program *code, operation op, instruction *left, int64_t right)
{
    return fitcl_binary(code, op, left, fitcl_integer(code, left->type, right));
}

instruction *fitcl_convert(program *code, instruction *value, fitcl_type type)
{
    if (type == TYPE_TRUTH && value->type != TYPE_TRUTH)
        return fitcl_with(code, OP_UNEQUAL, value, 0);
    /* As a CPU does it, so that -1.0 gives the same byte in every form. */
    if (fitcl_type_is_real(value->type) && fitcl_width(type) < sizeof(int32_t))
        value = fitcl_convert(code, value, FITCL_I32);
    if (fitcl_type_is_real(value->type) && type == FITCL_U32)
        value = fitcl_convert(code, value, FITCL_I64);
    return fitcl_compute(code, OP_CONVERT, type, value, NULL, NULL);
}

instruction *fitcl_select(program *code, instruction *condition, instruction *yes, instruction *no)
{
    return fitcl_compute(code, OP_SELECT, yes->type, condition, yes, no);
}

instruction *fitcl_get(program *code, variable *read)
{
    instruction *made = fitcl_append(code, OP_GET, read->type, NULL, NULL, NULL);
    made->variable = read;
    made->varies = read->varies;
    return made;
}

instruction *fitcl_set(program *code, variable *written, instruction *value)
{
    instruction *made = fitcl_append(code, OP_SET, TYPE_NONE, value, NULL, NULL);
    made->variable = written;
    return made;
}

variable *fitcl_variable_from(program *code, instruction *value)
{
    return fitcl_set(code, fitcl_new_variable(code, value->type), value)->variable;
}

instruction *fitcl_load(program *code, object *from, fitcl_type type, instruction *index)
{
    instruction *made = fitcl_append(code, OP_LOAD, type, index, NULL, NULL);
    made->object = from;
    made->varies |= from && from->varies;
    return made;
}

instruction *fitcl_store(program *code, object *to, instruction *index, instruction *value)
{
    instruction *made = fitcl_append(code, OP_STORE, TYPE_NONE, index, value, NULL);
    made->object = to;
    return made;
}

instruction *fitcl_guard(program *code, fault_site site, instruction *fails, instruction *index)
{
    if (fitcl_equals(fails, 0))
        return NULL;
    instruction *made =
        fitcl_append(code, OP_GUARD, TYPE_NONE, index ? index : fitcl_int(code, 0), fails, NULL);
    fault_site *kept = NEW(code->space, fault_site);
    *kept = site;
    kept->place = code->place;
    made->site = kept;
    return made;
}

instruction *fitcl_append_refusal(program *code, const char *cause)
{
    instruction *made = fitcl_append(code, OP_REFUSE, TYPE_NONE, NULL, NULL, NULL);
    made->refusal.cause = cause;
    return made;
}

void fitcl_guard_index(program *code, fault_site site, instruction *index)
{
    instruction *limit = fitcl_integer(code, FITCL_U32, (int64_t)(site.length * site.steps));
    fitcl_guard(code, site,
                fitcl_binary(code, OP_AT_MOST, limit, fitcl_convert(code, index, FITCL_U32)),
                index);
}

instruction *fitcl_open(program *code, operation op, instruction *condition)
{
    instruction *made = fitcl_append(code, op, TYPE_NONE, condition, NULL, NULL);
    fitcl_insert_into(code, made->body);
    return made;
}

instruction *fitcl_exit(program *code, instruction *target)
{
    instruction *made = fitcl_append(code, OP_EXIT, TYPE_NONE, NULL, NULL, NULL);
    made->target = target;
    return made;
}

void fitcl_exit_if(program *code, instruction *condition, instruction *target)
{
    instruction *test = fitcl_open(code, OP_IF, condition);
    fitcl_exit(code, target);
    fitcl_insert_after(code, test);
}

instruction *fitcl_open_count(program *code, size_t count)
{
    return fitcl_open_count_to(code, fitcl_int(code, (int64_t)count));
}

instruction *fitcl_open_count_to(program *code, instruction *count)
{
    variable *counter = fitcl_variable_from(code, fitcl_int(code, 0));
    instruction *loop = fitcl_open(code, OP_LOOP, NULL), *now = fitcl_get(code, counter);
    loop->loop.is_implied = true;
    fitcl_exit_if(code, fitcl_unary(code, OP_NOT, fitcl_binary(code, OP_LESS, now, count)), loop);
    return now;
}

void fitcl_close_count(program *code, instruction *counter)
{
    fitcl_set(code, counter->variable, fitcl_with(code, OP_ADD, counter, 1));
    fitcl_insert_after(code, counter->list->owner);
}

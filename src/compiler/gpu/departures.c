/* How threads that have run some code alone tell the rest of their team what came of it. */
#include "compiler/gpu/dependence.h"

departure fitcl_new_departure(program *code)
{
    variable *way = fitcl_variable_from(code, fitcl_int(code, 0));
    return (departure){way, fitcl_variable_from(code, fitcl_int(code, 0))};
}

static void catch_in(program *code, const instruction_list *list, instruction *block,
                     departure noted)
{
    for (instruction *at = list ? list->first : NULL; at; at = at->next) {
        catch_in(code, at->body, block, noted);
        catch_in(code, at->otherwise, block, noted);
        fitcl_insert_before(code, at);
        if (at->op == OP_GUARD) {
            fitcl_open(code, OP_IF, at->operands[FAILS]);
            fitcl_set(code, noted.way, fitcl_int(code, -(int64_t)at->position));
            fitcl_set(code, noted.index, fitcl_convert(code, at->operands[INDEX], FITCL_I32));
            fitcl_exit(code, block);
            fitcl_unlink(at);
        } else if (at->op == OP_EXIT && at->target != block &&
                   !fitcl_contains(block->body, at->target)) {
            fitcl_set(code, noted.way, fitcl_int(code, at->position));
            at->target = block;
            at->is_optional = false;
        }
    }
}

void fitcl_catch_departures(program *code, instruction *block, departure noted)
{
    catch_in(code, block->body, block, noted);
    fitcl_insert_after(code, block);
}

void fitcl_repeat_guard(program *code, const instruction *guard, instruction *way,
                        instruction *index)
{
    instruction *fails = fitcl_with(code, OP_EQUAL, way, -(int64_t)guard->position);
    fitcl_append(code, OP_GUARD, TYPE_NONE, index, fails, NULL)->site = guard->site;
}

instruction *fitcl_open_departure(program *code, const instruction *leaves, instruction *way)
{
    return fitcl_open(code, OP_IF, fitcl_with(code, OP_EQUAL, way, leaves->position));
}

static fitcl_type slot_type(fitcl_type type)
{
    return fitcl_width(type) < sizeof(int32_t) ? FITCL_I32 : type;
}

object *fitcl_new_slots(program *code, fitcl_type type, size_t count)
{
    object *slots = fitcl_new_object(code, "slots", HOME_LOCAL);
    slots->bytes = count * fitcl_width(slot_type(type));
    slots->is_sized = slots->is_shared = true;
    return slots;
}

void fitcl_put_slot(program *code, object *slots, instruction *index, instruction *value)
{
    fitcl_store(code, slots, index, fitcl_convert(code, value, slot_type(value->type)));
}

instruction *fitcl_take_slot(program *code, object *slots, instruction *index, fitcl_type type)
{
    return fitcl_convert(code, fitcl_load(code, slots, slot_type(type), index), type);
}

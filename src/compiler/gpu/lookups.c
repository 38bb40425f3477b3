/*
 * Finds better homes for what a GPU's threads look up at indices of their own. Such a lookup in a
 * private array or in global memory touches a cache line for each thread, and one in constant
 * memory serves the threads one after the other. Local memory serves them all at once.
 */
#include "base/checked.h"
#include "compiler/gpu/gpu.h"

/* A table is copied if it is looked up this many times as often as each thread copies an element.
 */
static const double LOOKUPS_FOR_A_COPY = 4;

double fitcl_likely_runs(const instruction *at)
{
    double runs = 1;
    for (const instruction *outer = at->list->owner; outer; outer = outer->list->owner)
        if (outer->op == OP_LOOP)
            runs *= outer->integer < 0 ? UNKNOWN_PASSES : (double)outer->integer;
    return runs;
}

/* `notes` leads from an object to the likely number of its lookups, if it has any. */
static void count_lookups(program *code)
{
    fitcl_note_used_types(code);
    for (instruction *at = code->body.first; at;
         at = at->is_rare ? fitcl_past(at) : fitcl_following(at)) {
        if (at->op == OP_LOOP)
            at->integer = fitcl_count_loop(at).passes;
        if ((at->op != OP_LOAD && at->op != OP_STORE) || !at->operands[INDEX]->lanes.varies)
            continue;
        double *count = at->object->notes ? at->object->notes : NEW(code->space, double);
        *count += fitcl_likely_runs(at);
        at->object->notes = count;
    }
}

static bool is_worth_copying(const object *table, size_t threads, size_t room)
{
    return table->notes && fitcl_is_read_only(table) && fitcl_bytes_of_arrays(table) <= room &&
           *(const double *)table->notes * (double)(threads * sizeof(int32_t)) >=
               LOOKUPS_FOR_A_COPY * (double)fitcl_bytes_of_arrays(table);
}

void fitcl_find_lookups(program *code, function_traits *traits)
{
    count_lookups(code);
    size_t room = MOST_COPIED_TABLE_BYTES;
    for (object *each = code->objects; each; each = each->next) {
        if (each->notes && each->home == HOME_PRIVATE)
            traits->indexed_bytes += fitcl_bytes_of_arrays(each);
        if (is_worth_copying(each, GPU_GROUP, room))
            room -= fitcl_bytes_of_arrays(each);
        each->notes = NULL;
    }
    traits->table_bytes = MOST_COPIED_TABLE_BYTES - room;
}

/* The group copies the table before anything else, and all loads then go to the copy. */
static void copy_table(program *code, object *table, instruction *start)
{
    object *copy = fitcl_new_object(code, table->name, HOME_LOCAL);
    copy->bytes = table->bytes;
    copy->is_sized = copy->is_shared = true;
    FOR_EACH_INSTRUCTION (at, code)
        if (at->object == table)
            at->object = copy;
    for (fitcl_type type = FITCL_F32; type < TYPE_TRUTH; type++) {
        if (!(table->used_types >> type & 1))
            continue;
        size_t length = table->bytes / fitcl_width(type);
        fitcl_insert_before(code, start);
        instruction *thread = fitcl_append(code, OP_THREAD, FITCL_I32, NULL, NULL, NULL);
        instruction *round = fitcl_open_count(code, fitcl_divide_up(length, code->threads));
        instruction *index = fitcl_binary(
            code, OP_ADD, fitcl_with(code, OP_MULTIPLY, round, (int64_t)code->threads), thread);
        instruction *inside =
            fitcl_open(code, OP_IF, fitcl_with(code, OP_LESS, index, (int64_t)length));
        fitcl_store(code, copy, index, fitcl_load(code, table, type, index));
        fitcl_insert_after(code, inside);
        fitcl_close_count(code, round);
    }
}

void fitcl_house_lookups(program *code, const code_form *form)
{
    count_lookups(code);
    size_t array_room = form->local_array_bytes, table_room = form->local_table_bytes,
           constant_room = form->constant_limit;
    instruction *meeting = NULL;
    for (object *each = code->objects; each; each = each->next) {
        size_t bytes = fitcl_bytes_of_arrays(each);
        if (each->notes && each->home == HOME_PRIVATE && bytes <= array_room) {
            array_room -= bytes;
            each->home = HOME_LOCAL;
            each->pitch = code->threads;
        }
        bool is_copied = is_worth_copying(each, code->threads, table_room);
        if (is_copied && !meeting) {
            fitcl_insert_before(code, code->body.first);
            meeting = fitcl_append(code, OP_MEET, TYPE_NONE, NULL, NULL, NULL);
        }
        if (is_copied) {
            table_room -= bytes;
            copy_table(code, each, meeting);
        }
        /* A team's threads read a table at the indices of their passes. */
        if (each->home == HOME_CONSTANT && bytes &&
            (each->notes || form->kind == FORM_TEAM || bytes > constant_room))
            each->home = HOME_TABLES;
        constant_room -= each->home == HOME_CONSTANT ? bytes : 0;
    }
}

size_t fitcl_lay_out_tables(program *code)
{
    size_t total = 0;
    for (object *each = code->objects; each; each = each->next) {
        if (each->home != HOME_CONSTANT || !each->used_types)
            continue;
        each->slot = total;
        each->is_listed = true;
        total += fitcl_scratch_bytes(each);
    }
    return total;
}

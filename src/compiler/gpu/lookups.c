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
        runs *= fitcl_likely_passes(outer);
    return runs;
}

/* How often each object is likely to be looked up. */
typedef SIDE_TABLE(double) lookup_counts;

static lookup_counts count_lookups(program *code)
{
    const lookup_counts counts = NEW_TABLE(code);
    fitcl_note_used_types(code);
    for (instruction *at = code->body.first; at; at = fitcl_following_usual(at)) {
        if (at->op == OP_LOOP)
            at->loop.passes = fitcl_count_loop(at).passes;
        if ((at->op == OP_LOAD || at->op == OP_STORE) && at->operands[INDEX]->varies)
            NOTE(counts, at->object) += fitcl_likely_runs(at);
    }
    return counts;
}

static bool is_worth_copying(const object *table, double lookups, size_t threads, size_t room)
{
    return lookups > 0 && fitcl_is_read_only(table) && fitcl_bytes_of_arrays(table) <= room &&
           lookups * (double)(threads * sizeof(int32_t)) >=
               LOOKUPS_FOR_A_COPY * (double)fitcl_bytes_of_arrays(table);
}

void fitcl_find_lookups(program *code, function_traits *traits)
{
    const lookup_counts counts = count_lookups(code);
    size_t room = MOST_COPIED_TABLE_BYTES;
    for (object *each = code->objects; each; each = each->next) {
        if (NOTE(counts, each) > 0 && each->home == HOME_PRIVATE)
            traits->indexed_bytes += fitcl_bytes_of_arrays(each);
        if (is_worth_copying(each, NOTE(counts, each), GPU_GROUP, room))
            room -= fitcl_bytes_of_arrays(each);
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
    const lookup_counts counts = count_lookups(code);
    size_t array_room = form->local_array_bytes, table_room = form->local_table_bytes,
           constant_room = form->constant_limit;
    instruction *meeting = NULL;
    for (object *each = code->objects; each; each = each->next) {
        size_t bytes = fitcl_bytes_of_arrays(each);
        if (NOTE(counts, each) > 0 && each->home == HOME_PRIVATE && bytes <= array_room) {
            array_room -= bytes;
            each->home = HOME_LOCAL;
            each->pitch = code->threads;
        }
        bool is_copied = is_worth_copying(each, NOTE(counts, each), code->threads, table_room);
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
            (NOTE(counts, each) > 0 || form->kind == FORM_TEAM || bytes > constant_room))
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
        each->offset = total;
        each->is_listed = true;
        total += fitcl_scratch_bytes(each);
    }
    return total;
}

/* What is an error only if it is still there once all that is never reached has gone. */
#include "compiler/passes/passes.h"

/* A device's compiler would take minutes for more. */
enum { MOST_OPERATIONS = 200000, MOST_BRANCHES = 12000 };

typedef struct inspector {
    program *code;
    const function_interface *interface;
} inspector;

static void check_guard(const inspector *self, const instruction *guard)
{
    const fault_site *site = guard->site;
    const instruction *index = guard->operands[INDEX];
    const char *entry = self->interface->entry;
    if (site->kind == FAULT_GENE && fitcl_is_constant(index))
        fitcl_stop(self->code->space, FITCL_ERROR_SIGNATURE, site->place,
                   "%s() reads gene %d, but the last gene of a genome is %zu (from 0)", entry,
                   (int)index->integer, site->length - 1);
    if (site->kind == FAULT_DATA && index->op == OP_ROW && site->length < self->code->rows)
        fitcl_stop(self->code->space, FITCL_ERROR_SIGNATURE, site->place,
                   "%s() reads %s[row] for %zu rows, but data set %s has %zu values", entry,
                   site->name, self->code->rows, site->name, site->length);
}

/* Goes through what every individual runs, up to the first exit or loop that may be skipped. */
static bool check_certain_reads(const inspector *self, const instruction *first)
{
    for (const instruction *at = first; at; at = at->next) {
        const counted_loop count = fitcl_count_loop(at);
        if (at->op == OP_GUARD)
            check_guard(self, at);
        else if (at->body && (count.passes < 1 || !check_certain_reads(self, count.test->next)))
            return false;
    }
    return true;
}

/* An individual that calls `exit` or fails an `assert` on its way never meets the refusal. */
static bool may_end_otherwise(const instruction *at)
{
    if (at->op == OP_GUARD)
        return fitcl_is_deliberate(at->site) || fitcl_equals(at->operands[FAILS], 1);
    FOR_EACH_WITHIN (each, at)
        if (each->op == OP_GUARD && fitcl_is_deliberate(each->site))
            return true;
    return at->body && fitcl_is_left_for_outside(at);
}

bool fitcl_clear_dead_ends(program *code)
{
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        if (!fitcl_is_dead_end(at) || !at->list->owner)
            continue;
        while (at->previous && at->previous->op != OP_EXIT && at->previous->op != OP_REFUSE &&
               !may_end_otherwise(at->previous)) {
            fitcl_unlink(at->previous);
            changed = true;
        }
    }
    return changed;
}

/* Returns whether the end of the list can be reached. */
static bool has_way_through(const instruction_list *list, mark_table is_left,
                            const instruction **first_refusal)
{
    for (instruction *at = list->first; at; at = at->next) {
        if (at->op == OP_REFUSE && (!*first_refusal || !list->owner))
            *first_refusal = at;
        if (at->op == OP_EXIT)
            NOTE(is_left, at->target) = true;
        if (at->op == OP_REFUSE || at->op == OP_EXIT)
            return false;
        if (!at->body)
            continue;
        bool goes_on = has_way_through(at->body, is_left, first_refusal) && at->op != OP_LOOP;
        goes_on |= at->otherwise && has_way_through(at->otherwise, is_left, first_refusal);
        if (!goes_on && !NOTE(is_left, at))
            return false;
    }
    return true;
}

bool fitcl_settle_refusals(program *code, const function_interface *interface)
{
    const instruction *first = NULL;
    const mark_table is_left = NEW_TABLE(code);
    if ((!has_way_through(&code->body, is_left, &first) || interface->may_run_as_written) && first)
        fitcl_stop(code->space, FITCL_ERROR_BUILD, first->place, "%s", first->refusal.cause);
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_REFUSE)
            continue;
        fitcl_insert_before(code, at);
        fitcl_guard(code, (fault_site){.kind = FAULT_REFUSAL, .name = at->refusal.cause},
                    fitcl_integer(code, TYPE_TRUTH, 1), NULL);
        fitcl_unlink(at);
    }
    fitcl_number(code);
    return first;
}

static bool reads_beyond_first(program *code, size_t set)
{
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_LOAD || !at->object || at->object->home != HOME_DATA ||
            at->object->data_set != set)
            continue;
        const instruction *index = at->operands[INDEX];
        if (!fitcl_equals(index, 0) && !(index->op == OP_ROW && code->rows == 1))
            return true;
    }
    return false;
}

void fitcl_check_row_vectors(program *code, const compile_request *request,
                             const function_interface *interface)
{
    for (size_t set = 0; set < request->data_count; set++) {
        const data_parameter *taker = &interface->data[set];
        const fitcl_data_set *given = &request->data[set];
        bool gives_rows = interface->by_rows && interface->passed[0] == set;
        if (taker->is_flat_row && (taker->counts_rows || gives_rows) &&
            !reads_beyond_first(code, set))
            fitcl_stop(code->space, FITCL_ERROR_SIGNATURE, NULL,
                       "%s: data set %s has the shape (1, %zu), so it is a single row, and %s() "
                       "gets no further than its first value; give it as a column of %zu rows",
                       interface->file, given->name, given->columns, interface->entry,
                       given->columns);
    }
}

void fitcl_check_refusals(program *code, const function_interface *interface)
{
    size_t operations = 0, branches = 0;
    unsigned repeated = 0; /* up to this position */
    const mark_table is_repeat = fitcl_find_repeats(code);
    FOR_EACH_INSTRUCTION (at, code) {
        operations += at->position > repeated;
        branches += at->position > repeated && (at->op == OP_IF || at->op == OP_GUARD);
        repeated = NOTE(is_repeat, at) && at->end > repeated ? at->end : repeated;
        if (operations > MOST_OPERATIONS || branches > MOST_BRANCHES)
            fitcl_stop(code->space, FITCL_ERROR_LIMIT, at->place,
                       "with its calls inlined, a function is limited to %d operations and %d "
                       "branches; put repeated "
                       "code into a loop",
                       MOST_OPERATIONS, MOST_BRANCHES);
    }
    if (interface->checks_certain_reads)
        check_certain_reads(&(inspector){code, interface}, code->body.first);
}

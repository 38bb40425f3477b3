/*
 * Keeps the threads of a team from each other outside the maps. They share the individual's arrays,
 * so the first thread alone runs a store, or a whole construct that holds one, while the others
 * wait. It then hands them the variables that it has set, and the way by which it left.
 */
#include "compiler/gpu/dependence.h"

/* What may have happened to shared memory since the threads last met. */
typedef enum traffic { TRAFFIC_NONE, TRAFFIC_READS, TRAFFIC_WRITES } traffic;

instruction *fitcl_open_apart(program *code)
{
    fitcl_append(code, OP_MEET, TYPE_NONE, NULL, NULL, NULL);
    instruction *block = fitcl_open(code, OP_BLOCK, NULL);
    block->block.is_apart = true;
    return block;
}

instruction *fitcl_close_apart(program *code, instruction *block, variable *vote)
{
    fitcl_insert_after(code, block);
    instruction *meeting = fitcl_append(code, OP_MEET, vote ? TYPE_TRUTH : TYPE_NONE,
                                        vote ? fitcl_get(code, vote) : NULL, NULL, NULL);
    return vote ? meeting : fitcl_integer(code, TYPE_TRUTH, 0);
}

static bool does(const instruction *at, operation op)
{
    for (const instruction *each = at; each && each->position <= at->end;
         each = fitcl_following(each))
        if (each->op == op && (!each->object || each->object->is_shared))
            return true;
    return false;
}

static instruction *open_first_thread(program *code)
{
    instruction *thread = fitcl_append(code, OP_THREAD, FITCL_I32, NULL, NULL, NULL);
    return fitcl_open(code, OP_IF, fitcl_with(code, OP_EQUAL, thread, 0));
}

/* Something of a construct that the other threads must learn of. */
typedef struct news {
    struct news *next;
    const instruction *departs; /* a guard or an exit; NULL for a variable */
    instruction *target;
    variable *held;
    object *slot;
} news;

static void add_news(program *code, news **list, news added)
{
    added.next = *list;
    *(*list = NEW(code->space, news)) = added;
}

static news *find_news(program *code, instruction *construct)
{
    const mark_table is_listed = NEW_TABLE(code);
    news *found = NULL;
    FOR_EACH_WITHIN (at, construct) {
        if (at->op == OP_GUARD || (at->op == OP_EXIT && at->target->position < construct->position))
            add_news(code, &found,
                     (news){.departs = at, .target = at->op == OP_EXIT ? at->target : NULL});
        if (at->op == OP_SET && !NOTE(is_listed, at->variable)) {
            NOTE(is_listed, at->variable) = true;
            add_news(code, &found, (news){.held = at->variable});
        }
    }
    return found;
}

/* Dead code takes away the slots of the variables that nothing reads afterwards. */
static void run_alone(program *code, instruction *construct)
{
    news *found = find_news(code, construct);
    const departure noted = fitcl_new_departure(code);
    add_news(code, &found, (news){.held = noted.way});
    add_news(code, &found, (news){.held = noted.index});
    instruction *alone = open_first_thread(code), *block = fitcl_open(code, OP_BLOCK, NULL);
    fitcl_move(construct, construct->next, block->body, NULL);
    fitcl_catch_departures(code, block, noted);
    for (news *each = found; each; each = each->next)
        if (each->held)
            fitcl_put_slot(code, each->slot = fitcl_new_slots(code, each->held->type, 1),
                           fitcl_int(code, 0), fitcl_get(code, each->held));
    fitcl_insert_after(code, alone);
    fitcl_append(code, OP_MEET, TYPE_NONE, NULL, NULL, NULL);
    for (const news *each = found; each; each = each->next)
        if (each->held)
            fitcl_set(code, each->held,
                      fitcl_take_slot(code, each->slot, fitcl_int(code, 0), each->held->type));
    instruction *way = fitcl_get(code, noted.way), *index = fitcl_get(code, noted.index);
    for (const news *each = found; each; each = each->next) {
        if (each->target) {
            instruction *branch = fitcl_open_departure(code, each->departs, way);
            fitcl_exit(code, each->target);
            fitcl_insert_after(code, branch);
        } else if (each->departs) {
            fitcl_repeat_guard(code, each->departs, way, index);
        }
    }
}

static void meet_if(program *code, bool is_needed)
{
    if (is_needed)
        fitcl_append(code, OP_MEET, TYPE_NONE, NULL, NULL, NULL);
}

/* Every list starts and ends with nothing but reads under way. */
static void share_list(program *code, instruction_list *list)
{
    traffic since = TRAFFIC_READS;
    for (instruction *at = list->first, *next; at; at = next) {
        next = at->next;
        fitcl_insert_before(code, at);
        if (at->op == OP_MEET || (at->op == OP_BLOCK && at->block.is_apart)) {
            since = TRAFFIC_NONE;
        } else if (does(at, OP_STORE) && !does(at, OP_MEET)) {
            meet_if(code, since == TRAFFIC_READS);
            since = at->body ? TRAFFIC_READS : TRAFFIC_WRITES;
            if (at->body)
                run_alone(code, at);
            else
                fitcl_move(at, next, open_first_thread(code)->body, NULL);
        } else if (at->body || at->op == OP_EXIT || does(at, OP_LOAD)) {
            meet_if(code, since == TRAFFIC_WRITES);
            since = TRAFFIC_READS;
            for (size_t arm = 0; at->body && arm < 1U + (at->op == OP_IF); arm++)
                share_list(code, arm ? at->otherwise : at->body);
        }
    }
    fitcl_insert_into(code, list);
    meet_if(code, since == TRAFFIC_WRITES);
}

void fitcl_share_memory(program *code)
{
    share_list(code, &code->body);
}

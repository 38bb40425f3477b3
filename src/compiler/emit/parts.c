/*
 * Cuts long code into sealed blocks, since a device's compiler takes more than twice as long for a
 * function of twice the length. Afterwards no value and no exit leads out of a sealed block.
 */
#include "base/checked.h"
#include "compiler/emit/routines.h"
#include "compiler/passes/passes.h"

enum { PARTS_LEFT_WHOLE = MOST_WHOLE_BULK / PART_BULK, FRACTION_WORTH_A_CALL = 20 };

/* What only the kernel's own function can do. */
static bool is_pinned(const instruction *at)
{
    return at->op == OP_MEET || at->op == OP_FETCH || at->op == OP_WALK_START ||
           at->op == OP_WALK_ON || (at->op == OP_GENE && at->gene.is_near) ||
           (at->op == OP_LOOP && at->loop.is_walk);
}

static void seal(program *code, instruction *first, const instruction *last)
{
    fitcl_insert_before(code, first);
    instruction *block = fitcl_open(code, OP_BLOCK, NULL);
    block->block.is_sealed = block->block.is_part = true;
    fitcl_move(first, last->next, block->body, NULL);
}

/* `bulks` has, by position, what stays of an instruction in its function. Returns what stays of the
 * list. */
static size_t cut_list(program *code, instruction_list *list, size_t *bulks,
                       mark_table holds_pinned)
{
    size_t total = 0;
    for (instruction *at = list ? list->first : NULL; at; at = at->next) {
        size_t inner = cut_list(code, at->body, bulks, holds_pinned) +
                       cut_list(code, at->otherwise, bulks, holds_pinned);
        bool must_stay = NOTE(holds_pinned, at) |= is_pinned(at);
        if (at->op == OP_BLOCK)
            at->block.is_sealed &= !must_stay && inner >= code->part_bulk / FRACTION_WORTH_A_CALL;
        total += bulks[at->position] = fitcl_bulk(at) + (fitcl_is_sealed(at) ? 0 : inner);
        if (list->owner)
            NOTE(holds_pinned, list->owner) |= must_stay;
    }
    if (total <= PARTS_LEFT_WHOLE * code->part_bulk)
        return total;
    size_t gathered = 0;
    for (instruction *at = list->first, *first = at, *next; at; at = next) {
        next = at->next;
        gathered += bulks[at->position];
        /* Parts that end with a construct are more often equal. */
        bool is_full = gathered >= code->part_bulk + (at->body ? 0 : code->part_bulk / 4);
        if (!NOTE(holds_pinned, at) && !is_full)
            continue;
        if (!NOTE(holds_pinned, at)) {
            seal(code, first, at);
            total -= gathered - fitcl_min(gathered, fitcl_bulk(first->list->owner));
        }
        first = next;
        gathered = 0;
    }
    return total;
}

/* Each becomes an exit from the block, and a test behind it. */
static void catch_exits(program *code, instruction *block)
{
    const link_table tests = NEW_TABLE(code); /* by target */
    variable *way = NULL;
    int64_t ways = 0;
    for (instruction *at = block->body->first; at && fitcl_contains(block->body, at);
         at = fitcl_following(at)) {
        instruction *target = at->op == OP_EXIT ? at->target : NULL;
        if (!target || target == block || fitcl_contains(block->body, target))
            continue;
        fitcl_insert_before(code, block);
        way = way ? way : fitcl_variable_from(code, fitcl_int(code, 0));
        if (!NOTE(tests, target)) {
            fitcl_insert_after(code, block);
            NOTE(tests, target) = fitcl_with(code, OP_EQUAL, fitcl_get(code, way), ++ways);
            fitcl_exit_if(code, NOTE(tests, target), target);
        }
        fitcl_insert_before(code, at);
        fitcl_set(code, way, NOTE(tests, target)->operands[1]);
        at->target = block;
    }
}

static void close_list(program *code, const instruction_list *list)
{
    for (instruction *at = list ? list->first : NULL; at; at = at->next) {
        close_list(code, at->body);
        close_list(code, at->otherwise);
        if (fitcl_is_sealed(at))
            catch_exits(code, at);
    }
}

static void pass_values(program *code)
{
    const SIDE_TABLE(variable *) carriers = NEW_TABLE(code); /* that take values out of blocks */
    FOR_EACH_INSTRUCTION (at, code) {
        for (size_t i = 0; i < OPERANDS && at->op != OP_COPY; i++) {
            instruction *value = at->operands[i] = fitcl_original(at->operands[i]);
            if (!value || fitcl_is_constant(value) || fitcl_contains(value->list, at))
                continue;
            if (!NOTE(carriers, value)) {
                fitcl_insert_after(code, value);
                variable *held = NOTE(carriers, value) = fitcl_variable_from(code, value);
                held->varies = value->varies;
            }
            fitcl_insert_before(code, at);
            at->operands[i] = fitcl_get(code, NOTE(carriers, value));
        }
        if (at->op == OP_COPY)
            fitcl_unlink(at);
    }
}

bool fitcl_cut_parts(program *code)
{
    cut_list(code, &code->body, fitcl_borrow(code->space, code->body.end, sizeof(size_t)),
             (mark_table)NEW_TABLE(code));
    bool has_parts = false;
    FOR_EACH_INSTRUCTION (at, code)
        has_parts |= fitcl_is_sealed(at);
    if (!has_parts)
        return false;
    close_list(code, &code->body);
    pass_values(code);
    fitcl_number(code);
    fitcl_verify(code, "parts");
    return true;
}

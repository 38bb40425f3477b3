/* Gives each loop whose end is not proved a guard on its number of passes, in every form. */
#include "compiler/gpu/dependence.h"

/* A wide counter that starts behind its limit ends only in theory. */
static const double MOST_PROVED = 0x1p33;

static void limit_passes(program *code, instruction *loop, int64_t most)
{
    fitcl_insert_before(code, loop);
    variable *passes =
        fitcl_variable_from(code, fitcl_integer(code, most < INT32_MAX ? FITCL_I32 : FITCL_I64, 0));
    fitcl_insert_into(code, loop->body);
    instruction *done = fitcl_get(code, passes);
    fitcl_guard(code, (fault_site){.kind = FAULT_ENDLESS, .length = (size_t)most},
                fitcl_unary(code, OP_NOT, fitcl_with(code, OP_LESS, done, most)), NULL);
    fitcl_set(code, passes, fitcl_with(code, OP_ADD, done, 1));
}

enum { DEEPEST_LOOK = 8, FALLS_BACK = -1 };

/* Whether `value` lies ahead of where `counter` stood in this pass: 1 surely, or 0 perhaps level.
 */
static int lead_of(const instruction *value, const variable *counter, const instruction *loop,
                   int direction, int depth)
{
    if (!depth || !fitcl_is_within(value, loop))
        return FALLS_BACK;
    if (value->op == OP_GET)
        return value->variable == counter ? 0 : FALLS_BACK;
    if (value->op == OP_SELECT) {
        int yes = lead_of(value->operands[1], counter, loop, direction, depth - 1),
            no = lead_of(value->operands[2], counter, loop, direction, depth - 1);
        return yes < no ? yes : no;
    }
    const instruction *step = value->operands[1];
    if (value->op != OP_ADD || !value->arithmetic.is_bounded || !fitcl_is_constant(step) ||
        (step->integer < 0) != (direction < 0))
        return FALLS_BACK;
    return lead_of(value->operands[0], counter, loop, direction, depth - 1) < 0 ? FALLS_BACK : 1;
}

/* A counter that gains in each pass and never wraps round ends the loop, whatever its steps. */
static bool always_gains(const instruction *last, const instruction *loop, int direction)
{
    for (const instruction *set = last->variable->sets; set; set = set->set.next)
        if (fitcl_is_within(set, loop) &&
            (set->position > last->position || lead_of(set->operands[0], last->variable, loop,
                                                       direction, DEEPEST_LOOK) < (set == last)))
            return false;
    return true;
}

static bool is_proved_to_end(const instruction *loop, const bounds_at *known)
{
    const pass_count count = fitcl_count_passes(loop, known);
    if (count.test && count.is_exact && count.most <= MOST_PROVED)
        return true;
    for (const instruction *at = loop->body->first; at; at = at->next) {
        const bounds held = known[at->position].operands[0];
        if (at->op == OP_SET && fitcl_is_whole(at->variable->type) &&
            (double)held.high - (double)held.low <= MOST_PROVED &&
            (always_gains(at, loop, 1) || always_gains(at, loop, -1)))
            return true;
    }
    return false;
}

bool fitcl_guard_endless_loops(program *code, int64_t most_passes)
{
    const bounds_at *known = NULL;
    const mark_table may_not_end = NEW_TABLE(code);
    bool any = false;
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_LOOP || code->is_unchecked || fitcl_count_loop(at).passes >= 0)
            continue;
        known = known ? known : fitcl_find_bounds(code);
        any |= NOTE(may_not_end, at) = !is_proved_to_end(at, known);
    }
    FOR_EACH_INSTRUCTION (at, code)
        if (NOTE(may_not_end, at))
            limit_passes(code, at, most_passes);
    return any;
}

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

bool fitcl_guard_endless_loops(program *code, int64_t most_passes)
{
    const bounds_at *known = NULL;
    bool any = false;
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op != OP_LOOP || code->is_unchecked || fitcl_count_loop(at).passes >= 0)
            continue;
        known = known ? known : fitcl_find_bounds(code);
        const pass_count count = fitcl_count_passes(at, known);
        any |= at->is_marked = !count.test || !count.is_exact || count.most > MOST_PROVED;
    }
    FOR_EACH_INSTRUCTION (at, code)
        if (at->is_marked)
            limit_passes(code, at, most_passes);
    return any;
}

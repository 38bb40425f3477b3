/*
 * Splits objects into variables. The parser puts everything into memory; whatever is only reached
 * at constant places, as scalars and most structs are, comes out again here. An object that is
 * never written becomes a constant table.
 */
#include "compiler/passes/passes.h"

enum { MOST_CELLS = 256 };

typedef struct cell {
    struct cell *next;
    size_t offset;
    variable *variable;
} cell;

static cell *cell_for(program *code, const instruction *access)
{
    object *holder = access->object;
    const instruction *index = access->operands[INDEX];
    fitcl_type type = fitcl_accessed_type(access);
    if (!holder->is_sized || !fitcl_is_constant(index) ||
        (size_t)index->integer >= fitcl_length_of(code, access))
        return NULL;
    size_t offset = (size_t)index->integer * fitcl_width(type), count = 0;
    for (cell *each = holder->notes; each; each = each->next, count++) {
        fitcl_type held = each->variable->type;
        if (each->offset < offset + fitcl_width(type) && offset < each->offset + fitcl_width(held))
            return held == type || (fitcl_width(held) == fitcl_width(type) && held != TYPE_TRUTH &&
                                    type != TYPE_TRUTH)
                       ? each
                       : NULL;
    }
    if (count == MOST_CELLS)
        return NULL;
    cell *added = NEW(code->space, cell);
    *added = (cell){holder->notes, offset, fitcl_new_variable(code, type)};
    return holder->notes = added;
}

/* An object is marked when it has to stay in memory. */
static void survey(program *code)
{
    FOR_EACH_INSTRUCTION (at, code) {
        for (size_t i = 0; i < OPERANDS; i++) {
            const instruction *operand = at->operands[i];
            if (operand && operand->object &&
                (fitcl_is_constant(operand) || operand->op == OP_DECLARE))
                operand->object->escapes = true;
        }
        bool is_access = (at->op == OP_LOAD || at->op == OP_STORE) && at->object;
        if (is_access && at->object->home == HOME_PRIVATE && !at->object->is_marked)
            at->object->is_marked = !(at->notes = cell_for(code, at));
    }
}

static instruction *as_type(program *code, instruction *value, fitcl_type type)
{
    return fitcl_compute(
        code, fitcl_is_whole(type) && fitcl_is_whole(value->type) ? OP_CONVERT : OP_REINTERPRET,
        type, value, NULL, NULL);
}

static void rewrite(program *code, instruction *at)
{
    const cell *own = at->notes;
    fitcl_insert_before(code, at);
    if (at->op == OP_LOAD) {
        fitcl_replace(at, as_type(code, fitcl_get(code, own->variable), at->type));
        return;
    }
    if (at->op == OP_STORE)
        fitcl_set(code, own->variable, as_type(code, at->operands[STORED], own->variable->type));
    for (own = at->op == OP_DECLARE ? at->object->notes : NULL; own; own = own->next) {
        fitcl_type type = own->variable->type;
        fitcl_set(code, own->variable,
                  fitcl_image_element(code, at->object, type, own->offset / fitcl_width(type)));
    }
    fitcl_unlink(at);
}

bool fitcl_split_objects(program *code)
{
    survey(code);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        object *holder = at->op >= OP_LOAD && at->op <= OP_STORE ? at->object : NULL;
        if (!holder || holder->home != HOME_PRIVATE || holder->escapes || !holder->is_sized)
            continue;
        if (!holder->is_marked)
            rewrite(code, at);
        else if (!holder->stores && holder->starts_filled &&
                 holder->bytes <= 2 * holder->image_bytes)
            holder->home = HOME_CONSTANT;
        else
            continue;
        changed = true;
    }
    /* Later passes need not look at those that are gone. */
    for (object **link = &code->objects; *link;) {
        const object *each = *link;
        if (each->home == HOME_PRIVATE && each->is_sized && !each->escapes && !each->is_marked)
            *link = each->next;
        else
            link = &(*link)->next;
    }
    return changed;
}

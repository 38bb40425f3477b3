/*
 * Splits objects into variables. The parser puts everything into memory; whatever is only reached
 * at constant places, as scalars and most structs are, comes out again here. An object that is
 * never written becomes a constant table.
 */
#include "compiler/memory/memory.h"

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
        if (each->offset >= offset + fitcl_width(type) ||
            offset >= each->offset + fitcl_width(held))
            continue;
        if (fitcl_width(held) != fitcl_width(type) || (held == TYPE_TRUTH) != (type == TYPE_TRUTH))
            return NULL;
        /* An integer would lose its bits as a real that is a constant NaN. */
        if (fitcl_type_is_real(held))
            each->variable->type = type;
        return each;
    }
    if (count == MOST_CELLS)
        return NULL;
    cell *added = NEW(code->space, cell);
    *added = (cell){holder->notes, offset, fitcl_new_variable(code, type)};
    added->variable->name = holder->name;
    return holder->notes = added;
}

static void note_access(program *code, instruction *at)
{
    object *holder = at->object;
    unsigned type = 1U << fitcl_array_type(fitcl_accessed_type(at));
    holder->is_marked |= fitcl_may_overlay(at, holder);
    if (!(holder->used_types & type) && !(at->notes = cell_for(code, at)))
        holder->used_types |= type;
}

/* `used_types` gathers the types that have to stay in memory. An object is marked if they may
 * overlap. */
static void survey(program *code)
{
    for (object *each = code->objects; each; each = each->next) {
        each->used_types = 0;
        each->escapes = each->is_linked || each->unseen || each->is_given;
    }
    FOR_EACH_INSTRUCTION (at, code) {
        for (size_t i = 0; i < OPERANDS; i++) {
            const instruction *operand = at->operands[i];
            if (operand && operand->object &&
                (fitcl_is_constant(operand) || operand->op == OP_DECLARE))
                operand->object->escapes = true;
        }
        if (at->op == OP_FETCH)
            at->object->escapes = true;
        if ((at->op == OP_LOAD || at->op == OP_STORE) && at->object &&
            at->object->home == HOME_PRIVATE)
            note_access(code, at);
    }
}

/* So a struct's `int n` comes out even where its array of doubles cannot. */
static bool comes_out(const object *holder, fitcl_type type)
{
    return !holder->used_types ||
           (!holder->is_marked && !(holder->used_types >> fitcl_array_type(type) & 1));
}

static instruction *as_type(program *code, instruction *value, fitcl_type type)
{
    return fitcl_compute(
        code, fitcl_is_whole(type) && fitcl_is_whole(value->type) ? OP_CONVERT : OP_REINTERPRET,
        type, value, NULL, NULL);
}

static void rewrite_access(program *code, instruction *at)
{
    variable *own = ((const cell *)at->notes)->variable;
    fitcl_insert_before(code, at);
    if (at->op == OP_LOAD) {
        fitcl_replace(at, as_type(code, fitcl_get(code, own), at->type));
        return;
    }
    fitcl_set(code, own, as_type(code, at->operands[STORED], own->type));
    fitcl_unlink(at);
}

/* Returns whether the object is gone, or has become a constant. */
static bool rewrite_declaration(program *code, instruction *at)
{
    object *holder = at->object;
    fitcl_insert_before(code, at);
    for (const cell *own = holder->notes; own; own = own->next) {
        fitcl_type type = own->variable->type;
        if (comes_out(holder, type))
            fitcl_set(code, own->variable,
                      fitcl_image_element(code, holder, type, own->offset / fitcl_width(type)))
                ->is_fresh = holder->is_joint;
    }
    if (!holder->used_types)
        fitcl_unlink(at);
    else if (!holder->stores && holder->starts_filled && holder->bytes <= 2 * holder->image_bytes)
        holder->home = HOME_CONSTANT;
    return !holder->used_types || holder->home == HOME_CONSTANT;
}

bool fitcl_split_objects(program *code)
{
    survey(code);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        const object *holder = at->op >= OP_LOAD && at->op <= OP_STORE ? at->object : NULL;
        if (!holder || holder->home != HOME_PRIVATE || holder->escapes || !holder->is_sized)
            continue;
        if (at->op == OP_DECLARE) {
            changed |= rewrite_declaration(code, at);
        } else if (comes_out(holder, fitcl_accessed_type(at))) {
            rewrite_access(code, at);
            changed = true;
        }
    }
    /* Later passes need not look at those that are gone. */
    for (object **link = &code->objects; *link;) {
        const object *each = *link;
        if (each->home == HOME_PRIVATE && each->is_sized && !each->escapes && !each->used_types)
            *link = each->next;
        else
            link = &(*link)->next;
    }
    return changed;
}

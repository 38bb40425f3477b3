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

typedef struct usage {
    cell *cells;
    unsigned kept_types; /* bits by fitcl_array_type: those that have to stay in memory */
    bool may_overlap, is_pointed_to;
} usage;

typedef struct splitter {
    program *code;
    SIDE_TABLE(usage) usages;       /* by object */
    SIDE_TABLE(const cell *) cells; /* by access */
} splitter;

static cell *cell_for(program *code, usage *used, const instruction *access)
{
    object *holder = access->object;
    const instruction *index = access->operands[INDEX];
    fitcl_type type = fitcl_accessed_type(access);
    if (!holder->is_sized || !fitcl_is_constant(index) ||
        (size_t)index->integer >= fitcl_length_of(code, access))
        return NULL;
    size_t offset = (size_t)index->integer * fitcl_width(type), count = 0;
    for (cell *each = used->cells; each; each = each->next, count++) {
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
    cell *added = BORROW(code->space, cell);
    *added = (cell){used->cells, offset, fitcl_new_variable(code, type)};
    added->variable->name = holder->name;
    return used->cells = added;
}

static void note_access(const splitter *self, const instruction *at)
{
    usage *used = &NOTE(self->usages, at->object);
    unsigned type = 1U << fitcl_array_type(fitcl_accessed_type(at));
    used->may_overlap |= fitcl_may_overlay(at, at->object);
    if (!(used->kept_types & type) && !(NOTE(self->cells, at) = cell_for(self->code, used, at)))
        used->kept_types |= type;
}

static void survey(const splitter *self)
{
    FOR_EACH_INSTRUCTION (at, self->code) {
        if ((at->op == OP_LOAD || at->op == OP_STORE) && at->object &&
            at->object->home == HOME_PRIVATE)
            note_access(self, at);
        for (size_t i = 0; i < OPERANDS; i++) {
            const instruction *operand = at->operands[i];
            if (operand && operand->object &&
                (fitcl_is_constant(operand) || operand->op == OP_DECLARE))
                NOTE(self->usages, operand->object).is_pointed_to = true;
        }
        if (at->op == OP_FETCH)
            NOTE(self->usages, at->object).is_pointed_to = true;
    }
}

/* NULL for an object that has to stay as it is. */
static const usage *usage_of(const splitter *self, const object *holder)
{
    if (!holder || holder->home != HOME_PRIVATE || !holder->is_sized || holder->is_linked ||
        holder->unseen || holder->is_given)
        return NULL;
    const usage *used = &NOTE(self->usages, holder);
    return used->is_pointed_to ? NULL : used;
}

/* So a struct's `int n` comes out even where its array of doubles cannot. */
static bool comes_out(const usage *used, fitcl_type type)
{
    return !used->kept_types ||
           (!used->may_overlap && !(used->kept_types >> fitcl_array_type(type) & 1));
}

static void rewrite_access(program *code, instruction *at, variable *own)
{
    fitcl_insert_before(code, at);
    if (at->op == OP_LOAD) {
        fitcl_replace(at, fitcl_recast(code, fitcl_get(code, own), at->type));
        return;
    }
    fitcl_set(code, own, fitcl_recast(code, at->operands[STORED], own->type));
    fitcl_unlink(at);
}

/* Returns whether the object is gone, or has become a constant. */
static bool rewrite_declaration(program *code, instruction *at, const usage *used)
{
    object *holder = at->object;
    fitcl_insert_before(code, at);
    for (const cell *own = used->cells; own; own = own->next) {
        fitcl_type type = own->variable->type;
        if (comes_out(used, type))
            fitcl_set(code, own->variable,
                      fitcl_image_element(code, holder, type, own->offset / fitcl_width(type)))
                ->set.is_fresh = holder->is_joint;
    }
    if (!used->kept_types)
        fitcl_unlink(at);
    else if (!holder->stores && holder->starts_filled && holder->bytes <= 2 * holder->image_bytes)
        holder->home = HOME_CONSTANT;
    return !used->kept_types || holder->home == HOME_CONSTANT;
}

bool fitcl_split_objects(program *code)
{
    const splitter self = {code, NEW_TABLE(code), NEW_TABLE(code)};
    survey(&self);
    bool changed = false;
    FOR_EACH_INSTRUCTION (at, code) {
        const usage *used =
            at->op >= OP_LOAD && at->op <= OP_STORE ? usage_of(&self, at->object) : NULL;
        if (!used)
            continue;
        if (at->op == OP_DECLARE) {
            changed |= rewrite_declaration(code, at, used);
        } else if (comes_out(used, fitcl_accessed_type(at))) {
            rewrite_access(code, at, NOTE(self.cells, at)->variable);
            changed = true;
        }
    }
    /* Later passes need not look at those that are gone. */
    for (object **link = &code->objects; *link;) {
        const usage *used = usage_of(&self, *link);
        if (used && !used->kept_types)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    return changed;
}

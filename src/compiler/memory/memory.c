/*
 * Decides what each object is made of. The genome becomes reads of genes, or a copy if it is
 * written. A private object has an array for each type that is kept in it, which keeps vectors of
 * different widths apart. Where types may overlap, as in a union, it is one array of the narrowest.
 */
#include "compiler/memory/memory.h"
#include "base/checked.h"

#include <limits.h>

typedef struct usage {
    unsigned types; /* bits by fitcl_storage_type */
    bool may_overlap;
} usage;
typedef SIDE_TABLE(usage) usage_table;

static void note_access(program *code, usage_table usages, const instruction *at)
{
    object *holder = at->object;
    if (at->op == OP_STORE && holder->home == HOME_DATA)
        fitcl_stop(code->space, FITCL_ERROR_BUILD, at->place,
                   "this writes to the data set `%s`, which all individuals share; copy it to an "
                   "array first",
                   holder->name);
    usage *used = &NOTE(usages, holder);
    fitcl_type type = fitcl_storage_type(fitcl_accessed_type(at));
    used->types |= 1U << type;
    used->may_overlap |= fitcl_may_overlay(at, holder);
}

fitcl_type fitcl_narrowest_word(unsigned types)
{
    size_t width = sizeof(int64_t);
    for (; types; types &= types - 1)
        width = fitcl_min(width, fitcl_width((fitcl_type)__builtin_ctz(types)));
    return width == 1 ? FITCL_I8 : width == 2 ? FITCL_I16 : width == 4 ? FITCL_I32 : FITCL_I64;
}

/* The type of the array that holds a number of `type`. */
static fitcl_type kept_as(const object *holder, const usage *used, fitcl_type type)
{
    if (fitcl_is_read_only(holder))
        return type == TYPE_TRUTH ? FITCL_U8 : type;
    if (!used->may_overlap || !(used->types & (used->types - 1)))
        return fitcl_array_type(type);
    return fitcl_narrowest_word(used->types);
}

instruction *fitcl_recast(program *code, instruction *value, fitcl_type type)
{
    return fitcl_type_is_real(type) == fitcl_type_is_real(value->type)
               ? fitcl_convert(code, value, type)
               : fitcl_compute(code, OP_REINTERPRET, type, value, NULL, NULL);
}

static void rewrite_access(program *code, usage_table usages, instruction *at)
{
    fitcl_type type = fitcl_accessed_type(at),
               kept = kept_as(at->object, &NOTE(usages, at->object), type);
    if (kept == type)
        return;
    int64_t parts = (int64_t)(fitcl_width(type) / fitcl_width(kept)),
            bits = (int64_t)(CHAR_BIT * fitcl_width(kept));
    fitcl_type whole =
        parts > 1 ? (fitcl_width(type) > sizeof(int32_t) ? FITCL_U64 : FITCL_U32) : kept;
    fitcl_insert_before(code, at);
    instruction *first = fitcl_with(code, OP_MULTIPLY, at->operands[INDEX], parts);
    instruction *value = at->op == OP_LOAD ? fitcl_integer(code, whole, 0)
                                           : fitcl_recast(code, at->operands[STORED], whole);
    for (int64_t part = 0; part < parts; part++) {
        instruction *index = fitcl_with(code, OP_ADD, first, part);
        if (at->op == OP_STORE) {
            fitcl_store(
                code, at->object, index,
                fitcl_convert(code, fitcl_with(code, OP_SHIFT_RIGHT, value, part * bits), kept));
            continue;
        }
        instruction *read = fitcl_convert(code, fitcl_load(code, at->object, kept, index),
                                          fitcl_unsigned_type(kept));
        value = fitcl_binary(
            code, OP_OR, value,
            fitcl_with(code, OP_SHIFT_LEFT, fitcl_convert(code, read, whole), part * bits));
    }
    if (at->op == OP_LOAD)
        fitcl_replace(at, fitcl_recast(code, value, type));
    else
        fitcl_unlink(at);
}

static instruction *gene(program *code, instruction *index)
{
    return fitcl_convert(
        code, fitcl_append(code, OP_GENE, fitcl_stored_type(code->gene_type), index, NULL, NULL),
        code->declared_gene);
}

static void copy_genome(program *code, usage_table usages, object *genome)
{
    genome->home = HOME_PRIVATE;
    fitcl_insert_before(code, code->body.first);
    fitcl_declare(code, genome);
    instruction *counter = fitcl_open_count(code, code->genes);
    note_access(code, usages, fitcl_store(code, genome, counter, gene(code, counter)));
    fitcl_close_count(code, counter);
}

void fitcl_lay_out_memory(program *code)
{
    const usage_table usages = NEW_TABLE(code);
    FOR_EACH_INSTRUCTION (at, code)
        if (at->op == OP_LOAD || at->op == OP_STORE)
            note_access(code, usages, at);
    for (object *each = code->objects; each; each = each->next)
        if (each->home == HOME_GENOME && NOTE(usages, each).types &&
            (each->stores || NOTE(usages, each).types != each->leaf_types))
            copy_genome(code, usages, each);
    FOR_EACH_INSTRUCTION (at, code) {
        if (at->op == OP_LOAD && at->object->home == HOME_GENOME) {
            fitcl_insert_before(code, at);
            fitcl_replace(at, fitcl_convert(code, gene(code, at->operands[INDEX]), at->type));
        } else if (at->op == OP_LOAD || at->op == OP_STORE) {
            rewrite_access(code, usages, at);
        }
    }
}

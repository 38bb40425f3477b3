/* The types of values: those of the API, with a bit for a truth. */
#ifndef FITCL_COMPILER_IR_NUMBERS_H
#define FITCL_COMPILER_IR_NUMBERS_H

#include "base/type.h"

#define TYPE_NONE FITCL_TYPE_DEFAULT
#define TYPE_TRUTH FITCL_BIT

static inline bool fitcl_is_signed(fitcl_type type)
{
    return type == FITCL_I8 || type == FITCL_I16 || type == FITCL_I32 || type == FITCL_I64;
}

static inline bool fitcl_is_whole(fitcl_type type)
{
    return type >= FITCL_I8 && type <= FITCL_U64;
}

static inline fitcl_type fitcl_unsigned_type(fitcl_type type)
{
    return fitcl_is_signed(type) ? type + 1 : type;
}

/* Types that differ only in their sign may share memory. */
static inline fitcl_type fitcl_storage_type(fitcl_type type)
{
    return fitcl_is_whole(type) && !fitcl_is_signed(type) ? type - 1 : type;
}

static inline fitcl_type fitcl_type_in_memory(fitcl_type number)
{
    return number == TYPE_TRUTH ? FITCL_U8 : number;
}

/* As fitcl_storage_type, but a truth is kept as a byte. */
static inline fitcl_type fitcl_array_type(fitcl_type type)
{
    return type == TYPE_TRUTH ? FITCL_I8 : fitcl_storage_type(type);
}

static inline size_t fitcl_width(fitcl_type type)
{
    return type == TYPE_TRUTH ? 1 : fitcl_type_bytes(type, 1);
}

/* The type of an OP_GENE. */
static inline fitcl_type fitcl_stored_type(fitcl_type gene_type)
{
    return gene_type == FITCL_BIT ? FITCL_U32 : gene_type;
}

/* What fit_int_gene returns. */
static inline fitcl_type fitcl_int_gene_type(fitcl_type gene_type)
{
    return gene_type >= FITCL_U32 && gene_type != FITCL_BIT ? gene_type : FITCL_I32;
}

#endif

#include "base/type.h"

#include "base/checked.h"

#include <stdlib.h>
#include <string.h>

static const struct type_entry {
    const char *name, *kernel_name;
    size_t bytes;
} types[] = {
    [FITCL_TYPE_DEFAULT] = {"unknown", "void", 0},
    [FITCL_F32] = {"float32", "float", 4},
    [FITCL_F64] = {"float64", "double", 8},
    [FITCL_I8] = {"int8", "char", 1},
    [FITCL_U8] = {"uint8", "uchar", 1},
    [FITCL_I16] = {"int16", "short", 2},
    [FITCL_U16] = {"uint16", "ushort", 2},
    [FITCL_I32] = {"int32", "int", 4},
    [FITCL_U32] = {"uint32", "uint", 4},
    [FITCL_I64] = {"int64", "long", 8},
    [FITCL_U64] = {"uint64", "ulong", 8},
    [FITCL_BIT] = {"bit", "uint", 4},
};

static const struct type_entry *entry(fitcl_type type)
{
    return &types[(size_t)type < FITCL_COUNT_OF(types) ? type : FITCL_TYPE_DEFAULT];
}

const char *fitcl_version(void)
{
    return FITCL_VERSION;
}

size_t fitcl_type_bytes(fitcl_type type, size_t count)
{
    size_t elements = type == FITCL_BIT ? fitcl_divide_up(count, 32) : count;
    size_t bytes = fitcl_saturating_multiply(elements, entry(type)->bytes);
    return bytes == SIZE_MAX ? 0 : bytes;
}

const char *fitcl_type_name(fitcl_type type)
{
    return entry(type)->name;
}

const char *fitcl_type_kernel_name(fitcl_type type)
{
    return entry(type)->kernel_name;
}

fitcl_type fitcl_type_parse(const char *kernel_name, unsigned *vector_width)
{
    static const char prefix[] = "unsigned ";
    bool spelled_out = strncmp(kernel_name, prefix, sizeof prefix - 1) == 0;
    const char *name = kernel_name + (spelled_out ? sizeof prefix - 1 : 0);
    for (fitcl_type type = FITCL_F32; type < FITCL_BIT; type++) {
        const char *known = types[type].kernel_name;
        if (spelled_out && *known++ != 'u')
            continue;
        if (strncmp(name, known, strlen(known)) != 0)
            continue;
        const char *digits = name + strlen(known);
        char *end;
        unsigned long width = strtoul(digits, &end, 10);
        bool is_width = width == 2 || width == 3 || width == 4 || width == 8 || width == 16;
        if (*end || (*digits && !is_width))
            continue;
        *vector_width = *digits ? (unsigned)width : 1;
        return type;
    }
    *vector_width = 1;
    return FITCL_TYPE_DEFAULT;
}

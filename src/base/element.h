/* Single elements of an array whose type is known only at run time. It may have any alignment. */
#ifndef FITCL_BASE_ELEMENT_H
#define FITCL_BASE_ELEMENT_H

#include <fitcl/base.h>
#include <math.h>
#include <string.h>

#define FITCL_EACH_WHOLE_TYPE(X)                                                                   \
    X(FITCL_I8, int8_t, -0x1p7, 0x1p7)                                                             \
    X(FITCL_U8, uint8_t, 0, 0x1p8)                                                                 \
    X(FITCL_I16, int16_t, -0x1p15, 0x1p15)                                                         \
    X(FITCL_U16, uint16_t, 0, 0x1p16)                                                              \
    X(FITCL_I32, int32_t, -0x1p31, 0x1p31)                                                         \
    X(FITCL_U32, uint32_t, 0, 0x1p32)                                                              \
    X(FITCL_I64, int64_t, -0x1p63, 0x1p63)                                                         \
    X(FITCL_U64, uint64_t, 0, 0x1p64)

#define FITCL_LOAD_AT(T, values, at)                                                               \
    (*(T *)memcpy(&(T){0}, (const char *)(values) + (at) * sizeof(T), sizeof(T)))
#define FITCL_STORE_AT(T, values, at, stored)                                                      \
    memcpy((char *)(values) + (at) * sizeof(T), &(T){(T)(stored)}, sizeof(T))

/* 64-bit integers may be rounded. NaN for a bad type. */
static inline double fitcl_element_value(fitcl_type type, const void *values, size_t index)
{
#define FITCL_LOAD_WHOLE(name, T, lowest, beyond)                                                  \
    case name:                                                                                     \
        return (double)FITCL_LOAD_AT(T, values, index);
    switch (type) {
    case FITCL_F32:
        return FITCL_LOAD_AT(float, values, index);
    case FITCL_F64:
        return FITCL_LOAD_AT(double, values, index);
    case FITCL_BIT:
        return FITCL_LOAD_AT(uint32_t, values, index / 32) >> index % 32 & 1;
        FITCL_EACH_WHOLE_TYPE(FITCL_LOAD_WHOLE)
    default:
        return NAN;
    }
}

static inline bool fitcl_is_whole_within(double value, double lowest, double beyond)
{
    return value >= lowest && value < beyond &&
           (value >= 0x1p53 || (double)(int64_t)value == value);
}

/*
 * False if the type cannot hold the value. A float may round it; one that overflows is stored as
 * infinite. Otherwise a refused value leaves the element alone.
 */
static inline bool fitcl_element_store(fitcl_type type, void *values, size_t index, double value)
{
#define FITCL_STORE_WHOLE(name, T, lowest, beyond)                                                 \
    case name:                                                                                     \
        return fitcl_is_whole_within(value, lowest, beyond) &&                                     \
               FITCL_STORE_AT(T, values, index, value);
    switch (type) {
    case FITCL_F32:
        FITCL_STORE_AT(float, values, index, value);
        return !isinf((float)value) || isinf(value);
    case FITCL_F64:
        FITCL_STORE_AT(double, values, index, value);
        return true;
    case FITCL_BIT: {
        const uint32_t word = FITCL_LOAD_AT(uint32_t, values, index / 32), bit = UINT32_C(1)
                                                                                 << index % 32;
        return fitcl_is_whole_within(value, 0, 2) &&
               FITCL_STORE_AT(uint32_t, values, index / 32, value != 0 ? word | bit : word & ~bit);
    }
        FITCL_EACH_WHOLE_TYPE(FITCL_STORE_WHOLE)
    default:
        return false;
    }
}

#endif

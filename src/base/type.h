/* Element types beyond what the public header says of them. */
#ifndef FITCL_BASE_TYPE_H
#define FITCL_BASE_TYPE_H

#include <fitcl/base.h>

static inline bool fitcl_type_is_real(fitcl_type type)
{
    return type == FITCL_F32 || type == FITCL_F64;
}

/* Parses "float", "uint4", "unsigned char"... FITCL_TYPE_DEFAULT for anything else. */
fitcl_type fitcl_type_parse(const char *kernel_name, unsigned *vector_width);

#endif

/* What the generators of random programs share. A writer has the members `state` and `made`. */
#ifndef TESTS_COMPILER_WRITING_H
#define TESTS_COMPILER_WRITING_H

#include "base/checked.h"
#include "programs.h"
#include "seeded.h"

#define SAY(...) fitcl_text_printf(&self->made.source, __VA_ARGS__)
#define below(self, limit) ((unsigned)seeded_below(&(self)->state, limit))
#define ANY_OF(self, type, ...)                                                                    \
    ((type const[]){__VA_ARGS__})[below(self, FITCL_COUNT_OF(((type const[]){__VA_ARGS__})))]
#define ANY(self, ...) ANY_OF(self, const char *, __VA_ARGS__)

/* The lines that every program starts with. They name the genes' type G. */
static inline void write_heading(random_program *made)
{
    static const char *const gene_names[] = {
        [FITCL_F32] = "float",   [FITCL_F64] = "double",   [FITCL_I8] = "signed char",
        [FITCL_I16] = "short",   [FITCL_I32] = "int",      [FITCL_I64] = "long",
        [FITCL_U8] = "uint8_t",  [FITCL_U16] = "uint16_t", [FITCL_U32] = "unsigned",
        [FITCL_U64] = "uint64_t"};
    fitcl_text_printf(&made->source,
                      "%s#include <limits.h>\n#include <math.h>\n#include <stdbool.h>\n"
                      "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n"
                      "#define FIT_COLUMNS %d\ntypedef %s G;\n",
                      made->is_exact ? "#pragma STDC FP_CONTRACT OFF\n" : "", PROGRAM_COLUMNS,
                      gene_names[made->gene_type]);
}

#endif

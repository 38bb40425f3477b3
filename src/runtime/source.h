/* Assembling the one self-contained text that the compiler gets and the cache is keyed by. */
#ifndef FITCL_RUNTIME_SOURCE_H
#define FITCL_RUNTIME_SOURCE_H

#include "base/text.h"
#include "runtime/quirks.h"

#include <fitcl/descriptor.h>

typedef struct fitcl_source {
    fitcl_text text;
    bool complete; /* false when an #include was left for the compiler to find */
    /* May be NULL. It sees each file that is read for an #include. */
    void (*visit)(const char *path, const char *text, void *user);
    void *user;
} fitcl_source;

/* The stand-in for one of C's headers starts with this, and goes on with its name. */
#define C_HEADER_START "#ifdef FIT_PLAIN_C\n#pragma fitcl include <"

/* What follows "# word" on this line, or NULL. */
const char *fitcl_after_directive(const char *line, const char *word);

/*
 * Appends `code` with its includes pasted in: <fitcl/NAME> from the library, others from the folder
 * of `path` and the -I folders of `options`, or else stand-ins for C's <math.h> and the like. #line
 * markers keep each file's name and lines.
 */
fitcl_status fitcl_source_expand(fitcl_source *source, const char *code, const char *path,
                                 const char *options, fitcl_error *error);

/* The stage's expanded source behind its defines. See fitcl_program_build for `prelude`. */
fitcl_status fitcl_source_assemble(fitcl_source *source, const fitcl_device_info *device,
                                   const fitcl_quirks *quirks, const fitcl_stage *stage,
                                   const char *prelude, fitcl_error *error);

#endif

/* A fitness function, compiled as far as that is the same for all devices. */
#ifndef FITCL_FUNCTION_TRANSLATION_H
#define FITCL_FUNCTION_TRANSLATION_H

#include "compiler/compiler.h"
#include "function/data_sets.h"
#include "runtime/source.h"

enum { STANDARD_LANES = 16, MOST_LANES = 128 };

/* The bits of a variant's number. */
enum { FOR_GPU = 1, WITHOUT_FP64 = 2, VARIANTS = 4 };

/* The source as one kind of device sees it. */
typedef struct variant {
    fitcl_text source; /* with its defines in front and its includes pasted in */
    compile_request request;
    compilation compiled;
} variant;

/* One translation unit. Either may be NULL. The source is the caller's, and lasts no longer. */
typedef struct source_file {
    const char *path, *source;
} source_file;

/* Starts as zeros. */
typedef struct translation {
    fitcl_arena arena;
    source_file *files;
    size_t file_count;
    fitcl_source visitor; /* of included files; its text stays empty */
    size_t wanted_lanes;
    bool rejects;              /* failed guards give a score. Set before it is translated */
    char fault_score[48];      /* that score in OpenCL C */
    const char *options;       /* for the device's compiler */
    const char *option_macros; /* the -D and -U of the given options, as directives */
    const char *unreadable;    /* an option that only the device's compiler can follow, or NULL */
    fitcl_data_set given[MOST_DATA_SETS]; /* in the types that the caller stated */
    fitcl_data_set data[MOST_DATA_SETS];  /* in the types of their parameters */
    bool has_structs[MOST_DATA_SETS];
    bool ignores_shapes; /* for a caller who asks what they should be */

    program_state state; /* what a setup has left, if there is one */
    uint64_t state_hash;

    variant variants[VARIANTS]; /* the first, and those that the source tells from it by #if */
    const function_interface *interface; /* of the first */
} translation;

/* The values of `data` point to the caller's arrays or into `converted`. */
fitcl_status fitcl_translate(translation *self, const fitcl_function *function,
                             fitcl_arena *converted, fitcl_error *error);
/* Reads no more than `interface`. It needs neither the genes nor the data. */
fitcl_status fitcl_translate_signature(translation *self, const fitcl_function *function,
                                       fitcl_error *error);
/* Reads no more than the files. */
fitcl_status fitcl_translate_files(translation *self, const fitcl_function *function,
                                   fitcl_error *error);
void fitcl_translation_free(translation *self);

static inline const variant *fitcl_variant_for(const translation *self,
                                               const fitcl_device_info *device)
{
    const variant *seen =
        &self->variants[device->gpu_variant && self->variants[FOR_GPU].source.data];
    return !device->fp64 && seen[WITHOUT_FP64].source.data ? seen + WITHOUT_FP64 : seen;
}

/* function.c: copies the caller's struct, and checks what needs no compiling. */
fitcl_status fitcl_function_read(fitcl_function *function, const fitcl_function *given,
                                 fitcl_error *error);
/* Also runs its setup unless it has a state. `*state` starts as NULL, and the caller frees it. */
fitcl_status fitcl_function_complete(fitcl_function *function, const fitcl_function *given,
                                     const fitcl_options *options, void **state,
                                     fitcl_error *error);

/* files.c: sets `files`, of which there is then at least one. */
fitcl_status fitcl_list_files(translation *self, const fitcl_function *function,
                              fitcl_error *error);

/* options.c: sets `options`, `option_macros` and `unreadable`. False when memory runs out. */
bool fitcl_read_options(translation *self, const char *given);

/* written.c: appends the source as it is, with what it needs around it. */
void fitcl_append_as_written(const variant *function, bool for_gpu, fitcl_text *text);

/* stages.c: the descriptor's `specialize`, for a translation. */
fitcl_status fitcl_function_specialize(fitcl_target *target, void *user, fitcl_error *error);

#endif

/* Running the system's C compiler in a temporary folder. */
#ifndef FITCL_NATIVE_BUILDER_H
#define FITCL_NATIVE_BUILDER_H

#include "base/arena.h"
#include "base/error.h"
#include "compiler/interface.h"

enum { MOST_COMPILER_WORDS = 64, MOST_ARGUMENTS = MOST_FILES + 2 * MOST_COMPILER_WORDS + 32 };

/* One thread's. It starts as zeros, but for the first three fields, or the first four. */
typedef struct builder {
    const char *purpose; /* for messages, such as "the setup" */
    const fitcl_logger *logger;
    fitcl_error *error;
    const char *folder;
    fitcl_arena arena;
    /* The words of $CC stay in front. */
    const char *arguments[MOST_ARGUMENTS];
    size_t compiler_words, argument_count;
    int ending; /* of the compiler's last run, as waitpid has it; -1 if that is not known */
} builder;

/* Makes a folder unless one is given. Only after a success does the builder need to be closed. */
fitcl_status fitcl_builder_open(builder *self);
/* Removes the folder, and returns `status`. With a borrowed folder, free only the arena instead. */
fitcl_status fitcl_builder_close(builder *self, fitcl_status status);

/* Formats a string that lasts until then. It is empty if memory has run out. */
__attribute__((format(printf, 2, 3))) const char *fitcl_builder_phrase(builder *self,
                                                                       const char *format, ...);
const char *fitcl_builder_path(builder *self, const char *name);
fitcl_status fitcl_builder_write(builder *self, const char *path, const char *text, size_t length);
/* The error for errno. */
fitcl_status fitcl_builder_fail(const builder *self, const char *path);

#define ADD_ARGUMENTS(self, ...) fitcl_builder_add(self, (const char *const[]){__VA_ARGS__, NULL})
void fitcl_builder_add(builder *self, const char *const *words);
/* Runs the compiler with the arguments that have been added, which it then forgets. */
fitcl_status fitcl_builder_make(builder *self, const char *made);
/* The same for arguments that compile `source`, but the cache may have the result. */
fitcl_status fitcl_builder_compile(builder *self, const char *source, const char *made);

#endif

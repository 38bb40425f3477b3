/* Every reader of the project, as a function of bytes. */
#ifndef TESTS_FUZZ_READERS_H
#define TESTS_FUZZ_READERS_H

#include "formats/input.h"

typedef struct fuzzed_reader {
    const char *name;
    bool takes_text; /* the file is decoded first */
    /* Aborts when a result breaks a promise of the reader's header. */
    void (*read)(input_file *file);
} fuzzed_reader;

/* Ends with a NULL name. */
extern const fuzzed_reader fuzzed_readers[];

/* Writes small valid files for that reader into `folder`. False if there are none, or on failure.
 */
bool seeds_write(const char *reader, const char *folder);

#endif

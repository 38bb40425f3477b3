/* Other programs, run from a host of whose threads, signals and files nothing is assumed. */
#ifndef FITCL_NATIVE_PROCESS_H
#define FITCL_NATIVE_PROCESS_H

#include "base/text.h"

/*
 * Runs `arguments[0]` from the PATH, with no input, and waits for it. `files` become its
 * descriptors from 3 on. What it prints is appended to `output`; of a flood, that keeps the start
 * and the end. Returns why it did not start, as an errno. `ending` may be NULL, and gets the
 * status of waitpid. It stays as it is if the host ignores SIGCHLD or reaps the child itself.
 */
int fitcl_run_program(const char *const *arguments, const int *files, size_t file_count,
                      fitcl_text *output, int *ending);

/* In a host that has closed its standard input, a new file would be in the way of a child's own. */
int fitcl_move_descriptor_up(int descriptor);

/* Starts as zeros. Without a descriptor there is no file. */
typedef struct memory_file {
    int descriptor;
    unsigned char *bytes; /* after fitcl_memory_file_map */
    size_t size;
} memory_file;

/* These two fail with errno set. The first makes the file if there is none. */
bool fitcl_memory_file_append(memory_file *self, const void *bytes, size_t size);
bool fitcl_memory_file_map(memory_file *self);
void fitcl_memory_file_close(memory_file *self);

#endif

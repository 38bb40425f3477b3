/* Files that are written whole or not at all. */
#ifndef FORMATS_OUTPUT_H
#define FORMATS_OUTPUT_H

#include <fitcl/base.h>
#include <stdio.h>

/*
 * The content goes to a temporary file beside the target, which output_commit renames. Standard
 * output ("-"), devices and pipes are written directly.
 */
typedef struct output_file {
    FILE *stream; /* write here without checking: output_commit finds any failure */
    const char *name;
    char *target, *temporary;
} output_file;

/* Whether `path` looks writable, so that a long run can fail before it starts. Touches nothing. */
fitcl_status output_check(const char *path, fitcl_error *error);
/* Whether writing one would replace the other, which need not exist yet. Streams never do. */
bool output_same_file(const char *one, const char *other);

/* `path` is borrowed. After success, either output_commit or output_discard follows. */
fitcl_status output_open(output_file *self, const char *path, fitcl_error *error);
/* Gets the content onto the disk. For files that belong together: flush all, then commit all. */
fitcl_status output_flush(output_file *self, fitcl_error *error);
/* Flushes, and puts the file in place. After a failure the old file is as it was. */
fitcl_status output_commit(output_file *self, fitcl_error *error);
/* Does nothing for a file that is zeroed, failed to open or was committed. */
void output_discard(output_file *self);

/* Opens, writes and commits. */
fitcl_status output_write(const char *path, const void *bytes, size_t size, fitcl_error *error);

#endif

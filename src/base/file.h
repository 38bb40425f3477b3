/* Whole files. */
#ifndef FITCL_BASE_FILE_H
#define FITCL_BASE_FILE_H

#include "base/text.h"

/* Appends the file to `text`. Refuses one of more than `limit` bytes. */
fitcl_status fitcl_file_read(const char *path, size_t limit, fitcl_text *text, fitcl_error *error);

/*
 * Gives a file's content line feeds, and makes it UTF-8 if a byte-order mark says that it is UTF-16
 * or UTF-32. Other bytes stay as they are, but a zero is refused. `name` is for messages.
 */
fitcl_status fitcl_file_decode(fitcl_text *text, const char *name, fitcl_error *error);

/* Both of the above, for kernel source of at most 16 MiB. `text` is empty before. */
fitcl_status fitcl_source_read(const char *path, fitcl_text *text, fitcl_error *error);

#endif

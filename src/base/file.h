/* Whole files. */
#ifndef FITCL_BASE_FILE_H
#define FITCL_BASE_FILE_H

#include "base/text.h"

/* Appends the file to `text`. Refuses one of more than `limit` bytes. */
fitcl_status fitcl_file_read(const char *path, size_t limit, fitcl_text *text, fitcl_error *error);

/*
 * Reads kernel source of at most 16 MiB as editors save it: UTF-8 or UTF-16, with or without a
 * byte-order mark, any line ending. `text`, empty before, gets UTF-8 with line feeds.
 */
fitcl_status fitcl_source_read(const char *path, fitcl_text *text, fitcl_error *error);

#endif

/* A file, or standard input, in memory. */
#ifndef FORMATS_INPUT_H
#define FORMATS_INPUT_H

#include <fitcl/base.h>

/* No input may exceed this, or half of the machine's memory. */
#define INPUT_LIMIT (UINT64_C(64) << 30)
#define INPUT_STANDARD "standard input"
/* A .gz may unpack to INPUT_GZIP_FREE bytes, or to INPUT_GZIP_RATIO times its size. */
enum { INPUT_GZIP_FREE = 256 << 20, INPUT_GZIP_RATIO = 200 };
/* The bytes after the last one are zero, and there are this many of them. */
enum { INPUT_PADDING = 8 };

typedef struct input_file {
    const char *name; /* for messages: the path, borrowed, or INPUT_STANDARD */
    char *bytes;
    size_t size;
} input_file;

/* Is told of bytes that were left out of any file, with NULL for `user`. It may be NULL. */
extern void (*input_note)(const char *message, void *user);

/* After any of these, also a failed one, input_free follows. */

/* Reads `path`, or standard input for "-", and unpacks it if its content is gzip. */
fitcl_status input_read(input_file *self, const char *path, fitcl_error *error);
/* The same for a copy of `bytes`: what tests and fuzzers use. */
fitcl_status input_from_memory(input_file *self, const char *name, const void *bytes, size_t size,
                               fitcl_error *error);
/* input_read and input_decode_text. */
fitcl_status input_read_text(input_file *self, const char *path, fitcl_error *error);

/*
 * Makes a C string with fitcl_file_decode, in which no-break spaces, typeset minus signs and
 * full-width digits are plain. Anything that is not text is refused, by name where it has one.
 * Calling it twice does no harm.
 */
fitcl_status input_decode_text(input_file *self, fitcl_error *error);

void input_free(input_file *self);

#define input_fail(error, ...) fitcl_fail(error, FITCL_ERROR_FILE, __VA_ARGS__)
#define input_fail_memory(name, error)                                                             \
    fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", name)

#endif

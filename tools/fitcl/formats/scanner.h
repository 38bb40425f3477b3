/* Reading decoded text by lines and tokens, with errors that name the line. */
#ifndef FORMATS_SCANNER_H
#define FORMATS_SCANNER_H

#include "formats/input.h"
#include "formats/number.h"

/* A plain value: copy it to look ahead. */
typedef struct text_scanner {
    const char *name;
    const char *at, *end;
    size_t line;            /* from 1: where the last line or token was found */
    const char *separators; /* of tokens, beside blanks; none at the start */
} text_scanner;

/* `file` has been through input_decode_text, and outlives the scanner and its spans. */
text_scanner scanner_start(const input_file *file);

/* The rest of this line, or else the next line that is not blank; trimmed. False at the end. */
bool scanner_line(text_scanner *self, text_span *line);
/* The rest of this line, trimmed, even if that is nothing. */
text_span scanner_rest_of_line(text_scanner *self);
/* The next token, on whichever line. False at the end. */
bool scanner_token(text_scanner *self, text_span *token);
/* Bytes not yet read: a bound on what a header can truthfully promise. */
size_t scanner_remaining(const text_scanner *self);

/*
 * The next token as an integer, which may be written 12.0 or 1.2e1. `what` completes
 * "expected ...", as in "the number of cities".
 */
fitcl_status scanner_integer(text_scanner *self, const char *what, int64_t lowest, int64_t highest,
                             int64_t *value, fitcl_error *error);
/* The same for a piece of the current line. A real is finite and may have a decimal comma. */
fitcl_status scanner_span_integer(const text_scanner *self, text_span span, const char *what,
                                  int64_t lowest, int64_t highest, int64_t *value,
                                  fitcl_error *error);
fitcl_status scanner_span_real(const text_scanner *self, text_span span, const char *what,
                               double *value, fitcl_error *error);

/* Renumbers entries from 0 if they count from 1, or says why they are no permutation. */
fitcl_status scanner_check_permutation(const text_scanner *self, const char *what,
                                       uint32_t *entries, size_t count, fitcl_error *error);

/* scanner_fail(scanner, error, format, ...) gives FITCL_ERROR_FILE and "NAME, line N: ...". */
#define scanner_fail(...) (scanner_describe(__VA_ARGS__), FITCL_ERROR_FILE)
__attribute__((format(printf, 3, 4))) void
scanner_describe(const text_scanner *self, fitcl_error *error, const char *format, ...);

#endif

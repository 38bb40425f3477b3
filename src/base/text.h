/* Strings that grow. */
#ifndef FITCL_BASE_TEXT_H
#define FITCL_BASE_TEXT_H

#include <fitcl/base.h>
#include <stdarg.h>

/* Starts as {0}. A failed allocation sets `failed` for good, so one check at the end is enough. */
typedef struct fitcl_text {
    char *data; /* terminated; NULL until something is appended */
    size_t length, capacity;
    bool failed;
} fitcl_text;

void fitcl_text_append(fitcl_text *text, const char *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void fitcl_text_printf(fitcl_text *text, const char *format,
                                                             ...);
__attribute__((format(printf, 2, 0))) void fitcl_text_vprintf(fitcl_text *text, const char *format,
                                                              va_list values);
/* Appends a #line directive on a line of its own; whatever `name` holds stays text. */
void fitcl_text_line_marker(fitcl_text *text, size_t line, const char *name);
void fitcl_text_free(fitcl_text *text);

/* Copies as much as fits, always terminated. */
void fitcl_copy_string(char *destination, size_t capacity, const char *source);
bool fitcl_is_identifier(const char *name);

#endif

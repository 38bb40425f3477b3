/* Numbers to and from text: correctly rounded, and the same in every locale. */
#ifndef FORMATS_NUMBER_H
#define FORMATS_NUMBER_H

#include "base/element.h"
#include "formats/span.h"

#include <fitcl/base.h>
#include <stdio.h>

/*
 * Each parser takes the whole span or fails. A real is decimal, with `point` ('.' or ',') before
 * its fraction and e, E, d or D before its exponent; or it is nan, inf or infinity in any case.
 * One that is too large for its type becomes infinite. With `single` that type is float.
 */
bool number_parse(text_span span, char point, bool single, double *value);
static inline bool number_parse_real(text_span span, char point, double *value)
{
    return number_parse(span, point, false, value);
}
/* Whether it is a real with either mark. */
bool number_is_real(text_span span);
/* For bulk readers of terminated text: the end of a number in its commonest forms, or NULL. */
const char *number_scan(const char *at, const char *end, char point, bool single, double *value);
/* Exact, and false beyond the type's range. A whole number may be written 12.0 or 1.2e1. */
bool number_parse_integer(text_span span, int64_t *value);
bool number_parse_unsigned(text_span span, uint64_t *value);

/* Whether the span is like "12,345": a number in which `mark` might separate thousands. */
bool number_may_be_grouped(text_span span, char mark);

/*
 * Element `index` of an array of any type, bits included, with digits enough to read it back
 * exactly. Non-finite values are nan, inf and -inf. Use it as number_format(...).text.
 */
typedef struct number_text {
    char text[32];
} number_text;
number_text number_format(fitcl_type type, const void *values, size_t index);
/* A line for each row. Rows of bits must be printed one at a time, as each starts a new word. */
void number_print_rows(FILE *stream, fitcl_type type, const void *values, size_t rows,
                       size_t columns, char separator);

#endif

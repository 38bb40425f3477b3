/* Pieces of text that belong to someone else. */
#ifndef FORMATS_SPAN_H
#define FORMATS_SPAN_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed span is an empty one. */
typedef struct text_span {
    const char *start;
    size_t length;
} text_span;

static inline bool is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

text_span span_of(const char *string);
text_span span_trim(text_span span);
/* Both ignore the case of ASCII letters. */
bool span_is(text_span span, const char *word);
bool span_starts_with(text_span span, const char *word);

/* Takes the next run of non-blanks off `rest`; false when there is none. */
bool span_token(text_span *rest, text_span *token);
/* Takes what precedes the first `separator` (or all) off `rest`, and returns it trimmed. */
text_span span_field(text_span *rest, char separator);

/* For messages, as span_show(token).text: shortened, and without control characters. */
typedef struct shown_span {
    char text[48];
} shown_span;
shown_span span_show(text_span span);

#endif

/* Pieces of text that belong to someone else. */
#ifndef FORMATS_SPAN_H
#define FORMATS_SPAN_H

#include <stdbool.h>
#include <string.h>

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

static inline bool span_separates(char character, const char *separators)
{
    return is_blank(character) || (*separators && strchr(separators, character));
}

text_span span_of(const char *string);
/* Without blanks and `padding` at its ends. */
text_span span_strip(text_span span, const char *padding);
#define span_trim(...) span_strip(__VA_ARGS__, "")
/* Both ignore the case of ASCII letters. */
bool span_is(text_span span, const char *word);
bool span_starts_with(text_span span, const char *word);

/* Takes the next run without blanks and `separators` off `rest`; false when there is none. */
bool span_word(text_span *rest, const char *separators, text_span *token);
#define span_token(rest, token) span_word(rest, "", token)
/* Takes what precedes the first `separator` (or all) off `rest`, and returns it trimmed. */
text_span span_field(text_span *rest, char separator);

/* For messages, as span_show(token).text: shortened, and without control characters. */
typedef struct shown_span {
    char text[80];
} shown_span;
shown_span span_show(text_span span);

#endif

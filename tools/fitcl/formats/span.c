#include "formats/span.h"

#include <string.h>

text_span span_of(const char *string)
{
    return (text_span){string, strlen(string)};
}

text_span span_trim(text_span span)
{
    while (span.length && is_blank(span.start[0])) {
        span.start++;
        span.length--;
    }
    while (span.length && is_blank(span.start[span.length - 1]))
        span.length--;
    return span;
}

/* tolower() depends on the locale. */
static int lower(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool span_starts_with(text_span span, const char *word)
{
    for (size_t at = 0; word[at]; at++)
        if (at == span.length || lower(span.start[at]) != lower(word[at]))
            return false;
    return true;
}

bool span_is(text_span span, const char *word)
{
    return span_starts_with(span, word) && span.length == strlen(word);
}

bool span_token(text_span *rest, text_span *token)
{
    if (!rest->length) {
        *token = *rest;
        return false;
    }
    size_t first = 0;
    while (first < rest->length && is_blank(rest->start[first]))
        first++;
    size_t beyond = first;
    while (beyond < rest->length && !is_blank(rest->start[beyond]))
        beyond++;
    *token = (text_span){rest->start + first, beyond - first};
    *rest = (text_span){rest->start + beyond, rest->length - beyond};
    return token->length > 0;
}

text_span span_field(text_span *rest, char separator)
{
    if (!rest->length)
        return *rest;
    const char *found = memchr(rest->start, separator, rest->length);
    text_span field = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    size_t taken = field.length + (found != NULL);
    *rest = (text_span){rest->start + taken, rest->length - taken};
    return span_trim(field);
}

shown_span span_show(text_span span)
{
    shown_span shown = {{0}};
    size_t length = span.length;
    if (length >= sizeof shown.text) {
        length = sizeof shown.text - sizeof "...";
        while (length && (span.start[length] & 0xc0) == 0x80)
            length--; /* not in the middle of a UTF-8 character */
        memcpy(shown.text + length, "...", sizeof "...");
    }
    for (size_t at = 0; at < length; at++) {
        unsigned char byte = (unsigned char)span.start[at];
        shown.text[at] = (char)(is_blank((char)byte)        ? ' '
                                : byte < ' ' || byte == 127 ? '?'
                                                            : byte);
    }
    return shown;
}

#include "formats/span.h"

text_span span_of(const char *string)
{
    return (text_span){string, strlen(string)};
}

text_span span_strip(text_span span, const char *padding)
{
    for (; span.length && span_separates(span.start[0], padding); span.length--)
        span.start++;
    while (span.length && span_separates(span.start[span.length - 1], padding))
        span.length--;
    return span;
}

bool span_starts_with(text_span span, const char *word)
{
    return !*word || (span.length >= strlen(word) && !strncasecmp(span.start, word, strlen(word)));
}

bool span_is(text_span span, const char *word)
{
    return span.length == strlen(word) && span_starts_with(span, word);
}

bool span_word(text_span *rest, const char *separators, text_span *token)
{
    for (; rest->length && span_separates(rest->start[0], separators); rest->length--)
        rest->start++;
    *token = (text_span){rest->start, 0};
    for (; rest->length && !span_separates(rest->start[0], separators);
         rest->length--, rest->start++)
        token->length++;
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

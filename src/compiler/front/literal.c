/* Numbers, characters and strings. */
#include "compiler/front/parser.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static operand real_literal(parser *state, const token *at)
{
    /* The host program may have chosen a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        fitcl_stop(state->space, FITCL_ERROR_MEMORY, NULL, "out of host memory");
    char *suffix;
    double value = strtod_l(at->text, &suffix, plain);
    bool is_float = strcasecmp(suffix, "f") == 0;
    value = is_float ? strtof_l(at->text, NULL, plain) : value;
    freelocale(plain);
    if (strcasecmp(suffix, "l") == 0)
        fitcl_reject(state, at, "%s is a `long double`, which no device has; leave out the %s",
                     at->text, suffix);
    if (*suffix && !is_float)
        fitcl_reject(state, at, "`%.60s` is not a number", at->text);
    operand result = fitcl_number_operand(fitcl_real(state->code,
                                                     is_float            ? FITCL_F32
                                                     : state->is_plain_c ? FITCL_F64
                                                                         : state->precision,
                                                     value));
    result.rounded = result.value->real != value ? at : NULL;
    return result;
}

operand fitcl_parse_number(parser *state)
{
    const token *at = state->at++;
    bool is_hexadecimal = strncasecmp(at->text, "0x", 2) == 0;
    bool is_binary = strncasecmp(at->text, "0b", 2) == 0;
    if (strpbrk(at->text, is_hexadecimal ? "pP" : ".eE"))
        return real_literal(state, at);
    char *suffix;
    errno = 0;
    unsigned long long value = strtoull(at->text + 2 * is_binary, &suffix, is_binary ? 2 : 0);
    size_t marks = strlen(suffix), longs = 0;
    for (const char *mark = suffix; *mark; mark++)
        longs += *mark == 'l' || *mark == 'L';
    if (errno || strspn(suffix, "uUlL") != marks || marks > longs + 1 ||
        longs > 1U + state->is_plain_c)
        fitcl_reject(state, at, "`%.60s` is not a number of up to 64 bits", at->text);
    bool is_unsigned = marks > longs, is_long = longs || state->in_directive;
    fitcl_type type = !is_long && value <= INT32_MAX ? FITCL_I32 + is_unsigned
                      : !is_long && value <= UINT32_MAX && (is_unsigned || at->text[0] == '0')
                          ? FITCL_U32
                          : FITCL_I64 + (is_unsigned || value > INT64_MAX);
    return fitcl_number_operand(fitcl_integer(state->code, type, (int64_t)value));
}

/* `at` is behind a backslash. Returns what follows the escape. */
static const char *unescape(const char *at, char *value)
{
    static const char letters[] = "abfnrtve", meanings[] = "\a\b\f\n\r\t\v\033";
    char *end, octal[4] = {0};
    if (*at == 'x') {
        *value = (char)strtoul(at + 1, &end, 16);
        return end;
    }
    size_t digits = strspn(at, "01234567");
    if (digits) {
        *value = (char)strtoul(memcpy(octal, at, digits < 3 ? digits : 3), NULL, 8);
        return at + strlen(octal);
    }
    const char *letter = strchr(letters, *at);
    *value = *(letter ? meanings + (letter - letters) : at);
    return at + (*at != '\0');
}

static char *decode(parser *state, const token *quoted, char *end)
{
    const char *at = quoted->text + 1;
    while (*at && *at != quoted->text[0]) {
        if (*at == '\\')
            at = unescape(at + 1, end++);
        else
            *end++ = *at++;
    }
    if (!*at)
        fitcl_reject(state, quoted, "this %c is never closed", quoted->text[0]);
    return end;
}

operand fitcl_parse_quoted(parser *state)
{
    const token *first = state->at;
    if (first->kind != TOKEN_QUOTED)
        fitcl_unexpected(state, "a string");
    size_t capacity = 0;
    do
        capacity += strlen(state->at++->text);
    while (first->text[0] == '"' && state->at->text[0] == '"');
    char *text = fitcl_take(state->space, capacity, 1), *end = text;
    for (const token *at = first; at < state->at; at++)
        end = decode(state, at, end);
    if (first->text[0] == '\'') {
        if (end != text + 1)
            fitcl_reject(state, first, "a character constant holds one character");
        return fitcl_number_operand(fitcl_int(state->code, (signed char)text[0]));
    }
    c_type *type = fitcl_derived_type(state->space, KIND_ARRAY, fitcl_number_type(FITCL_I8));
    type->length = (size_t)(end - text) + 1;
    operand place = fitcl_literal_place(state, type, text, first);
    place.text = text;
    return place;
}

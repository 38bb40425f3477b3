/* Numbers, characters and strings. */
#include "compiler/front/parser.h"

#include <errno.h>
#include <limits.h>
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
    fitcl_type type = is_float ? FITCL_F32 : state->language->literal_type;
    operand result = fitcl_number_operand(fitcl_real(state->code, type, value));
    result.rounded = result.value->real != value ? at : NULL;
    return result;
}

/* Whether it is all of what is assigned, so that only its low 64 bits count. */
static bool stands_alone(const token *at)
{
    return fitcl_token_among(at - 1, "= { , += -= *= ^= &= |=") &&
           fitcl_token_among(at + 1, "; , }");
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
    /* A device's `long long` has 128 bits. */
    bool follows_gcc = state->language->machine != MACHINE_DEVICE || state->in_directive;
    if (errno || strspn(suffix, "uUlL") != marks || marks > longs + 1 || longs > 1U + follows_gcc)
        fitcl_reject(state, at, "`%.60s` is not a number of up to 64 bits", at->text);
    bool is_unsigned = marks > longs, is_long = longs || state->in_directive;
    fitcl_type type = !is_long && value <= INT32_MAX ? FITCL_I32 + is_unsigned
                      : !is_long && value <= UINT32_MAX && (is_unsigned || at->text[0] == '0')
                          ? FITCL_U32
                          : FITCL_I64 + (is_unsigned || value > INT64_MAX);
    if (value > INT64_MAX && !is_unsigned && at->text[0] != '0' && follows_gcc &&
        !state->in_directive && !stands_alone(at))
        fitcl_reject(state, at, "to gcc, %s is a number of 128 bits; write a U behind it",
                     at->text);
    operand result = fitcl_number_operand(fitcl_integer(state->code, type, (int64_t)value));
    if (longs > 1)
        result.type = fitcl_spelled_type(state->space, type, SPELLED_LONG_LONG);
    return result;
}

/* The code units of a literal, as they lie in memory. */
typedef struct encoder {
    char *end;
    size_t width;
} encoder;

static void put_unit(encoder *self, uint32_t unit)
{
    for (size_t i = 0; i < self->width; i++)
        *self->end++ = (char)(unit >> CHAR_BIT * i);
}

/* As UTF-8, UTF-16 or UTF-32. */
static void put_character(encoder *self, uint32_t point)
{
    if (self->width == 1 && point >= 0x80) {
        unsigned following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        put_unit(self, 0xff80U >> following | point >> 6 * following);
        while (following--)
            put_unit(self, 0x80 | (point >> 6 * following & 0x3f));
    } else if (self->width == 2 && point >= 0x10000) {
        put_unit(self, 0xd800 + ((point - 0x10000) >> 10));
        put_unit(self, 0xdc00 + (point & 0x3ff));
    } else {
        put_unit(self, point);
    }
}

/* Reads up to `most` digits. */
static uint32_t read_digits(const char **at, unsigned base, size_t most)
{
    static const char digits[] = "0123456789abcdef";
    uint32_t value = 0;
    for (const char *digit;
         most-- && (digit = memchr(digits, **at > '9' ? **at | ' ' : **at, base)); ++*at)
        value = value * base + (uint32_t)(digit - digits);
    return value;
}

/* `at` is behind a backslash. Returns what follows the escape. */
static const char *unescape(encoder *self, const char *at)
{
    static const char letters[] = "abfnrtveE", meanings[] = "\a\b\f\n\r\t\v\033\033";
    if (*at >= '0' && *at <= '7') {
        put_unit(self, read_digits(&at, 8, 3));
        return at;
    }
    char kind = *at++;
    const char *letter = strchr(letters, kind);
    if (kind == 'x')
        put_unit(self, read_digits(&at, 16, SIZE_MAX));
    else if (kind == 'u' || kind == 'U')
        put_character(self, read_digits(&at, 16, kind == 'u' ? 4 : 8));
    else
        put_unit(self, (unsigned char)(letter ? meanings[letter - letters] : kind));
    return at;
}

/* The source is UTF-8. Returns what follows the character. */
static const char *copy_character(encoder *self, const char *at)
{
    uint32_t point = (unsigned char)*at++;
    if (self->width == 1 || point < 0xc0) {
        put_unit(self, point);
        return at;
    }
    unsigned following = point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
    for (point &= 0x3fU >> following; following-- && (*at & 0xc0) == 0x80; at++)
        point = point << 6 | ((unsigned char)*at & 0x3fU);
    put_character(self, point);
    return at;
}

static const char *opening_quote(const token *quoted)
{
    return quoted->text + strcspn(quoted->text, "\"'");
}

static void decode(parser *state, const token *quoted, encoder *output)
{
    const char *quote = opening_quote(quoted);
    if (quoted->is_unclosed)
        fitcl_reject(state, quoted, "this %c is never closed", *quote);
    for (const char *at = quote + 1; *at && *at != *quote;)
        at = *at == '\\' ? unescape(output, at + 1) : copy_character(output, at);
}

/* By its prefix; NULL without one. */
static const c_type *wide_type(const parser *state, const token *quoted)
{
    if (opening_quote(quoted) != quoted->text + 1)
        return NULL;
    return fitcl_number_type(quoted->text[0] == 'u' ? FITCL_U16
                             : quoted->text[0] == 'U' || state->language->machine == MACHINE_AARCH64
                                 ? FITCL_U32
                                 : FITCL_I32);
}

static operand character_constant(parser *state, const token *at, const c_type *element,
                                  const char *units, size_t bytes)
{
    program *code = state->code;
    size_t width = fitcl_size_of(element);
    if (!bytes || bytes > (width > 1 ? width : sizeof(int32_t)))
        fitcl_reject(state, at, "a character constant holds one character");
    instruction *first = fitcl_from_bytes(code, element->number, (const unsigned char *)units);
    if (width > 1)
        return fitcl_number_operand(first);
    uint32_t joined = 0;
    for (size_t i = 0; i < bytes; i++)
        joined = joined << CHAR_BIT | (unsigned char)units[i];
    return fitcl_number_operand(fitcl_int(code, bytes == 1 ? first->integer : joined));
}

operand fitcl_parse_quoted(parser *state)
{
    const token *first = state->at;
    if (first->kind != TOKEN_QUOTED)
        fitcl_unexpected(state, "a string");
    bool is_string = *opening_quote(first) == '"';
    const c_type *element = NULL;
    size_t capacity = 0;
    do {
        element = element ? element : wide_type(state, state->at);
        capacity += strlen(state->at++->text);
    } while (is_string && state->at->kind == TOKEN_QUOTED && *opening_quote(state->at) == '"');
    element = element ? element : fitcl_char_type(state);
    size_t width = fitcl_size_of(element);
    char *text = fitcl_take(state->space, capacity, width);
    encoder output = {text, width};
    for (const token *at = first; at < state->at; at++)
        decode(state, at, &output);
    if (!is_string)
        return character_constant(state, first, element, text, (size_t)(output.end - text));
    c_type *type = fitcl_derived_type(state->space, KIND_ARRAY, element);
    type->length = (size_t)(output.end - text) / width + 1;
    operand place = fitcl_literal_place(state, type, text, first);
    place.text = width == 1 ? text : NULL;
    return place;
}

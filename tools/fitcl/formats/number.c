#include "formats/number.h"

#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any integer of 64 bits");

typedef enum precision { AS_FLOAT, AS_DOUBLE, AS_LONG_DOUBLE } precision;

static locale_t plain_locale(void)
{
    static _Thread_local locale_t plain;
    return plain ? plain : (plain = newlocale(LC_ALL_MASK, "C", NULL));
}

static text_span without_sign(text_span span)
{
    size_t sign = span.length && (span.start[0] == '-' || span.start[0] == '+');
    return sign ? (text_span){span.start + 1, span.length - 1} : span;
}

/* Takes up to `most` digits. */
static inline const char *take_digits(const char *at, size_t most, int64_t *value)
{
    for (*value = 0; most && is_digit(*at); most--)
        *value = *value * 10 + (*at++ - '0');
    return at;
}

/*
 * Returns the end of the decimal number at `start`, or NULL. libc gets a copy with a point and an
 * e, and without the other forms that it would take. "1," is a number and a separator.
 */
static const char *convert(const char *start, const char *end, char point, precision wanted,
                           long double *value)
{
    const char *at = start;
    while (at < end && (is_digit(*at) || *at == point || *at == '-' || *at == '+' ||
                        (*at | 32) == 'e' || (*at | 32) == 'd'))
        at++;
    size_t length = (size_t)(at - start);
    char room[64], *text = length < sizeof room ? room : malloc(length + 1), *stop;
    if (!length || !text)
        return NULL;
    for (size_t index = 0; index < length; index++) {
        char letter = start[index];
        if (letter == ',' && index && index + 1 < length && is_digit(start[index - 1]) &&
            is_digit(start[index + 1]))
            letter = '.';
        text[index] = (char)(letter > '9' ? 'e' : letter);
    }
    text[length] = '\0';
    *value = wanted == AS_FLOAT    ? strtof_l(text, &stop, plain_locale())
             : wanted == AS_DOUBLE ? strtod_l(text, &stop, plain_locale())
                                   : strtold_l(text, &stop, plain_locale());
    bool whole = !*stop;
    if (text != room)
        free(text);
    return whole ? at : NULL;
}

const char *number_scan(const char *at, const char *end, char point, bool single, double *value)
{
    int64_t whole;
    const char *first = at + (*at == '-'), *next = take_digits(first, FLT_DIG, &whole);
    *value = first > at ? -(double)whole : (double)whole;
    if (next == first || (*next != point && !is_digit(*next) && (*next | 32) != 'e'))
        return next == first ? NULL : next;
    char copy[32] = "", *stop;
    const char *text = at;
    if (point == ',') {
        if (*next != ',' || !is_digit(next[1]) || end - at < (ptrdiff_t)sizeof copy)
            return NULL;
        text = memcpy(copy, at, sizeof copy - 1);
        copy[next - at] = '.';
    }
    *value = single ? strtof_l(text, &stop, plain_locale()) : strtod_l(text, &stop, plain_locale());
    return at + (stop - text);
}

bool number_parse(text_span span, char point, bool single, double *value)
{
    *value = NAN;
    if (!span.length)
        return false;
    const char *end = span.start + span.length;
    long double wide;
    if (convert(span.start, end, point, single ? AS_FLOAT : AS_DOUBLE, &wide) == end) {
        *value = (double)wide;
        return true;
    }
    text_span word = without_sign(span);
    bool infinite = span_is(word, "inf") || span_is(word, "infinity");
    *value = !infinite ? NAN : span.start[0] == '-' ? -INFINITY : INFINITY;
    return infinite || span_is(word, "nan");
}

bool number_is_real(text_span span)
{
    double ignored;
    return number_parse_real(span, '.', &ignored) || number_parse_real(span, ',', &ignored);
}

/* A number is exact if it is the same rounded down and up. Bare digits are spared that test. */
static bool parse_whole(text_span span, long double lowest, long double beyond, long double *value)
{
    text_span digits = without_sign(span);
    if (!digits.length)
        return false;
    const char *end = span.start + span.length;
    int64_t count;
    if (take_digits(digits.start, digits.length < 18 ? digits.length : 18, &count) == end)
        return (*value = span.start[0] == '-' ? -count : count) >= lowest;
    long double above = NAN;
    int usual = fegetround();
    fesetround(FE_UPWARD);
    convert(span.start, end, '.', AS_LONG_DOUBLE, &above);
    fesetround(FE_DOWNWARD);
    bool parsed = convert(span.start, end, '.', AS_LONG_DOUBLE, value) == end;
    fesetround(usual);
    return parsed && *value == above && above == truncl(above) && above >= lowest && above < beyond;
}

bool number_parse_integer(text_span span, int64_t *value)
{
    long double whole;
    bool parsed = parse_whole(span, -0x1p63L, 0x1p63L, &whole);
    *value = parsed ? (int64_t)whole : 0;
    return parsed;
}

bool number_parse_unsigned(text_span span, uint64_t *value)
{
    long double whole;
    bool parsed = parse_whole(span, 0, 0x1p64L, &whole);
    *value = parsed ? (uint64_t)whole : 0;
    return parsed;
}

bool number_may_be_grouped(text_span span, char mark)
{
    span = without_sign(span);
    bool grouped = span.length > 4 && span.length < 8 && span.start[0] != '0';
    for (size_t at = 0; grouped && at < span.length; at++)
        grouped = at + 4 == span.length ? span.start[at] == mark : is_digit(span.start[at]);
    return grouped;
}

static number_text format_real(double value, bool single)
{
    number_text result;
    locale_t usual = uselocale(plain_locale());
    int most = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = most - 2; digits <= most; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        /* Many readers get a float by way of a double, so that route has to work as well. */
        double wide = strtod(result.text, NULL);
        if (single ? strtof(result.text, NULL) == value && (float)wide == value : wide == value)
            break;
    }
    uselocale(usual);
    return result;
}

number_text number_format(fitcl_type type, const void *values, size_t index)
{
    number_text result;
    double value = fitcl_element_value(type, values, index);
    if (type == FITCL_I64)
        snprintf(result.text, sizeof result.text, "%" PRId64, ((const int64_t *)values)[index]);
    else if (type == FITCL_U64)
        snprintf(result.text, sizeof result.text, "%" PRIu64, ((const uint64_t *)values)[index]);
    else if (!isfinite(value))
        snprintf(result.text, sizeof result.text,
                 isnan(value) ? "nan"
                 : value < 0  ? "-inf"
                              : "inf");
    else if (value == 0 && signbit(value))
        snprintf(result.text, sizeof result.text, "-0");
    else if (fabs(value) <= (type == FITCL_F32 ? 0x1p32 : 0x1p53) && value == trunc(value))
        snprintf(result.text, sizeof result.text, "%" PRId64, (int64_t)value);
    else
        return format_real(value, type == FITCL_F32);
    return result;
}

void number_print_rows(FILE *stream, fitcl_type type, const void *values, size_t rows,
                       size_t columns, char separator)
{
    for (size_t index = 0; index < rows * columns && !ferror(stream); index++) {
        fputs(number_format(type, values, index).text, stream);
        fputc((index + 1) % columns ? separator : '\n', stream);
    }
}

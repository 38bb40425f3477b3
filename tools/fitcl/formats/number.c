#include "formats/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIGNIFICAND_DIGITS = 19, /* always fit in 64 bits */
    DECISIVE_DIGITS = 800,   /* no double is decided by later ones, except that they are not zero */

};

/* The digits without their point, times ten to `exponent`. */
typedef struct decimal {
    text_span digits;     /* with the point, without leading zeros */
    size_t count;         /* of digits */
    uint64_t significand; /* their value, if count <= SIGNIFICAND_DIGITS */
    int64_t exponent;
    bool negative;
} decimal;

static inline const char *take_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at + (*negative || (at < end && *at == '+'));
}

static inline const char *take_digits(const char *at, const char *end, uint64_t *value)
{
    uint64_t sum = *value;
    for (; at < end && is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

/* Returns `start` where no exponent follows. */
static inline const char *take_exponent(const char *start, const char *end, int64_t *exponent)
{
    if (start == end || ((*start | 32) != 'e' && (*start | 32) != 'd'))
        return start;
    bool negative;
    const char *first = take_sign(start + 1, end, &negative), *at = first;
    int64_t value = 0;
    for (; at < end && is_digit(*at); at++)
        if (value < INT64_MAX / 100) /* far beyond any double, and safe to add to */
            value = value * 10 + (*at - '0');
    *exponent += negative ? -value : value;
    return at == first ? start : at;
}

/* Returns the end of the number, or NULL. */
__attribute__((always_inline)) static inline const char *
take_decimal(const char *start, const char *end, char point, decimal *parsed)
{
    const char *first = take_sign(start, end, &parsed->negative);
    parsed->significand = 0;
    parsed->exponent = 0;
    const char *at = take_digits(first, end, &parsed->significand);
    size_t count = (size_t)(at - first);
    /* Only a point may lack the digits on one side: "1," is a number and a separator. */
    if (at < end && *at == point && (point == '.' || (count && at + 1 < end && is_digit(at[1])))) {
        const char *fraction = at + 1;
        at = take_digits(fraction, end, &parsed->significand);
        count += (size_t)(at - fraction);
        parsed->exponent = fraction - at;
    }
    if (!count)
        return NULL;
    for (; count > SIGNIFICAND_DIGITS && (*first == '0' || *first == point); first++)
        count -= *first == '0';
    parsed->digits = (text_span){first, (size_t)(at - first)};
    parsed->count = count;
    return take_exponent(at, end, &parsed->exponent);
}

static bool parse_decimal(text_span span, char point, decimal *parsed)
{
    return span.length && take_decimal(span.start, span.start + span.length, point, parsed) ==
                              span.start + span.length;
}

static bool parse_special(text_span span, double *value)
{
    bool negative;
    const char *end = span.start + span.length, *at = take_sign(span.start, end, &negative);
    text_span word = {at, (size_t)(end - at)};
    bool infinite = span_is(word, "inf") || span_is(word, "infinity");
    *value = !infinite ? NAN : negative ? -INFINITY : INFINITY;
    return infinite || span_is(word, "nan");
}

/* Spelled without a decimal point, the number reads the same in every locale. */
static double round_with_libc(decimal number, bool single)
{
    char text[DECISIVE_DIGITS + 32];
    size_t length = 0;
    bool more = false;
    for (size_t at = 0; at < number.digits.length; at++) {
        char digit = number.digits.start[at];
        if (is_digit(digit) && length < DECISIVE_DIGITS)
            text[length++] = digit;
        else
            more |= is_digit(digit) && digit != '0';
    }
    if (more)
        text[length++] = '1';
    int64_t exponent = number.exponent + (int64_t)number.count - (int64_t)length;
    snprintf(text + length, sizeof text - length, "e%" PRId64, exponent);
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

/*
 * One operation on exact operands rounds correctly. Doing it in a wider type and rounding again
 * does too, unless the wide result lies exactly between two doubles.
 */
__attribute__((always_inline)) static inline bool round_quickly(const decimal *number,
                                                                double *value)
{
    static const long double powers[] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
        1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
        1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L,
    };
    static const double narrow_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                           1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                           1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t distance = llabs(number->exponent);
    if (number->count > SIGNIFICAND_DIGITS || distance > 27)
        return false;
    if (FLT_EVAL_METHOD == 0 && distance <= 22 && number->significand >> DBL_MANT_DIG == 0) {
        double exact = (double)(int64_t)number->significand, power = narrow_powers[distance];
        *value = number->exponent < 0 ? exact / power : exact * power;
        return true;
    }
    if (LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113)
        return false;
    long double exact = (long double)number->significand;
    long double wide = number->exponent < 0 ? exact / powers[distance] : exact * powers[distance];
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return wide == *value || (double)mirrored != mirrored;
}

static inline bool is_between_two_floats(double value)
{
    const uint64_t half = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & (2 * half - 1)) == half;
}

__attribute__((always_inline)) static inline double round_decimal(const decimal *number,
                                                                  bool single)
{
    static const double signs[] = {1, -1}; /* a branch on random signs would mispredict */
    double value;
    if (!round_quickly(number, &value) || (single && is_between_two_floats(value)))
        value = round_with_libc(*number, single);
    return (single ? (float)value : value) * signs[number->negative];
}

const char *number_scan(const char *at, const char *end, char point, bool single, double *value)
{
    decimal number;
    at = take_decimal(at, end, point, &number);
    if (!at)
        return NULL;
    *value = round_decimal(&number, single);
    return isfinite(*value) ? at : NULL;
}

static bool parse_real(text_span span, char point, bool single, double *value)
{
    decimal number;
    *value = NAN;
    if (!span.length)
        return false;
    if (!parse_decimal(span, point, &number))
        return parse_special(span, value);
    *value = round_decimal(&number, single);
    return true;
}

bool number_parse_real(text_span span, char point, double *value)
{
    return parse_real(span, point, false, value);
}

bool number_parse_float(text_span span, char point, float *value)
{
    double wide;
    bool parsed = parse_real(span, point, true, &wide);
    *value = (float)wide;
    return parsed;
}

static bool parse_whole(text_span span, uint64_t *magnitude, bool *negative)
{
    decimal number;
    if (!parse_decimal(span, '.', &number))
        return false;
    *negative = number.negative;
    *magnitude = number.significand;
    if (number.exponent == 0 && number.count <= SIGNIFICAND_DIGITS)
        return true;

    uint64_t value = 0;
    int64_t whole_digits = (int64_t)number.count + number.exponent;
    for (size_t at = 0; at < number.digits.length; at++) {
        if (!is_digit(number.digits.start[at]))
            continue;
        unsigned digit = (unsigned)(number.digits.start[at] - '0');
        if (whole_digits-- <= 0 ? digit != 0
                                : __builtin_mul_overflow(value, 10, &value) ||
                                      __builtin_add_overflow(value, digit, &value))
            return false;
    }
    for (; whole_digits > 0 && value; whole_digits--)
        if (__builtin_mul_overflow(value, 10, &value))
            return false;
    *magnitude = value;
    return true;
}

bool number_parse_integer(text_span span, int64_t *value)
{
    uint64_t magnitude;
    bool negative;
    if (!parse_whole(span, &magnitude, &negative) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool number_parse_unsigned(text_span span, uint64_t *value)
{
    bool negative;
    return parse_whole(span, value, &negative) && (!negative || !*value);
}

bool number_may_be_grouped(text_span span, char mark)
{
    if (!span.length)
        return false;
    bool negative;
    uint64_t ignored = 0;
    const char *end = span.start + span.length, *first = take_sign(span.start, end, &negative);
    const char *at = take_digits(first, end, &ignored);
    return at > first && at - first <= 3 && *first != '0' && end - at == 4 && *at == mark &&
           take_digits(at + 1, end, &ignored) == end;
}

/* printf writes the locale's decimal mark, which may take several bytes. */
static void use_decimal_point(char *text)
{
    char *mark = text + strspn(text, "-0123456789");
    if (*mark == '\0' || *mark == 'e' || *mark == '.')
        return;
    const char *fraction = mark + strcspn(mark, "0123456789");
    *mark = '.';
    memmove(mark + 1, fraction, strlen(fraction) + 1);
}

static number_text format_real(double value, bool single)
{
    number_text result;
    int most = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = most - 2; digits <= most; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        use_decimal_point(result.text);
        /* Many readers get a float by way of a double, so that route has to work as well. */
        float narrow;
        double wide;
        number_parse_real(span_of(result.text), '.', &wide);
        if (single ? number_parse_float(span_of(result.text), '.', &narrow) && narrow == value &&
                         (float)wide == narrow
                   : wide == value)
            break;
    }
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

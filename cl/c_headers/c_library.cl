/*
 * The part of C's library that plain C fitness functions get, behind c_builtins.cl. It is inlined
 * like their own helpers, and no device sees this file. An __auto_type parameter takes the type of
 * its argument, so that memory is moved in whole elements.
 */
typedef _Bool bool;
typedef unsigned long size_t, uintptr_t;
typedef long ptrdiff_t, intptr_t;
typedef __WCHAR_TYPE__ wchar_t;
typedef unsigned short char16_t;
typedef unsigned char32_t, wint_t;
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t, ssize_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef unsigned short uint16_t, uint_least16_t, ushort;
typedef unsigned uint32_t, uint_least32_t, uint;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t,
    uintmax_t, ulong;
typedef struct fit_file FILE;
FILE *const stdin, *const stdout, *const stderr;
/* Nothing can be read from it. */
typedef struct fit_arguments *va_list;
/* The compiler has these. A pointer to one needs its type. */
void *malloc(size_t bytes), *calloc(size_t count, size_t bytes), exit(int status), abort(void);
typedef long time_t, clock_t;
struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};
typedef float float_t;
typedef double double_t;

/* clang-format off */
#define FIT_FOR_INTEGERS(T, abs, div, div_t)                                                       \
    typedef struct { T quot, rem; } div_t;                                                         \
    T abs(T x) { return x < 0 ? -x : x; }                                                          \
    div_t div(T x, T y) { return (div_t){x / y, x % y}; }
FIT_FOR_INTEGERS(int, abs, div, div_t)
FIT_FOR_INTEGERS(long, labs, ldiv, ldiv_t)
FIT_FOR_INTEGERS(long long, llabs, lldiv, lldiv_t)
FIT_FOR_INTEGERS(long, imaxabs, imaxdiv, imaxdiv_t)

#define FIT_FOR_REALS(T, f)                                                                        \
    long lround##f(T x) { return round##f(x); }                                                    \
    long long llround##f(T x) { return round##f(x); }                                              \
    long lrint##f(T x) { return rint##f(x); }                                                      \
    long long llrint##f(T x) { return rint##f(x); }                                                \
    T nearbyint##f(T x) { return rint##f(x); }                                                     \
    T nan##f(const char *tag) { return NAN; }                                                      \
    T scalbn##f(T x, int power) { return ldexp##f(x, power); }                                     \
    int ilogb##f(T x)                                                                              \
    {                                                                                              \
        return isinf(x) ? INT_MAX : x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : (int)logb##f(x);   \
    }                                                                                              \
    T scalbln##f(T x, long power) { return ldexp##f(x, fmin(fmax(power, INT_MIN), INT_MAX)); }     \
    T remquo##f(T x, T y, int *quotient)                                                           \
    {                                                                                              \
        T rest = remainder##f(x, y), turns = rint##f((fmod##f(x, 8 * y) - rest) / y);              \
        *quotient = isfinite(turns) ? (int)turns % 8 : 0;                                          \
        return rest;                                                                               \
    }                                                                                              \
    T modf##f(T x, T *whole)                                                                       \
    {                                                                                              \
        *whole = trunc##f(x);                                                                      \
        return copysign##f(isinf(x) ? 0 : x - *whole, x);                                          \
    }                                                                                              \
    T frexp##f(T x, int *power)                                                                    \
    {                                                                                              \
        *power = x != 0 && isfinite(x) ? (int)logb##f(x) + 1 : 0;                                  \
        return ldexp##f(x, -*power);                                                               \
    }
FIT_FOR_REALS(float, f)
FIT_FOR_REALS(double, )

int fpclassify(__auto_type x)
/* clang-format on */
{
    return isnan(x)      ? FP_NAN
           : isinf(x)    ? FP_INFINITE
           : x == 0      ? FP_ZERO
           : isnormal(x) ? FP_NORMAL
                         : FP_SUBNORMAL;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strcmp(const unsigned char *first, const unsigned char *second)
{
    while (*first && *first == *second)
        first++, second++;
    return *first - *second;
}

int strncmp(const unsigned char *first, const unsigned char *second, size_t most)
{
    for (size_t i = 0; i < most; i++)
        if (!first[i] || first[i] != second[i])
            return first[i] - second[i];
    return 0;
}

char *strcpy(char *to, const char *from)
{
    for (size_t i = 0; (to[i] = from[i]); i++)
        continue;
    return to;
}

char *strncpy(char *to, const char *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        to[i] = i && !to[i - 1] ? 0 : from[i];
    return to;
}

char *strcat(char *to, const char *from)
{
    strcpy(to + strlen(to), from);
    return to;
}

char *strchr(const char *text, char wanted)
{
    for (; *text != wanted; text++)
        if (!*text)
            return 0;
    return (char *)text;
}

char *strstr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); strncmp(text, wanted, length); text++)
        if (!*text)
            return 0;
    return (char *)text;
}

void *memchr(const unsigned char *bytes, unsigned char wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (bytes[i] == wanted)
            return (void *)(bytes + i);
    return 0;
}

/* In the "C" locale. Each class gives the bit that it has in glibc. */
/* clang-format off */
int isupper(unsigned c) { return (c - 'A' < 26) << 8; }
int islower(unsigned c) { return (c - 'a' < 26) << 9; }
int isalpha(unsigned c) { return ((c | ' ') - 'a' < 26) << 10; }
int isdigit(unsigned c) { return (c - '0' < 10) << 11; }
int isxdigit(unsigned c) { return (isdigit(c) || (c | ' ') - 'a' < 6) << 12; }
int isspace(unsigned c) { return (c == ' ' || c - '\t' < 5) << 13; }
int isprint(unsigned c) { return (c - ' ' < 95) << 14; }
int isgraph(unsigned c) { return (c - '!' < 94) << 15; }
int isblank(unsigned c) { return c == ' ' || c == '\t'; }
int iscntrl(unsigned c) { return (c < ' ' || c == 127) << 1; }
int isalnum(unsigned c) { return (isalpha(c) || isdigit(c)) << 3; }
int ispunct(unsigned c) { return (isgraph(c) && !isalnum(c)) << 2; }
int toupper(int c) { return islower(c) ? c - ' ' : c; }
int tolower(int c) { return isupper(c) ? c + ' ' : c; }
/* clang-format on */

void *bsearch(const void *key, const void *base, size_t count, size_t size, __auto_type compare)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = compare(key, base + middle * size);
        if (!order)
            return (void *)base + middle * size;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return 0;
}

void free(void *memory)
{
}

/* Orders two elements of `width` units each. Equal ones keep their first order, as in glibc. */
void fit_order(__auto_type base, int width, int *origins, int i, int j, __auto_type compare)
{
    __typeof__(*base) early[width], late[width];
    int first = origins[i], second = origins[j];
    bool kept = first < second;
    for (int k = 0; k < width; k++) {
        __typeof__(*base) left = base[i * width + k], right = base[j * width + k];
        early[k] = kept ? left : right;
        late[k] = kept ? right : left;
    }
    bool turns = compare(early, late) > 0;
    for (int k = 0; k < width; k++) {
        __typeof__(*base) left = early[k], right = late[k];
        base[i * width + k] = turns ? right : left;
        base[j * width + k] = turns ? left : right;
    }
    origins[i] = kept == turns ? second : first;
    origins[j] = kept == turns ? first : second;
}

/* Batcher's merge exchange. Which pairs it compares does not depend on the values, which suits
 * lanes. */
void qsort(__auto_type base, size_t count, size_t size, __auto_type compare)
{
    assert(size % sizeof *base == 0 && count <= INT_MAX);
    int origins[fit_bytes_at(base) / size], length = count, top = 1;
    for (int i = 0; i < length; i++) {
        /* This is where a count that is too large is reported. */
        __typeof__(*base) reached = base[i * (size / sizeof *base)];
        origins[i] = i;
    }
    while (top < length - top)
        top *= 2;
    for (int run = top; run > 0; run /= 2)
        for (int reach = top, start = 0, gap = run; reach >= run;
             gap = reach - run, reach /= 2, start = run)
            for (int first = start; first < length - gap; first += 2 * run)
                for (int i = first; i < first + run && i < length - gap; i++)
                    fit_order(base, size / sizeof *base, origins, i, i + gap, compare);
}

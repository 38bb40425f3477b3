/* Directives, attributes and built-ins for the fuzzer to start from. */
#include <absent.h>
#include <stddef.h>
#include <stdio.h>
#include <tgmath.h>

#if defined __GNUC__ && __has_include(<stdio.h>) && __has_attribute(packed)
#define MOST(a, ...)                                                                               \
    ({                                                                                             \
        __auto_type most = a __VA_OPT__(+) __VA_ARGS__;                                            \
        most ?: __COUNTER__;                                                                       \
    })
#elifdef OTHER
#define MOST(a, rest...) #a[0, ##rest]
#endif
#ifdef UNSURE
int unsure(void);
#endif
#pragma push_macro("MOST")
#pragma pack(push, 4)
struct __attribute__((packed)) pair {
    int first : 3, : 0;
    _Alignas(8) int second[2];
} __attribute__((aligned(16)));
#pragma pack(pop)
enum [[deprecated]] kind{SMALL, LARGE = ~0UL};
typedef unsigned byte __attribute__((mode(QI)));

int old(a)
int a;
{
    return a;
}

double fitness(const double *x, int n)
{
    _Pragma("STDC FP_CONTRACT OFF") extern int outside;
    long sum;
    printf("%-4s %hhd\n", __func__, '\u00e9');
    return MOST(*x, 1) + offsetof(struct pair, second[1]) + L"a\x41"[1] + lround(1.0f) +
           _Generic((byte)n, char : 1, default
                    : __builtin_mul_overflow(n, LARGE, &sum));
}

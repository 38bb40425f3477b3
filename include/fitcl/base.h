/*
 * Element types, errors, logging and the macros that fill option structs.
 *
 * Unless a comment says otherwise, in all of fitcl:
 * - a call borrows its arguments only until it returns, and any thread may make it;
 * - a returned pointer to const belongs to the handle that it came from, or is static;
 * - a call that returns a new handle returns NULL on failure, and each *_destroy accepts NULL;
 * - enumerations may gain values, and callbacks must not throw or jump out.
 */
#ifndef FITCL_BASE_H
#define FITCL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of these headers. The number is major * 10000 + minor * 100 + patch. */
#define FITCL_VERSION "0.1.0"
#define FITCL_VERSION_NUMBER 100

#define FITCL_API __attribute__((visibility("default")))

/*
 * Option structs start with their own size, which a macro such as FITCL_BATCH(.count = 8) sets.
 * A field left at zero takes its default. Lists carry the stride of their items for the same
 * reason: a program built against shorter structs keeps working.
 *
 * In C such a value lives to the end of the enclosing block. In C++ it lives to the end of the
 * statement, fields must be named in the order of their declaration, and `.size.fixed = 1` is
 * written `.size = {.fixed = 1}`.
 */
#ifdef __cplusplus
extern "C++" {
template <typename T> const T *fitcl_address_of(const T &value)
{
    return &value;
}
template <typename List, typename T, size_t N> List fitcl_list_of(const T (&items)[N])
{
    return List{items, N, sizeof(T)};
}
}
#define FITCL_STRUCT(T, ...) fitcl_address_of(T{.struct_size = sizeof(T), __VA_ARGS__})
#define FITCL_ITEMS(List, T, ...) fitcl_list_of<List, T>({__VA_ARGS__})
#define FITCL_BEGIN_DECLARATIONS extern "C" {
#define FITCL_END_DECLARATIONS }
#else
#define FITCL_STRUCT(T, ...) (&(const T){.struct_size = sizeof(T), __VA_ARGS__})
#define FITCL_ITEMS(List, T, ...)                                                                  \
    ((List){(const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__}) / sizeof(T), sizeof(T)})
#define FITCL_BEGIN_DECLARATIONS
#define FITCL_END_DECLARATIONS
#endif

/* For a struct that a call or later assignments fill: fitcl_advice advice = FITCL_INIT(advice); */
#define FITCL_INIT(variable)                                                                       \
    {                                                                                              \
        .struct_size = sizeof(variable)                                                            \
    }

/* Initialises any list from an array that was filled at run time. */
#define FITCL_LIST(array, count)                                                                   \
    {                                                                                              \
        (array), (count), sizeof *(array)                                                          \
    }

FITCL_BEGIN_DECLARATIONS

/* The FITCL_VERSION of the library in use. */
FITCL_API const char *fitcl_version(void);

typedef enum fitcl_type {
    FITCL_TYPE_DEFAULT = 0,
    FITCL_F32,
    FITCL_F64,
    FITCL_I8,
    FITCL_U8,
    FITCL_I16,
    FITCL_U16,
    FITCL_I32,
    FITCL_U32,
    FITCL_I64,
    FITCL_U64,
    FITCL_BIT, /* packed, low bit first, in 32-bit words */
} fitcl_type;

/* FITCL_TYPE_OF(genes[0]) is the type of that number, as a constant. It evaluates nothing. */
/* clang-format off */
#define FITCL_EACH_C_TYPE(X)                                                                       \
    X(float, FITCL_F32)         X(double, FITCL_F64)                                               \
    X(signed char, FITCL_I8)    X(unsigned char, FITCL_U8)                                         \
    X(short, FITCL_I16)         X(unsigned short, FITCL_U16)                                       \
    X(int, FITCL_I32)           X(unsigned, FITCL_U32)                                             \
    X(long, FITCL_I64)          X(unsigned long, FITCL_U64)                                        \
    X(long long, FITCL_I64)     X(unsigned long long, FITCL_U64)                                   \
    X(char, (char)-1 > 0 ? FITCL_U8 : FITCL_I8)
#ifdef __cplusplus
#define FITCL_TYPE_CASE(T, type) constexpr fitcl_type fitcl_type_of(const T *) { return type; }
extern "C++" { FITCL_EACH_C_TYPE(FITCL_TYPE_CASE) }
#define FITCL_TYPE_OF(number) fitcl_type_of(static_cast<__typeof__(number) *>(nullptr))
#else
#define FITCL_TYPE_CASE(T, type) , T: (type) /* NOLINT(bugprone-macro-parentheses): T is a type */
#define FITCL_TYPE_OF(number) _Generic((number) FITCL_EACH_C_TYPE(FITCL_TYPE_CASE))
#endif
/* clang-format on */

/* Bytes that `count` elements take; bits round up to whole words. 0 on overflow or a bad type. */
FITCL_API size_t fitcl_type_bytes(fitcl_type type, size_t count);
/* "float32", "uint16", "bit"... */
FITCL_API const char *fitcl_type_name(fitcl_type type);
/* The OpenCL C spelling: "float", "ushort"; "uint" for bits. */
FITCL_API const char *fitcl_type_kernel_name(fitcl_type type);

typedef enum fitcl_status {
    FITCL_OK = 0,
    FITCL_ERROR_INVALID,     /* a parameter or descriptor that cannot be right */
    FITCL_ERROR_NO_DEVICE,   /* no OpenCL, or no device that passes the filter */
    FITCL_ERROR_UNSUPPORTED, /* the device, or this build of the library, lacks a feature */
    FITCL_ERROR_BUILD,       /* the source does not compile: see `log` */
    FITCL_ERROR_SIGNATURE,   /* the descriptor does not match the kernel */
    FITCL_ERROR_LIMIT,       /* beyond a stated limit of the library or the device */
    FITCL_ERROR_CAPACITY,    /* an output is too small: see `needed` */
    FITCL_ERROR_MEMORY,      /* out of host or device memory */
    FITCL_ERROR_DEVICE,      /* an OpenCL call failed: see `opencl_name` */
    FITCL_ERROR_NON_FINITE,  /* a score is NaN or infinite, and the policy forbids that */
    FITCL_ERROR_CANCELLED,
    FITCL_ERROR_FILE,  /* a file cannot be read, written or understood */
    FITCL_ERROR_FAULT, /* a fitness function failed a guard, or a kernel a check */
} fitcl_status;

/*
 * Filled by a call that fails, untouched by one that succeeds. It needs no set-up and no freeing.
 * Every function accepts NULL in its place.
 */
typedef struct fitcl_error {
    fitcl_status status;
    int opencl_code;      /* 0 unless an OpenCL call failed */
    int argument;         /* index of the kernel argument concerned, or -1 */
    uint64_t needed;      /* with FITCL_ERROR_CAPACITY: the elements that the output must hold */
    char opencl_name[64]; /* such as "CL_OUT_OF_RESOURCES" */
    char device[128];
    char kernel[128];
    char message[1024]; /* the cause and what to change; a failed build adds its first error */
    char log[2048];     /* the first errors of a failed build; the log callback gets all of it */
    char reserved[256];
} fitcl_error;

/* Fills `error` and returns `status`: for callbacks that have to fail. */
FITCL_API __attribute__((format(printf, 3, 4))) fitcl_status
fitcl_fail(fitcl_error *error, fitcl_status status, const char *format, ...);

typedef enum fitcl_log_level {
    FITCL_LOG_ERROR = 1, /* the whole log of a failed build */
    FITCL_LOG_WARNING,   /* a device left out or lost */
    FITCL_LOG_NOTICE,    /* worth showing on a terminal, such as a long compile ahead */
    FITCL_LOG_DEBUG,
} fitcl_log_level;

/* May run on any thread, and on several at once. `message` is valid only during the call. */
typedef void (*fitcl_log_callback)(fitcl_log_level level, const char *message, void *user);
/* A ready-made one, which prints all but FITCL_LOG_DEBUG. */
FITCL_API void fitcl_log_to_stderr(fitcl_log_level level, const char *message, void *user);

FITCL_END_DECLARATIONS
#endif

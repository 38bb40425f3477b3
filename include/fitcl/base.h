/**
 * @file
 * Element types, errors, logging, and the macros that fill option structs.
 *
 * Unless a comment says otherwise, these rules hold in all of fitcl:
 * - A call borrows its arguments only until it returns, and any thread may make it.
 * - A returned pointer to const belongs to the handle that it came from, or is static.
 * - A call that returns a new handle returns NULL on failure, and each `*_destroy` accepts NULL.
 * - Enumerations may gain values, and callbacks must not throw or jump out.
 */
#ifndef FITCL_BASE_H
#define FITCL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** This is the version of these headers. */
#define FITCL_VERSION "0.3.0"
#define FITCL_VERSION_NUMBER 300
/**< This is the same as a number: major * 10000 + minor * 100 + patch. */

/** Marks the functions that the library exports. */
#define FITCL_API __attribute__((visibility("default")))

/**
 * @def FITCL_STRUCT
 * Gives a pointer to an option struct of type `T`.
 * Option structs start with their own size, which a macro such as `FITCL_BATCH(.count = 8)` sets
 * through this one. A field that is left at zero takes its default. Lists carry the stride of their
 * items for the same reason: a program that was built against shorter structs keeps working.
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

/**
 * Starts a struct that a call or later assignments fill.
 * An example is `fitcl_advice advice = FITCL_INIT(advice);`.
 */
#define FITCL_INIT(variable)                                                                       \
    {                                                                                              \
        .struct_size = sizeof(variable)                                                            \
    }

/** Initialises any list from an array that was filled at run time. */
#define FITCL_LIST(array, count)                                                                   \
    {                                                                                              \
        (array), (count), sizeof *(array)                                                          \
    }

FITCL_BEGIN_DECLARATIONS

/** Returns the #FITCL_VERSION of the library in use. */
FITCL_API const char *fitcl_version(void);

/** The type of the elements of an array. */
typedef enum fitcl_type {
    FITCL_TYPE_DEFAULT = 0, /**< Each field of this type says what its default is. */
    FITCL_F32,              /**< `float` */
    FITCL_F64,              /**< `double` */
    FITCL_I8,               /**< `int8_t` */
    FITCL_U8,               /**< `uint8_t` */
    FITCL_I16,              /**< `int16_t` */
    FITCL_U16,              /**< `uint16_t` */
    FITCL_I32,              /**< `int32_t` */
    FITCL_U32,              /**< `uint32_t` */
    FITCL_I64,              /**< `int64_t` */
    FITCL_U64,              /**< `uint64_t` */
    FITCL_BIT,              /**< Bits are packed into 32-bit words, low bit first. */
    FITCL_STRUCTS,          /**< Only a data set holds structs. Its columns count their bytes. */
} fitcl_type;

/**
 * @def FITCL_TYPE_OF
 * Gives the #fitcl_type of a number as a constant, as in `FITCL_TYPE_OF(genes[0])`.
 * It evaluates nothing.
 */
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

/**
 * Returns the bytes that `count` elements take.
 * Bits round up to whole words. An overflow or a bad type gives 0.
 */
FITCL_API size_t fitcl_type_bytes(fitcl_type type, size_t count);
/** Returns a name such as "float32", "uint16" or "bit". */
FITCL_API const char *fitcl_type_name(fitcl_type type);
/** Returns the spelling in OpenCL C, such as "float" or "ushort". For bits it is "uint". */
FITCL_API const char *fitcl_type_kernel_name(fitcl_type type);

/** How a call ended. Every failure is other than zero. */
typedef enum fitcl_status {
    FITCL_OK = 0,            /**< The call succeeded. */
    FITCL_ERROR_INVALID,     /**< A parameter or a descriptor cannot be right. */
    FITCL_ERROR_NO_DEVICE,   /**< There is no OpenCL, or no device passes the filter. */
    FITCL_ERROR_UNSUPPORTED, /**< The device, or this build of the library, lacks a feature. */
    FITCL_ERROR_BUILD,       /**< The source does not compile; see the error's `log`. */
    FITCL_ERROR_SIGNATURE,   /**< The descriptor does not match the kernel. */
    FITCL_ERROR_LIMIT,       /**< A stated limit of the library or the device is exceeded. */
    FITCL_ERROR_CAPACITY,    /**< An output is too small; see the error's `needed`. */
    FITCL_ERROR_MEMORY,      /**< The host or the device is out of memory. */
    FITCL_ERROR_DEVICE,      /**< An OpenCL call failed; see the error's `opencl_name`. */
    FITCL_ERROR_NON_FINITE,  /**< A score is NaN or infinite, and the policy forbids that. */
    FITCL_ERROR_CANCELLED,   /**< The caller stopped the batch. */
    FITCL_ERROR_FILE,        /**< A file cannot be read, written or understood. */
    FITCL_ERROR_FAULT,       /**< A fitness function failed a guard, or a kernel failed a check. */
} fitcl_status;

/**
 * Why a call failed.
 * A call that fails fills it, and one that succeeds leaves it untouched. It needs no set-up and no
 * freeing. Every function accepts NULL in its place.
 */
typedef struct fitcl_error {
    fitcl_status status;  /**< This is the kind of failure. */
    int opencl_code;      /**< This is 0 unless an OpenCL call failed. */
    int argument;         /**< This is the index of the kernel argument concerned, or -1. */
    uint64_t needed;      /**< With #FITCL_ERROR_CAPACITY, the output needs this many elements. */
    char opencl_name[64]; /**< This names `opencl_code`, as in "CL_OUT_OF_RESOURCES". */
    char device[128];     /**< This names the device concerned, if there is one. */
    char kernel[128];     /**< This names the kernel concerned, if there is one. */
    /** This gives the cause and what to change. A failed build adds its first error. */
    char message[1024];
    /** This holds the first errors of a failed build. The log callback gets all of them. */
    char log[2048];
    /** This is the index of the individual that failed a guard, as in the message, or -1. */
    int64_t individual;
    char reserved[248]; /**< Later releases may put fields here. */
} fitcl_error;

/** Fills `error` and returns `status`, for callbacks that have to fail. */
FITCL_API __attribute__((format(printf, 3, 4))) fitcl_status
fitcl_fail(fitcl_error *error, fitcl_status status, const char *format, ...);

/** How much a message matters. */
typedef enum fitcl_log_level {
    FITCL_LOG_ERROR = 1, /**< The message is the whole log of a failed build. */
    FITCL_LOG_WARNING,   /**< Something is amiss, such as a device that is left out or lost. */
    FITCL_LOG_NOTICE,    /**< It is worth showing on a terminal, such as a long compile ahead. */
    FITCL_LOG_DEBUG,     /**< It only helps to trace what the library does. */
} fitcl_log_level;

/**
 * Receives the library's messages.
 * It may run on any thread, and on several at once. `message` is valid only during the call.
 */
typedef void (*fitcl_log_callback)(fitcl_log_level level, const char *message, void *user);
/** Prints every level but #FITCL_LOG_DEBUG. It is a ready-made #fitcl_log_callback. */
FITCL_API void fitcl_log_to_stderr(fitcl_log_level level, const char *message, void *user);

FITCL_END_DECLARATIONS
#endif

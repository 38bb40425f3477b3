/**
 * @file
 * Passing an array together with its type.
 *
 * These macros take numbers of any standard type but `long double`. Anything else, such as a
 * `void *`, does not compile. In C they work only inside functions, and take up to six dimensions.
 * In C++20 they also take containers with `data()` and `size()`, such as `std::vector`. They borrow
 * the array, and may evaluate their arguments more than once.
 */
#ifndef FITCL_ARRAY_H
#define FITCL_ARRAY_H

#include <fitcl/base.h>

/** An array as its declaration describes it. FITCL_ARRAY() and FITCL_MEMBER() fill it. */
typedef struct fitcl_array {
    const void *first; /**< This is the first item, or that member of it. */
    size_t bytes;      /**< The array ends this far behind `first`. SIZE_MAX means unknown. */
    size_t stride;     /**< Items are this many bytes apart. */
    size_t item_bytes; /**< An item, or that member of it, has this size. */
    fitcl_type type;   /**< The innermost elements have this type. */
    uint8_t rank;      /**< An item has this many dimensions, which for a number is 0. */
    bool is_member;    /**< Each item is one individual, even if it is only a number. */
    bool is_indirect;  /**< Each item is a pointer to the elements. */
    bool is_read_only; /**< The elements are `const`, or are `bool` and so hold no scores. */
} fitcl_array;

/**
 * @def FITCL_ARRAY
 * Describes an array, or a pointer to its first item.
 * A flat array has the individuals one after the other. In any other, each item is one individual:
 * its numbers, or a pointer to them.
 */
#define FITCL_ARRAY(array)                                                                         \
    FITCL_DESCRIBE(array, FITCL_TAKES_POINTERS, __builtin_object_size(FITCL_START(array), 0))

/**
 * @def FITCL_MEMBER
 * Describes one member of an array of structs, as in `FITCL_MEMBER(population, genes)`.
 * The member is a number, an array of numbers or a pointer to them.
 */
#define FITCL_MEMBER(structs, member)                                                              \
    fitcl_array_of_members(FITCL_DESCRIBE(&(structs)[0].member, FITCL_TAKES_POINTERS,              \
                                          __builtin_object_size(&(structs)[0].member, 0)),         \
                           sizeof(structs)[0])

/** Sets the `type` and the `values` of a fitcl_argument from an array of numbers. */
#define FITCL_VALUES(array)                                                                        \
    .type = FITCL_DESCRIBE(array, 0, SIZE_MAX).type, .values = FITCL_START(array)

/** @cond The rest serves the macros above and FITCL_DATA_SET(). */
#define FITCL_TAKES_POINTERS 1
#define FITCL_TAKES_STRUCTS 2
#define FITCL_UNTYPED "fitcl cannot pass an array of this type; its numbers need a standard type"

static inline fitcl_array fitcl_array_of_members(fitcl_array members, size_t stride)
{
    members.stride = stride;
    members.is_member = true;
    return members;
}

#if defined __cplusplus && __cplusplus < 202002L
/* Compilers default to an older standard, so only a use of the macros fails. */
#define FITCL_START(array) (array)
#define FITCL_DESCRIBE(array, takes, bytes) fitcl_typed_arrays_need_cpp20
#elif defined __cplusplus
extern "C++" {
#include <type_traits>

template <typename A> constexpr auto fitcl_start_of(A &&array)
{
    if constexpr (requires { array.data(); })
        return array.data();
    else
        return array;
}

/* An array of one element may be the start of a longer one, at the end of a struct. */
template <typename A> size_t fitcl_bytes_of(const A &array, size_t otherwise)
{
    if constexpr (requires { array.data(), array.size(); })
        return array.size() * sizeof *array.data();
    else if constexpr (std::extent_v<A> > 1)
        return sizeof array;
    else
        return otherwise;
}

/* Of the containers, only one like std::array has its elements inside it. */
template <typename T> constexpr bool fitcl_is_boxed_array()
{
    if constexpr (requires(T box) { box.fill(*box.data()); })
        return std::is_aggregate_v<T>;
    else
        return false;
}

template <int takes, typename T> constexpr void fitcl_describe_elements(fitcl_array &array)
{
    using plain = std::remove_cv_t<T>;
    array.is_read_only |= std::is_const_v<T> || std::is_same_v<plain, bool>;
    if constexpr (std::is_array_v<T>) {
        array.rank++;
        fitcl_describe_elements<takes, std::remove_extent_t<T>>(array);
    } else if constexpr (fitcl_is_boxed_array<plain>()) {
        fitcl_describe_elements<takes, typename T::value_type[1]>(array);
    } else if constexpr (std::is_enum_v<T>) {
        fitcl_describe_elements<takes, std::underlying_type_t<plain>>(array);
    } else if constexpr (std::is_same_v<plain, bool>) {
        array.type = FITCL_U8;
    } else if constexpr (requires(T * element) { fitcl_type_of(element); }) {
        array.type = fitcl_type_of(static_cast<T *>(nullptr));
    } else {
        static_assert((takes & FITCL_TAKES_STRUCTS) && std::is_class_v<T> &&
                          std::is_trivially_copyable_v<T>,
                      FITCL_UNTYPED);
        array.type = FITCL_STRUCTS;
    }
}

template <int takes, typename A> fitcl_array fitcl_describe(A &&given, size_t bytes)
{
    const auto first = fitcl_start_of(given);
    using item = std::remove_pointer_t<decltype(first)>;
    constexpr bool is_indirect = (takes & FITCL_TAKES_POINTERS) && std::is_pointer_v<item>;
    fitcl_array array{};
    array.first = first;
    array.bytes = fitcl_bytes_of(given, bytes);
    array.stride = array.item_bytes = sizeof(item);
    array.is_indirect = is_indirect;
    fitcl_describe_elements<takes,
                            std::conditional_t<is_indirect, std::remove_pointer_t<item>, item>>(
        array);
    return array;
}
}
#define FITCL_START(array) fitcl_start_of(array)
#define FITCL_DESCRIBE(array, takes, bytes) fitcl_describe<(takes)>((array), (bytes))
#else
/* NOLINTBEGIN(bugprone-macro-parentheses): these take types */
#define FITCL_START(array) (array)
#define FITCL_IS_ARRAY(T) (!__builtin_types_compatible_p(T, __typeof__((void)0, *(T *)0)))
#define FITCL_IS_LIKE(T, other) (__builtin_classify_type(*(T *)0) == __builtin_classify_type(other))
/* What T holds or points to if `condition` is true, and otherwise T. */
#define FITCL_INSIDE(T, condition) __typeof__(*__builtin_choose_expr(condition, *(T *)0, (T *)0))
#define FITCL_DESCRIBE(array, takes, bytes)                                                          \
    __extension__({                                                                                  \
        typedef __typeof__(*(array)) fitcl_item_;                                                    \
        enum {                                                                                       \
            fitcl_is_indirect_ = ((takes)&FITCL_TAKES_POINTERS) &&                                   \
                                 FITCL_IS_LIKE(fitcl_item_, "") && !FITCL_IS_ARRAY(fitcl_item_)      \
        };                                                                                           \
        typedef FITCL_INSIDE(fitcl_item_, fitcl_is_indirect_ != 0) fitcl_0_;                         \
        typedef FITCL_INSIDE(fitcl_0_, FITCL_IS_ARRAY(fitcl_0_)) fitcl_1_;                           \
        typedef FITCL_INSIDE(fitcl_1_, FITCL_IS_ARRAY(fitcl_1_)) fitcl_2_;                           \
        typedef FITCL_INSIDE(fitcl_2_, FITCL_IS_ARRAY(fitcl_2_)) fitcl_3_;                           \
        typedef FITCL_INSIDE(fitcl_3_, FITCL_IS_ARRAY(fitcl_3_)) fitcl_4_;                           \
        typedef FITCL_INSIDE(fitcl_4_, FITCL_IS_ARRAY(fitcl_4_)) fitcl_5_;                           \
        enum {                                                                                       \
            fitcl_type_ = _Generic(*(fitcl_5_ *)0 FITCL_EACH_C_TYPE(FITCL_TYPE_CASE), bool           \
                                   : FITCL_U8, default                                               \
                                   : FITCL_STRUCTS)                                                  \
        };                                                                                           \
        _Static_assert(                                                                              \
            (int)fitcl_type_ != FITCL_STRUCTS ||                                                     \
                (((takes)&FITCL_TAKES_STRUCTS) && FITCL_IS_LIKE(fitcl_5_, *(fitcl_array *)0)),       \
            FITCL_UNTYPED);                                                                          \
        (fitcl_array){(array),                                                                     \
                      (bytes),                                                                     \
                      sizeof(fitcl_item_),                                                         \
                      sizeof(fitcl_item_),                                                         \
                      (fitcl_type)fitcl_type_,                                                     \
                      FITCL_IS_ARRAY(fitcl_0_) + FITCL_IS_ARRAY(fitcl_1_) +                        \
                          FITCL_IS_ARRAY(fitcl_2_) + FITCL_IS_ARRAY(fitcl_3_) +                    \
                          FITCL_IS_ARRAY(fitcl_4_),                                                \
                      false,                                                                       \
                      fitcl_is_indirect_,                                                          \
                      _Generic((fitcl_5_ *)0, const fitcl_5_ *: true, default: false) ||           \
                          __builtin_types_compatible_p(fitcl_5_, bool)}; \
    })
/* NOLINTEND(bugprone-macro-parentheses) */
#endif
/** @endcond */

#endif

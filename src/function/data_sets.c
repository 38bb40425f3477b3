#include "function/data_sets.h"

#include "base/checked.h"
#include "base/element.h"
#include "base/error.h"
#include "base/text.h"
#include "base/versioned.h"

#include <string.h>

static fitcl_status check_set(const fitcl_data_set *sets, size_t index, fitcl_error *error)
{
    const fitcl_data_set *set = &sets[index];
    if (!fitcl_is_identifier(set->name))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "data set %zu: its name \"%s\" must be an identifier, as in NAME_rows",
                          index, set->name ? set->name : "");
    for (size_t i = 0; i < index; i++)
        if (strcmp(sets[i].name, set->name) == 0)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "two data sets are named %s", set->name);
    if (!set->values || !set->rows || (set->type && !fitcl_type_bytes(set->type, 1)))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "data set %s needs values of a known type, and at least one row, but no "
                          "more than its array holds",
                          set->name);
    if (fitcl_saturating_multiply(set->rows, set->columns) > INT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "data set %s: an int must reach every value, so the limit is %d",
                          set->name, INT32_MAX);
    return FITCL_OK;
}

fitcl_status fitcl_data_sets_read(fitcl_data_set *sets, bool *has_structs, fitcl_data_sets given,
                                  fitcl_arena *arena, fitcl_error *error)
{
    if (given.count > MOST_DATA_SETS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a fitness function is limited to %d data sets",
                          MOST_DATA_SETS);
    for (size_t i = 0; i < given.count; i++) {
        fitcl_data_set *set = &sets[i];
        fitcl_status status = FITCL_ITEM_READ(set, given, i, "data set", error);
        if (status)
            return status;
        set->columns = fitcl_max(set->columns, 1);
        has_structs[i] = set->type == FITCL_STRUCTS;
        set->type = has_structs[i] ? FITCL_U8 : set->type;
        if ((status = check_set(sets, i, error)))
            return status;
        if (!(set->name = fitcl_arena_string(arena, set->name)))
            return fitcl_fail_memory(error);
    }
    return FITCL_OK;
}

/* False where `type` cannot hold the value: exactly for integers, at all for reals. */
static bool convert_value(const fitcl_data_set *set, size_t index, fitcl_type type,
                          void *destination)
{
    if (set->type >= FITCL_I64 && set->type != FITCL_BIT && type >= FITCL_I64) {
        int64_t bits = ((const int64_t *)set->values)[index];
        memcpy(destination, &bits, sizeof bits);
        return bits >= 0;
    }
    return fitcl_element_store(type, destination, 0,
                               fitcl_element_value(set->type, set->values, index));
}

static fitcl_status convert_set(fitcl_data_set *set, bool has_structs, fitcl_type type,
                                fitcl_arena *arena, fitcl_error *error)
{
    if (has_structs)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "data set %s holds structs, but the function takes it as %s", set->name,
                          fitcl_type_name(type));
    size_t count = set->rows * set->columns, size = fitcl_type_bytes(type, 1);
    char *converted = fitcl_arena_allocate(arena, count, size);
    if (!converted)
        return fitcl_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!convert_value(set, i, type, converted + i * size))
            return fitcl_fail(
                error, FITCL_ERROR_INVALID,
                "data set %s, row %zu, column %zu (from 1): its type in the function, %s, "
                "cannot hold %.15g",
                set->name, i / set->columns + 1, i % set->columns + 1, fitcl_type_kernel_name(type),
                fitcl_element_value(set->type, set->values, i));
    set->values = converted;
    set->type = type;
    return FITCL_OK;
}

fitcl_status fitcl_data_sets_keep(fitcl_data_set *sets, const function_interface *interface,
                                  fitcl_arena *arena, fitcl_error *error)
{
    for (size_t i = 0; i < interface->data_count; i++) {
        size_t count = sets[i].rows * sets[i].columns;
        fitcl_type type = sets[i].type ? sets[i].type : interface->data[i].assumed;
        sets[i].values =
            count <= MOST_KNOWN_VALUES
                ? fitcl_arena_copy(arena, sets[i].values, fitcl_type_bytes(type, count))
                : NULL;
    }
    return arena->failed ? fitcl_fail_memory(error) : FITCL_OK;
}

fitcl_status fitcl_data_sets_convert(fitcl_data_set *sets, const bool *has_structs,
                                     const function_interface *interface, fitcl_arena *arena,
                                     fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < interface->data_count && !status; i++) {
        fitcl_type wanted = interface->data[i].element;
        if (!sets[i].type)
            sets[i].type = interface->data[i].assumed;
        if (sets[i].type != wanted)
            status = convert_set(&sets[i], has_structs[i], wanted, arena, error);
        const char *parameter = interface->data[i].name;
        if (status == FITCL_ERROR_INVALID && strcmp(parameter, sets[i].name) != 0)
            fitcl_error_prefix(
                error, "by its position, %s goes to the parameter %s: ", sets[i].name, parameter);
    }
    return status;
}

fitcl_status fitcl_evaluator_set_typed_data(fitcl_evaluator *evaluator, fitcl_data_sets data,
                                            fitcl_error *error)
{
    fitcl_data_set sets[MOST_DATA_SETS];
    bool has_structs[MOST_DATA_SETS];
    fitcl_arena arena = {0};
    fitcl_status status = fitcl_data_sets_read(sets, has_structs, data, &arena, error);
    for (size_t i = 0; i < data.count && !status; i++) {
        /* Setting the data explains a name that has no type. */
        const fitcl_type wanted = fitcl_evaluator_data_type(evaluator, sets[i].name);
        sets[i].type = sets[i].type ? sets[i].type : wanted;
        if (wanted == FITCL_BIT && sets[i].type != FITCL_U32 && sets[i].type != FITCL_BIT)
            status = fitcl_fail(error, FITCL_ERROR_INVALID,
                                "the bits of %s must come in words of uint32", sets[i].name);
        else if (wanted && wanted != FITCL_BIT && sets[i].type != wanted)
            status = convert_set(&sets[i], has_structs[i], wanted, &arena, error);
    }
    for (size_t i = 0; i < data.count && !status; i++)
        status = fitcl_evaluator_set_data(
            evaluator, sets[i].name, sets[i].values,
            fitcl_type_bytes(sets[i].type, sets[i].rows * sets[i].columns), error);
    fitcl_arena_free(&arena);
    return status;
}

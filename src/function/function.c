/* A fitness function is a descriptor whose stages are made for each device. */
#include "base/checked.h"
#include "base/error.h"
#include "base/type.h"
#include "base/versioned.h"
#include "function/advice.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GENES = 1 << 28 };

static fitcl_status read_function(fitcl_function *function, const fitcl_function *given,
                                  fitcl_error *error)
{
    fitcl_status status = FITCL_STRUCT_READ(function, given, "function", error);
    if (status)
        return status;
    function->gene_type = function->gene_type ? function->gene_type : FITCL_F32;
    if (!function->precision)
        function->precision = function->gene_type == FITCL_F64 ? FITCL_F64 : FITCL_F32;
    size_t lanes = function->lanes;
    if (!fitcl_type_bytes(function->gene_type, 1))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the function's `gene_type` is not a type");
    if (!fitcl_type_is_real(function->precision))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the function's `precision` must be FITCL_F32 or FITCL_F64");
    if (!function->genes)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the function needs `genes`: the length of a genome");
    if (function->genes > MOST_GENES)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a fitness function is limited to %d genes",
                          MOST_GENES);
    if ((lanes & (lanes - 1)) || lanes == 2 || lanes > MOST_LANES)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the function's `lanes` must be 1, or a power of two from 4 to %d",
                          MOST_LANES);
    return FITCL_OK;
}

static fitcl_logger logger_of(const fitcl_options *given)
{
    fitcl_options options;
    return FITCL_STRUCT_READ(&options, given, "options", NULL)
               ? (fitcl_logger){0}
               : (fitcl_logger){options.log, options.user};
}

static void release(void *user)
{
    fitcl_translation_free(user);
    free(user);
}

fitcl_evaluator *fitcl_evaluator_from_function(const fitcl_options *options,
                                               const fitcl_function *function, fitcl_error *error)
{
    fitcl_function given;
    if (read_function(&given, function, error))
        return NULL;
    translation *translated = calloc(1, sizeof *translated);
    if (!translated) {
        fitcl_fail_memory(error);
        return NULL;
    }
    /* The devices keep the data, so the converted copies can go once they are loaded. */
    fitcl_arena converted = {0};
    fitcl_evaluator *evaluator = NULL;
    if (fitcl_translate(translated, &given, &converted, error)) {
        release(translated);
    } else {
        const fitcl_logger logger = logger_of(options);
        fitcl_warn_of_slips(translated, &logger);
        /* The name and the source tell the tuner which function this is. */
        evaluator = fitcl_evaluator_create(
            options,
            FITCL_DESCRIPTOR(.name = fitcl_type_name(given.precision),
                             .source = translated->as_written[0].data, .gene_type = given.gene_type,
                             .genes = given.genes, .specialize = fitcl_function_specialize,
                             .user = translated, .release = release),
            error);
        if (evaluator)
            fitcl_note_slow_form(translated, evaluator, &logger);
        else
            fitcl_add_build_hint(error);
    }
    fitcl_arena_free(&converted);
    return evaluator;
}

/* A fitness function is a descriptor whose stages are made for each device. */
#include "base/checked.h"
#include "base/error.h"
#include "base/type.h"
#include "base/versioned.h"
#include "evaluator/delegate.h"
#include "function/advice.h"
#include "function/faults.h"
#include "native/native.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GENES = 1 << 28 };

fitcl_status fitcl_function_read(fitcl_function *function, const fitcl_function *given,
                                 fitcl_error *error)
{
    fitcl_status status = FITCL_STRUCT_READ(function, given, "function", error);
    if (status)
        return status;
    size_t lanes = function->lanes;
    if (function->gene_type && !fitcl_type_bytes(function->gene_type, 1))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the function's `gene_type` is not a type");
    if (function->precision && !fitcl_type_is_real(function->precision))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the function's `precision` must be FITCL_F32 or FITCL_F64");
    if (function->entry && !fitcl_is_identifier(function->entry))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the function's `entry` must be the name of a function");
    if (function->setup && !fitcl_is_identifier(function->setup))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the setup must be the name of a function, not \"%s\"", function->setup);
    if (function->genes > MOST_GENES)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a fitness function is limited to %d genes",
                          MOST_GENES);
    if ((lanes & (lanes - 1)) || lanes > MOST_LANES)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the function's `lanes` must be a power of two up to %d", MOST_LANES);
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

static fitcl_status run_setup(const fitcl_options *options, fitcl_function function,
                              packed_state *state, fitcl_error *error)
{
    translation *translated = calloc(1, sizeof *translated);
    if (!translated)
        return fitcl_fail_memory(error);
    const fitcl_logger logger = logger_of(options);
    function.state = NULL;
    fitcl_status status = fitcl_translate_signature(translated, &function, error);
    if (!status)
        status = fitcl_run_setup(&translated->variants->request, translated->interface,
                                 function.setup, &logger, state, error);
    release(translated);
    return status;
}

static fitcl_status read_whole_function(fitcl_function *function, const fitcl_function *given,
                                        fitcl_error *error)
{
    fitcl_status status = fitcl_function_read(function, given, error);
    return status || function->genes
               ? status
               : fitcl_fail(error, FITCL_ERROR_INVALID,
                            "the function needs `genes`: the length of a genome");
}

fitcl_status fitcl_function_run_setup(const fitcl_options *options, const fitcl_function *function,
                                      void **state, size_t *state_bytes, fitcl_error *error)
{
    fitcl_function given;
    fitcl_status status = read_whole_function(&given, function, error);
    if (status)
        return status;
    if (!given.setup || !state || !state_bytes)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "running a setup needs the function's `setup`, and places for the state "
                          "and its size");
    packed_state made = {0};
    if (!(status = run_setup(options, given, &made, error))) {
        *state = made.bytes;
        *state_bytes = made.size;
    }
    return status;
}

fitcl_status fitcl_function_complete(fitcl_function *function, const fitcl_function *given,
                                     const fitcl_options *options, void **state, fitcl_error *error)
{
    fitcl_status status = read_whole_function(function, given, error);
    function->struct_size = sizeof *function;
    if (status || !function->setup || function->state)
        return status;
    status = fitcl_function_run_setup(options, function, state, &function->state_bytes, error);
    function->state = *state;
    return status;
}

static fitcl_evaluator *create_evaluator(const fitcl_options *options, fitcl_function given,
                                         fitcl_error *error)
{
    translation *translated = calloc(1, sizeof *translated);
    if (!translated) {
        fitcl_fail_memory(error);
        return NULL;
    }
    /* The devices keep the data, so the converted copies can go once they are loaded. */
    fitcl_arena converted = {0};
    fitcl_evaluator *evaluator = NULL;
    fitcl_options chosen;
    translated->rejects = !FITCL_STRUCT_READ(&chosen, options, "options", NULL) &&
                          chosen.faults == FITCL_FAULTS_REPLACE;
    if (fitcl_translate(translated, &given, &converted, error) ||
        (translated->rejects && fitcl_take_fault_score(translated, chosen.fault_score, error))) {
        release(translated);
    } else {
        const fitcl_logger logger = logger_of(options);
        fitcl_warn_of_slips(translated, &logger);
        /* The name and the source tell the tuner and other ranks which function this is. */
        const function_interface *interface = translated->interface;
        char name[192];
        snprintf(name, sizeof name, "%s%s%.80s%s%s%s", fitcl_type_name(interface->precision),
                 given.entry ? " " : "", given.entry ? given.entry : "",
                 given.unchecked ? " unchecked" : "", translated->rejects ? " or " : "",
                 translated->fault_score);
        if (given.state)
            snprintf(name + strlen(name), sizeof name - strlen(name), " from %016" PRIx64,
                     translated->state_hash);
        evaluator = fitcl_evaluator_create(
            options,
            FITCL_DESCRIPTOR(.name = name, .source = translated->variants->source.data,
                             .gene_type = interface->gene_type, .genes = given.genes,
                             .specialize = fitcl_function_specialize, .user = translated,
                             .release = release),
            error);
        if (evaluator) {
            fitcl_vouch_for_data(evaluator);
            fitcl_note_forms(translated, evaluator, &logger);
        } else {
            fitcl_add_build_hint(error);
        }
    }
    fitcl_arena_free(&converted);
    return evaluator;
}

fitcl_evaluator *fitcl_evaluator_from_function(const fitcl_options *options,
                                               const fitcl_function *function, fitcl_error *error)
{
    fitcl_function whole;
    void *state = NULL;
    fitcl_evaluator *evaluator = fitcl_function_complete(&whole, function, options, &state, error)
                                     ? NULL
                                     : create_evaluator(options, whole, error);
    free(state);
    return evaluator;
}

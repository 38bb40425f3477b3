/* Which form a function takes on a CPU. All give the same bits, so only speed decides. */
#include "base/checked.h"
#include "function/layout.h"
#include "pipeline/stage.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    INTERLEAVED = 2,
    MOST_INTERLEAVED_BULK = 10000, /* that form has no routines */
    MOST_SCRATCH = 256 << 20,      /* for each core */
};

static const char *const ways[] = {[FORM_SINGLE] = "one individual at a time",
                                   [FORM_INTERLEAVED] = "two individuals interleaved as scalars",
                                   [FORM_LANES] = "an individual in each vector lane"};

void fitcl_give_reason(function_layout *layout, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(layout->reason, sizeof layout->reason, format, values);
    va_end(values);
}

size_t fitcl_individuals_in(const function_traits *traits, size_t bytes, size_t beside_each)
{
    return (bytes - fitcl_min(bytes, traits->shared_bytes)) /
           fitcl_max(traits->lane_bytes + beside_each, 1);
}

size_t fitcl_bytes_beside_arrays(const translation *function)
{
    const function_interface *interface = function->interface;
    return fitcl_type_bytes(interface->score_type, 4 * interface->columns) + WINDOW_BYTES;
}

size_t fitcl_individuals_on_stack(const translation *function)
{
    return fitcl_individuals_in(&function->variants->compiled.traits, STACK_BUDGET,
                                fitcl_bytes_beside_arrays(function));
}

size_t fitcl_individuals_with_scratch(const translation *function, const fitcl_target *target)
{
    uint64_t limit = fitcl_target_memory_limit(target);
    return fitcl_max(fitcl_individuals_on_stack(function),
                     fitcl_individuals_in(&function->variants->compiled.traits,
                                          limit ? fitcl_min(limit / 4, MOST_SCRATCH) : MOST_SCRATCH,
                                          0));
}

static bool blame(function_layout *layout, const source_place *place, const char *reason)
{
    if (place)
        fitcl_give_reason(layout, "%.200s:%u: %s", place->file, place->line, reason);
    else
        fitcl_give_reason(layout, "%s", reason);
    return true;
}

/* Whether individuals cannot share a work-item. If so, it gives the reason. */
static bool has_obstacle(function_layout *layout, const translation *function, fitcl_target *target,
                         size_t most_lanes)
{
    const compilation *compiled = &function->variants->compiled;
    const function_traits *traits = &compiled->traits;
    if (compiled->as_written[0])
        return blame(layout, NULL, compiled->as_written);
    if (layout->form.is_unoptimised)
        return blame(layout, traits->grows_long,
                     "from here on the function is too long for vectors, and in all too long to "
                     "optimise, so it runs several times slower than C; put "
                     "repeated code into a loop or a function");
    if (function->wanted_lanes == 1)
        return blame(layout, NULL, "one lane was asked for");
    if (most_lanes == 1 || !fitcl_target_device(target)->fp64)
        return blame(layout, NULL, "the device's compiler does not take the vector form");
    const source_place *output = most_lanes == INTERLEAVED ? traits->prints : traits->prints_freely;
    if (output)
        return blame(layout, output, "the function calls printf, whose output would be mixed up");
    if (fitcl_individuals_with_scratch(function, target) < fitcl_min(most_lanes, FEWEST_LANES))
        return blame(layout, traits->largest_array,
                     "the arrays, of which this is the largest, are too large to hold for several "
                     "individuals");
    if (most_lanes == INTERLEAVED && traits->inlined_bulk > MOST_INTERLEAVED_BULK)
        return blame(layout, NULL, "the function is too long to interleave");
    return traits->bulk > MOST_VECTOR_BULK &&
           blame(layout, traits->grows_long,
                 "from here on the function is too long for vectors; put repeated code into a loop "
                 "or a function");
}

/* The model may be wrong by this factor either way, so closer calls are timed. */
static const double DOUBT = 3;

static form_kind choose_by_cost(function_layout *layout, const compilation *compiled,
                                fitcl_target *target)
{
    static const int64_t forms[] = {FORM_LANES, FORM_SINGLE, FORM_INTERLEAVED};
    const function_traits *traits = &compiled->traits;
    const vector_gain estimate = fitcl_compilation_gain(compiled, layout->form.vector_bytes);
    double gain = estimate.factor;
    bool may_interleave = traits->inlined_bulk <= MOST_INTERLEAVED_BULK && !traits->prints;
    size_t count = FITCL_COUNT_OF(forms) - !may_interleave;
    /* Individuals that take branches of their own seldom gain from each other. */
    form_kind scalar = traits->diverges || !may_interleave ? FORM_SINGLE : FORM_INTERLEAVED;
    form_kind preferred = gain >= 1 ? FORM_LANES : scalar;
    form_kind kind = (form_kind)fitcl_target_choose(target, "form", preferred, forms, count);
    fitcl_target_note_plainest(target, "form", FORM_SINGLE);
    const char *hindrance = traits->diverges   ? (traits->looks_up ? "masks and lookups" : "masks")
                            : traits->looks_up ? "lookups"
                                               : "operations lane by lane";
    /* A rival would print the warnings again. */
    bool is_close = gain < DOUBT && gain > 1 / DOUBT && !traits->prints;
    for (size_t i = 0; is_close && i < count; i++)
        if (forms[i] != preferred)
            fitcl_target_doubt(target, "form", forms[i]);
    char place[240] = "";
    if (kind != FORM_LANES && estimate.hindered)
        snprintf(place, sizeof place, ", above all at %.200s:%u", estimate.hindered->file,
                 estimate.hindered->line);
    fitcl_give_reason(
        layout, "%s%s: with their %s%s, vectors are estimated at %d%% of the speed of scalars%s",
        ways[kind], kind == preferred ? "" : TIMED_AS_FASTER, hindrance, place, (int)(100 * gain),
        is_close && kind == preferred ? LEFT_TO_TIMING : "");
    return kind;
}

void fitcl_choose_form(function_layout *layout, const translation *function, fitcl_target *target,
                       size_t most_lanes)
{
    if (has_obstacle(layout, function, target, most_lanes))
        return;
    const compilation *compiled = &function->variants->compiled;
    const function_traits *traits = &compiled->traits;
    form_kind kind = most_lanes == INTERLEAVED ? FORM_INTERLEAVED : FORM_LANES;
    fitcl_give_reason(layout, "%s", ways[kind]);
    if (!function->wanted_lanes && (traits->diverges || traits->looks_up || traits->works_by_lane))
        kind = choose_by_cost(layout, compiled, target);
    layout->form.kind = kind;
    layout->form.individuals = kind == FORM_INTERLEAVED ? INTERLEAVED : 1;
}

/* Which form a function takes on a CPU. All give the same bits, so only speed decides. */
#include "base/checked.h"
#include "function/layout.h"
#include "pipeline/stage.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    INTERLEAVED = 2,
    MOST_SCRATCH = 256 << 20, /* for each core */
    MOST_SHARED_BULK = 10000, /* a device's compiler takes too long for more, but for one scalar */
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

size_t fitcl_individuals_with_scratch(const function_traits *traits, const fitcl_target *target)
{
    size_t limit = fitcl_target_memory_limit(target) / 4;
    return fitcl_individuals_in(
        traits, limit ? fitcl_max(fitcl_min(limit, MOST_SCRATCH), STACK_BUDGET) : MOST_SCRATCH, 0);
}

/* NULL where several individuals can share a work-item. */
static const char *obstacle(const function_layout *layout, const translation *function,
                            fitcl_target *target, size_t most_lanes)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    const compilation *compiled = &function->variants->compiled;
    if (compiled->as_written[0])
        return compiled->as_written;
    if (layout->form.is_unoptimised)
        return "the function is too long to optimise, and runs several times slower than C; put "
               "repeated code into a loop";
    if (function->wanted_lanes == 1)
        return "one lane was asked for";
    if (most_lanes == 1 || !device->fp64)
        return "the device's compiler does not take the vector form";
    if (compiled->traits.prints)
        return "the function calls printf, whose output would be mixed up";
    if (fitcl_individuals_with_scratch(&compiled->traits, target) <
        fitcl_min(most_lanes, FEWEST_LANES))
        return "the private arrays are too large to hold for several individuals";
    return compiled->traits.bulk > MOST_SHARED_BULK
               ? "the function is too long to compile for vectors"
               : NULL;
}

/* The model may be wrong by this factor either way, so closer calls are timed. */
static const double DOUBT = 3;

static form_kind choose_by_cost(function_layout *layout, const compilation *compiled,
                                fitcl_target *target)
{
    static const int64_t forms[] = {FORM_LANES, FORM_INTERLEAVED, FORM_SINGLE};
    const function_traits *traits = &compiled->traits;
    double gain = fitcl_compilation_gain(compiled, layout->form.vector_bytes);
    /* Individuals that take branches of their own seldom gain from each other. */
    form_kind scalar = traits->diverges ? FORM_SINGLE : FORM_INTERLEAVED;
    form_kind preferred = gain >= 1 ? FORM_LANES : scalar;
    form_kind kind =
        (form_kind)fitcl_target_choose(target, "form", preferred, forms, FITCL_COUNT_OF(forms));
    fitcl_target_note_plainest(target, "form", FORM_SINGLE);
    const char *hindrance = traits->diverges   ? (traits->looks_up ? "masks and lookups" : "masks")
                            : traits->looks_up ? "lookups"
                                               : "operations lane by lane";
    bool is_close = gain < DOUBT && gain > 1 / DOUBT;
    for (size_t i = 0; is_close && i < FITCL_COUNT_OF(forms); i++)
        if (forms[i] != preferred)
            fitcl_target_doubt(target, "form", forms[i]);
    fitcl_give_reason(
        layout, "%s%s: with their %s, vectors are estimated at %d%% of the speed of scalars%s",
        ways[kind], kind == preferred ? "" : ", which was timed as faster", hindrance,
        (int)(100 * gain),
        is_close && kind == preferred ? "; so close a call is settled by timing" : "");
    return kind;
}

void fitcl_choose_form(function_layout *layout, const translation *function, fitcl_target *target,
                       size_t most_lanes)
{
    const char *why_not = obstacle(layout, function, target, most_lanes);
    if (why_not) {
        fitcl_give_reason(layout, "%s", why_not);
        return;
    }
    const compilation *compiled = &function->variants->compiled;
    const function_traits *traits = &compiled->traits;
    form_kind kind = most_lanes == INTERLEAVED ? FORM_INTERLEAVED : FORM_LANES;
    fitcl_give_reason(layout, "%s", ways[kind]);
    if (!function->wanted_lanes && (traits->diverges || traits->looks_up || traits->works_by_lane))
        kind = choose_by_cost(layout, compiled, target);
    layout->form.kind = kind;
    layout->form.individuals = kind == FORM_INTERLEAVED ? INTERLEAVED : 1;
}

/* A layout in words. */
#include "base/checked.h"
#include "function/layout.h"
#include "pipeline/stage.h"

static const char *const load_names[] = {
    [LOAD_DIRECT] = "direct", [LOAD_WHOLE] = "whole",     [LOAD_WINDOW] = "window",
    [LOAD_TILE] = "tile",     [LOAD_SEVERAL] = "several", [LOAD_WALK] = "walk"};

static const char *const form_names[] = {
    [FORM_SINGLE] = "single", [FORM_INTERLEAVED] = "interleaved", [FORM_LANES] = "lanes"};

static const char *const lookup_names[] = {
    [LOOKUPS_IN_PLACE] = "in_place", [LOOKUPS_TABLES] = "tables", [LOOKUPS_LOCAL] = "local"};

static const char *const guard_names[] = {"leave", "clamp"};

/* NULL where the planner chooses the group. */
static const char *group_reason(const function_layout *layout, bool on_gpu)
{
    if (!layout->group)
        return NULL;
    if (on_gpu)
        return layout->rows ? "A group shares out the rows for one individual."
               : layout->form.kind == FORM_TEAM
                   ? "A group is the team of one individual."
                   : "The genes or arrays of a group lie side by side.";
    if (layout->form.kind == FORM_LANES)
        return "One work-item fills the vector lanes, so a larger group would only take more "
               "stack.";
    if (layout->rows)
        return "One work-item has a whole block of rows, which repays the start of a group.";
    return layout->group > 1 ? "A few individuals together repay the start of a group."
                             : "The private arrays of a larger group might not fit on one stack.";
}

void fitcl_explain_layout(const function_layout *layout, fitcl_target *target)
{
    fitcl_target_explain(target, layout->form.individuals, layout->reason);
    fitcl_target_explain_group(target, "fit_score",
                               group_reason(layout, fitcl_target_device(target)->gpu_variant));
    fitcl_target_name_values(target, "loads", load_names, FITCL_COUNT_OF(load_names));
    fitcl_target_add_notes(target, layout->loops.data);
    fitcl_target_name_values(target, "lookups", lookup_names, FITCL_COUNT_OF(lookup_names));
    fitcl_target_name_values(target, "guards", guard_names, FITCL_COUNT_OF(guard_names));
    fitcl_target_name_values(target, "form", form_names, FITCL_COUNT_OF(form_names));
}

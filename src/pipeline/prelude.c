/* The compile-time constants that kernels get from the engine. */
#include "pipeline/target.h"

#include "base/checked.h"

#include <string.h>

static void define_shapes(const fitcl_stage *stage, fitcl_text *prelude)
{
    for (size_t i = 0; i < stage->arguments.count; i++) {
        const fitcl_argument *argument = &stage->arguments.items[i];
        const char *name = argument->buffer ? argument->buffer : argument->name;
        if (argument->rows && fitcl_is_identifier(name))
            fitcl_text_printf(prelude, "#define %s_rows %zu\n#define %s_cols %zu\n", name,
                              argument->rows, name, fitcl_max(argument->columns, 1));
    }
}

static void define_tile(fitcl_tile tile, fitcl_text *prelude)
{
    const fitcl_grid *interior = &tile.interior;
    fitcl_text_printf(prelude, "#define FIT_TILE_RANK %u\n#define FIT_HALO %zu\n", interior->rank,
                      tile.halo);
    for (unsigned axis = 0; axis < 3; axis++)
        fitcl_text_printf(prelude, "#define FIT_TILE_%c %zu\n", "XYZ"[axis],
                          axis < interior -> rank ? interior -> size[axis] : 1);
}

/* Stages may share a source, all of which must compile for each: so each sees the others' too. */
void fitcl_stage_prelude(const fitcl_target *target, const fitcl_stage *stage, fitcl_text *prelude)
{
    const fitcl_descriptor *descriptor = target->pipeline->descriptor;
    if (!descriptor->ragged)
        fitcl_text_printf(prelude, "#define FIT_GENES %zu\n", descriptor->genes);
    fitcl_tile tile = stage->work->tile;
    for (size_t i = 0; i < target->stages.count; i++) {
        const fitcl_stage *other = &target->stages.items[i];
        define_shapes(other, prelude);
        if (!tile.interior.rank)
            tile = other->work->tile;
    }
    if (tile.interior.rank)
        define_tile(tile, prelude);
}

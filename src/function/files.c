/* The files of a fitness function, in the order of their numbers. */
#include "base/error.h"
#include "base/versioned.h"
#include "function/translation.h"

#include <string.h>

static fitcl_status add_file(translation *self, source_file added, fitcl_error *error)
{
    const char *ending = added.path ? strrchr(added.path, '.') : NULL;
    if (ending && fitcl_token_among(&(token){.text = ending}, ".cpp .cc .cxx .c++ .hpp"))
        return fitcl_fail(error, FITCL_ERROR_BUILD,
                          "%s is named as C++, " ONLY_C ", or rename this one if it is plain C",
                          added.path);
    added.path = fitcl_arena_string(&self->arena, added.path);
    self->files[self->file_count++] = added;
    return self->arena.failed ? fitcl_fail_memory(error) : FITCL_OK;
}

fitcl_status fitcl_list_files(translation *self, const fitcl_function *function, fitcl_error *error)
{
    const fitcl_strings paths = function->paths, sources = function->sources;
    bool has_first = function->source || function->path || !paths.count;
    if (paths.count > (size_t)MOST_FILES - has_first)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a fitness function is limited to %d files",
                          MOST_FILES);
    if (sources.count && sources.count != paths.count)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the function has %zu `sources` for %zu `paths`", sources.count,
                          paths.count);
    if (!(self->files = fitcl_arena_allocate(&self->arena, paths.count + 1, sizeof *self->files)))
        return fitcl_fail_memory(error);
    fitcl_status status =
        has_first ? add_file(self, (source_file){function->path, function->source}, error)
                  : FITCL_OK;
    for (size_t i = 0; !status && i < paths.count; i++) {
        source_file file = {0};
        if ((status = FITCL_ITEM_READ(&file.path, paths, i, "path", error)) ||
            (sources.count &&
             (status = FITCL_ITEM_READ(&file.source, sources, i, "source", error))))
            return status;
        status = file.path ? add_file(self, file, error)
                           : fitcl_fail(error, FITCL_ERROR_INVALID,
                                        "item %zu of the function's `paths` is NULL", i);
    }
    return status;
}

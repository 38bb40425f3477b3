#include "descriptor/copy.h"

#include "base/checked.h"
#include "base/versioned.h"
#include "descriptor/argument.h"
#include "descriptor/operation.h"

enum { LONGEST_LIST = 1024, MOST_GENES = INT32_MAX };

typedef fitcl_status (*item_copier)(const fitcl_copier *copier, void *item);

typedef struct any_list {
    const void *items;
    size_t count, stride;
} any_list;

static fitcl_status finish(const fitcl_copier *copier)
{
    return copier->arena->failed ? fitcl_fail_memory(copier->error) : FITCL_OK;
}

static void copy_string(const fitcl_copier *copier, const char **string)
{
    *string = fitcl_arena_string(copier->arena, *string);
}

/* Returns the new items, each `size` long, or sets `*status`. */
static void *copy_list(const fitcl_copier *copier, any_list list, size_t size, const char *what,
                       item_copier copy_item, fitcl_status *status)
{
    char *items =
        list.count <= LONGEST_LIST ? fitcl_arena_allocate(copier->arena, list.count, size) : NULL;
    if (list.count > LONGEST_LIST)
        *status =
            fitcl_fail(copier->error, FITCL_ERROR_LIMIT, "%s: %zu are more than the limit of %d",
                       what, list.count, LONGEST_LIST);
    else
        *status = items ? FITCL_OK : fitcl_fail_memory(copier->error);
    for (size_t i = 0; i < list.count && !*status; i++) {
        *status = fitcl_item_read(items + i * size, size, list.items, list.stride, i, what,
                                  copier->error);
        if (!*status)
            *status = copy_item(copier, items + i * size);
    }
    return items;
}

#define COPY_LIST(copier, list, what, copy_item, status)                                           \
    ((list)->items = copy_list(copier, (any_list){(list)->items, (list)->count, (list)->stride},   \
                               sizeof *(list)->items, what, copy_item, status),                    \
     (list)->stride = sizeof *(list)->items)

static fitcl_status copy_define(const fitcl_copier *copier, void *item)
{
    fitcl_define *define = item;
    copy_string(copier, &define->name);
    copy_string(copier, &define->text);
    return finish(copier);
}

static fitcl_status copy_argument(const fitcl_copier *copier, void *item)
{
    fitcl_argument *argument = item;
    copy_string(copier, &argument->name);
    copy_string(copier, &argument->buffer);
    copy_string(copier, &argument->offsets);
    fitcl_argument_fill_size(argument);

    bool owns_values =
        argument->kind == FITCL_SCALAR || (argument->kind == FITCL_DATA && copier->copies_data);
    if (!owns_values || !argument->values || fitcl_argument_check(argument, NULL))
        return finish(copier); /* binding reports what is wrong, by the kernel's names */
    if (argument->count)
        return fitcl_fail(
            copier->error, FITCL_ERROR_INVALID,
            "`values` that are sized by a `count` callback cannot be copied; use `load`");
    size_t bytes = fitcl_type_bytes(argument->type, argument->size.fixed);
    void *values = fitcl_arena_allocate(copier->arena, bytes, 1);
    if (values)
        fitcl_argument_pack(argument, values, bytes);
    argument->values = values;
    argument->row_stride = 0;
    return finish(copier);
}

fitcl_status fitcl_copy_arguments(const fitcl_copier *copier, fitcl_arguments *arguments)
{
    fitcl_status status;
    COPY_LIST(copier, arguments, "arguments", copy_argument, &status);
    return status;
}

static fitcl_status copy_struct(const fitcl_copier *copier, const void *given, size_t size,
                                const char *what, void **copy)
{
    if (!(*copy = fitcl_arena_allocate(copier->arena, 1, size)))
        return fitcl_fail_memory(copier->error);
    return fitcl_struct_read(*copy, size, given, what, copier->error);
}

static fitcl_status copy_parameters(const fitcl_copier *copier, fitcl_stage *stage)
{
    const fitcl_operation *operation = stage->operation;
    void *copy;
    fitcl_status status =
        copy_struct(copier, stage->parameters, operation->parameters_size, operation->name, &copy);
    for (size_t i = 0; i < operation->string_count && !status; i++)
        copy_string(copier, (const char **)((char *)copy + operation->string_offsets[i]));
    stage->parameters = copy;
    return status;
}

static fitcl_status copy_stage(const fitcl_copier *copier, void *item)
{
    fitcl_stage *stage = item;
    if (!stage->kernel == !stage->operation)
        return fitcl_fail(copier->error, FITCL_ERROR_INVALID,
                          "a stage needs either the name of a `kernel` or an `operation`");
    copy_string(copier, &stage->kernel);
    copy_string(copier, &stage->source);
    copy_string(copier, &stage->path);
    copy_string(copier, &stage->options);
    void *work;
    fitcl_status status = copy_struct(copier, stage->work, sizeof *stage->work, "work", &work);
    stage->work = work;
    if (!status)
        COPY_LIST(copier, &stage->defines, "defines", copy_define, &status);
    if (!status)
        status = fitcl_copy_arguments(copier, &stage->arguments);
    if (!status && stage->operation)
        status = copy_parameters(copier, stage);
    return status ? status : finish(copier);
}

fitcl_status fitcl_copy_stages(const fitcl_copier *copier, fitcl_stages *stages)
{
    fitcl_status status;
    COPY_LIST(copier, stages, "stages", copy_stage, &status);
    return status;
}

static const char *descriptor_complaint(const fitcl_descriptor *descriptor)
{
    if (!fitcl_type_bytes(descriptor->gene_type, 1))
        return "its `gene_type` is not a fitcl_type";
    if (descriptor->ragged == (descriptor->genes != 0))
        return "it needs either a number of `genes` or `ragged`";
    if (descriptor->ragged && descriptor->gene_type == FITCL_BIT)
        return "ragged genomes cannot be bits; use FITCL_U8";
    if (!descriptor->stages.count == !descriptor->specialize)
        return "it needs either `stages` or a `specialize` callback";
    if (!descriptor->convert && (descriptor->fitness_type || descriptor->fitness_columns))
        return "`fitness_type` and `fitness_columns` describe what `convert` gives, but it is not "
               "set";
    if (descriptor->fitness_type == FITCL_BIT ||
        (descriptor->fitness_type && !fitcl_type_bytes(descriptor->fitness_type, 1)))
        return "its `fitness_type` is not a type of numbers";
    return NULL;
}

fitcl_status fitcl_copy_descriptor(const fitcl_copier *copier, fitcl_descriptor *descriptor)
{
    if (!descriptor->gene_type)
        descriptor->gene_type = FITCL_F32;
    const char *complaint = descriptor_complaint(descriptor);
    if (complaint)
        return fitcl_fail(copier->error, FITCL_ERROR_INVALID, "descriptor: %s", complaint);
    if (descriptor->genes > MOST_GENES || descriptor->fitness_columns > MOST_GENES)
        return fitcl_fail(copier->error, FITCL_ERROR_LIMIT,
                          "descriptor: genes and columns are limited to %d", MOST_GENES);
    copy_string(copier, &descriptor->name);
    copy_string(copier, &descriptor->fitness_result);
    copy_string(copier, &descriptor->source);
    copy_string(copier, &descriptor->path);
    fitcl_status status = fitcl_copy_stages(copier, &descriptor->stages);
    return status ? status : finish(copier);
}

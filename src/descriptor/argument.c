/* What makes an argument right, whatever the kernel. */
#include "descriptor/argument.h"

#include "base/checked.h"

#include <string.h>

size_t fitcl_channel_count(fitcl_channels channels)
{
    return channels == FITCL_CHANNELS_RG ? 2 : channels >= FITCL_CHANNELS_RGBA ? 4 : 1;
}

static bool is_data(const fitcl_argument *argument)
{
    return argument->kind == FITCL_DATA || argument->kind == FITCL_GENERATION_DATA;
}

static bool depends_on_launch(const fitcl_size *size)
{
    return size->per_gene || size->per_item || size->per_group || size->per_tile_cell;
}

static bool has_size(const fitcl_argument *argument)
{
    const fitcl_size *size = &argument->size;
    return argument->count || size->fixed || size->per_individual || size->device_maximum ||
           depends_on_launch(size);
}

void fitcl_argument_fill_size(fitcl_argument *argument)
{
    size_t cells =
        fitcl_saturating_multiply(fitcl_max(argument->rows, 1), fitcl_max(argument->columns, 1));
    size_t elements = fitcl_saturating_multiply(cells, fitcl_channel_count(argument->channels));
    bool shaped = argument->rows || argument->columns;
    bool per_individual = argument->kind == FITCL_RESULT || argument->kind == FITCL_SCRATCH ||
                          (argument->kind == FITCL_GENERATION_DATA && !argument->rows);
    if (shaped && per_individual)
        argument->size.per_individual = elements;
    else if (shaped || (argument->kind == FITCL_SCALAR && !has_size(argument)))
        argument->size.fixed = elements;
    else if (argument->kind == FITCL_RESULT && !has_size(argument))
        argument->size.per_individual = 1;
}

static size_t row_bytes(const fitcl_argument *argument)
{
    return fitcl_type_bytes(argument->type,
                            fitcl_saturating_multiply(fitcl_max(argument->columns, 1),
                                                      fitcl_channel_count(argument->channels)));
}

void fitcl_argument_pack(const fitcl_argument *argument, void *destination, size_t bytes)
{
    size_t length = argument->row_stride ? row_bytes(argument) : bytes;
    const char *row = argument->values;
    for (size_t done = 0; done < bytes; done += length) {
        memcpy((char *)destination + done, row, length);
        if (done + length < bytes)
            row += argument->row_stride;
    }
}

/* Each rule returns its complaint, or NULL. */

static const char *kind_rule(const fitcl_argument *argument)
{
    if (argument->kind < FITCL_GENOMES || argument->kind > FITCL_OFFSETS)
        return "it has no kind; set one such as FITCL_GENOMES, FITCL_DATA or FITCL_RESULT";
    if (argument->kind == FITCL_LENGTH && !argument->buffer)
        return "FITCL_LENGTH needs the name of a `buffer`";
    if (argument->offsets && argument->kind != FITCL_RESULT && argument->kind != FITCL_SCRATCH)
        return "only results and scratch can have `offsets`";
    return NULL;
}

static const char *type_rule(const fitcl_argument *argument)
{
    bool from_host = is_data(argument) ||
                     (argument->kind == FITCL_SCALAR && (argument->values || argument->load));
    if (argument->type && !fitcl_type_bytes(argument->type, 1))
        return "its `type` is not a fitcl_type";
    if (!argument->type && (from_host || argument->kind == FITCL_RESULT))
        return "it needs the `type` of its elements";
    bool is_whole_data = is_data(argument) && !argument->size.per_individual && !argument->rows;
    if (argument->type == FITCL_BIT && !is_whole_data && argument->kind != FITCL_GENOMES &&
        argument->kind != FITCL_INPUT)
        return "only genomes and plain data can be bits; use FITCL_U32 and count words";
    return NULL;
}

static const char *loader_rule(const fitcl_argument *argument)
{
    if (argument->values && argument->load)
        return "it has both `values` and `load`; keep one";
    if (is_data(argument) && !argument->values && !argument->load)
        return "data needs `values` or a `load` callback";
    if (!is_data(argument) && argument->kind != FITCL_SCALAR &&
        (argument->values || argument->load))
        return "only data and scalars take `values` or `load`";
    if (argument->row_stride && (!argument->rows || argument->row_stride < row_bytes(argument)))
        return "`row_stride` needs `rows`, and must be at least the bytes of a row";
    return NULL;
}

static const char *size_rule(const fitcl_argument *argument)
{
    const fitcl_size *size = &argument->size;
    bool is_constant = argument->kind == FITCL_DATA || argument->kind == FITCL_SCALAR;
    if ((fitcl_declares_buffer(argument) || argument->kind == FITCL_LOCAL) && !has_size(argument))
        return "it has no size; set `size`, `rows` and `columns`, or a `count` callback";
    if (size->device_maximum && argument->kind != FITCL_LOCAL)
        return "only local memory can be sized by the device's maximum";
    if (is_constant && (size->per_individual || depends_on_launch(size)))
        return "static data and scalars have a fixed size; FITCL_GENERATION_DATA can be per "
               "individual";
    if (argument->kind == FITCL_GENERATION_DATA && argument->values &&
        (depends_on_launch(size) || (size->per_individual && (size->fixed || argument->count))))
        return "`values` are either fixed in size or per individual; other sizes need `load`";
    return NULL;
}

static const char *image_rule(const fitcl_argument *argument)
{
    if (!argument->channels || argument->kind == FITCL_INPUT)
        return NULL;
    size_t channel_bytes = fitcl_type_bytes(argument->type, 1);
    if (argument->channels < FITCL_CHANNELS_R || argument->channels > FITCL_CHANNELS_BGRA)
        return "its `channels` are not a fitcl_channels";
    if (!fitcl_declares_buffer(argument) || !argument->rows || !argument->columns ||
        argument->count || argument->offsets ||
        (argument->size.fixed && argument->size.per_individual) ||
        depends_on_launch(&argument->size))
        return "an image is data, scratch or a result that is sized by `rows` and `columns` alone";
    if (!channel_bytes || channel_bytes > 4 || argument->type == FITCL_BIT)
        return "an image's `type` is float32 or an integer of 8, 16 or 32 bits";
    if (argument->normalized && channel_bytes > 2)
        return "only 8- and 16-bit channels can be normalized";
    return NULL;
}

fitcl_status fitcl_argument_check(const fitcl_argument *argument, fitcl_error *error)
{
    static const char *(*const rules[])(const fitcl_argument *) = {
        kind_rule, type_rule, loader_rule, size_rule, image_rule};
    for (size_t i = 0; i < FITCL_COUNT_OF(rules); i++) {
        const char *complaint = rules[i](argument);
        if (complaint)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s", complaint);
    }
    return FITCL_OK;
}

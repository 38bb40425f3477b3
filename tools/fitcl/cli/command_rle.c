/* fitcl rle: run-length encoding and decoding of .npy files. */
#include "base/checked.h"
#include "base/clock.h"
#include "cli/stats.h"
#include "formats/npy.h"
#include "formats/number.h"
#include "formats/output.h"

#include <fitcl/opencl.h>
#include <stdlib.h>
#include <string.h>

enum { ENCODE, DECODE };
enum { KEYS, VALUES, LENGTHS, ARRAYS };

typedef struct rle_run {
    cli_call *call;
    int mode;
    const char *paths[ARRAYS];
    size_t repeat;
    npy_array arrays[ARRAYS]; /* the lengths as uint32 */
    cl_mem buffers[ARRAYS];   /* for --repeat */
    double *seconds;
    fitcl_rle *rle;
} rle_run;

static fitcl_status fail_memory(fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
}

static fitcl_status read_keys(rle_run *self, int which, fitcl_error *error)
{
    npy_array *array = &self->arrays[which];
    const fitcl_status status = npy_read(array, self->paths[which], error);
    const size_t bytes = array->item_bytes;
    if (!status && (!bytes || bytes > 16 || bytes & (bytes - 1)))
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "%s has elements of %zu bytes, but keys must have 1, 2, 4, 8 or 16",
                          self->paths[which], bytes);
    return status;
}

/* NumPy makes int64 of its own accord, so any integer type will do. */
static fitcl_status read_lengths(rle_run *self, fitcl_error *error)
{
    npy_array *array = &self->arrays[LENGTHS];
    const char *path = self->paths[LENGTHS];
    const fitcl_status status = npy_read(array, path, error);
    if (status)
        return status;
    if (array->count != self->arrays[VALUES].count)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s has %zu lengths, but %s has %zu values",
                          path, array->count, self->paths[VALUES], self->arrays[VALUES].count);
    const fitcl_type type = npy_type(array);
    if (type == FITCL_U32)
        return FITCL_OK;
    if (!type)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s must hold whole numbers", path);
    uint32_t *lengths = calloc(array->count + 1, sizeof *lengths);
    if (!lengths)
        return fail_memory(error);
    for (size_t run = 0; run < array->count; run++) {
        const double length = fitcl_element_value(type, array->values, run);
        if (!(length >= 0 && length <= FITCL_RLE_MAX_COUNT && length == (uint32_t)length)) {
            free(lengths);
            return fitcl_fail(error, FITCL_ERROR_FILE,
                              "%s: element %zu is %s, but a length is a whole number from 0 to %u",
                              path, run, number_format(type, array->values, run).text,
                              FITCL_RLE_MAX_COUNT);
        }
        lengths[run] = (uint32_t)length;
    }
    free(array->values);
    *array = npy_vector(FITCL_U32, NULL, array->count);
    array->values = lengths;
    return FITCL_OK;
}

static size_t bytes_of(const npy_array *array)
{
    return array->count * array->item_bytes;
}

/* With arrays that have no memory yet, this only counts. */
static fitcl_status code(const rle_run *self, bool on_device, size_t *count, fitcl_error *error)
{
    fitcl_rle_input inputs[ARRAYS] = {0};
    fitcl_rle_output outputs[ARRAYS] = {0};
    for (int i = 0; i < ARRAYS; i++) {
        if (on_device)
            inputs[i].buffer = outputs[i].buffer = fitcl_buffer_of(self->buffers[i]);
        else
            inputs[i].host = outputs[i].host = self->arrays[i].values;
    }
    const size_t keys = self->arrays[KEYS].count, runs = self->arrays[VALUES].count;
    const unsigned key_bits =
        8 * (unsigned)self->arrays[self->mode == ENCODE ? KEYS : VALUES].item_bytes;
    if (self->mode == ENCODE)
        return fitcl_rle_encode(self->rle,
                                FITCL_RLE_ENCODING(.key_bits = key_bits, .keys = inputs[KEYS],
                                                   .count = keys, .values = outputs[VALUES],
                                                   .lengths = outputs[LENGTHS], .capacity = runs),
                                count, error);
    return fitcl_rle_decode(self->rle,
                            FITCL_RLE_DECODING(.key_bits = key_bits, .values = inputs[VALUES],
                                               .lengths = inputs[LENGTHS], .runs = runs,
                                               .keys = outputs[KEYS], .capacity = keys),
                            count, error);
}

/* The keys, values and lengths are all held at once. */
static fitcl_status check_memory(const rle_run *self, fitcl_error *error)
{
    size_t bytes = 0;
    for (int i = 0; i < ARRAYS; i++)
        bytes += bytes_of(&self->arrays[i]);
    const uint64_t limit = self->call->memory_limit;
    if (limit && bytes > limit)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "the keys, values and lengths take %zu bytes of device memory: raise "
                          "--memory-limit from %zu",
                          bytes, (size_t)limit);
    return FITCL_OK;
}

static fitcl_status make_outputs(rle_run *self, size_t count, fitcl_error *error)
{
    const npy_array *like = &self->arrays[self->mode == ENCODE ? KEYS : VALUES];
    self->arrays[self->mode == ENCODE ? VALUES : KEYS] = (npy_array){.kind = like->kind,
                                                                     .item_bytes = like->item_bytes,
                                                                     .rank = 1,
                                                                     .shape = {count},
                                                                     .count = count};
    if (self->mode == ENCODE)
        self->arrays[LENGTHS] = npy_vector(FITCL_U32, NULL, count);
    const fitcl_status status = check_memory(self, error);
    for (npy_array *array = self->arrays; !status && array < self->arrays + ARRAYS; array++)
        if (!array->values && !(array->values = calloc(array->count + 1, array->item_bytes)))
            return fail_memory(error);
    return status;
}

static fitcl_status copy_to_device(rle_run *self, fitcl_error *error)
{
    cl_context context;
    cl_int result = clGetCommandQueueInfo(fitcl_rle_queue(self->rle), CL_QUEUE_CONTEXT,
                                          sizeof context, &context, NULL);
    if (result != CL_SUCCESS)
        return fitcl_fail_opencl(error, result, "clGetCommandQueueInfo");
    for (int i = 0; i < ARRAYS && result == CL_SUCCESS; i++)
        if (self->arrays[i].count)
            self->buffers[i] =
                clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                               bytes_of(&self->arrays[i]), self->arrays[i].values, &result);
    return result == CL_SUCCESS ? FITCL_OK : fitcl_fail_opencl(error, result, "clCreateBuffer");
}

static fitcl_status time_runs(rle_run *self, fitcl_error *error)
{
    self->seconds = calloc(fitcl_max(self->repeat, 1), sizeof *self->seconds);
    if (!self->seconds)
        return fail_memory(error);
    double start = fitcl_now();
    fitcl_status status = code(self, false, NULL, error);
    self->seconds[0] = fitcl_now() - start;
    if (status || !self->repeat || (status = copy_to_device(self, error)))
        return status;
    status = code(self, true, NULL, error);
    for (size_t i = 0; !status && i < self->repeat; i++) {
        start = fitcl_now();
        status = code(self, true, NULL, error);
        self->seconds[i] = fitcl_now() - start;
    }
    return status;
}

/* The values and their lengths belong together: neither replaces a file unless both can. */
static fitcl_status write_outputs(const rle_run *self, fitcl_error *error)
{
    const int first = self->mode == ENCODE ? VALUES : KEYS,
              last = self->mode == ENCODE ? LENGTHS : KEYS;
    output_file files[ARRAYS] = {0};
    fitcl_status status = FITCL_OK;
    for (int i = first; !status && i <= last; i++) {
        if ((status = output_open(&files[i], self->paths[i], error)))
            break;
        npy_print(files[i].stream, &self->arrays[i]);
        status = output_flush(&files[i], error);
    }
    for (int i = first; i <= last; i++) {
        if (!status)
            status = output_commit(&files[i], error);
        output_discard(&files[i]);
    }
    return status;
}

static int write_statistics(rle_run *self)
{
    const fitcl_rle_call_statistics *last = fitcl_rle_statistics(self->rle);
    char policy[512];
    fitcl_rle_policy_print(&last->policy, policy, sizeof policy);
    cJSON *stats = cJSON_CreateObject();
    json_add_count(stats, "keys", self->arrays[KEYS].count);
    json_add_count(stats, "runs", self->arrays[VALUES].count);
    stats_add_times(stats, self->seconds, fitcl_max(self->repeat, 1));
    if (self->repeat)
        stats_tell_median(self->call, self->seconds, self->repeat, self->arrays[KEYS].count,
                          "keys");
    json_add_count(stats, "tiles", last->tiles);
    json_add_count(stats, "scratch_bytes", last->scratch_bytes);
    json_add_text(stats, "policy", self->mode == ENCODE ? policy : NULL);
    /* The fields of every --stats file: the array is one individual, coded in one piece. */
    const char *ones[] = {"individuals", "evaluated", "lanes", "chunks", "ranks"};
    for (size_t i = 0; i < FITCL_COUNT_OF(ones); i++)
        json_add_count(stats, ones[i], 1);
    json_add_count(stats, "non_finite", 0);
    json_add_count(stats, "faults", 0);
    cJSON *device = json_append_object(cJSON_AddArrayToObject(stats, "devices"));
    json_add_text(device, "name", last->device->name);
    json_add_count(device, "index", last->device->index);
    json_add_count(device, "individuals", 1);
    json_add_real(device, "seconds", self->seconds[self->repeat / 2]);
    return stats_write(self->call, stats);
}

static int convert(rle_run *self)
{
    fitcl_error error;
    fitcl_status status = read_keys(self, self->mode == ENCODE ? KEYS : VALUES, &error);
    if (status || (self->mode == DECODE && read_lengths(self, &error)))
        return cli_fail(&error);
    fitcl_options options;
    if (!cli_options(self->call, &options))
        return self->call->status;
    size_t count = 0;
    if (!(self->rle = fitcl_rle_create(&options, &error)) || code(self, false, &count, &error) ||
        make_outputs(self, count, &error) || time_runs(self, &error) || write_outputs(self, &error))
        return cli_fail(&error);
    return write_statistics(self);
}

static int check_paths(rle_run *self, const char *output)
{
    const char **paths = self->paths;
    const bool encoding = self->mode == ENCODE;
    if (encoding ? !paths[KEYS] || output : paths[KEYS] || !output)
        return cli_usage(self->call, encoding ? "encode takes KEYS.npy, and no --output"
                                              : "decode takes --output, and no KEYS.npy");
    if (!encoding)
        paths[KEYS] = output;
    for (int i = 0; i < ARRAYS; i++) {
        const int next = (i + 1) % ARRAYS;
        const bool reads = (i == KEYS) == encoding, next_reads = (next == KEYS) == encoding;
        const bool one_stream =
            reads == next_reads && strcmp(paths[i], "-") == 0 && strcmp(paths[next], "-") == 0;
        if (one_stream || (!(reads && next_reads) && output_same_file(paths[i], paths[next])))
            return cli_usage(self->call, "%s is named twice: the three arrays need a file each",
                             paths[i]);
        if (self->call->stats_path && output_same_file(paths[i], self->call->stats_path))
            return cli_usage(self->call, "%s is named twice: --stats would overwrite it", paths[i]);
        fitcl_error error;
        if (!reads && output_check(paths[i], &error))
            return cli_fail(&error);
    }
    return CLI_SUCCESS;
}

static int run(cli_call *call)
{
    rle_run self = {.call = call};
    const char *output = NULL;
    const cli_flag flags[] = {
        FLAG("MODE", "encode|decode", "choose the direction", .choice = &self.mode,
             .required = true),
        FLAG("KEYS.npy", NULL, "read the keys to encode from this file", .text = &self.paths[KEYS]),
        FLAG("--values", "FILE.npy", "write each run's key here, or read it to decode",
             .text = &self.paths[VALUES], .required = true),
        FLAG("--lengths", "FILE.npy", "write each run's length here, or read it to decode",
             .text = &self.paths[LENGTHS], .required = true),
        FLAG("--output", "FILE.npy", "write the decoded keys here", .text = &output),
        FLAG("--repeat", "N", "time N runs between device buffers, after one warm-up; see --stats",
             .count = &self.repeat, .minimum = 1, .maximum = 10000000),
        FLAGS_END,
    };
    if (!cli_parse(call, flags))
        return call->status;
    int status = check_paths(&self, output);
    if (status == CLI_SUCCESS)
        status = convert(&self);
    for (int i = 0; i < ARRAYS; i++) {
        npy_free(&self.arrays[i]);
        if (self.buffers[i])
            clReleaseMemObject(self.buffers[i]);
    }
    free(self.seconds);
    fitcl_rle_destroy(self.rle);
    return status;
}

const cli_command command_rle = {
    .name = "rle",
    .summary = "run-length encode or decode an array on a device",
    .usage = "fitcl rle encode KEYS.npy --values OUT.npy --lengths OUT.npy\n"
             "fitcl rle decode --values IN.npy --lengths IN.npy --output KEYS.npy\n",
    .details = "Keys have 1, 2, 4, 8 or 16 bytes and are compared by their bits. An array of\n"
               "several dimensions is read row by row. Values keep the type of the keys, and\n"
               "lengths are written as uint32. The first of the devices does the work.\n",
    .examples = "fitcl rle encode keys.npy --values runs.npy --lengths n.npy\n"
                "fitcl rle decode --values runs.npy --lengths n.npy --output keys.npy\n",
    .run = run,
};

/*
 * Programs in the cache. An entry is a header, the signatures, the build log and the binary: some
 * runtimes forget the signatures and the log when they load a binary.
 */
#include "runtime/cache/pocl.h"
#include "runtime/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry_header {
    size_t parameter_bytes, log_bytes, binary_bytes;
} entry_header;

static fitcl_cache_key entry_key(const fitcl_program *program)
{
    const size_t layout[] = {program->copy, sizeof(fitcl_parameter), sizeof(entry_header)};
    fitcl_cache_key key = program->key;
    fitcl_cache_key_add(&key, layout, sizeof layout);
    return key;
}

static bool restore(fitcl_program *program, const fitcl_queue *queue, const fitcl_text *entry)
{
    entry_header header;
    if (entry->length < sizeof header)
        return false;
    memcpy(&header, entry->data, sizeof header);
    if (sizeof header + header.parameter_bytes + header.log_bytes + header.binary_bytes !=
        entry->length)
        return false;
    const char *parameters = entry->data + sizeof header;
    const char *log = parameters + header.parameter_bytes;
    const unsigned char *binary = (const unsigned char *)log + header.log_bytes;
    fitcl_text_append(&program->parameters, parameters, header.parameter_bytes);
    fitcl_text_append(&program->log, log, header.log_bytes);
    if (program->parameters.failed || program->log.failed)
        return false;
    if (queue->quirks.has_fragile_cache)
        fitcl_pocl_cache_mend(binary, header.binary_bytes);
    cl_int code;
    program->handle = clCreateProgramWithBinary(queue->context, 1, &queue->id, &header.binary_bytes,
                                                &binary, NULL, &code);
    return !code &&
           !clBuildProgram(program->handle, 1, &queue->id, program->options.data, NULL, NULL);
}

bool fitcl_binary_load(fitcl_program *program, const fitcl_queue *queue)
{
    fitcl_text entry = {0};
    bool restored =
        fitcl_cache_load(entry_key(program), "program", &entry) && restore(program, queue, &entry);
    fitcl_text_free(&entry);
    if (restored)
        return true;
    if (program->handle)
        clReleaseProgram(program->handle);
    program->handle = NULL;
    fitcl_text_free(&program->parameters);
    fitcl_text_free(&program->log);
    return false;
}

void fitcl_binary_store(const fitcl_program *program, const fitcl_queue *queue)
{
    /* A caller's context may hold several devices; their programs are not cached. */
    cl_uint devices = 0;
    entry_header header = {program->parameters.length, program->log.length, 0};
    if (clGetProgramInfo(program->handle, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, NULL) ||
        devices != 1 ||
        clGetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, sizeof header.binary_bytes,
                         &header.binary_bytes, NULL) ||
        !header.binary_bytes)
        return;
    char *binary = calloc(header.binary_bytes, 1);
    fitcl_text entry = {0};
    if (binary &&
        !clGetProgramInfo(program->handle, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL)) {
        fitcl_text_append(&entry, (const char *)&header, sizeof header);
        fitcl_text_append(&entry, program->parameters.data, header.parameter_bytes);
        fitcl_text_append(&entry, program->log.data, header.log_bytes);
        fitcl_text_append(&entry, binary, header.binary_bytes);
        if (entry.failed ||
            !fitcl_cache_store(entry_key(program), "program", entry.data, entry.length))
            fitcl_log(&queue->logger, FITCL_LOG_DEBUG, "the program cache cannot be written: %s",
                      strerror(errno));
    }
    fitcl_text_free(&entry);
    free(binary);
}

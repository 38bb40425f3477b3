/* Running the compiler, and reporting what it says. */
#include "base/checked.h"
#include "base/thread.h"
#include "runtime/program.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What NVIDIA's compiler calls the source. */
#define NVIDIA_NAME "<kernel>"

typedef struct compile_call {
    const fitcl_queue *queue;
    const char *text, *options;
    cl_program handle;
    cl_int code;
} compile_call;

static void *compile_here(void *argument)
{
    compile_call *call = argument;
    call->handle =
        clCreateProgramWithSource(call->queue->context, 1, &call->text, NULL, &call->code);
    if (!call->code)
        call->code = clBuildProgram(call->handle, 1, &call->queue->id, call->options, NULL, NULL);
    return NULL;
}

/* `*handle`, if set, is for the caller to release, also after a failure. */
static cl_int compile_text(const fitcl_queue *queue, const char *text, const char *options,
                           cl_program *handle)
{
    compile_call call = {queue, text, options, NULL, CL_OUT_OF_HOST_MEMORY};
    fitcl_call_with_ample_stack(compile_here, &call);
    *handle = call.handle;
    return call.code;
}

/* The compiler also ends a line at a lone carriage return. */
static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : line[0] != '\0');
}

/* Appends "file:line" as the #line markers of `source` give them for one of its lines. */
static void append_place(fitcl_text *log, const char *source, size_t wanted)
{
    const char *name = NVIDIA_NAME;
    size_t number = 1;
    for (const char *line = source; *line && wanted > 1; line = next_line(line), wanted--) {
        const char *operand = fitcl_after_directive(line, "line");
        char *rest = NULL;
        bool is_marker = operand && isdigit((unsigned char)*operand);
        number = is_marker ? strtoul(operand, &rest, 10) : number + 1;
        if (is_marker && rest[strspn(rest, " \t")] == '"')
            name = strchr(rest, '"') + 1;
    }
    fitcl_text_printf(log, "%.*s:%zu", (int)strcspn(name, "\"\r\n"), name, number);
}

/* NVIDIA's messages ignore #line, and count the lines of the whole text. */
static void append_messages(fitcl_text *log, const char *messages, const char *source)
{
    for (const char *found; (found = strstr(messages, NVIDIA_NAME ":"));) {
        char *rest;
        size_t line = strtoul(found + strlen(NVIDIA_NAME ":"), &rest, 10);
        fitcl_text_append(log, messages, (size_t)((line ? found : rest) - messages));
        if (line)
            append_place(log, source, line);
        messages = rest;
    }
    fitcl_text_printf(log, "%s", messages);
}

static void fetch_log(fitcl_program *program, const fitcl_queue *queue)
{
    size_t size = 0;
    if (!program->handle ||
        clGetProgramBuildInfo(program->handle, queue->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size))
        return;
    char *log = calloc(size + 1, 1);
    if (log &&
        !clGetProgramBuildInfo(program->handle, queue->id, CL_PROGRAM_BUILD_LOG, size, log, NULL))
        append_messages(&program->log, log, program->source.text.data);
    free(log);
}

/* NVIDIA's log has a warning for each kernel, so the first line is only the last resort. */
static const char *first_error_line(const char *log)
{
    /* NVIDIA at most warns of a call to an unknown function. Its assembler fails without a place.
     */
    static const char *const marks[] = {"error:", "warning: implicit declaration",
                                        "error   :", "fatal   :", "error in "};
    for (size_t i = 0; i < FITCL_COUNT_OF(marks); i++) {
        const char *found = strcasestr(log, marks[i]);
        while (found && found > log && found[-1] != '\n')
            found--;
        if (found)
            return found;
    }
    return log + strspn(log, " \n");
}

/* Removes the first `opening`, and what follows it up to and including `closing`. */
static void cut_out(char *line, const char *opening, const char *closing)
{
    char *start = strstr(line, opening);
    const char *end = start ? strstr(start + strlen(opening), closing) : NULL;
    if (end)
        memmove(start, end + strlen(closing), strlen(end) - strlen(closing) + 1);
}

static fitcl_status report_failure(const fitcl_program *program, const fitcl_queue *queue,
                                   cl_int code, fitcl_error *error)
{
    /* Rusticl calls that a failed build, and names no option. */
    if (code == CL_INVALID_BUILD_OPTIONS ||
        (program->log.length && strstr(program->log.data, "Couldn't create Clang invocation")))
        return fitcl_fail(error, FITCL_ERROR_BUILD, "the compiler refuses the options \"%s\"",
                          program->options.data);
    if (code != CL_BUILD_PROGRAM_FAILURE)
        return fitcl_check_call(code, "clBuildProgram", error);

    const char *log = program->log.length ? program->log.data : "the compiler gives no log";
    const char *first = first_error_line(log);
    fitcl_log(&queue->logger, FITCL_LOG_ERROR, "%s", log);
    char line[600];
    fitcl_copy_string(line, fitcl_min(strcspn(first, "\n") + 1, sizeof line), first);
    /* PoCL names the macro's own place as well, mostly in its headers or the library's. */
    cut_out(line, " <Spelling=", ">");
    cut_out(line, "error: ", "");
    cut_out(line, "warning: ", "");
    fitcl_fail(error, FITCL_ERROR_BUILD, "the source does not compile: %s", line);
    if (error) {
        error->opencl_code = code;
        fitcl_copy_string(error->opencl_name, sizeof error->opencl_name,
                          "CL_BUILD_PROGRAM_FAILURE");
        fitcl_copy_string(error->log, sizeof error->log, first);
    }
    return FITCL_ERROR_BUILD;
}

fitcl_status fitcl_program_compile(fitcl_program *program, const fitcl_queue *queue,
                                   fitcl_error *error)
{
    cl_int code =
        compile_text(queue, program->source.text.data, program->options.data, &program->handle);
    fetch_log(program, queue);
    if (code != CL_SUCCESS)
        return report_failure(program, queue, code, error);
    return fitcl_program_read_signatures(program, error);
}

fitcl_status fitcl_program_type_has_size(fitcl_queue *queue, const fitcl_program *program,
                                         const char *type_name, size_t bytes, bool *has_size,
                                         fitcl_error *error)
{
    fitcl_text probe = {0};
    fitcl_text_printf(&probe, "%s\ntypedef char fit_size_check[sizeof(%s) == %zu ? 1 : -1];\n",
                      program->source.text.data, type_name, bytes);
    cl_program handle = NULL;
    cl_int code = probe.failed ? CL_OUT_OF_HOST_MEMORY
                               : compile_text(queue, probe.data, program->options.data, &handle);
    if (handle)
        clReleaseProgram(handle);
    fitcl_text_free(&probe);
    *has_size = code == CL_SUCCESS;
    return code == CL_BUILD_PROGRAM_FAILURE ? FITCL_OK
                                            : fitcl_check_call(code, "clBuildProgram", error);
}

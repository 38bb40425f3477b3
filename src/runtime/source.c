/* Putting defines in front of a stage's source. */
#include "runtime/source.h"

#include "base/error.h"
#include "base/file.h"
#include "base/versioned.h"
#include "runtime/runtime.h"

#include <inttypes.h>
#include <string.h>

static fitcl_status append_define(fitcl_text *text, const fitcl_define *define, fitcl_error *error)
{
    if (!fitcl_is_identifier(define->name))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the define \"%s\" is not an identifier",
                          define->name ? define->name : "");
    if (define->text && (strpbrk(define->text, "\r\n") || strstr(define->text, "/*")))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the text of the define %s must be one line without a comment",
                          define->name);
    /* The empty line ends a text that closes with a backslash. */
    if (define->text)
        fitcl_text_printf(text, "#define %s %s\n\n", define->name, define->text);
    else if (define->value < 0)
        fitcl_text_printf(text, "#define %s (%" PRId64 " - 1)\n", define->name, define->value + 1);
    else
        fitcl_text_printf(text, "#define %s %" PRId64 "\n", define->name, define->value);
    return FITCL_OK;
}

static fitcl_status append_defines(fitcl_text *text, fitcl_defines defines, fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < defines.count && !status; i++) {
        fitcl_define define;
        if (!(status = FITCL_ITEM_READ(&define, defines, i, "define", error)))
            status = append_define(text, &define, error);
    }
    return status;
}

/* A shape's name may also be pasted together, as in `name##_rows`. */
static bool mentions(const char *code, const char *name, size_t length)
{
    size_t code_length = strlen(code);
    if (memmem(code, code_length, name, length))
        return true;
    const char *suffix = memrchr(name, '_', length);
    if (!suffix)
        return false;
    size_t suffix_length = length - (size_t)(suffix - name);
    for (const char *at = code; (at = strstr(at, "##"));) {
        at += 2 + strspn(at + 2, " \t");
        if (strncmp(at, suffix, suffix_length) == 0)
            return true;
    }
    return false;
}

/* Leaving out what the code never mentions lets one cached binary serve all gene counts. */
static void append_prelude(fitcl_text *text, const char *prelude, const fitcl_source *body,
                           const char *options)
{
    for (const char *line = prelude; line && *line;) {
        size_t length = strcspn(line, "\n");
        const char *name = line + strlen("#define ");
        bool is_define = strncmp(line, "#define ", strlen("#define ")) == 0;
        size_t name_length = is_define ? strcspn(name, " (\n") : 0;
        if (!is_define || !body->complete || mentions(body->text.data, name, name_length) ||
            (options && mentions(options, name, name_length)))
            fitcl_text_printf(text, "%.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

fitcl_status fitcl_source_assemble(fitcl_source *source, const fitcl_device_info *device,
                                   const fitcl_quirks *quirks, const fitcl_stage *stage,
                                   const char *prelude, fitcl_error *error)
{
    if (!stage->source && !stage->path)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no source: set `source` or `path`");
    fitcl_text file = {0};
    fitcl_source body = {.visit = source->visit, .user = source->user};
    fitcl_status status = append_defines(&body.text, stage->defines, error);
    if (!status && !stage->source)
        status = fitcl_source_read(stage->path, &file, error);
    if (!status)
        status = fitcl_source_expand(&body, stage->source ? stage->source : file.data, stage->path,
                                     stage->options, error);
    if (!status) {
        if (device->fp64)
            fitcl_text_printf(&source->text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
        fitcl_text_printf(&source->text, "#define FIT_GPU %d\n", device->gpu_variant);
        if (quirks->hides_its_processor)
            fitcl_text_printf(&source->text, "#define FITCL_INTEL_CPU_LANES %u\n",
                              device->float_lanes);
        if (device->gpu_variant && quirks->divides_roughly)
            fitcl_text_printf(&source->text, "#define FITCL_ROUGH_DIVISION 1\n");
        append_prelude(&source->text, prelude, &body, stage->options);
        fitcl_text_append(&source->text, body.text.data, body.text.length);
        source->complete = body.complete;
        if (source->text.failed)
            status = fitcl_fail_memory(error);
    }
    fitcl_text_free(&body.text);
    fitcl_text_free(&file);
    return status;
}

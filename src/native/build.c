/*
 * The compiler gets the very text that fitcl's own compiler reads, with its macros in front and its
 * headers pasted in. So no name or option of the user's ever becomes an argument.
 */
#include "base/checked.h"
#include "base/file.h"
#include "base/thread.h"
#include "flags.in.h"
#include "guest_files.h"
#include "native/builder.h"
#include "native/objects.h"
#include "native/program.h"
#include "runtime/source.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_COMPILERS = 16 }; /* at a time */

#define GUEST_SOURCE(name, text) {name, text},
static const struct {
    const char *name, *text;
} guest_sources[] = {guest_files_h(GUEST_SOURCE)};

static fitcl_status keep_in_memory(builder *self, const char *path, memory_file *kept)
{
    fitcl_text bytes = {0};
    fitcl_status status = fitcl_file_read(path, INT32_MAX, &bytes, self->error);
    if (!status && !fitcl_memory_file_append(kept, bytes.data, bytes.length))
        status = fitcl_fail(self->error, FITCL_ERROR_FILE, "%s cannot be kept in memory: %s",
                            self->purpose, strerror(errno));
    fitcl_text_free(&bytes);
    return status;
}

static fitcl_status build_guest(builder *self, const char *task, memory_file *kept)
{
    if (mkdir(fitcl_builder_path(self, "fitcl"), S_IRWXU))
        return fitcl_builder_fail(self, self->folder);
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < FITCL_COUNT_OF(guest_sources) && !status; i++) {
        const char *name = guest_sources[i].name, *text = guest_sources[i].text;
        status =
            fitcl_builder_write(self, fitcl_builder_phrase(self, "%s/fitcl/%s", self->folder, name),
                                text, strlen(text));
    }
    const char *source = fitcl_builder_path(self, "task.c"),
               *made = fitcl_builder_path(self, "guest");
    if (status || (status = fitcl_builder_write(self, source, task, strlen(task))))
        return status;
    /* As one unit it compiles in half the time. */
    ADD_ARGUMENTS(self, "-std=gnu17", "-D_GNU_SOURCE", "-U_FILE_OFFSET_BITS", "-w", "-O1",
                  "-fno-builtin", "-rdynamic", "-I", self->folder, "-include",
                  fitcl_builder_path(self, "fitcl/guest.c"), "-include",
                  fitcl_builder_path(self, "fitcl/heap.c"), "-include",
                  fitcl_builder_path(self, "fitcl/random.c"), "-Wl,--no-as-needed", "-ldl", "-lm");
    status = fitcl_builder_compile(self, source, made);
    return status ? status : keep_in_memory(self, made, kept);
}

static void append_unit(fitcl_text *text, const char *code, const char *end, fitcl_type precision)
{
    static const char *const draws[] = {"uniform", "normal", "shared_uniform", "shared_normal"};
    fitcl_text_printf(text, "double fit_draw(int, int, unsigned);\n");
    for (size_t i = 0; i < FITCL_COUNT_OF(draws); i++)
        fitcl_text_printf(text, "#define fit_%s(x, draw) ((%s)fit_draw(%zu, %zu, draw))\n",
                          draws[i], fitcl_type_kernel_name(precision), i / 2, i % 2);
    for (const char *header;
         (header = memmem(code, (size_t)(end - code), C_HEADER_START, strlen(C_HEADER_START)));
         code = header + strlen(C_HEADER_START)) {
        fitcl_text_append(text, code, (size_t)(header - code));
        fitcl_text_printf(text, "#if 1\n#include <");
    }
    fitcl_text_append(text, code, (size_t)(end - code));
}

/* symbols.c takes a unit's number from its name. */
static const char *path_of_unit(builder *self, size_t number, char extension)
{
    return fitcl_builder_phrase(self, "%s/%zu.%c", self->folder, number, extension);
}

static fitcl_status compile_unit(builder *self, size_t number)
{
    ADD_ARGUMENTS(self, fitcl_builder_phrase(self, "@%s/flags", self->folder), "-c");
    return fitcl_builder_compile(self, path_of_unit(self, number, 'c'),
                                 path_of_unit(self, number, 'o'));
}

typedef struct unit_queue {
    const builder *owner;
    size_t count;
    atomic_size_t next;
    bool is_made[MOST_FILES + 1];
} unit_queue;

static void *compile_quietly(void *argument)
{
    unit_queue *units = argument;
    builder own = {.purpose = units->owner->purpose, .folder = units->owner->folder};
    fitcl_builder_open(&own);
    for (size_t i; (i = units->next++) < units->count;)
        if (!(units->is_made[i] = !compile_unit(&own, i)))
            units->next = units->count;
    fitcl_arena_free(&own.arena);
    return NULL;
}

/* A unit that fails on another thread is compiled again here, which reports the first error. */
static fitcl_status compile_units(builder *self, size_t count)
{
    unit_queue units = {.owner = self, .count = count};
    cpu_set_t cores;
    fitcl_program_cores(&cores);
    const size_t wanted = fitcl_min(fitcl_min(count, MOST_COMPILERS), (size_t)CPU_COUNT(&cores));
    pthread_t threads[MOST_COMPILERS];
    size_t started = 0;
    while (wanted > 1 && started < wanted &&
           fitcl_thread_start(&threads[started], compile_quietly, &units))
        started++;
    while (started)
        pthread_join(threads[--started], NULL);
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < count && !status; i++) {
        const char *object = path_of_unit(self, i, 'o');
        status = units.is_made[i] ? FITCL_OK : compile_unit(self, i);
        if (!status && !fitcl_space_out_variables(object))
            status = fitcl_builder_fail(self, object);
    }
    return status;
}

static fitcl_status link_library(builder *self, size_t units, memory_file *library)
{
    ADD_ARGUMENTS(self, "-shared", "-Wl,-Bsymbolic,-z,lazy,-z,norelro,--discard-none");
    for (size_t i = 0; i < units; i++)
        ADD_ARGUMENTS(self, path_of_unit(self, i, 'o'));
    /* A library counts only behind what needs it. */
    for (size_t i = 1; i < self->compiler_words; i++)
        if (strncmp(self->arguments[i], "-l", 2) == 0)
            ADD_ARGUMENTS(self, self->arguments[i]);
    ADD_ARGUMENTS(self, "-lm");
    const char *made = fitcl_builder_path(self, "library");
    fitcl_status status = fitcl_builder_make(self, made);
    if (status || (status = keep_in_memory(self, made, library)))
        return status;
    return fitcl_memory_file_map(library) ? FITCL_OK : fitcl_fail_memory(self->error);
}

static fitcl_status build_library(builder *self, const compile_request *request,
                                  fitcl_type precision, const char *addition, memory_file *library)
{
    const char *flags = fitcl_builder_path(self, "flags.c");
    fitcl_status status = fitcl_builder_write(self, flags, flags_in, strlen(flags_in));
    if (status)
        return status;
    ADD_ARGUMENTS(self, "-E", "-P", flags);
    status = fitcl_builder_make(self, fitcl_builder_path(self, "flags"));
    size_t files = request->further_files + 1, units = files + (addition != NULL);
    for (size_t i = 0; i < units && !status; i++) {
        fitcl_text text = {0};
        const char *code = i == files ? addition : request->source + (i ? request->ends[i - 1] : 0);
        append_unit(&text, code,
                    i + 1 < files ? request->source + request->ends[i] : code + strlen(code),
                    precision);
        status = text.failed ? fitcl_fail_memory(self->error)
                             : fitcl_builder_write(self, path_of_unit(self, i, 'c'), text.data,
                                                   text.length);
        fitcl_text_free(&text);
    }
    return status || (status = compile_units(self, units)) ? status
                                                           : link_library(self, units, library);
}

fitcl_status fitcl_build_library(native_program *self, const compile_request *request,
                                 const function_interface *interface, const char *addition,
                                 fitcl_error *error)
{
    if (!interface->declared_genes)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "%s needs plain C, but %s() takes a fit_genome", self->purpose,
                          interface->entry);
    builder work = {.purpose = self->purpose, .logger = self->logger, .error = error};
    fitcl_status status = fitcl_builder_open(&work);
    return status ? status
                  : fitcl_builder_close(&work, build_library(&work, request, interface->precision,
                                                             addition, &self->library));
}

fitcl_status fitcl_build_guest(native_program *self, const char *task, fitcl_error *error)
{
    builder work = {.purpose = self->purpose, .logger = self->logger, .error = error};
    fitcl_status status = fitcl_builder_open(&work);
    return status ? status : fitcl_builder_close(&work, build_guest(&work, task, &self->guest));
}

/*
 * The compiler gets the very text that fitcl's own compiler reads, with its macros in front and its
 * headers pasted in. So no name or option of the user's ever becomes an argument.
 */
#include "base/arena.h"
#include "base/checked.h"
#include "base/file.h"
#include "flags.in.h"
#include "guest_files.h"
#include "native/objects.h"
#include "native/program.h"
#include "runtime/source.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_COMPILER_WORDS = 64, MOST_ARGUMENTS = MOST_FILES + 2 * MOST_COMPILER_WORDS + 32 };

#define GUEST_SOURCE(name, text) {name, text},
static const struct {
    const char *name, *text;
} guest_sources[] = {guest_files_h(GUEST_SOURCE)};

typedef struct builder {
    native_program *program;
    fitcl_arena arena;
    char folder[PATH_MAX];
    /* The words of $CC stay in front. */
    const char *arguments[MOST_ARGUMENTS];
    size_t compiler_words, argument_count;
    fitcl_error *error;
} builder;

/* Empty when memory has run out, which the arena remembers. */
__attribute__((format(printf, 2, 3))) static const char *phrase(builder *self, const char *format,
                                                                ...)
{
    char text[PATH_MAX + 64];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    const char *kept = fitcl_arena_string(&self->arena, text);
    return kept ? kept : "";
}

static const char *path_of(builder *self, const char *name)
{
    return phrase(self, "%s/%s", self->folder, name);
}

#define ADD(self, ...) add(self, (const char *const[]){__VA_ARGS__, NULL})
static void add(builder *self, const char *const *words)
{
    while (*words)
        self->arguments[self->argument_count++] = *words++;
}

static fitcl_status fail_file(const builder *self, const char *path)
{
    return fitcl_fail(self->error, FITCL_ERROR_FILE,
                      "%s needs a temporary folder, but %s: %s; set TMPDIR to another",
                      self->program->purpose, path, strerror(errno));
}

static fitcl_status write_file(builder *self, const char *path, const char *text, size_t length)
{
    FILE *file = fopen(path, "we");
    bool is_written = file && fwrite(text, 1, length, file) == length;
    return file && !fclose(file) && is_written ? FITCL_OK : fail_file(self, path);
}

static fitcl_status fail_build(const builder *self)
{
    const char *log = self->program->output.data ? self->program->output.data : "";
    const char *first = strstr(log, "error:");
    /* The linker's own lines lack that word, and stand in front of the compiler's summary. */
    if (!first || strstr(first, "error: ld returned") || strstr(first, "error: linker command"))
        first = log;
    while (first > log && first[-1] != '\n')
        first--;
    if (*log)
        fitcl_log(self->program->logger, FITCL_LOG_ERROR, "%s", log);
    fitcl_fail(self->error, FITCL_ERROR_BUILD, "%s cannot build the files for %s%s%.*s",
               *self->arguments, self->program->purpose, *log ? ": " : ", and does not say why",
               (int)strcspn(first, "\n"), first);
    if (self->error)
        fitcl_copy_string(self->error->log, sizeof self->error->log, first);
    return FITCL_ERROR_BUILD;
}

/* Runs the compiler with the arguments that have been added. */
static fitcl_status make(builder *self, const char *made)
{
    ADD(self, "-o", made);
    self->arguments[self->argument_count] = NULL;
    self->argument_count = self->compiler_words;
    fitcl_text_free(&self->program->output);
    if (self->arena.failed)
        return fitcl_fail_memory(self->error);
    int code = fitcl_run_program(self->arguments, NULL, 0, &self->program->output);
    if (code)
        return fitcl_fail(self->error, FITCL_ERROR_UNSUPPORTED,
                          "%s needs a C compiler, but `%s` cannot be run: %s; install gcc, or name "
                          "a compiler in the variable CC",
                          self->program->purpose, *self->arguments, strerror(code));
    return access(made, F_OK) ? fail_build(self) : FITCL_OK;
}

static fitcl_status make_in_memory(builder *self, const char *name, memory_file *kept)
{
    const char *path = path_of(self, name);
    fitcl_text bytes = {0};
    fitcl_status status = make(self, path);
    if (!status && !(status = fitcl_file_read(path, INT32_MAX, &bytes, self->error)) &&
        !fitcl_memory_file_append(kept, bytes.data, bytes.length))
        status = fitcl_fail(self->error, FITCL_ERROR_FILE, "%s cannot be kept in memory: %s",
                            self->program->purpose, strerror(errno));
    fitcl_text_free(&bytes);
    return status;
}

static fitcl_status build_guest(builder *self, const char *task)
{
    if (mkdir(path_of(self, "fitcl"), S_IRWXU))
        return fail_file(self, self->folder);
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < FITCL_COUNT_OF(guest_sources) && !status; i++) {
        const char *name = guest_sources[i].name, *text = guest_sources[i].text;
        status =
            write_file(self, phrase(self, "%s/fitcl/%s", self->folder, name), text, strlen(text));
    }
    if (status || (status = write_file(self, path_of(self, "task.c"), task, strlen(task))))
        return status;
    /* As one unit it compiles in half the time. */
    ADD(self, "-std=gnu17", "-D_GNU_SOURCE", "-U_FILE_OFFSET_BITS", "-w", "-O1", "-fno-builtin",
        "-rdynamic", "-I", self->folder, "-include", path_of(self, "fitcl/guest.c"), "-include",
        path_of(self, "fitcl/heap.c"), "-include", path_of(self, "fitcl/random.c"),
        path_of(self, "task.c"), "-ldl", "-lm");
    return make_in_memory(self, "guest", &self->program->guest);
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
static fitcl_status compile_unit(builder *self, size_t number, const fitcl_text *text)
{
    const char *source = phrase(self, "%s/%zu.c", self->folder, number),
               *object = phrase(self, "%s/%zu.o", self->folder, number);
    fitcl_status status = text->failed ? fitcl_fail_memory(self->error)
                                       : write_file(self, source, text->data, text->length);
    if (status)
        return status;
    ADD(self, phrase(self, "@%s/flags", self->folder), "-c", source);
    if ((status = make(self, object)))
        return status;
    return fitcl_space_out_variables(object) ? FITCL_OK : fail_file(self, object);
}

static fitcl_status link_library(builder *self, size_t units)
{
    ADD(self, "-shared", "-Wl,-Bsymbolic,-z,lazy,-z,norelro,--discard-none");
    for (size_t i = 0; i < units; i++)
        ADD(self, phrase(self, "%s/%zu.o", self->folder, i));
    /* A library counts only behind what needs it. */
    for (size_t i = 1; i < self->compiler_words; i++)
        if (strncmp(self->arguments[i], "-l", 2) == 0)
            ADD(self, self->arguments[i]);
    ADD(self, "-lm");
    memory_file *library = &self->program->library;
    fitcl_status status = make_in_memory(self, "library", library);
    return status || fitcl_memory_file_map(library) ? status : fitcl_fail_memory(self->error);
}

static fitcl_status build_library(builder *self, const compile_request *request,
                                  fitcl_type precision, const char *addition)
{
    const char *flags = path_of(self, "flags.c");
    fitcl_status status = write_file(self, flags, flags_in, strlen(flags_in));
    if (status)
        return status;
    ADD(self, "-E", "-P", flags);
    status = make(self, path_of(self, "flags"));
    size_t files = request->further_files + 1, units = files + (addition != NULL);
    for (size_t i = 0; i < units && !status; i++) {
        fitcl_text text = {0};
        const char *code = i == files ? addition : request->source + (i ? request->ends[i - 1] : 0);
        append_unit(&text, code,
                    i + 1 < files ? request->source + request->ends[i] : code + strlen(code),
                    precision);
        status = compile_unit(self, i, &text);
        fitcl_text_free(&text);
    }
    return status ? status : link_library(self, units);
}

/* As in make, $CC may have several words. */
static void choose_compiler(builder *self)
{
    char *rest, *words = fitcl_arena_string(&self->arena, getenv("CC"));
    for (const char *word = words ? strtok_r(words, " \t", &rest) : NULL;
         word && self->argument_count < MOST_COMPILER_WORDS; word = strtok_r(NULL, " \t", &rest))
        ADD(self, word);
    if (!self->argument_count)
        ADD(self, "cc");
    self->compiler_words = self->argument_count;
}

static int remove_entry(const char *path, const struct stat *entry, int kind, struct FTW *place)
{
    (void)entry, (void)kind, (void)place;
    return remove(path);
}

static fitcl_status begin(builder *self)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    /* To the compiler, a path that starts with - or @ would be something else. */
    snprintf(self->folder, sizeof self->folder, "%s%s/fitcl-XXXXXX", *parent == '/' ? "" : "./",
             parent);
    if (!mkdtemp(self->folder))
        return fail_file(self, parent);
    choose_compiler(self);
    return FITCL_OK;
}

static fitcl_status finish(builder *self, fitcl_status status)
{
    if (status && self->arena.failed)
        status = fitcl_fail_memory(self->error);
    nftw(self->folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    fitcl_arena_free(&self->arena);
    return status;
}

fitcl_status fitcl_build_library(native_program *self, const compile_request *request,
                                 const function_interface *interface, const char *addition,
                                 fitcl_error *error)
{
    if (!interface->is_plain_c)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "%s needs plain C, but %s() takes a fit_genome", self->purpose,
                          interface->entry);
    builder work = {.program = self, .error = error};
    fitcl_status status = begin(&work);
    return status ? status
                  : finish(&work, build_library(&work, request, interface->precision, addition));
}

fitcl_status fitcl_build_guest(native_program *self, const char *task, fitcl_error *error)
{
    builder work = {.program = self, .error = error};
    fitcl_status status = begin(&work);
    return status ? status : finish(&work, build_guest(&work, task));
}

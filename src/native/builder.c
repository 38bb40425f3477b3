#include "native/builder.h"

#include "base/file.h"
#include "native/process.h"
#include "runtime/cache/cache.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *fitcl_builder_phrase(builder *self, const char *format, ...)
{
    char text[PATH_MAX + 64];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    const char *kept = fitcl_arena_string(&self->arena, text);
    return kept ? kept : "";
}

const char *fitcl_builder_path(builder *self, const char *name)
{
    return fitcl_builder_phrase(self, "%s/%s", self->folder, name);
}

void fitcl_builder_add(builder *self, const char *const *words)
{
    while (*words)
        self->arguments[self->argument_count++] = *words++;
}

fitcl_status fitcl_builder_fail(const builder *self, const char *path)
{
    return fitcl_fail(self->error, FITCL_ERROR_FILE,
                      "%s needs a temporary folder, but %s: %s; set TMPDIR to another",
                      self->purpose, path, strerror(errno));
}

fitcl_status fitcl_builder_write(builder *self, const char *path, const char *text, size_t length)
{
    FILE *file = fopen(path, "we");
    bool is_written = file && fwrite(text, 1, length, file) == length;
    return file && !fclose(file) && is_written ? FITCL_OK : fitcl_builder_fail(self, path);
}

static fitcl_status fail_build(const builder *self, const char *log)
{
    const char *first = strstr(log, "error:");
    /* The linker's own lines lack that word, and stand in front of the compiler's summary. */
    if (!first || strstr(first, "error: ld returned") || strstr(first, "error: linker command"))
        first = log;
    while (first > log && first[-1] != '\n')
        first--;
    if (*log)
        fitcl_log(self->logger, FITCL_LOG_ERROR, "%s", log);
    fitcl_fail(self->error, FITCL_ERROR_BUILD, "%s cannot build the files for %s%s%.*s",
               *self->arguments, self->purpose, *log ? ": " : ", and does not say why",
               (int)strcspn(first, "\n"), first);
    if (self->error)
        fitcl_copy_string(self->error->log, sizeof self->error->log, first);
    return FITCL_ERROR_BUILD;
}

fitcl_status fitcl_builder_make(builder *self, const char *made)
{
    ADD_ARGUMENTS(self, "-o", made);
    self->arguments[self->argument_count] = NULL;
    self->argument_count = self->compiler_words;
    if (self->arena.failed)
        return fitcl_fail_memory(self->error);
    fitcl_text output = {0};
    self->ending = -1;
    const int code = fitcl_run_program(self->arguments, NULL, 0, &output, &self->ending);
    fitcl_status status = FITCL_OK;
    if (code)
        status =
            fitcl_fail(self->error, FITCL_ERROR_UNSUPPORTED,
                       "%s needs a C compiler, but `%s` cannot be run: %s; install gcc, or name "
                       "a compiler in the variable CC",
                       self->purpose, *self->arguments, strerror(code));
    else if (self->ending > 0 || access(made, F_OK))
        status = fail_build(self, output.data ? output.data : "");
    fitcl_text_free(&output);
    return status;
}

/* False if the file cannot stand in a key. */
static bool add_file(fitcl_cache_key *key, const char *path)
{
    fitcl_text text = {0};
    /* The assembler would read a file that the key does not cover. */
    const bool is_whole = !fitcl_file_read(path, INT32_MAX, &text, NULL) && text.length &&
                          !strstr(text.data, ".incbin");
    fitcl_cache_key_add(key, text.data, text.length);
    fitcl_text_free(&text);
    return is_whole;
}

/*
 * The preprocessed text covers the system's headers. With its macros, it also tells the compiler's
 * version and the CPU. The source itself gives the numbers of the lines. An argument such as
 * @flags stands for those in that file.
 */
static bool find_key(const builder *self, const char *source, fitcl_cache_key *key)
{
    builder quiet = {.purpose = self->purpose, .folder = self->folder};
    for (size_t i = 0; i < self->argument_count; i++) {
        const char *word = self->arguments[i], *folder = strstr(word, self->folder);
        fitcl_cache_key_add_string(key, folder ? folder + strlen(self->folder) : word);
        if (*word == '@')
            add_file(key, word + 1);
        ADD_ARGUMENTS(&quiet, word);
    }
    const char *preprocessed = fitcl_builder_phrase(&quiet, "%s.i", source);
    ADD_ARGUMENTS(&quiet, "-E", "-P", "-dD");
    const bool is_found = !fitcl_builder_make(&quiet, preprocessed) &&
                          add_file(key, preprocessed) && add_file(key, source);
    fitcl_arena_free(&quiet.arena);
    return is_found;
}

fitcl_status fitcl_builder_compile(builder *self, const char *source, const char *made)
{
    ADD_ARGUMENTS(self, source);
    fitcl_cache_key key = {0};
    const bool has_key = fitcl_cache_enabled() && find_key(self, source, &key);
    fitcl_text bytes = {0};
    fitcl_status status;
    if (has_key && fitcl_cache_load(key, "native", &bytes)) {
        self->argument_count = self->compiler_words;
        status = fitcl_builder_write(self, made, bytes.data, bytes.length);
    } else if (!(status = fitcl_builder_make(self, made)) && has_key && self->ending == 0 &&
               !fitcl_file_read(made, INT32_MAX, &bytes, NULL)) {
        /* Only after a known success, since a compiler that is killed leaves half a file. */
        fitcl_cache_store(key, "native", bytes.data, bytes.length);
    }
    fitcl_text_free(&bytes);
    return status;
}

/* As in make, $CC may have several words. */
static void choose_compiler(builder *self)
{
    char *rest, *words = fitcl_arena_string(&self->arena, getenv("CC"));
    for (const char *word = words ? strtok_r(words, " \t", &rest) : NULL;
         word && self->argument_count < MOST_COMPILER_WORDS; word = strtok_r(NULL, " \t", &rest))
        ADD_ARGUMENTS(self, word);
    if (!self->argument_count)
        ADD_ARGUMENTS(self, "cc");
    self->compiler_words = self->argument_count;
}

static int remove_entry(const char *path, const struct stat *entry, int kind, struct FTW *place)
{
    (void)entry, (void)kind, (void)place;
    return remove(path);
}

static fitcl_status make_folder(builder *self)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    /* To the compiler, a path that starts with - or @ would be something else. */
    char *folder =
        fitcl_arena_string(&self->arena, fitcl_builder_phrase(self, "%s%s/fitcl-XXXXXX",
                                                              *parent == '/' ? "" : "./", parent));
    if (self->arena.failed)
        return fitcl_fail_memory(self->error);
    return (self->folder = mkdtemp(folder)) ? FITCL_OK : fitcl_builder_fail(self, parent);
}

fitcl_status fitcl_builder_open(builder *self)
{
    choose_compiler(self);
    fitcl_status status = self->folder ? FITCL_OK : make_folder(self);
    return status ? fitcl_builder_close(self, status) : FITCL_OK;
}

fitcl_status fitcl_builder_close(builder *self, fitcl_status status)
{
    if (status && self->arena.failed)
        status = fitcl_fail_memory(self->error);
    if (self->folder)
        nftw(self->folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    fitcl_arena_free(&self->arena);
    return status;
}

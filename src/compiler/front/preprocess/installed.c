/* The headers on this machine. They are searched for the names that they may define. */
#include "base/file.h"
#include "base/text.h"
#include "compiler/front/preprocess/preprocessor.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define BLANKS " \t"

typedef struct header_text {
    struct header_text *next;
    const char *text;
} header_text;

/* All the files of one name, since gcc's <limits.h> goes on to the C library's. */
typedef struct installed_file {
    struct installed_file *next;
    const char *name;
    const char *defined, *included; /* words, separated by blanks */
    struct header_text *texts;
    bool exists;
    size_t last_search; /* so that a search visits it once */
} installed_file;

static void read_directives(const char *header, const char *text, fitcl_text *defined,
                            fitcl_text *included)
{
    const char *slash = strrchr(header, '/');
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, BLANKS);
        bool defines = strncmp(at, "define", strlen("define")) == 0;
        if (!defines && strncmp(at, "include", strlen("include")) != 0)
            continue;
        at += strcspn(at, BLANKS "<\"\n");
        at += strspn(at, BLANKS);
        if (defines)
            fitcl_text_printf(defined, "%.*s ", (int)strcspn(at, BLANKS "(\\\r\n"), at);
        if (defines || (*at != '<' && *at != '"'))
            continue;
        int length = (int)strcspn(at + 1, ">\"\n");
        fitcl_text_printf(included, "%.*s ", length, at + 1);
        if (*at == '"' && slash && at[1] != '.')
            fitcl_text_printf(included, "%.*s/%.*s ", (int)(slash - header), header, length,
                              at + 1);
    }
}

static const char *keep(preprocessor *state, fitcl_text *text)
{
    state->macros.arena->failed |= text->failed;
    const char *kept = text->failed ? NULL : fitcl_arena_string(state->macros.arena, text->data);
    fitcl_text_free(text);
    return kept ? kept : "";
}

static void read_file(preprocessor *state, installed_file *file)
{
    if (!state->folders) {
        glob_t found = {0};
        fitcl_text folders = {0};
        glob("/usr/{local/include,include,include/*-linux-gnu,lib{,64}/gcc/*/*/include}",
             GLOB_BRACE, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            fitcl_text_printf(&folders, "%s ", found.gl_pathv[i]);
        globfree(&found);
        state->folders = keep(state, &folders);
    }
    fitcl_text defined = {0}, included = {0};
    for (const char *at = strstr(file->name, "..") ? "" : state->folders; *at;
         at += strcspn(at, " ") + 1) {
        char path[PATH_MAX];
        struct stat found;
        fitcl_text text = {0};
        snprintf(path, sizeof path, "%.*s/%s", (int)strcspn(at, " "), at, file->name);
        if (stat(path, &found) == 0 && S_ISREG(found.st_mode) &&
            !fitcl_source_read(path, &text, &(fitcl_error){0})) {
            file->exists = true;
            read_directives(file->name, text.data ? text.data : "", &defined, &included);
            const header_text added = {file->texts, keep(state, &text)};
            file->texts = fitcl_arena_copy(state->macros.arena, &added, sizeof added);
        }
        fitcl_text_free(&text);
    }
    file->defined = keep(state, &defined);
    file->included = keep(state, &included);
}

/* NULL without memory. */
static installed_file *file_named(preprocessor *state, const char *name, size_t length)
{
    installed_file *file = state->installed;
    while (file && (strncmp(file->name, name, length) != 0 || file->name[length]))
        file = file->next;
    if (file || !(file = fitcl_arena_allocate(state->macros.arena, 1, sizeof *file + length + 1)))
        return file;
    file->name = memcpy(file + 1, name, length);
    file->next = state->installed;
    read_file(state, state->installed = file);
    return file;
}

bool fitcl_is_installed(preprocessor *state, const char *header)
{
    const installed_file *file = file_named(state, header, strlen(header));
    return file && file->exists;
}

typedef bool file_test(const installed_file *file, const char *name);

static bool defines(const installed_file *file, const char *name)
{
    return fitcl_token_among(&(token){.text = name}, file->defined);
}

static bool mentions(const installed_file *file, const char *name)
{
    bool found = false;
    for (const header_text *each = file->texts; each && !found; each = each->next) {
        fitcl_arena arena = {0};
        token_list words = {0};
        if (strstr(each->text, name))
            fitcl_tokens_read(&words, each->text, &arena);
        for (size_t i = 0; i < words.count; i++)
            found |= fitcl_token_is(&words.items[i], name);
        fitcl_tokens_free(&words);
        fitcl_arena_free(&arena);
    }
    return found;
}

static bool search(preprocessor *state, installed_file *file, file_test *test, const char *name)
{
    if (!file || file->last_search == state->searches)
        return false;
    file->last_search = state->searches;
    if (test(file, name))
        return true;
    for (const char *at = file->included; *at; at += strcspn(at, " ") + 1)
        if (search(state, file_named(state, at, strcspn(at, " ")), test, name))
            return true;
    return false;
}

bool fitcl_installed_defines(preprocessor *state, const char *header, const char *name)
{
    state->searches++;
    return search(state, file_named(state, header, strlen(header)), defines, name);
}

bool fitcl_installed_mentions(preprocessor *state, const char *header, const char *name)
{
    state->searches++;
    return search(state, file_named(state, header, strlen(header)), mentions, name);
}

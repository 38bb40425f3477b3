/* Pasting included files into a source. */
#include "base/checked.h"
#include "base/error.h"
#include "base/file.h"
#include "library_kernels.h"
#include "runtime/source.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { DEEPEST_NESTING = 32, LARGEST_SOURCE = 64 << 20, MOST_INCLUDES = 4096 };
enum { DEEPEST_REPEAT = 16, MOST_REPEATED = 64 };

#define LIBRARY_FILE(name, text) {"fitcl/" name, text},
static const struct {
    const char *name, *text;
} library_files[] = {library_kernels_h(LIBRARY_FILE)};

/*
 * OpenCL C has no headers, but code that comes from C names these. Most of each is built in. The
 * compiler of plain C has its own, and only needs to be told.
 */
#define C_HEADER(name, text)                                                                       \
    {                                                                                              \
        name, C_HEADER_START name ">\n#else\n" text "\n#endif"                                     \
    }
static const struct {
    const char *name, *text;
} c_headers[] = {C_HEADER("math.h", "#include <fitcl/c_math.cl>"),
                 C_HEADER("stdint.h", "#include <fitcl/c_stdint.cl>"),
                 C_HEADER("float.h", ""),
                 C_HEADER("limits.h", ""),
                 C_HEADER("stdbool.h", ""),
                 C_HEADER("stddef.h", "")};

typedef struct expansion {
    fitcl_source *source;
    const char *options;
    size_t includes, repeated;
    fitcl_error *error;
} expansion;

/* A file being pasted. Files are told apart by content, whatever path leads to them. */
typedef struct open_file {
    const struct open_file *parent;
    const char *path, *text;
    size_t depth;
    bool repeats; /* it, or a file around it, is open twice */
} open_file;

static fitcl_status paste(expansion *state, const open_file *file);

const char *fitcl_after_directive(const char *line, const char *word)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    size_t length = strlen(word);
    return strncmp(line, word, length) == 0 ? line + length + strspn(line + length, " \t") : NULL;
}

/* Whether a block comment is open at `end`, given whether one is at `at`. */
static bool ends_in_comment(const char *at, const char *end, bool in_comment)
{
    for (char quote = 0; at < end; at++) {
        if (in_comment) {
            in_comment = !(at[0] == '*' && at[1] == '/');
            at += !in_comment;
        } else if (quote) {
            if (*at == '\\')
                at++;
            else if (*at == quote)
                quote = 0;
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (at[0] == '/' && at[1] == '/') {
            break;
        } else if (at[0] == '/' && at[1] == '*') {
            in_comment = true;
            at++;
        }
    }
    return in_comment;
}

static bool is_file_in(const char *folder, size_t length, const char *name, char path[PATH_MAX])
{
    struct stat found;
    if (name[0] == '/')
        length = 0;
    int needed = snprintf(path, PATH_MAX, "%.*s%s%s", (int)length, folder, length ? "/" : "", name);
    return needed < PATH_MAX && stat(path, &found) == 0 && S_ISREG(found.st_mode);
}

static bool find_file(const expansion *state, const open_file *from, const char *name, bool quoted,
                      char path[PATH_MAX])
{
    const char *slash = strrchr(from->path, '/');
    if (quoted &&
        is_file_in(from->path, slash ? fitcl_max((size_t)(slash - from->path), 1) : 0, name, path))
        return true;
    for (const char *at = state->options; at && (at = strstr(at, "-I"));) {
        bool starts_option = at == state->options || at[-1] == ' ';
        at += 2 + strspn(at + 2, " ");
        bool in_quotes = *at == '"';
        if (starts_option &&
            is_file_in(at + in_quotes, strcspn(at + in_quotes, in_quotes ? "\"" : " "), name, path))
            return true;
    }
    return false;
}

static fitcl_status paste_nested(expansion *state, const open_file *from, const char *path,
                                 const char *text)
{
    /*
     * Only the preprocessor knows whether a file that includes itself stops, so it is pasted again.
     * What a repeat includes is limited; if that is reached, the limit is an error.
     */
    bool repeats = from->repeats;
    for (const open_file *outer = from; outer && !repeats; outer = outer->parent)
        repeats = strcmp(outer->text, text) == 0;
    if (from->repeats && (from->depth >= DEEPEST_REPEAT || ++state->repeated > MOST_REPEATED)) {
        fitcl_text_printf(
            &state->source->text,
            "#error files that include themselves are limited to %d deep and %d in all",
            DEEPEST_REPEAT, MOST_REPEATED);
        return FITCL_OK;
    }
    if (from->depth >= DEEPEST_NESTING || ++state->includes > MOST_INCLUDES ||
        state->source->text.length > LARGEST_SOURCE)
        return fitcl_fail(state->error, FITCL_ERROR_LIMIT,
                          "%s: includes are limited to %d files, %d deep, and 64 MiB in all", path,
                          MOST_INCLUDES, DEEPEST_NESTING);
    return paste(state, &(open_file){from, path, text, from->depth + 1, repeats});
}

static const char *library_text(const char *name)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(library_files); i++)
        if (strcmp(library_files[i].name, name) == 0)
            return library_files[i].text;
    return NULL;
}

static const char *c_header_text(const char *name)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(c_headers); i++)
        if (strcmp(c_headers[i].name, name) == 0)
            return c_headers[i].text;
    return NULL;
}

/* Returns what follows "name" or <name>, or NULL if `operand` is neither. */
static const char *read_name(const char *operand, char name[PATH_MAX])
{
    bool quoted = *operand == '"';
    if (!quoted && *operand != '<')
        return NULL;
    size_t length = strcspn(operand + 1, quoted ? "\"\n" : ">\n");
    if (length >= PATH_MAX || operand[1 + length] != (quoted ? '"' : '>'))
        return NULL;
    fitcl_copy_string(name, length + 1, operand + 1);
    return operand + length + 2;
}

/* Copies a line. No later reader looks where files are found, so __has_include is answered here. */
static void copy_line(expansion *state, const open_file *from, const char *line, const char *end)
{
    static const char query[] = "__has_include";
    const char *at = line;
    while ((at = memmem(at, (size_t)(end - at), query, strlen(query)))) {
        const char *start = at;
        char name[PATH_MAX], path[PATH_MAX];
        at += strlen(query) + strspn(at + strlen(query), " \t");
        const char *operand = *at == '(' ? at + 1 + strspn(at + 1, " \t") : "";
        const char *behind = read_name(operand, name);
        if (!behind || behind[strspn(behind, " \t")] != ')' ||
            !(library_text(name) || find_file(state, from, name, *operand == '"', path)))
            continue;
        fitcl_text_printf(&state->source->text, "%.*s 1 ", (int)(start - line), line);
        line = at = strchr(behind, ')') + 1;
    }
    fitcl_text_append(&state->source->text, line, (size_t)(end - line));
    fitcl_text_append(&state->source->text, "\n", 1);
}

/* `operand` follows "#include". Sets `*rest` behind it if the file was found and pasted. */
static fitcl_status include(expansion *state, const open_file *from, const char *operand,
                            const char **rest)
{
    bool quoted = *operand == '"';
    char name[PATH_MAX], path[PATH_MAX];
    const char *behind = read_name(operand, name);
    if (!behind)
        return FITCL_OK;
    const char *known = library_text(name);
    if (!known && !find_file(state, from, name, quoted, path) && !(known = c_header_text(name)))
        return FITCL_OK;
    *rest = behind;
    if (known)
        return paste_nested(state, from, name, known);
    fitcl_text text = {0};
    fitcl_status status = fitcl_source_read(path, &text, state->error);
    if (!status && state->source->visit)
        state->source->visit(path, text.data, state->source->user);
    if (!status)
        status = paste_nested(state, from, path, text.data);
    fitcl_text_free(&text);
    return status;
}

/* What follows `#pragma once`, if the line is one. */
static const char *after_once(const char *line)
{
    const char *pragma = fitcl_after_directive(line, "pragma");
    return pragma && strncmp(pragma, "once", strlen("once")) == 0 ? pragma + strlen("once") : NULL;
}

/*
 * Once pasted there is no file for "#pragma once" to name, so the file gets a guard, which the
 * pragma defines. Returns the number in its name, or 0 for a file that needs none.
 */
static unsigned long long open_guard(fitcl_text *output, const open_file *file)
{
    const char *line = file->text;
    while (line && !after_once(line))
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    unsigned long long hash = line ? XXH3_64bits(file->text, strlen(file->text)) | 1 : 0;
    if (hash)
        fitcl_text_printf(output, "\n#ifndef FIT_ONCE_%llx", hash);
    return hash;
}

/* The #if groups of one file. */
typedef struct conditions {
    size_t open;
    size_t with_markers; /* so many of the outermost hold pasted text */
} conditions;

/* A compiler that skips pasted text skips its markers too, and needs another behind the group. */
static bool ends_marked_group(conditions *groups, const char *line)
{
    groups->open += fitcl_after_directive(line, "if") != NULL;
    bool closes = groups->open && fitcl_after_directive(line, "endif");
    bool ends = closes || fitcl_after_directive(line, "el");
    bool is_marked = groups->open && groups->open == groups->with_markers;
    groups->open -= closes;
    groups->with_markers = fitcl_min(groups->with_markers, groups->open);
    return ends && is_marked;
}

static bool is_continued(const char *line, const char *end)
{
    end -= end > line && end[-1] == '\r';
    return end > line && end[-1] == '\\';
}

static fitcl_status paste(expansion *state, const open_file *file)
{
    fitcl_text *output = &state->source->text;
    unsigned long long guard = open_guard(output, file);
    fitcl_text_line_marker(output, 1, file->path);
    bool in_comment = false, needs_marker = false;
    conditions groups = {0};
    size_t number = 1;
    for (const char *line = file->text; *line; number++) {
        const char *end = line + strcspn(line, "\n"), *rest = NULL;
        const char *operand = in_comment ? NULL : fitcl_after_directive(line, "include");
        if (operand) {
            fitcl_status status = include(state, file, operand, &rest);
            if (status)
                return status;
            if (rest)
                fitcl_text_line_marker(output, number, file->path);
            else
                state->source->complete = false;
        } else if (!in_comment && (rest = after_once(line))) {
            fitcl_text_printf(output, "#define FIT_ONCE_%llx", guard);
        }
        if (rest)
            groups.with_markers = groups.open;
        needs_marker |= !in_comment && ends_marked_group(&groups, line);
        const char *kept = rest ? rest : line;
        copy_line(state, file, kept, end);
        in_comment = ends_in_comment(kept, end, in_comment);
        if (needs_marker && !in_comment && !is_continued(line, end)) {
            fitcl_text_line_marker(output, number + 1, file->path);
            needs_marker = false;
        }
        line = end + (*end != '\0');
    }
    fitcl_text_printf(output, "%s", guard ? "#endif\n" : "");
    return FITCL_OK;
}

fitcl_status fitcl_source_expand(fitcl_source *source, const char *code, const char *path,
                                 const char *options, fitcl_error *error)
{
    expansion state = {.source = source, .options = options, .error = error};
    source->complete = true;
    if (strncmp(code, "\xef\xbb\xbf", 3) == 0)
        code += 3;
    fitcl_status status = paste(&state, &(open_file){.path = path ? path : "source", .text = code});
    return !status && source->text.failed ? fitcl_fail_memory(error) : status;
}

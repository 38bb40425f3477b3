#include "problems/includes.h"

#include "base/file.h"
#include "formats/span.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

typedef struct search {
    included_files *found;
    const char *const *folders;
    size_t folder_count;
    char path[PATH_MAX]; /* of the latest */
} search;

/* The FILE between these marks behind #include; empty for any other line. */
static text_span included_name(text_span line, char open, char close)
{
    text_span directive = span_field(&line, open);
    bool includes =
        span_starts_with(directive, "#") && span_is(span_strip(directive, "#"), "include");
    return includes ? span_field(&line, close) : (text_span){0};
}

static bool is_file_in(text_span folder, text_span name, char path[PATH_MAX])
{
    struct stat found;
    int length = name.start[0] == '/' ? 0 : (int)folder.length;
    return snprintf(path, PATH_MAX, "%.*s%s%.*s", length, folder.start,
                    length && folder.start[length - 1] != '/' ? "/" : "", (int)name.length,
                    name.start) < PATH_MAX &&
           stat(path, &found) == 0 && S_ISREG(found.st_mode);
}

static bool find_included(const search *self, const char *from, text_span line, char path[PATH_MAX])
{
    const char *slash = strrchr(from, '/');
    text_span name = included_name(line, '"', '"');
    if (name.length &&
        is_file_in((text_span){from, slash ? (size_t)(slash + 1 - from) : 0}, name, path))
        return true;
    name = name.length ? name : included_name(line, '<', '>');
    for (size_t i = 0; name.length && i < self->folder_count; i++)
        if (is_file_in(span_of(self->folders[i]), name, path))
            return true;
    return false;
}

static bool is_known(const included_files *self, uint64_t hash)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->hashes[i] == hash)
            return true;
    return false;
}

/* False if memory runs out. */
static bool follow(search *self, const char *from, text_span rest)
{
    included_files *found = self->found;
    char *path = self->path;
    bool going = true;
    while (going && rest.length && found->count < INCLUDES_LIMIT) {
        fitcl_text text = {0};
        bool read = find_included(self, from, span_field(&rest, '\n'), path) &&
                    !fitcl_source_read(path, &text, NULL) && text.data;
        uint64_t hash = read ? XXH64(text.data, text.length, 0) : 0;
        if (read && !is_known(found, hash)) {
            char *kept = found->paths[found->count] = strdup(path);
            found->hashes[found->count++] = hash;
            going = kept && follow(self, kept, (text_span){text.data, text.length});
        }
        fitcl_text_free(&text);
    }
    return going;
}

fitcl_status includes_find(included_files *self, const input_file *source,
                           const char *const *folders, size_t folder_count, fitcl_error *error)
{
    if (!self->paths)
        *self = (included_files){.paths = calloc(INCLUDES_LIMIT, sizeof *self->paths),
                                 .hashes = calloc(INCLUDES_LIMIT, sizeof *self->hashes)};
    return self->paths && self->hashes &&
                   follow(&(search){self, folders, folder_count, ""}, source->name,
                          (text_span){source->bytes, source->size})
               ? FITCL_OK
               : input_fail_memory(source->name, error);
}

void includes_free(included_files *self)
{
    for (size_t i = 0; i < self->count; i++)
        free(self->paths[i]);
    free(self->paths);
    free(self->hashes);
    *self = (included_files){0};
}

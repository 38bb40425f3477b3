#include "problems/includes.h"

#include "base/file.h"
#include "formats/span.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

/* The FILE of `#include "FILE"`; empty for any other line. */
static text_span included_name(text_span line)
{
    text_span directive = span_field(&line, '"');
    bool includes =
        span_starts_with(directive, "#") && span_is(span_strip(directive, "#"), "include");
    return includes ? span_field(&line, '"') : (text_span){0};
}

static bool is_known(const included_files *self, uint64_t hash)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->hashes[i] == hash)
            return true;
    return false;
}

/* False if memory runs out. */
static bool follow(included_files *self, const char *from, text_span rest)
{
    const char *slash = strrchr(from, '/');
    bool going = true;
    while (going && rest.length && self->count < INCLUDES_LIMIT) {
        text_span name = included_name(span_field(&rest, '\n'));
        if (!name.length)
            continue;
        int folder = slash && name.start[0] != '/' ? (int)(slash + 1 - from) : 0;
        char *path;
        if (asprintf(&path, "%.*s%.*s", folder, from, (int)name.length, name.start) < 0)
            return false;
        struct stat found;
        fitcl_text text = {0};
        bool read = stat(path, &found) == 0 && S_ISREG(found.st_mode) &&
                    !fitcl_source_read(path, &text, NULL) && text.data;
        uint64_t hash = read ? XXH64(text.data, text.length, 0) : 0;
        if (read && !is_known(self, hash)) {
            self->paths[self->count] = path;
            self->hashes[self->count++] = hash;
            going = follow(self, path, (text_span){text.data, text.length});
        } else {
            free(path);
        }
        fitcl_text_free(&text);
    }
    return going;
}

fitcl_status includes_find(included_files *self, const input_file *source, fitcl_error *error)
{
    *self = (included_files){.paths = calloc(INCLUDES_LIMIT, sizeof *self->paths),
                             .hashes = calloc(INCLUDES_LIMIT, sizeof *self->hashes)};
    return self->paths && self->hashes &&
                   follow(self, source->name, (text_span){source->bytes, source->size})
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

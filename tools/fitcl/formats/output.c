#include "formats/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100, LINK_DEPTH = 40 };

static fitcl_status fail_writing(const char *name, fitcl_error *error)
{
    return fitcl_fail(error, errno == ENOMEM ? FITCL_ERROR_MEMORY : FITCL_ERROR_FILE,
                      "cannot write %s: %s", name, strerror(errno ? errno : EIO));
}

/* "-", or a name such as /dev/stdout: replacing that file would cut off the stream. */
static FILE *standard_stream(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return stdout;
    return strcmp(path, "/dev/stderr") == 0 ? stderr : NULL;
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* The file that a chain of symbolic links ends at, which need not exist. The caller frees it. */
static char *follow_links(const char *path)
{
    char *current = strdup(path), link[PATH_MAX];
    for (int depth = 0; current && depth < LINK_DEPTH; depth++) {
        ssize_t length = readlink(current, link, sizeof link);
        if (length <= 0)
            return current;
        char *next;
        int folder = link[0] == '/' ? 0 : folder_length(current);
        if (asprintf(&next, "%.*s%.*s", folder, current, (int)length, link) < 0)
            next = NULL;
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

fitcl_status output_check(const char *path, fitcl_error *error)
{
    if (standard_stream(path))
        return FITCL_OK;
    struct stat about;
    bool exists = stat(path, &about) == 0;
    if (exists && S_ISDIR(about.st_mode)) {
        errno = EISDIR;
        return fail_writing(path, error);
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        return fail_writing(path, error);
    if (exists && !S_ISREG(about.st_mode))
        return FITCL_OK;
    char *target = follow_links(path);
    bool writable = target && access(dirname(target), W_OK | X_OK) == 0;
    fitcl_status status = writable ? FITCL_OK : fail_writing(path, error);
    free(target);
    return status;
}

/* Identifies the file, or if there is none yet its folder, and then returns its name in that. */
static const char *identify(const char *path, struct stat *found)
{
    if (stat(path, found) == 0)
        return "";
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (stat(folder, found) == 0)
        return name;
    *found = (struct stat){0};
    return path;
}

bool output_same_file(const char *one, const char *other)
{
    if (standard_stream(one) || standard_stream(other))
        return false;
    struct stat a, b;
    const char *first_name = identify(one, &a), *second_name = identify(other, &b);
    return strcmp(first_name, second_name) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino &&
           (*first_name || S_ISREG(a.st_mode));
}

/* Not mkstemp, whose files ignore the umask. */
static int create_temporary(output_file *self)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char *name;
        if (asprintf(&name, "%.*s.fitcl-%ld-%d.tmp", folder_length(self->target), self->target,
                     (long)getpid(), attempt) < 0)
            return -1;
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            self->temporary = name;
            return descriptor;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

static FILE *open_stream(output_file *self, const char *path)
{
    struct stat about;
    bool exists = stat(path, &about) == 0;
    if (exists && !S_ISREG(about.st_mode))
        return fopen(path, "wbe");
    self->target = follow_links(path);
    int descriptor = self->target ? create_temporary(self) : -1;
    if (descriptor < 0)
        return NULL;
    if (exists)
        fchmod(descriptor, about.st_mode & 0777); /* some file systems have no modes to keep */
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream)
        close(descriptor);
    return stream;
}

fitcl_status output_open(output_file *self, const char *path, fitcl_error *error)
{
    *self = (output_file){.stream = standard_stream(path), .name = path};
    if (self->stream == stdout)
        self->name = "standard output";
    if (self->stream)
        return FITCL_OK;
    fitcl_status status = output_check(path, error);
    if (status)
        return status;
    self->stream = open_stream(self, path);
    if (!self->stream) {
        status = fail_writing(path, error);
        output_discard(self);
    }
    return status;
}

fitcl_status output_flush(output_file *self, fitcl_error *error)
{
    /* After an earlier failure errno is still that of the failed write. */
    bool failed = fflush(self->stream) != 0 || ferror(self->stream);
    if (!failed && self->temporary)
        failed = fsync(fileno(self->stream)) != 0 && errno != EINVAL;
    return failed ? fail_writing(self->name, error) : FITCL_OK;
}

static bool close_stream(output_file *self)
{
    FILE *stream = self->stream;
    self->stream = NULL;
    return !stream || stream == stdout || stream == stderr || fclose(stream) == 0;
}

fitcl_status output_commit(output_file *self, fitcl_error *error)
{
    fitcl_status status = output_flush(self, error);
    if (!status &&
        (!close_stream(self) || (self->temporary && rename(self->temporary, self->target))))
        status = fail_writing(self->name, error);
    if (!status) {
        free(self->temporary);
        self->temporary = NULL;
    }
    output_discard(self);
    return status;
}

void output_discard(output_file *self)
{
    close_stream(self);
    if (self->temporary)
        unlink(self->temporary);
    free(self->temporary);
    free(self->target);
    *self = (output_file){.name = self->name};
}

fitcl_status output_write(const char *path, const void *bytes, size_t size, fitcl_error *error)
{
    output_file file;
    fitcl_status status = output_open(&file, path, error);
    if (status)
        return status;
    if (size)
        fwrite(bytes, 1, size, file.stream);
    return output_commit(&file, error);
}

#include "formats/input.h"

#include "base/checked.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* A terminal is the only device with an end, and nobody types this much. */
enum { FIRST_CAPACITY = 64 << 10, DEVICE_LIMIT = 16 << 20, LARGEST_READ = 1 << 30 };

static size_t size_limit(void)
{
    long pages = sysconf(_SC_PHYS_PAGES), half = pages / 2 * sysconf(_SC_PAGESIZE);
    return pages > 0 ? fitcl_min((size_t)half, INPUT_LIMIT) : INPUT_LIMIT;
}

static fitcl_status reserve(input_file *self, size_t capacity, fitcl_error *error)
{
    char *bytes = realloc(self->bytes, fitcl_saturating_add(capacity, INPUT_PADDING));
    if (!bytes)
        return input_fail_memory(self->name, error);
    self->bytes = bytes;
    return FITCL_OK;
}

static fitcl_status finish(input_file *self, fitcl_error *error)
{
    fitcl_status status = reserve(self, self->size, error);
    if (!status)
        memset(self->bytes + self->size, 0, INPUT_PADDING);
    return status;
}

static fitcl_status fail_reading(const input_file *self, fitcl_error *error)
{
    return input_fail(error, "cannot read %s: %s", self->name, strerror(errno));
}

static bool starts_with(const char *bytes, const char *start)
{
    return strncmp(bytes, start, strlen(start)) == 0;
}

/* Reads `packed`, or else `descriptor`. One byte beyond the limit shows that it was passed. */
static fitcl_status read_all(input_file *self, int descriptor, gzFile packed, size_t expected,
                             size_t limit, fitcl_error *error)
{
    for (size_t capacity = 0; expected <= limit && self->size <= limit;) {
        if (self->size == capacity) {
            capacity = fitcl_min(fitcl_max(2 * capacity + FIRST_CAPACITY, expected + 1), limit + 1);
            if (reserve(self, capacity, error))
                return FITCL_ERROR_MEMORY;
        }
        char *to = self->bytes + self->size;
        unsigned room = (unsigned)fitcl_min(capacity - self->size, LARGEST_READ);
        ssize_t got = packed ? gzread(packed, to, room) : read(descriptor, to, room);
        if (got == 0)
            return finish(self, error);
        if (got < 0 && (packed || errno != EINTR))
            return fail_reading(self, error);
        self->size += got > 0 ? (size_t)got : 0;
    }
    return fitcl_fail(error, FITCL_ERROR_LIMIT, "%s %s than the limit of %zu MiB%s", self->name,
                      packed ? "unpacks to more" : "is larger", limit >> 20,
                      packed ? " for a gzip file of its size; if it is genuine, unpack it first"
                             : "");
}

/* The limit follows from the packed size, which a pipe tells only at its end: hence the copy. */
static fitcl_status unpack(input_file *self, fitcl_error *error)
{
    if (!starts_with(self->bytes, "\x1f\x8b"))
        return FITCL_OK;
    size_t limit = fitcl_saturating_multiply(self->size, INPUT_GZIP_RATIO), copied = 0;
    limit = fitcl_min(fitcl_max(limit, INPUT_GZIP_FREE), size_limit());
    int copy = memfd_create("gzip", MFD_CLOEXEC), code;
    for (ssize_t put;
         (put = pwrite(copy, self->bytes + copied, self->size - copied, (off_t)copied)) > 0;)
        copied += (size_t)put;
    gzFile packed = copied == self->size ? gzdopen(copy, "rb") : NULL;
    if (!packed) {
        close(copy);
        return input_fail_memory(self->name, error);
    }
    input_free(self);
    fitcl_status status = read_all(self, -1, packed, 0, limit, error);
    gzerror(packed, &code);
    gzclose(packed);
    if (code == Z_BUF_ERROR || code == Z_DATA_ERROR)
        return input_fail(error, "%s is a damaged gzip file%s", self->name,
                          code == Z_BUF_ERROR ? ": it is cut short" : "");
    return status;
}

fitcl_status input_read(input_file *self, const char *path, fitcl_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *self = (input_file){.name = standard ? INPUT_STANDARD : path};
    static bool standard_was_read;
    if (standard && standard_was_read)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "only one file can be \"-\", standard input");
    standard_was_read |= standard;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    fitcl_status status =
        descriptor < 0 || fstat(descriptor, &about)
            ? fail_reading(self, error)
            : read_all(self, descriptor, NULL, S_ISREG(about.st_mode) ? (size_t)about.st_size : 0,
                       S_ISCHR(about.st_mode) ? DEVICE_LIMIT : size_limit(), error);
    if (!standard && descriptor >= 0)
        close(descriptor);
    return status ? status : unpack(self, error);
}

fitcl_status input_from_memory(input_file *self, const char *name, const void *bytes, size_t size,
                               fitcl_error *error)
{
    *self = (input_file){.name = name, .size = size};
    fitcl_status status = finish(self, error);
    if (status)
        return status;
    if (size)
        memcpy(self->bytes, bytes, size);
    return unpack(self, error);
}

static fitcl_status refuse_known_formats(const input_file *self, fitcl_error *error)
{
    static const struct {
        const char *magic, *what;
    } formats[] = {
        {"PK\x03\x04", "a zip archive, such as .xlsx, .ods or .npz: unpack it or save it as text"},
        {"\xd0\xcf\x11\xe0", "an Excel or Word document: save it as text"},
        {"\x93NUMPY", "a NumPy array"},
        {"\x1f\x8b", "packed with gzip twice: unpack it once"},
        {"\x1f\x9d", "packed with compress: unpack it first"},
        {"\xfd\x37zXZ", "packed with xz: unpack it first"},
        {"BZh91AY", "packed with bzip2: unpack it first"},
        {"\x28\xb5\x2f\xfd", "packed with zstd: unpack it first"},
        {"%PDF-", "a PDF document"},
        {"{\\rtf", "a rich-text document: save it as plain text"},
        {"<!DOCTYPE ", "a web page, perhaps from a download that went wrong"},
        {"<!doctype ", "a web page, perhaps from a download that went wrong"},
    };
    for (size_t index = 0; index < FITCL_COUNT_OF(formats); index++)
        if (starts_with(self->bytes, formats[index].magic))
            return input_fail(error, "%s is not plain text but %s", self->name,
                              formats[index].what);
    return FITCL_OK;
}

/* What word processors, web pages and East Asian keyboards put in and around numbers. */
static void use_plain_signs(input_file *self)
{
    static const char *const signs[][2] = {
        {"\ufeff", ""},  {"\u200b", ""},  {"\u00a0", " "}, {"\u202f", " "}, {"\u2212", "-"},
        {"\uff0b", "+"}, {"\uff0d", "-"}, {"\uff0e", "."}, {"\uff10", "0"}, {"\uff11", "1"},
        {"\uff12", "2"}, {"\uff13", "3"}, {"\uff14", "4"}, {"\uff15", "5"}, {"\uff16", "6"},
        {"\uff17", "7"}, {"\uff18", "8"}, {"\uff19", "9"},
    };
    char *to = self->bytes + strcspn(self->bytes, "\xc2\xe2\xef");
    for (const char *from = to; *from;) {
        size_t sign = *from & 0x80 ? 0 : FITCL_COUNT_OF(signs);
        while (sign < FITCL_COUNT_OF(signs) && !starts_with(from, signs[sign][0]))
            sign++;
        if (sign == FITCL_COUNT_OF(signs)) {
            *to++ = *from++;
        } else {
            to = stpcpy(to, signs[sign][1]);
            from += strlen(signs[sign][0]);
        }
    }
    self->size = (size_t)(to - self->bytes);
}

fitcl_status input_decode_text(input_file *self, fitcl_error *error)
{
    if (refuse_known_formats(self, error))
        return FITCL_ERROR_FILE;
    fitcl_text text = {self->bytes, self->size, self->size + 1, false};
    fitcl_status status = fitcl_file_decode(&text, self->name, error);
    self->bytes = text.data;
    self->size = text.length;
    if (status)
        return status;
    use_plain_signs(self);
    return finish(self, error);
}

fitcl_status input_read_text(input_file *self, const char *path, fitcl_error *error)
{
    fitcl_status status = input_read(self, path, error);
    return status ? status : input_decode_text(self, error);
}

void input_free(input_file *self)
{
    free(self->bytes);
    self->bytes = NULL;
    self->size = 0;
}

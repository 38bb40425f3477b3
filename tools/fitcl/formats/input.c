#include "formats/input.h"

#include "base/checked.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* A terminal is the only device with an end, and nobody types this much. */
enum { FIRST_CAPACITY = 64 << 10, DEVICE_LIMIT = 16 << 20, LARGEST_READ = 1 << 30 };

void (*input_note)(const char *message, void *user);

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

/* Leaves room behind `size`. One byte beyond the limit shows that it was passed. */
static fitcl_status grow(input_file *self, size_t *capacity, size_t expected, size_t limit,
                         fitcl_error *error)
{
    if (self->size < *capacity)
        return FITCL_OK;
    *capacity = fitcl_min(fitcl_max(2 * *capacity + FIRST_CAPACITY, expected + 1), limit + 1);
    return reserve(self, *capacity, error);
}

static fitcl_status read_all(input_file *self, int descriptor, size_t expected, size_t limit,
                             fitcl_error *error)
{
    for (size_t capacity = 0; expected <= limit && self->size <= limit;) {
        if (grow(self, &capacity, expected, limit, error))
            return FITCL_ERROR_MEMORY;
        ssize_t got = read(descriptor, self->bytes + self->size,
                           fitcl_min(capacity - self->size, LARGEST_READ));
        if (got == 0)
            return finish(self, error);
        if (got < 0 && errno != EINTR)
            return fail_reading(self, error);
        self->size += got > 0 ? (size_t)got : 0;
    }
    return fitcl_fail(error, FITCL_ERROR_LIMIT, "%s is larger than the limit of %zu MiB",
                      self->name, limit >> 20);
}

static bool is_gzip(const char *bytes)
{
    return starts_with(bytes, "\x1f\x8b");
}

/* Up to the end of the last member. gzread would pass over a cut at the end of its buffer. */
static fitcl_status inflate_all(input_file *self, z_stream *stream, const input_file *packed,
                                fitcl_error *error)
{
    size_t limit = fitcl_saturating_multiply(packed->size, INPUT_GZIP_RATIO);
    limit = fitcl_min(fitcl_max(limit, INPUT_GZIP_FREE), size_limit());
    const Bytef *end = (const Bytef *)packed->bytes + packed->size;
    for (size_t capacity = 0; self->size <= limit;) {
        if (grow(self, &capacity, 0, limit, error))
            return FITCL_ERROR_MEMORY;
        stream->avail_in = (uInt)fitcl_min((size_t)(end - stream->next_in), LARGEST_READ);
        stream->next_out = (Bytef *)self->bytes + self->size;
        stream->avail_out = (uInt)fitcl_min(capacity - self->size, LARGEST_READ);
        int code = inflate(stream, Z_NO_FLUSH);
        self->size = (size_t)(stream->next_out - (Bytef *)self->bytes);
        if (code == Z_STREAM_END && !is_gzip((const char *)stream->next_in))
            return finish(self, error);
        if (code == Z_STREAM_END)
            code = inflateReset(stream);
        if (code == Z_MEM_ERROR)
            return input_fail_memory(self->name, error);
        if (code != Z_OK)
            return input_fail(error, "%s is a damaged gzip file%s", self->name,
                              code == Z_BUF_ERROR ? ": it is cut short" : "");
    }
    return fitcl_fail(error, FITCL_ERROR_LIMIT,
                      "%s unpacks to more than the limit of %zu MiB for a gzip file of its size; "
                      "if it is genuine, unpack it first",
                      self->name, limit >> 20);
}

/* Tapes and some archivers pad with zeros. A lone first byte is of a member that was cut off. */
static fitcl_status check_rest(const input_file *packed, const char *rest, fitcl_error *error)
{
    size_t count = (size_t)(packed->bytes + packed->size - rest), zeros = 0;
    if (count == 1 && *rest == '\x1f')
        return input_fail(error, "%s is a damaged gzip file: it is cut short", packed->name);
    while (zeros < count && !rest[zeros])
        zeros++;
    char message[PATH_MAX + 100];
    snprintf(message, sizeof message, "%s: left out %zu byte%s behind the end of the gzip data",
             packed->name, count, count == 1 ? "" : "s");
    if (zeros < count && input_note)
        input_note(message, NULL);
    return FITCL_OK;
}

static fitcl_status unpack(input_file *self, fitcl_error *error)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS };
    if (!is_gzip(self->bytes))
        return FITCL_OK;
    z_stream stream = {.next_in = (Bytef *)self->bytes};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return input_fail_memory(self->name, error);
    input_file packed = *self;
    self->bytes = NULL;
    self->size = 0;
    fitcl_status status = inflate_all(self, &stream, &packed, error);
    if (!status)
        status = check_rest(&packed, (const char *)stream.next_in, error);
    inflateEnd(&stream);
    input_free(&packed);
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
            : read_all(self, descriptor, S_ISREG(about.st_mode) ? (size_t)about.st_size : 0,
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

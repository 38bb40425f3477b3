#include "formats/input.h"

#include "base/checked.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

/* A terminal is the only device with an end, and nobody types this much. */
enum { FIRST_CAPACITY = 64 << 10, DEVICE_LIMIT = 16 << 20 };

static size_t size_limit(void)
{
    long pages = sysconf(_SC_PHYS_PAGES), page_bytes = sysconf(_SC_PAGESIZE);
    uint64_t limit = INPUT_LIMIT < SIZE_MAX / 4 ? INPUT_LIMIT : SIZE_MAX / 4;
    uint64_t half = pages > 0 ? (uint64_t)pages / 2 * (uint64_t)page_bytes : limit;
    return (size_t)(half < limit ? half : limit);
}

static fitcl_status reserve(input_file *self, size_t capacity, fitcl_error *error)
{
    char *bytes = realloc(self->bytes, capacity + INPUT_PADDING);
    if (!bytes)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", self->name);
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

/* Room for one byte beyond the limit shows that the limit was passed. */
static fitcl_status grow_if_full(input_file *self, size_t *capacity, size_t limit,
                                 fitcl_error *error)
{
    if (self->size < *capacity)
        return FITCL_OK;
    *capacity = fitcl_min(fitcl_max(2 * *capacity, FIRST_CAPACITY), limit + 1);
    return reserve(self, *capacity, error);
}

static fitcl_status fail_reading(const input_file *self, fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_FILE, "cannot read %s: %s", self->name, strerror(errno));
}

static fitcl_status read_all(input_file *self, int descriptor, fitcl_error *error)
{
    struct stat about;
    if (fstat(descriptor, &about))
        return fail_reading(self, error);
    size_t limit = S_ISCHR(about.st_mode) ? DEVICE_LIMIT : size_limit();
    uint64_t expected = S_ISREG(about.st_mode) ? (uint64_t)about.st_size : 0;
    size_t capacity = (size_t)expected + 1;
    fitcl_status status = expected <= limit ? reserve(self, capacity, error) : FITCL_OK;
    while (!status && expected <= limit && self->size <= limit) {
        ssize_t got = read(descriptor, self->bytes + self->size, capacity - self->size);
        if (got == 0)
            return finish(self, error);
        if (got < 0 && errno != EINTR)
            return fail_reading(self, error);
        self->size += got > 0 ? (size_t)got : 0;
        status = grow_if_full(self, &capacity, limit, error);
    }
    return status ? status
                  : fitcl_fail(error, FITCL_ERROR_LIMIT, "%s is larger than the limit of %zu MiB",
                               self->name, limit >> 20);
}

static bool is_gzip(const char *bytes, size_t size)
{
    return size >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

static bool is_all_zero(const char *bytes, size_t size)
{
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* zlib counts in 32 bits, so large buffers go piece by piece. */
static int inflate_some(z_stream *stream, const input_file *packed, input_file *plain,
                        size_t capacity)
{
    size_t unread = packed->size - (size_t)((const char *)stream->next_in - packed->bytes);
    stream->avail_in = (uInt)fitcl_min(unread, UINT_MAX);
    stream->next_out = (Bytef *)plain->bytes + plain->size;
    stream->avail_out = (uInt)fitcl_min(capacity - plain->size, UINT_MAX);
    int result = inflate(stream, Z_NO_FLUSH);
    plain->size = (size_t)((char *)stream->next_out - plain->bytes);

    const char *rest = (const char *)stream->next_in;
    unread = packed->size - (size_t)(rest - packed->bytes);
    if (result != Z_STREAM_END || is_all_zero(rest, unread))
        return result;
    /* Joined files are one file to gzip. */
    return is_gzip(rest, unread) ? inflateReset(stream) : Z_DATA_ERROR;
}

static fitcl_status inflate_all(z_stream *stream, const input_file *packed, input_file *plain,
                                fitcl_error *error)
{
    size_t limit = fitcl_saturating_multiply(packed->size, INPUT_GZIP_RATIO);
    limit = fitcl_min(fitcl_max(limit, INPUT_GZIP_FREE), size_limit());
    size_t capacity = 0;
    int result = Z_OK;
    while (result == Z_OK && plain->size <= limit) {
        fitcl_status status = grow_if_full(plain, &capacity, limit, error);
        if (status)
            return status;
        result = inflate_some(stream, packed, plain, capacity);
    }
    if (plain->size > limit)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%s unpacks to more than the limit of %zu MiB for a gzip file of its "
                          "size; if it is genuine, unpack it first",
                          packed->name, limit >> 20);
    if (result == Z_STREAM_END)
        return finish(plain, error);
    if (result == Z_MEM_ERROR)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", plain->name);
    return fitcl_fail(error, FITCL_ERROR_FILE, "%s is a damaged gzip file: %s", packed->name,
                      result == Z_BUF_ERROR ? "it is cut short"
                      : stream->msg         ? stream->msg
                                            : "other bytes follow its end");
}

static fitcl_status unpack(input_file *self, fitcl_error *error)
{
    enum { GZIP_WRAPPER = 16 };
    if (!is_gzip(self->bytes, self->size))
        return FITCL_OK;
    z_stream stream = {.next_in = (const Bytef *)self->bytes};
    if (inflateInit2(&stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", self->name);
    input_file plain = {.name = self->name};
    fitcl_status status = inflate_all(&stream, self, &plain, error);
    inflateEnd(&stream);
    free(self->bytes);
    *self = plain;
    return status;
}

fitcl_status input_read(input_file *self, const char *path, fitcl_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *self = (input_file){.name = standard ? "standard input" : path};
    static bool standard_was_read;
    if (standard && standard_was_read)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "only one file can be \"-\", standard input");
    standard_was_read |= standard;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_reading(self, error);
    fitcl_status status = read_all(self, descriptor, error);
    if (!standard)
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

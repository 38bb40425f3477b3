/* input_decode_text: from any common encoding and line ending to UTF-8 with line feeds. */
#include "formats/input.h"

#include "base/checked.h"

#include <stdlib.h>
#include <string.h>

typedef struct wide_encoding {
    size_t unit_bytes; /* 1 for anything that extends ASCII */
    bool big_endian;
} wide_encoding;

static bool starts_with(const input_file *self, const char *magic, size_t length)
{
    return self->size >= length && memcmp(self->bytes, magic, length) == 0;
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
        if (starts_with(self, formats[index].magic, strlen(formats[index].magic)))
            return fitcl_fail(error, FITCL_ERROR_FILE, "%s is not plain text but %s", self->name,
                              formats[index].what);
    return FITCL_OK;
}

/* Without a byte-order mark, the zero bytes of a first character from Latin-1 tell. */
static wide_encoding detect(const input_file *self)
{
    const char *bytes = self->bytes;
    if (self->size < 2)
        return (wide_encoding){1, false};
    if (self->size >= 4 && bytes[0] && !bytes[2] && !bytes[3] &&
        (!bytes[1] || starts_with(self, "\xff\xfe", 2)))
        return (wide_encoding){4, false};
    if (!bytes[0] && !bytes[1] && bytes[3] && (!bytes[2] || bytes[2] == '\xfe'))
        return (wide_encoding){4, true};
    if (starts_with(self, "\xff\xfe", 2) || (bytes[0] && !bytes[1]))
        return (wide_encoding){2, false};
    if (starts_with(self, "\xfe\xff", 2) || (!bytes[0] && bytes[1]))
        return (wide_encoding){2, true};
    return (wide_encoding){1, false};
}

static uint32_t unit_at(const char *bytes, wide_encoding encoding)
{
    uint32_t unit = 0;
    for (size_t at = 0; at < encoding.unit_bytes; at++)
        unit = unit << 8 | (uint8_t)bytes[encoding.big_endian ? at : encoding.unit_bytes - 1 - at];
    return unit;
}

static char *put_utf8(char *at, uint32_t code)
{
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        code = 0xfffd;
    int tails = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    *at++ = (char)(leads[tails] | code >> 6 * tails);
    while (tails--)
        *at++ = (char)(0x80 | (code >> 6 * tails & 63));
    return at;
}

static fitcl_status narrow(input_file *self, wide_encoding encoding, fitcl_error *error)
{
    if (self->size % encoding.unit_bytes)
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "%s is not a text file, or is UTF-%zu that was cut short", self->name,
                          8 * encoding.unit_bytes);
    char *bytes = malloc(self->size / 2 * 3 + INPUT_PADDING), *to = bytes;
    if (!bytes)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", self->name);
    for (size_t at = 0; at < self->size; at += encoding.unit_bytes) {
        uint32_t code = unit_at(self->bytes + at, encoding);
        if (encoding.unit_bytes == 2 && code >> 10 == 0xd800 >> 10) {
            uint32_t low = unit_at(self->bytes + at + 2, encoding);
            if (low >> 10 == 0xdc00 >> 10) {
                code = 0x10000 + ((code & 1023) << 10 | (low & 1023));
                at += 2;
            }
        }
        to = put_utf8(to, code);
    }
    memset(to, 0, INPUT_PADDING);
    free(self->bytes);
    self->bytes = bytes;
    self->size = (size_t)(to - bytes);
    return FITCL_OK;
}

/* Writes what stands for the bytes at `from`, never more than those; returns how many they are. */
static size_t normalize_one(const char *from, char **to)
{
    static const struct {
        const char *bytes;
        char plain;
    } replacements[] = {
        {"\r\r\n", '\n'}, /* CRLF that went through a text-mode stream once more */
        {"\r\n", '\n'},        {"\r", '\n'},
        {"\xef\xbb\xbf", 0},   /* byte-order mark: joined files have it in the middle */
        {"\xe2\x80\x8b", 0},   /* zero-width space */
        {"\xc2\xa0", ' '},     /* no-break space */
        {"\xe2\x80\xaf", ' '}, /* narrow no-break space */
        {"\xe2\x88\x92", '-'}, /* minus sign */
    };
    for (size_t index = 0; index < FITCL_COUNT_OF(replacements); index++) {
        const char *bytes = replacements[index].bytes;
        if (*from != *bytes || memcmp(from, bytes, strlen(bytes)) != 0)
            continue;
        if (replacements[index].plain)
            *(*to)++ = replacements[index].plain;
        return strlen(bytes);
    }
    /* East Asian keyboards type digits, signs and points in a full-width form. */
    char narrow_form = (char)((from[2] & 63) + ' ');
    bool wide = memcmp(from, "\xef\xbc", 2) == 0 && (from[2] & 0xc0) == 0x80 &&
                strchr("0123456789+-.", narrow_form);
    *(*to)++ = (char)(wide ? narrow_form : *from);
    return wide ? 3 : 1;
}

static void normalize(input_file *self)
{
    const char *from = self->bytes;
    char *to = self->bytes;
    for (;;) {
        size_t ordinary = strcspn(from, "\r\xc2\xe2\xef");
        if (to != from)
            memmove(to, from, ordinary);
        to += ordinary;
        from += ordinary;
        if (!*from)
            break;
        from += normalize_one(from, &to);
    }
    while (to > self->bytes && to[-1] == '\x1a')
        to--;
    memset(to, 0, INPUT_PADDING);
    self->size = (size_t)(to - self->bytes);
}

fitcl_status input_decode_text(input_file *self, fitcl_error *error)
{
    fitcl_status status = refuse_known_formats(self, error);
    wide_encoding encoding = detect(self);
    if (!status && encoding.unit_bytes > 1)
        status = narrow(self, encoding, error);
    if (status)
        return status;
    if (strlen(self->bytes) != self->size)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s is not a text file: it has a zero byte",
                          self->name);
    normalize(self);
    return FITCL_OK;
}

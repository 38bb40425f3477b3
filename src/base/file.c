#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { SOURCE_LIMIT = 16 << 20 };

static fitcl_status fail_reading(const char *path, fitcl_error *error)
{
    char reason[128];
    return fitcl_fail(error, FITCL_ERROR_FILE, "cannot read %s: %s", path,
                      strerror_r(errno, reason, sizeof reason));
}

fitcl_status fitcl_file_read(const char *path, size_t limit, fitcl_text *text, fitcl_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_reading(path, error);
    char block[16384];
    size_t total = 0, got;
    do {
        got = fread(block, 1, sizeof block, file);
        fitcl_text_append(text, block, got);
        total += got;
    } while (got == sizeof block && total <= limit && !text->failed);

    fitcl_status status = FITCL_OK;
    if (ferror(file))
        status = fail_reading(path, error);
    else if (total > limit)
        status = fitcl_fail(error, FITCL_ERROR_LIMIT, "%s is larger than the limit of %zu bytes",
                            path, limit);
    else if (text->failed)
        status = fitcl_fail_memory(error);
    fclose(file);
    return status;
}

/* Outside comments and strings source is ASCII, so a surrogate may become a replacement mark. */
static void append_utf16_unit(fitcl_text *text, unsigned unit)
{
    if (unit >= 0xd800 && unit < 0xe000)
        unit = 0xfffd;
    char tail = (char)(0x80 | (unit & 63)), middle = (char)(0x80 | (unit >> 6 & 63));
    if (unit < 0x80)
        fitcl_text_append(text, (char[]){(char)unit}, 1);
    else if (unit < 0x800)
        fitcl_text_append(text, (char[]){(char)(0xc0 | unit >> 6), tail}, 2);
    else
        fitcl_text_append(text, (char[]){(char)(0xe0 | unit >> 12), middle, tail}, 3);
}

static void decode(const unsigned char *bytes, size_t length, fitcl_text *text)
{
    bool little =
        length >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]));
    bool big = length >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]));
    fitcl_text_append(text, (const char *)bytes, little || big ? 0 : length);
    for (size_t at = 0; (little || big) && at + 1 < length; at += 2)
        append_utf16_unit(text, bytes[at + big] | (unsigned)bytes[at + little] << 8);
}

static void normalize(fitcl_text *text)
{
    size_t kept = 0;
    for (size_t at = strncmp(text->data, "\xef\xbb\xbf", 3) ? 0 : 3; at < text->length; at++) {
        char byte = text->data[at];
        if (byte == '\x1a' && at + 1 == text->length)
            break; /* the end-of-file mark of DOS */
        if (byte != '\r')
            text->data[kept++] = byte;
        else if (text->data[at + 1] != '\n')
            text->data[kept++] = '\n';
    }
    text->data[kept] = '\0';
    text->length = kept;
}

fitcl_status fitcl_source_read(const char *path, fitcl_text *text, fitcl_error *error)
{
    fitcl_text raw = {0};
    fitcl_status status = fitcl_file_read(path, SOURCE_LIMIT, &raw, error);
    if (!status)
        decode((const unsigned char *)raw.data, raw.length, text);
    fitcl_text_free(&raw);
    if (status)
        return status;
    if (text->failed)
        return fitcl_fail_memory(error);
    if (strlen(text->data) != text->length)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s is not a text file: it has a zero byte",
                          path);
    normalize(text);
    return FITCL_OK;
}

#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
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

/* The encoding that a byte-order mark names. UTF-32's mark starts like UTF-16's. */
static const char *marked_encoding(const fitcl_text *text)
{
    if (text->length >= 4 &&
        (!memcmp(text->data, "\xff\xfe\0\0", 4) || !memcmp(text->data, "\0\0\xfe\xff", 4)))
        return "UTF-32";
    if (!strncmp(text->data, "\xff\xfe", 2) || !strncmp(text->data, "\xfe\xff", 2))
        return "UTF-16";
    return NULL;
}

static fitcl_status convert(fitcl_text *text, const char *encoding, const char *name,
                            fitcl_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s is %s, which this system cannot convert",
                          name, encoding);
    size_t unread = text->length, capacity = unread / 2 * 3 + 1, room = capacity - 1;
    char *from = text->data, *narrow = calloc(capacity, 1), *to = narrow;
    bool converted = narrow && iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (!narrow)
        return fitcl_fail_memory(error);
    free(text->data);
    *text = (fitcl_text){narrow, (size_t)(to - narrow), capacity, false};
    return converted ? FITCL_OK
                     : fitcl_fail(error, FITCL_ERROR_FILE, "%s is %s that is damaged or cut short",
                                  name, encoding);
}

static void use_line_feeds(fitcl_text *text)
{
    const char *from = text->data + (strncmp(text->data, "\xef\xbb\xbf", 3) ? 0 : 3);
    char *to = text->data;
    while (*from) {
        size_t length = (size_t)(strchrnul(from, '\r') - from);
        to = (char *)memmove(to, from, length) + length;
        from += length;
        /* CRLF that went through a text-mode stream once more has two returns. */
        if (*from && *++from != '\n' && strncmp(from, "\r\n", 2) != 0)
            *to++ = '\n';
    }
    while (to > text->data && to[-1] == '\x1a') /* the end-of-file mark of DOS */
        to--;
    *to = '\0';
    text->length = (size_t)(to - text->data);
}

fitcl_status fitcl_file_decode(fitcl_text *text, const char *name, fitcl_error *error)
{
    const char *encoding = marked_encoding(text);
    fitcl_status status = encoding ? convert(text, encoding, name, error) : FITCL_OK;
    if (status)
        return status;
    if (strlen(text->data) != text->length)
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "%s is not a text file: it has a zero byte. If it is UTF-16 without a "
                          "byte-order mark, convert it with \"iconv -f UTF-16LE -t UTF-8\"",
                          name);
    use_line_feeds(text);
    return FITCL_OK;
}

fitcl_status fitcl_source_read(const char *path, fitcl_text *text, fitcl_error *error)
{
    fitcl_status status = fitcl_file_read(path, SOURCE_LIMIT, text, error);
    return status ? status : fitcl_file_decode(text, path, error);
}

#include "base/text.h"

#include "base/checked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(fitcl_text *text, size_t more)
{
    size_t needed = fitcl_saturating_add(text->length + 1, more);
    if (text->failed || needed <= text->capacity)
        return !text->failed;
    size_t capacity = fitcl_max(fitcl_saturating_add(needed, needed / 2), 256);
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void fitcl_text_append(fitcl_text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    if (length)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void fitcl_text_vprintf(fitcl_text *text, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    text->failed |= length < 0;
    if (reserve(text, (size_t)length))
        text->length +=
            (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, values);
}

void fitcl_text_printf(fitcl_text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fitcl_text_vprintf(text, format, values);
    va_end(values);
}

void fitcl_text_line_marker(fitcl_text *text, size_t line, const char *name)
{
    fitcl_text_printf(text, "\n#line %zu \"", line);
    for (const char *at = name; *at; at++) {
        /* Intel's compiler knows no escapes here, and "??" could start a trigraph. */
        bool unsafe =
            (unsigned char)*at < ' ' || *at == '"' || *at == '\\' || (at[0] == '?' && at[1] == '?');
        fitcl_text_append(text, unsafe ? "_" : at, 1);
    }
    fitcl_text_append(text, "\"\n", 2);
}

void fitcl_text_free(fitcl_text *text)
{
    free(text->data);
    *text = (fitcl_text){0};
}

void fitcl_copy_string(char *destination, size_t capacity, const char *source)
{
    size_t length = strnlen(source, capacity - 1);
    memcpy(destination, source, length);
    destination[length] = '\0';
}

bool fitcl_is_identifier(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return name && *name && !(*name >= '0' && *name <= '9') && !name[strspn(name, allowed)];
}

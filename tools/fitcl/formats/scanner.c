#include "formats/scanner.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

text_scanner scanner_start(const input_file *file)
{
    return (text_scanner){file->name, file->bytes, file->bytes + file->size, 1, ""};
}

/* At the end `line` stays that of the last text, which is where a message should point. */
static void skip_blanks(text_scanner *self, const char *separators)
{
    size_t line = self->line;
    while (self->at < self->end && span_separates(*self->at, separators))
        line += *self->at++ == '\n';
    if (self->at < self->end)
        self->line = line;
}

size_t scanner_remaining(const text_scanner *self)
{
    return (size_t)(self->end - self->at);
}

text_span scanner_rest_of_line(text_scanner *self)
{
    const char *start = self->at, *feed = memchr(start, '\n', scanner_remaining(self));
    self->at = feed ? feed : self->end;
    return span_trim((text_span){start, (size_t)(self->at - start)});
}

bool scanner_line(text_scanner *self, text_span *line)
{
    skip_blanks(self, "");
    *line = scanner_rest_of_line(self);
    return line->length > 0;
}

bool scanner_token(text_scanner *self, text_span *token)
{
    skip_blanks(self, self->separators);
    text_span rest = {self->at, scanner_remaining(self)};
    bool found = span_word(&rest, self->separators, token);
    self->at = rest.start;
    return found;
}

void scanner_describe(const text_scanner *self, fitcl_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    input_fail(error, "%s, line %zu: %s", self->name, self->line, cause);
}

static fitcl_status fail_expecting(const text_scanner *self, text_span found, const char *what,
                                   const char *kind, fitcl_error *error)
{
    if (!found.length)
        return scanner_fail(self, error, "expected %s, but the %s ends", what,
                            self->at == self->end ? "file" : "line");
    return scanner_fail(self, error, "expected %s, but \"%s\" is not %s", what,
                        span_show(found).text, kind);
}

fitcl_status scanner_span_integer(const text_scanner *self, text_span span, const char *what,
                                  int64_t lowest, int64_t highest, int64_t *value,
                                  fitcl_error *error)
{
    if (!number_parse_integer(span, value))
        return fail_expecting(self, span, what, "a whole number of at most 64 bits", error);
    if (*value < lowest || *value > highest)
        return scanner_fail(self, error,
                            "%s must be from %" PRId64 " to %" PRId64 ", but is %" PRId64, what,
                            lowest, highest, *value);
    return FITCL_OK;
}

fitcl_status scanner_span_real(const text_scanner *self, text_span span, const char *what,
                               double *value, fitcl_error *error)
{
    if (!number_parse_real(span, '.', value)) {
        if (!number_parse_real(span, ',', value))
            return fail_expecting(self, span, what, "a number", error);
        if (number_may_be_grouped(span, ','))
            return scanner_fail(self, error,
                                "the comma in \"%s\" could mark decimals or thousands: write %s "
                                "with a decimal point and no grouping",
                                span_show(span).text, what);
    }
    return isfinite(*value) ? FITCL_OK : fail_expecting(self, span, what, "finite", error);
}

fitcl_status scanner_integer(text_scanner *self, const char *what, int64_t lowest, int64_t highest,
                             int64_t *value, fitcl_error *error)
{
    text_span token;
    scanner_token(self, &token);
    return scanner_span_integer(self, token, what, lowest, highest, value, error);
}

fitcl_status scanner_check_permutation(const text_scanner *self, const char *what,
                                       uint32_t *entries, size_t count, fitcl_error *error)
{
    uint32_t base = 1;
    for (size_t i = 0; i < count; i++)
        if (entries[i] == 0)
            base = 0;
    bool *seen = calloc(count + 1, sizeof *seen);
    if (!seen)
        return input_fail_memory(self->name, error);
    size_t at = 0;
    for (; at < count && entries[at] - base < count && !seen[entries[at] - base]; at++) {
        entries[at] -= base;
        seen[entries[at]] = true;
    }
    free(seen);
    if (at == count)
        return FITCL_OK;
    return scanner_fail(self, error, "%s is not a permutation of %u to %zu: it lists %u%s", what,
                        base, count - 1 + base, entries[at],
                        entries[at] - base < count ? " twice" : "");
}

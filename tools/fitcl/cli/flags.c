/* The values of flags. */
#include "cli/flags.h"

#include "formats/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static fitcl_status refuse(const cli_flag *flag, const char *value, const char *wanted,
                           fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_INVALID, "%s takes %s, not \"%s\"", flag->name, wanted,
                      span_show(span_of(value)).text);
}

static fitcl_status store_in_list(const cli_flag *flag, const char *value, fitcl_error *error)
{
    cli_list *list = flag->list;
    const char **items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (!items)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
    list->items = items;
    items[list->count++] = value;
    return FITCL_OK;
}

static fitcl_status store_choice(const cli_flag *flag, const char *value, fitcl_error *error)
{
    text_span words = span_of(flag->placeholder);
    for (int position = 0; words.length; position++) {
        if (span_is(span_field(&words, '|'), value)) {
            *flag->choice = position;
            return FITCL_OK;
        }
    }
    return refuse(flag, value, flag->placeholder, error);
}

static fitcl_status store_count(const cli_flag *flag, const char *value, fitcl_error *error)
{
    uint64_t count;
    size_t maximum = flag->maximum ? flag->maximum : SIZE_MAX;
    if (!number_parse_unsigned(span_of(value), &count))
        return refuse(flag, value, "a whole number from 0 to 2^64 - 1", error);
    if (count < flag->minimum || count > maximum)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s must be at %s %zu, not %s", flag->name,
                          count > maximum ? "most" : "least",
                          count > maximum ? maximum : flag->minimum, value);
    *flag->count = (size_t)count;
    return FITCL_OK;
}

/* K, KB and KiB all mean 1024, as is usual for memory. */
static bool parse_bytes(const char *value, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    size_t length = strcspn(value, "KMGTBkmgtb");
    text_span number = span_trim((text_span){value, length});
    const char *suffix = value + length;
    const char *prefix = *suffix ? strchr(prefixes, *suffix & ~32) : NULL;
    text_span rest = span_of(suffix + (prefix != NULL));
    if (rest.length && !span_is(rest, "b") && !(prefix && span_is(rest, "ib")))
        return false;
    if (!prefix)
        return number_parse_unsigned(number, bytes);
    double amount;
    if (!number_parse_real(number, '.', &amount))
        return false;
    amount = ldexp(amount, 10 * (int)(prefix - prefixes + 1));
    if (!(amount >= 0 && amount < 0x1p64))
        return false;
    *bytes = (uint64_t)amount;
    return true;
}

static bool parse_finite(text_span span, double *value)
{
    return number_parse_real(span_trim(span), '.', value) && isfinite(*value);
}

static fitcl_status store_range(const cli_flag *flag, const char *value, fitcl_error *error)
{
    text_span rest = span_of(value), low = span_field(&rest, ',');
    if (!parse_finite(low, &flag->range[0]) || !parse_finite(rest, &flag->range[1]))
        return refuse(flag, value, "two numbers, such as -5.12,5.12", error);
    if (flag->range[0] >= flag->range[1])
        return refuse(flag, value, "a low value and then a higher one", error);
    return FITCL_OK;
}

fitcl_status flag_store(const cli_flag *flag, const char *value, fitcl_error *error)
{
    if (flag->given)
        *flag->given = true;
    if (flag->on)
        *flag->on = true;
    if (flag->text)
        *flag->text = value;
    if (flag->list)
        return store_in_list(flag, value, error);
    if (flag->choice)
        return store_choice(flag, value, error);
    if (flag->count)
        return store_count(flag, value, error);
    if (flag->range)
        return store_range(flag, value, error);
    if (flag->word && !number_parse_unsigned(span_of(value), flag->word))
        return refuse(flag, value, "a whole number from 0 to 2^64 - 1", error);
    if (flag->bytes && (!parse_bytes(value, flag->bytes) || (flag->positive && !*flag->bytes)))
        return refuse(flag, value, "a size such as 500000, 64M or 1.5G", error);
    if (flag->real && !parse_finite(span_of(value), flag->real))
        return refuse(flag, value, "a finite number", error);
    if (flag->real && flag->positive && *flag->real <= 0)
        return refuse(flag, value, "a number above 0", error);
    return FITCL_OK;
}

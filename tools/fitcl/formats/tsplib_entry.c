#include "formats/tsplib_entry.h"

#include <string.h>

static bool names_section(text_span keyword)
{
    size_t suffix = sizeof "_SECTION" - 1;
    return span_is(keyword, "FIXED_EDGES") || /* as older files spell it */
           (keyword.length > suffix &&
            span_is((text_span){keyword.start + keyword.length - suffix, suffix}, "_SECTION"));
}

bool tsp_next_entry(text_scanner *scanner, tsp_entry *entry)
{
    text_span line;
    if (!scanner_line(scanner, &line))
        return false;
    size_t length = strcspn(line.start, ": \t\n\v\f");
    *entry = (tsp_entry){.keyword = {line.start, length}};
    text_span rest = span_trim((text_span){line.start + length, line.length - length});
    entry->has_colon = rest.length > 0 && rest.start[0] == ':';
    if (entry->has_colon)
        rest = (text_span){rest.start + 1, rest.length - 1};
    entry->is_section = names_section(entry->keyword);
    if (entry->is_section)
        scanner->at = rest.start;
    span_token(&rest, &entry->value);
    return true;
}

bool tsp_data_follows(const text_scanner *scanner)
{
    text_scanner ahead = *scanner;
    text_span token;
    return scanner_token(&ahead, &token) && (is_digit(*token.start) || strchr("+-.", *token.start));
}

fitcl_status tsp_skip_entry(text_scanner *scanner, const tsp_entry *entry, fitcl_error *error)
{
    if (entry->is_section) {
        text_span line;
        while (tsp_data_follows(scanner))
            scanner_line(scanner, &line);
        return FITCL_OK;
    }
    bool remark = span_is(entry->keyword, "NAME") || span_is(entry->keyword, "COMMENT") ||
                  span_starts_with(entry->keyword, "#");
    if (entry->has_colon || remark)
        return FITCL_OK;
    return scanner_fail(
        scanner, error,
        "expected a TSPLIB line such as \"DIMENSION: 52\" or a section's name, but found \"%s\"",
        span_show(entry->keyword).text);
}

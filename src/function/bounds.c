/*
 * Reads that a file short of a column or of some rows puts out of bounds. This works on tokens, so
 * that it also covers source without a vector form, and stops wherever a read may be guarded.
 */
#include "base/error.h"
#include "function/translation.h"

#include <stdlib.h>
#include <string.h>

/* The entry's first condition, or else its end. */
static const token *first_condition(const translation *self)
{
    /* The first mention is the definition. Any other may keep a loop from running at all. */
    const char *defined = strstr(self->as_written[0].data, "FIT_GENES");
    bool loops_may_guard = defined && strstr(defined + 1, "FIT_GENES");
    const token *at = self->interface.entry;
    for (int depth = 0; at->kind != TOKEN_END; at++) {
        depth += fitcl_token_is(at, "{") - fitcl_token_is(at, "}");
        if ((!depth && fitcl_token_among(at, "; }")) ||
            fitcl_token_among(at, "if switch goto sizeof ? && ||") ||
            (loops_may_guard && fitcl_token_among(at, "for while")))
            break;
    }
    return at;
}

/* The N of `fit_gene(g, N)` at `call`, where N is one integer; otherwise 0. */
static unsigned long long numbered_gene(const token *call)
{
    if (!fitcl_token_among(call, "fit_gene fit_int_gene") || !fitcl_token_is(call + 1, "(") ||
        call[2].kind != TOKEN_NAME || !fitcl_token_is(call + 3, ",") ||
        call[4].kind != TOKEN_NUMBER || !fitcl_token_is(call + 5, ")"))
        return 0;
    char *end;
    unsigned long long position = strtoull(call[4].text, &end, 0);
    return *end ? 0 : position;
}

/* Whether this use of a name may declare it anew, or change it. */
static bool may_change(const token *name)
{
    return (name[-1].kind == TOKEN_NAME && !fitcl_token_is(name - 1, "return")) ||
           fitcl_token_among(name - 1, "& ++ --") ||
           fitcl_token_among(name + 1, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
}

/* The first `table[row]` of term() before `end`, while both names are still its parameters. */
static const token *find_row_read(const token *entry, const token *end, const token *table)
{
    const token *at = entry, *row = NULL;
    for (int commas = 0; at < end && !fitcl_token_is(at, "{"); at++)
        if (fitcl_token_is(at, ",") && ++commas == 2)
            row = at - 1;
    for (; row && at < end; at++) {
        bool is_table = fitcl_token_is(at, table->text);
        if ((is_table || fitcl_token_is(at, row->text)) && may_change(at))
            break;
        if (is_table && fitcl_token_is(at + 1, "[") && fitcl_token_is(at + 2, row->text) &&
            fitcl_token_is(at + 3, "]"))
            return at;
    }
    return NULL;
}

fitcl_status fitcl_check_reads(const translation *self, size_t sets, fitcl_error *error)
{
    const function_interface *interface = &self->interface;
    /* After a refusal by the preprocessor, the compiler may see other tokens. */
    if (self->refusal.reason[0] || sets != interface->data_count)
        return FITCL_OK;
    const token *entry = interface->entry, *end = first_condition(self);
    for (const token *at = entry; at < end; at++)
        if (numbered_gene(at) >= self->genes)
            return fitcl_fail(
                error, FITCL_ERROR_SIGNATURE,
                "%s:%u: %s() reads gene %s, but the last gene of a genome is %zu (from 0)",
                at->file, at->line, entry->text, at[4].text, self->genes - 1);
    for (size_t i = 1; interface->by_rows && i < sets; i++) {
        size_t values = self->data[i].rows * self->data[i].columns, rows = self->data[0].rows;
        const token *at = values < rows ? find_row_read(entry, end, interface->data[i].name) : NULL;
        if (at)
            return fitcl_fail(
                error, FITCL_ERROR_SIGNATURE,
                "%s:%u: term() reads %s[%s] for %zu rows, but data set %s has %zu values", at->file,
                at->line, at->text, at[2].text, rows, self->data[i].name, values);
    }
    return FITCL_OK;
}

#include "function/interface.h"

#include "base/error.h"
#include "base/type.h"
#include "function/syntax.h"

#include <stdio.h>
#include <string.h>

#define FAIL_AT(error, place, format, ...)                                                         \
    fitcl_fail(error, FITCL_ERROR_SIGNATURE, "%s:%u: " format, (place)->file, (place)->line,       \
               __VA_ARGS__)

bool fitcl_tokens_call(const token_list *tokens, const char *name, bool at_top)
{
    int depth = 0;
    for (const token *at = tokens->items; at < tokens->items + tokens->count; at++) {
        depth += (at->text[0] == '{') - (at->text[0] == '}');
        if (at->text[0] == name[0] && !(at_top && depth) && fitcl_token_is(at, name) &&
            fitcl_token_is(at + 1, "("))
            return true;
    }
    return false;
}

/* The first declaration of `name` that takes a genome. `is_called` tells of its other uses. */
static const token *find_entry(const token *tokens, const char *name, bool *is_called)
{
    const token *found = NULL;
    *is_called = false;
    for (const token *at = tokens; at->kind != TOKEN_END; at++) {
        if (!fitcl_token_is(at, name) || !fitcl_token_is(at + 1, "("))
            continue;
        bool declares =
            at > tokens && fitcl_token_is(at + 2 + fitcl_token_is(at + 2, "const"), "fit_genome");
        found = found || !declares ? found : at;
        *is_called |= !declares;
    }
    return found;
}

static const token *find_definition(const token_list *tokens, const char *names)
{
    for (const token *at = tokens->items; at < tokens->items + tokens->count; at++)
        if (fitcl_token_among(at, names) && fitcl_token_is(at + 1, "("))
            return at;
    return NULL;
}

static fitcl_status choose_entry(function_interface *self, const token_list *tokens,
                                 const char *path, fitcl_error *error)
{
    bool fitness_is_helper = false, term_is_helper = false;
    const token *fitness =
        tokens->count ? find_entry(tokens->items, "fitness", &fitness_is_helper) : NULL;
    const token *term = tokens->count ? find_entry(tokens->items, "term", &term_is_helper) : NULL;
    const token *other = fitness || term ? NULL : find_definition(tokens, "fitness term");
    if (other)
        return FAIL_AT(error, other,
                       "the first parameter of %s() must be `fit_genome g`; read gene j with "
                       "fit_gene(g, j)",
                       other->text);
    if (!fitness && !term)
        return fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                          "%s defines neither `fit_real fitness(fit_genome g, ...)` nor `fit_real "
                          "term(fit_genome g, int row, ...)`",
                          path);
    if (fitness && term && fitness_is_helper == term_is_helper)
        return FAIL_AT(error, term, "%s",
                       "both fitness() and term() are defined; keep one of them");
    self->by_rows = !fitness || (term && fitness_is_helper);
    self->entry = self->by_rows ? term : fitness;
    return FITCL_OK;
}

static const token *find_among(const token *at, const token *end, const char *words)
{
    while (at < end && !fitcl_token_among(at, words))
        at++;
    return at < end ? at : NULL;
}

/* The scalar or vector type that the words from `first` to `end` name, through typedefs too. */
static fitcl_type named_type(const token *start, const token *first, const token *end,
                             fitcl_type precision, unsigned *width)
{
    bool is_unsigned = find_among(first, end, "unsigned") != NULL;
    fitcl_type found = find_among(first, end, "signed unsigned") ? FITCL_I32 : FITCL_TYPE_DEFAULT;
    *width = 1;
    for (const token *at = first; at < end; at++) {
        fitcl_type type =
            fitcl_token_is(at, "fit_real") ? precision : fitcl_type_parse(at->text, width);
        if (type && type != FITCL_I32)
            return type + is_unsigned;
        found = type ? type : found;
        if (*width > 1)
            break;
    }
    if (found)
        return found + is_unsigned;
    for (const token *at = start; (at = find_among(at, first, "typedef")); at++) {
        const token *stop = find_among(at, first, "; {");
        if (stop && fitcl_token_is(stop, ";") && find_among(first, end, stop[-1].text))
            return named_type(start, at + 1, stop - 1, precision, width);
    }
    return FITCL_TYPE_DEFAULT;
}

static fitcl_status read_parameter(function_interface *self, const token *start, const token *first,
                                   const token *end, fitcl_type precision, fitcl_error *error)
{
    const token *star = find_among(first, end, "* [");
    const token *space = find_among(first, end, "global __global constant __constant");
    data_parameter parameter = {.name = star && fitcl_token_is(star, "[") ? star - 1 : end - 1};
    if (star)
        parameter.element = named_type(start, first, parameter.name < star ? parameter.name : star,
                                       precision, &parameter.width);
    if (!space && parameter.element == precision && parameter.width == 1 && !self->data_count &&
        !self->fills_scores && fitcl_token_is(self->entry - 1, "void")) {
        self->fills_scores = true;
        return FITCL_OK;
    }
    if (!space || !parameter.element)
        return FAIL_AT(error, first,
                       "the parameter `%s` of %s() must be a `global const T *`, with T a built-in "
                       "number type%s",
                       parameter.name->text, self->entry->text,
                       parameter.element ? ": write `global` before its type"
                       : star            ? ""
                                         : ". Pass a single number as a define, or as a data set "
                                           "of one value; NAME_rows is a set's length");
    if (self->data_count == MOST_DATA_SETS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a fitness function is limited to %d data sets",
                          MOST_DATA_SETS);
    parameter.is_constant = fitcl_token_among(space, "constant __constant");
    self->data[self->data_count++] = parameter;
    return FITCL_OK;
}

static fitcl_status read_parameters(function_interface *self, const token_list *tokens,
                                    fitcl_type precision, fitcl_error *error)
{
    const token *end = self->entry + 1, *last = tokens->items + tokens->count;
    fitcl_status status = FITCL_OK;
    size_t index = 0;
    for (; !status && (index == 0 || fitcl_token_is(end, ",")); index++) {
        const token *first = end + 1;
        if (!(end = find_among(first, last, ", ) {")) || fitcl_token_is(end, "{"))
            return FAIL_AT(error, self->entry, "the parameters of %s() are not closed",
                           self->entry->text);
        if (index > self->by_rows)
            status = read_parameter(self, tokens->items, first, end, precision, error);
        else if (index == 1 && find_among(first, end, "* ["))
            break;
    }
    if (!status && self->by_rows && index < 2)
        return FAIL_AT(error, self->entry, "%s",
                       "the second parameter of term() must be `int row`");
    if (!status && !self->fills_scores &&
        (self->columns > 1 || fitcl_token_is(self->entry - 1, "void")))
        return FAIL_AT(error, self->entry,
                       "for result columns, write `void %s(fit_genome g, %sfit_real *score, ...)`",
                       self->entry->text, self->by_rows ? "int row, " : "");
    return status;
}

static fitcl_status read_reductions(function_interface *self, const token *at, const char *path,
                                    fitcl_arena *arena, fitcl_error *error)
{
    if (fitcl_token_is(at, "FIT_REDUCE"))
        return FITCL_OK;
    fitcl_text list = {0};
    size_t count = 0;
    for (bool more = true; more && fitcl_token_among(at, "FIT_SUM FIT_MEAN FIT_MIN FIT_MAX");
         count++) {
        more = fitcl_token_is(at + 1, ",");
        fitcl_text_printf(&list, "%s%s", at->text, more ? ", " : "");
        at += 1 + more;
    }
    self->reductions = list.failed ? NULL : fitcl_arena_string(arena, list.data);
    fitcl_text_free(&list);
    if (!fitcl_token_is(at, ";") || (count != 1 && count != self->columns))
        return fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                          "%s: FIT_REDUCE must be FIT_SUM, FIT_MEAN, FIT_MIN or FIT_MAX, or a list "
                          "with one of them for each of the %zu columns",
                          path, self->columns);
    return self->reductions ? FITCL_OK : fitcl_fail_memory(error);
}

static fitcl_status read_settings(function_interface *self, token_list *tokens, const char *path,
                                  fitcl_arena *arena, fitcl_error *error)
{
    const token *last = tokens->items + tokens->count;
    const token *probe = find_among(tokens->items, last, "fit_settings");
    const token *middle = probe ? find_among(probe, last, ";") : NULL;
    if (!middle) /* an open comment or #if, which the compiler will report */
        return FITCL_OK;
    int64_t columns = 1;
    if (!fitcl_token_is(probe + 1, "FIT_COLUMNS") &&
        (!fitcl_evaluate_tokens(probe + 1, arena, &columns) || columns < 1 ||
         columns > MOST_COLUMNS))
        return fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                          "%s: FIT_COLUMNS must be an integer constant from 1 to %d", path,
                          MOST_COLUMNS);
    self->columns = (size_t)columns;
    fitcl_status status = read_reductions(self, middle + 1, path, arena, error);
    tokens->count = (size_t)(probe - tokens->items);
    tokens->items[tokens->count] = (token){.text = "", .file = probe->file, .line = probe->line};
    return status;
}

fitcl_status fitcl_interface_read(function_interface *self, token_list *tokens, const char *path,
                                  fitcl_type precision, fitcl_arena *arena, fitcl_error *error)
{
    *self = (function_interface){.columns = 1, .reductions = "FIT_SUM"};
    fitcl_status status = choose_entry(self, tokens, path, error);
    if (!status)
        status = read_settings(self, tokens, path, arena, error);
    if (status)
        return status;
    if (fitcl_tokens_call(tokens, "fit_uniform", false) ||
        fitcl_tokens_call(tokens, "fit_normal", false))
        self->draws = DRAWS_OWN;
    else if (fitcl_tokens_call(tokens, "fit_shared_uniform", false) ||
             fitcl_tokens_call(tokens, "fit_shared_normal", false))
        self->draws = DRAWS_SHARED;
    return read_parameters(self, tokens, precision, error);
}

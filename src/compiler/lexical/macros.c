#include "compiler/lexical/macros.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PARAMETERS = 64 };

typedef struct macro {
    struct macro *next;
    const char *name;
    const token *parameters; /* every second token; NULL for an object-like macro */
    size_t parameter_count;
    const token *body, *end;
    bool variadic, active;
} macro;

/* Argument i is tokens starts[i] to starts[i + 1] - 1. */
typedef struct argument_list {
    token_list tokens;
    size_t starts[MOST_PARAMETERS + 1], count;
} argument_list;

static macro **slot_of(macro_table *table, const char *name)
{
    macro **slot = &table->buckets[fitcl_hash_name(name) % MACRO_BUCKETS];
    while (*slot && strcmp((*slot)->name, name) != 0)
        slot = &(*slot)->next;
    return slot;
}

bool fitcl_macro_is_defined(macro_table *table, const token *name)
{
    return *slot_of(table, name->text) != NULL;
}

void fitcl_macro_undefine(macro_table *table, const token *name)
{
    macro **slot = slot_of(table, name->text);
    if (*slot)
        *slot = (*slot)->next;
}

void fitcl_macro_define(macro_table *table, const token *name, const token *end)
{
    macro *defined = fitcl_arena_allocate(table->arena, 1, sizeof *defined);
    if (!defined)
        return;
    const token *at = name + 1;
    if (at < end && !at->after_space && fitcl_token_is(at, "(")) {
        defined->parameters = ++at;
        for (; at < end && !fitcl_token_is(at, ")"); at++) {
            bool names = (at - defined->parameters) % 2 == 0;
            defined->parameter_count += names;
            defined->variadic = fitcl_token_is(at, "...");
            if (names == fitcl_token_is(at, ","))
                fitcl_refuse(table->refusal, at, "the parameters of the macro %s are unusual",
                             name->text);
        }
        at += at < end;
    }
    defined->name = name->text;
    defined->body = at;
    defined->end = end;
    fitcl_macro_undefine(table, name);
    *slot_of(table, name->text) = defined;
}

/* `pending` is a stack, whose top is the next token. */
static void drop_macro_ends(macro_table *table, token_list *pending)
{
    while (pending->count && pending->items[pending->count - 1].kind == TOKEN_MACRO_END) {
        macro *ended = *slot_of(table, pending->items[--pending->count].text);
        if (ended)
            ended->active = false;
    }
}

static bool pop(macro_table *table, token_list *pending, token *next)
{
    drop_macro_ends(table, pending);
    table->exhausted |= ++table->work > LONGEST_EXPANSION;
    if (!pending->count || table->exhausted)
        return false;
    *next = pending->items[--pending->count];
    const macro *named = next->kind == TOKEN_NAME ? *slot_of(table, next->text) : NULL;
    next->final |= named && named->active;
    return true;
}

static void push(token_list *pending, const token *first, size_t count)
{
    while (count)
        fitcl_tokens_add(pending, first[--count]);
}

/* Reads from the opening parenthesis to the closing one. */
static bool read_arguments(macro_table *table, const macro *called, token_list *pending,
                           argument_list *arguments)
{
    token next;
    size_t depth = 0;
    pending->count--;
    while (pop(table, pending, &next)) {
        bool in_rest = called->variadic && arguments->count + 1 == called->parameter_count;
        bool closes = fitcl_token_is(&next, ")");
        if (depth || !(closes || (fitcl_token_is(&next, ",") && !in_rest))) {
            depth = depth + fitcl_token_is(&next, "(") - closes;
            fitcl_tokens_add(&arguments->tokens, next);
            continue;
        }
        if (arguments->count == MOST_PARAMETERS)
            return false;
        arguments->starts[++arguments->count] = arguments->tokens.count;
        /* The arguments for `...` may be left out. */
        if (closes && called->variadic && arguments->count + 1 == called->parameter_count &&
            arguments->count < MOST_PARAMETERS)
            arguments->starts[++arguments->count] = arguments->tokens.count;
        if (closes)
            return called->parameter_count ? arguments->count == called->parameter_count
                                           : !arguments->tokens.count;
    }
    return false;
}

static size_t parameter_index(const macro *called, const token *name)
{
    if (!called->parameters)
        return called->parameter_count;
    if (called->variadic && fitcl_token_is(name, "__VA_ARGS__"))
        return called->parameter_count - 1;
    size_t index = 0;
    while (index < called->parameter_count &&
           !fitcl_token_is(name, called->parameters[2 * index].text))
        index++;
    return index;
}

/* Makes one token of those at `index` - 1 and `index`. */
static void paste(macro_table *table, token_list *list, size_t index)
{
    token *left = list->items + index - 1;
    fitcl_text joined = {0};
    token_list read = {0};
    fitcl_text_printf(&joined, "%s%s", left->text, left[1].text);
    fitcl_tokens_read(&read, joined.failed ? "" : joined.data, table->arena);
    table->work += joined.length;
    if (read.count == 1)
        *left = (token){.text = read.items->text, .kind = read.items->kind, .place = left->place};
    else
        fitcl_refuse(table->refusal, left, "## does not give one token");
    memmove(left + 1, left + 2, (list->count-- - index) * sizeof *left);
    list->failed |= joined.failed || read.failed;
    fitcl_text_free(&joined);
    fitcl_tokens_free(&read);
}

/* `#parameter`. */
static token quoted(macro_table *table, const token *name, const argument_list *arguments,
                    size_t index)
{
    fitcl_text text = {0};
    fitcl_text_printf(&text, "\"");
    for (size_t i = arguments->starts[index]; i < arguments->starts[index + 1]; i++) {
        const token *part = &arguments->tokens.items[i];
        fitcl_text_printf(&text, "%s",
                          i > arguments->starts[index] && part->after_space ? " " : "");
        for (const char *at = part->text; *at; at++)
            fitcl_text_printf(&text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    fitcl_text_printf(&text, "\"");
    const char *kept = text.failed ? NULL : fitcl_arena_string(table->arena, text.data);
    table->arena->failed |= text.failed;
    table->work += text.length;
    fitcl_text_free(&text);
    return (token){.text = kept ? kept : "\"\"", .kind = TOKEN_QUOTED, .place = name->place};
}

static token line_number(macro_table *table, const token *name)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%u", name->place.line);
    const char *kept = fitcl_arena_string(table->arena, digits);
    return (token){.text = kept ? kept : "0", .kind = TOKEN_NUMBER, .place = name->place};
}

static void substitute(macro_table *table, const macro *called, const token *name,
                       const argument_list *arguments, token_list *output)
{
    size_t operand = 0; /* where the left side of a ## begins */
    for (const token *at = called->body; at < called->end && !table->exhausted; at++) {
        if (fitcl_token_is(at, "##"))
            continue;
        bool joins_left = at > called->body && fitcl_token_is(at - 1, "##");
        bool joins_right = at + 1 < called->end && fitcl_token_is(at + 1, "##");
        size_t start = output->count, index = parameter_index(called, at);
        bool quotes = fitcl_token_is(at, "#") && at + 1 < called->end &&
                      parameter_index(called, at + 1) < called->parameter_count;
        if (quotes) {
            fitcl_tokens_add(output, quoted(table, name, arguments, parameter_index(called, ++at)));
        } else if (index == called->parameter_count) {
            fitcl_tokens_add(output, (token){.text = at->text,
                                             .kind = at->kind,
                                             .place = name->place,
                                             .after_space = at->after_space});
        } else if (arguments->tokens.count) {
            size_t first = arguments->starts[index], last = arguments->starts[index + 1];
            if (!joins_left && !joins_right)
                fitcl_macros_expand(table, arguments->tokens.items + first, last - first, output);
            else
                for (; first < last; first++, table->work++)
                    fitcl_tokens_add(output, arguments->tokens.items[first]);
        }
        if (!joins_left)
            operand = start;
        else if (start > operand && fitcl_token_is(&output->items[start - 1], ","))
            output->count -= output->count == start; /* gcc's `, ## __VA_ARGS__` */
        else if (start > operand && output->count > start)
            paste(table, output, start);
        table->exhausted |= ++table->work > LONGEST_EXPANSION;
    }
}

/* Puts the macro's replacement on the stack, to be scanned again. */
static void replace(macro_table *table, macro *called, token name, token_list *pending)
{
    argument_list arguments = {0};
    token_list replacement = {0};
    if (called->parameters && !read_arguments(table, called, pending, &arguments))
        fitcl_refuse(table->refusal, &name, "the arguments do not fit the macro %s", name.text);
    else
        substitute(table, called, &name, &arguments, &replacement);
    called->active = true;
    name.kind = TOKEN_MACRO_END;
    fitcl_tokens_add(pending, name);
    push(pending, replacement.items, replacement.count);
    pending->failed |= arguments.tokens.failed || replacement.failed;
    fitcl_tokens_free(&arguments.tokens);
    fitcl_tokens_free(&replacement);
}

void fitcl_macros_expand(macro_table *table, const token *first, size_t count, token_list *output)
{
    table->exhausted |= ++table->depth > DEEPEST_EXPANSION;
    token_list pending = {0};
    push(&pending, first, count);
    for (token next; !pending.failed && pop(table, &pending, &next);) {
        macro *named = next.kind == TOKEN_NAME && !next.final ? *slot_of(table, next.text) : NULL;
        if (named && named->parameters) {
            drop_macro_ends(table, &pending);
            if (!pending.count || !fitcl_token_is(&pending.items[pending.count - 1], "("))
                named = NULL;
        }
        if (named)
            replace(table, named, next, &pending);
        else
            fitcl_tokens_add(output,
                             fitcl_token_is(&next, "__LINE__") ? line_number(table, &next) : next);
    }
    output->failed |= pending.failed;
    fitcl_tokens_free(&pending);
    table->depth--;
}

#include "compiler/lexical/macros.h"

#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PARAMETERS = 128 };

#define CHANGING_MACROS "__LINE__ __COUNTER__ __FILE__ __FILE_NAME__"

typedef struct macro {
    struct macro *next;
    const char *name;
    const token *parameters; /* every second token; NULL for an object-like macro */
    size_t parameter_count;
    const token *body, *end;
    const source_obstacle *doubt;
    struct macro *original; /* in the list of saved ones; NULL if there was none */
    bool variadic, active, is_hidden;
} macro;

/* Argument i is tokens starts[i] to starts[i + 1] - 1. */
typedef struct argument_list {
    token_list tokens;
    size_t starts[MOST_PARAMETERS + 1], count;
    bool lacks_rest; /* nothing is given for `...`, not even a comma */
} argument_list;

static macro **slot_of(macro_table *table, const char *name)
{
    macro **slot = &table->buckets[fitcl_hash_name(name) % MACRO_BUCKETS];
    while (*slot && strcmp((*slot)->name, name) != 0)
        slot = &(*slot)->next;
    return slot;
}

void fitcl_macros_detach(macro_table *table)
{
    for (size_t i = 0; i < MACRO_BUCKETS; i++)
        for (macro **slot = &table->buckets[i]; *slot; slot = &(*slot)->next) {
            macro *copy = fitcl_arena_allocate(table->arena, 1, sizeof *copy);
            if (!(*slot = copy ? memcpy(copy, *slot, sizeof *copy) : NULL))
                break;
        }
}

bool fitcl_macro_is_defined(macro_table *table, const token *name)
{
    const macro *found = *slot_of(table, name->text);
    return found ? !found->is_hidden : fitcl_token_among(name, CHANGING_MACROS " _Pragma");
}

bool fitcl_macro_exists(macro_table *table, const token *name)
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
            if (names == fitcl_token_is(at, ",") && !defined->variadic)
                fitcl_refuse(table->refusal, at, "the parameters of the macro %s are unusual",
                             name->text);
        }
        at += at < end;
    }
    defined->name = name->text;
    defined->is_hidden = table->hides;
    defined->body = at;
    defined->end = end;
    fitcl_macro_undefine(table, name);
    *slot_of(table, name->text) = defined;
}

void fitcl_macro_doubt(macro_table *table, const token *name, const source_obstacle *cause)
{
    fitcl_macro_define(table, name, name + 1);
    macro *defined = *slot_of(table, name->text);
    if (defined)
        defined->doubt = cause;
}

const source_obstacle *fitcl_macro_doubt_about(macro_table *table, const token *name)
{
    const macro *found = *slot_of(table, name->text);
    return found ? found->doubt : NULL;
}

void fitcl_macro_save(macro_table *table, const token *name)
{
    macro *saved = fitcl_arena_allocate(table->arena, 1, sizeof *saved);
    if (!saved)
        return;
    *saved =
        (macro){.next = table->saved, .name = name->text, .original = *slot_of(table, name->text)};
    table->saved = saved;
}

void fitcl_macro_restore(macro_table *table, const token *name)
{
    macro **saved = &table->saved;
    for (; *saved && !fitcl_token_is(name, (*saved)->name); table->work++)
        saved = &(*saved)->next;
    if (!*saved)
        return;
    macro *original = (*saved)->original;
    *saved = (*saved)->next;
    fitcl_macro_undefine(table, name);
    if (!original)
        return;
    original->next = NULL;
    original->active = false;
    *slot_of(table, name->text) = original;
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
            arguments->count < MOST_PARAMETERS) {
            arguments->starts[++arguments->count] = arguments->tokens.count;
            arguments->lacks_rest = true;
        }
        arguments->lacks_rest |= called->variadic && called->parameter_count == 1;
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
    const token *barrier = left->obstacle ? left : left[1].obstacle ? left + 1 : NULL;
    token_list read = {0};
    fitcl_text_printf(&joined, "%s%s", left->text, left[1].text);
    fitcl_tokens_read(&read, joined.failed ? "" : joined.data, table->arena);
    table->work += joined.length;
    if (barrier)
        *left = *barrier;
    else if (read.count == 1)
        *left = (token){.text = read.items->text,
                        .kind = read.items->kind,
                        .is_unclosed = read.items->is_unclosed,
                        .place = left->place,
                        .after_space = left->after_space};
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
    const source_obstacle *doubt = NULL;
    fitcl_text_printf(&text, "\"");
    for (size_t i = arguments->starts[index]; i < arguments->starts[index + 1]; i++) {
        const token *part = &arguments->tokens.items[i];
        fitcl_text_printf(&text, "%s",
                          i > arguments->starts[index] && part->after_space ? " " : "");
        for (const char *at = part->text; *at; at++) {
            bool escapes = part->kind == TOKEN_QUOTED && (*at == '"' || *at == '\\');
            fitcl_text_printf(&text, "%s%c", escapes ? "\\" : "", *at);
        }
        doubt = doubt ? doubt : part->obstacle;
    }
    fitcl_text_printf(&text, "\"");
    const char *kept = text.failed ? NULL : fitcl_arena_string(table->arena, text.data);
    table->arena->failed |= text.failed;
    table->work += text.length;
    fitcl_text_free(&text);
    if (doubt)
        return fitcl_barrier(doubt);
    return (token){.text = kept ? kept : "\"\"", .kind = TOKEN_QUOTED, .place = name->place};
}

/* One of CHANGING_MACROS. */
static token current_value(macro_table *table, token name)
{
    char text[PATH_MAX];
    const char *slash = strrchr(name.place.file, '/');
    bool is_number = fitcl_token_among(&name, "__LINE__ __COUNTER__");
    if (is_number)
        snprintf(text, sizeof text, "%u",
                 fitcl_token_is(&name, "__LINE__") ? name.place.line : table->counter++);
    else
        snprintf(text, sizeof text, "\"%.4000s\"",
                 slash && fitcl_token_is(&name, "__FILE_NAME__") ? slash + 1 : name.place.file);
    const char *kept = fitcl_arena_string(table->arena, text);
    name.text = kept ? kept : "0";
    name.kind = is_number ? TOKEN_NUMBER : TOKEN_QUOTED;
    return name;
}

/* A call of a macro. */
typedef struct use {
    const macro *called;
    const token *name;
    argument_list arguments;
    /* Each argument is expanded once, however often it is used, as __COUNTER__ can tell. */
    token_list expansions;
    struct {
        size_t first, end;
        bool is_made;
    } expanded[MOST_PARAMETERS];
} use;

/* Returns the number of its tokens. */
static size_t expand_argument(macro_table *table, use *self, size_t index)
{
    const size_t *starts = self->arguments.starts + index;
    if (!self->expanded[index].is_made && starts[1] > starts[0]) {
        self->expanded[index].is_made = true;
        self->expanded[index].first = self->expansions.count;
        fitcl_macros_expand(table, self->arguments.tokens.items + starts[0], starts[1] - starts[0],
                            &self->expansions);
        self->expanded[index].end = self->expansions.count;
    }
    return self->expanded[index].end - self->expanded[index].first;
}

static void add_argument(macro_table *table, use *self, size_t index, bool expands,
                         token_list *output)
{
    const size_t *starts = self->arguments.starts + index;
    size_t count = expands ? expand_argument(table, self, index) : starts[1] - starts[0];
    for (size_t i = 0; i < count; i++, table->work++)
        fitcl_tokens_add(output, expands ? self->expansions.items[self->expanded[index].first + i]
                                         : self->arguments.tokens.items[starts[0] + i]);
}

/* The parenthesis that closes `__VA_OPT__(`; NULL if `at` is something else. */
static const token *end_of_option(const macro *called, const token *at, const token *end)
{
    if (!called->variadic || !fitcl_token_is(at, "__VA_OPT__"))
        return NULL;
    for (int depth = 0; ++at < end;)
        if (!(depth += fitcl_token_is(at, "(") - fitcl_token_is(at, ")")))
            return fitcl_token_is(at, ")") ? at : NULL;
    return NULL;
}

static void substitute(macro_table *table, use *self, const token *first, const token *end,
                       token_list *output)
{
    const macro *called = self->called;
    size_t operand = 0; /* where the left side of a ## begins */
    for (const token *at = first; at < end && !table->exhausted; at++) {
        if (fitcl_token_is(at, "##"))
            continue;
        bool joins_left = at > first && fitcl_token_is(at - 1, "##"), spaced = at->after_space;
        bool joins_right = at + 1 < end && fitcl_token_is(at + 1, "##");
        size_t start = output->count, index = parameter_index(called, at);
        const token *option = first == called->body ? end_of_option(called, at, end) : NULL;
        if (option) {
            if (expand_argument(table, self, called->parameter_count - 1))
                substitute(table, self, at + 2, option, output);
            at = option;
        } else if (fitcl_token_is(at, "#") && at + 1 < end &&
                   parameter_index(called, at + 1) < called->parameter_count) {
            fitcl_tokens_add(
                output, quoted(table, self->name, &self->arguments, parameter_index(called, ++at)));
        } else if (index == called->parameter_count) {
            token copy = *at;
            copy.place = self->name->place;
            fitcl_tokens_add(output, copy);
        } else {
            add_argument(table, self, index, !joins_left && !joins_right, output);
        }
        if (output->count > start)
            output->items[start].after_space = start ? spaced : self->name->after_space;
        if (!joins_left)
            operand = start;
        else if (start > operand && fitcl_token_is(&output->items[start - 1], ","))
            /* gcc's `, ## __VA_ARGS__` */
            output->count -= output->count == start && self->arguments.lacks_rest;
        else if (start > operand && output->count > start)
            paste(table, output, start);
        table->exhausted |= ++table->work > LONGEST_EXPANSION;
    }
}

/* Puts the macro's replacement on the stack, to be scanned again. */
static void replace(macro_table *table, macro *called, token name, token_list *pending)
{
    use self = {.called = called, .name = &name};
    token_list replacement = {0};
    if (called->doubt)
        fitcl_tokens_add(&replacement, fitcl_barrier(called->doubt));
    else if (called->parameters && !read_arguments(table, called, pending, &self.arguments))
        fitcl_refuse(table->refusal, &name, "the arguments do not fit the macro %s", name.text);
    else
        substitute(table, &self, called->body, called->end, &replacement);
    called->active = true;
    name.kind = TOKEN_MACRO_END;
    fitcl_tokens_add(pending, name);
    push(pending, replacement.items, replacement.count);
    pending->failed |= self.arguments.tokens.failed || self.expansions.failed || replacement.failed;
    fitcl_tokens_free(&self.arguments.tokens);
    fitcl_tokens_free(&self.expansions);
    fitcl_tokens_free(&replacement);
}

/* Whether the next name of a condition is one that is asked about. */
static bool awaits_operand(const token_list *output)
{
    size_t count = output->count;
    while (count &&
           (output->items[count - 1].kind == TOKEN_NAME ||
            fitcl_token_among(&output->items[count - 1], "/ . -")) &&
           !fitcl_token_is(&output->items[count - 1], "defined") && output->count - count < 16)
        count--;
    if (count > 2 && fitcl_token_is(&output->items[count - 1], "<"))
        return fitcl_token_is(&output->items[count - 3], "__has_include");
    count = output->count;
    count -= count && fitcl_token_is(&output->items[count - 1], "(");
    return count && fitcl_token_among(&output->items[count - 1], "defined __has_builtin");
}

void fitcl_macros_expand(macro_table *table, const token *first, size_t count, token_list *output)
{
    table->exhausted |= ++table->depth > DEEPEST_EXPANSION;
    token_list pending = {0};
    push(&pending, first, count);
    for (token next; !pending.failed && pop(table, &pending, &next);) {
        next.final |= table->in_condition && awaits_operand(output);
        macro *named = next.kind == TOKEN_NAME && !next.final ? *slot_of(table, next.text) : NULL;
        if (named && named->parameters) {
            drop_macro_ends(table, &pending);
            if (!pending.count || !fitcl_token_is(&pending.items[pending.count - 1], "("))
                named = NULL;
        }
        if (named) {
            replace(table, named, next, &pending);
            continue;
        }
        bool changes =
            next.text[0] == '_' && !next.final && fitcl_token_among(&next, CHANGING_MACROS);
        fitcl_tokens_add(output, changes ? current_value(table, next) : next);
        if (table->watch && table->depth == 1 && !table->in_condition && !output->failed)
            table->watch(table->user, output);
    }
    output->failed |= pending.failed;
    fitcl_tokens_free(&pending);
    table->depth--;
}

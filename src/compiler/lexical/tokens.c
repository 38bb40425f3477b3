#include "compiler/lexical/tokens.h"

#include "base/checked.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_CAPACITY = 16 };

#define DIGITS "0123456789"
#define NAME_LETTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"

void fitcl_tokens_add(token_list *list, token added)
{
    if (list->count + 2 > list->capacity) {
        size_t capacity = fitcl_max(2 * list->capacity, FIRST_CAPACITY);
        token *items = realloc(list->items, capacity * sizeof *items);
        if (!items) {
            list->failed = true;
            return;
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = added;
    list->items[list->count] = (token){.text = "", .place = added.place, .starts_line = true};
}

void fitcl_tokens_free(token_list *list)
{
    free(list->items);
    *list = (token_list){0};
}

bool fitcl_token_is(const token *at, const char *text)
{
    return strcmp(at->text, text) == 0;
}

size_t fitcl_hash_name(const char *name)
{
    return (size_t)XXH3_64bits(name, strlen(name));
}

bool fitcl_token_among(const token *at, const char *words)
{
    size_t length = strlen(at->text);
    for (const char *word = words; length && (word = strstr(word, at->text)); word++)
        if ((word == words || word[-1] == ' ') && (word[length] == ' ' || !word[length]))
            return true;
    return false;
}

void fitcl_refuse(fitcl_refusal *refusal, const token *at, const char *format, ...)
{
    if (refusal->reason[0])
        return;
    refusal->place = at->place;
    va_list values;
    va_start(values, format);
    vsnprintf(refusal->reason, sizeof refusal->reason, format, values);
    va_end(values);
}

static size_t line_break_length(const char *at)
{
    return at[0] == '\r' ? 1U + (at[1] == '\n') : at[0] == '\n';
}

/* `splices` gets, for each byte of the result, the line breaks that were taken out before it. */
static const char *join_lines(const char *source, fitcl_arena *arena, unsigned char **splices)
{
    char *joined = fitcl_arena_allocate(arena, strlen(source) + 1, 2), *end = joined;
    if (!joined)
        return "";
    *splices = (unsigned char *)joined + strlen(source) + 1;
    for (const char *at = source; *at;) {
        const char *behind = *at == '\\' ? at + 1 + strspn(at + 1, " \t") : at;
        size_t length = line_break_length(behind);
        if (!length)
            *end++ = *at;
        else if (behind == at)
            *end++ = '\n';
        else
            (*splices)[end - joined]++;
        at = length ? behind + length : at + 1;
    }
    return joined;
}

/* Skips blanks and comments, and notes in `next` what lay between. */
static const char *skip_space(const char *at, token *next, const char **line_start)
{
    for (;; next->after_space = true) {
        if (*at == '\n') {
            next->place.line++;
            next->starts_line = true;
            *line_start = ++at;
        } else if (*at && strchr(" \t\f\v", *at)) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            for (at += 2; *at && !(at[0] == '*' && at[1] == '/'); at++) {
                next->place.line += *at == '\n';
                *line_start = *at == '\n' ? at + 1 : *line_start;
            }
            at += *at ? 2 : 0;
        } else {
            next->place.column = (unsigned)(at - *line_start) + 1;
            return at;
        }
    }
}

static size_t quoted_length(const char *at, token *next)
{
    size_t length = 1;
    while (at[length] && at[length] != '\n' && at[length] != at[0])
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    next->kind = TOKEN_QUOTED;
    next->is_unclosed = at[length] != at[0];
    return length + !next->is_unclosed;
}

/* Gives `next` the text that a digraph stands for, and returns the digraph's length or 0. */
static size_t read_digraph(const char *at, token *next)
{
    static const char *const digraphs[][2] = {{"%:%:", "##"}, {"%:", "#"}, {"<:", "["},
                                              {":>", "]"},    {"<%", "{"}, {"%>", "}"}};
    for (size_t i = 0; i < FITCL_COUNT_OF(digraphs); i++) {
        if (*at != digraphs[i][0][0] || strncmp(at, digraphs[i][0], strlen(digraphs[i][0])) != 0)
            continue;
        next->text = digraphs[i][1];
        next->kind = TOKEN_SYMBOL;
        return strlen(digraphs[i][0]);
    }
    return 0;
}

static size_t measure(const char *at, token *next)
{
    static const char *const long_symbols[] = {
        "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "->", "##"};
    if (strspn(at + (*at == '.'), DIGITS)) {
        size_t length = strspn(at, NAME_LETTERS ".");
        while ((at[length] == '+' || at[length] == '-') && strchr("eEpP", at[length - 1]))
            length += 1 + strspn(at + length + 1, NAME_LETTERS ".");
        next->kind = TOKEN_NUMBER;
        return length;
    }
    size_t letters = strspn(at, NAME_LETTERS);
    while ((unsigned char)at[letters] > 127) /* a name may be UTF-8 */
        letters += 1 + strspn(at + letters + 1, NAME_LETTERS);
    size_t prefix = at[0] == 'u' && at[1] == '8' ? 2 : at[0] == 'L' || at[0] == 'u' || at[0] == 'U';
    if (at[prefix] == '"' || at[prefix] == '\'')
        return prefix + quoted_length(at + prefix, next);
    next->kind = letters ? TOKEN_NAME : TOKEN_SYMBOL;
    if (letters)
        return letters;
    for (size_t i = 0; i < FITCL_COUNT_OF(long_symbols); i++)
        if (at[0] == long_symbols[i][0] &&
            strncmp(at, long_symbols[i], strlen(long_symbols[i])) == 0)
            return strlen(long_symbols[i]);
    return 1;
}

/* Undoes the octal escapes of fitcl_text_line_marker, in place. */
static const char *unquote(char *quoted)
{
    char *end = quoted;
    for (const char *at = quoted + 1; *at && *at != '"'; at++) {
        bool escaped = *at == '\\' && strspn(at + 1, "01234567") >= 3;
        *end++ = (char)(escaped ? (at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0') : *at);
        at += escaped ? 3 : 0;
    }
    *end = '\0';
    return quoted;
}

/* Takes `#line NUMBER` or `# NUMBER` off the end of the list, if it is there. */
static bool take_line_marker(token_list *list, unsigned *line)
{
    if (list->count < 2 || list->items[list->count - 1].kind != TOKEN_NUMBER)
        return false;
    token *number = list->items + list->count - 1;
    token *marker = number - 1 - (list->count > 2 && fitcl_token_is(number - 1, "line"));
    if (!marker->starts_line || !fitcl_token_is(marker, "#") || number->starts_line)
        return false;
    *line += (unsigned)strtoul(number->text, NULL, 10) - 1 - number->place.line;
    *marker = number[1];
    list->count = (size_t)(marker - list->items);
    return true;
}

void fitcl_tokens_read(token_list *list, const char *source, fitcl_arena *arena)
{
    token next = {.place = {.file = "source", .line = 1}, .starts_line = true};
    unsigned char *splices = NULL;
    const char *start = join_lines(source, arena, &splices), *at = start, *line_start = at;
    char *texts = splices ? fitcl_arena_allocate(arena, strlen(at) + 1, 2) : NULL;
    for (size_t counted = 0; texts && *(at = skip_space(at, &next, &line_start));) {
        while (start + counted <= at)
            next.place.line += splices[counted++];
        size_t length = read_digraph(at, &next);
        if (!length) {
            length = measure(at, &next);
            next.text = memcpy(texts, at, length);
        }
        bool ends_marker = (next.starts_line || next.kind == TOKEN_QUOTED) &&
                           take_line_marker(list, &next.place.line);
        if (ends_marker && !next.starts_line) {
            next.place.file = unquote(texts);
            length += strspn(at + length, " 1234"); /* the flags that `gcc -E` adds */
        } else {
            fitcl_tokens_add(list, next);
        }
        texts += length + 1;
        at += length;
        next.starts_line = next.after_space = next.is_unclosed = false;
    }
}

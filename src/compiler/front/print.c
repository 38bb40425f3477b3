/* printf and its kin, as one printf of the device's for each conversion. */
#include "base/checked.h"
#include "compiler/front/parser.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_PIECE = 200, WIDEST_FIELD = 4096 };

static void print(parser *state, const char *format, instruction *value)
{
    fitcl_append(state->code, OP_PRINT, TYPE_NONE, value, NULL, NULL)->print.format = format;
}

static void print_text(parser *state, const char *text, size_t length)
{
    for (size_t piece; length; text += piece, length -= piece) {
        piece = fitcl_min(fitcl_min(strcspn(text, "%"), LONGEST_PIECE), length);
        print(state, piece ? fitcl_phrase(state, "%.*s", (int)piece, text) : "%%", NULL);
        piece += !piece;
    }
}

/* `flags` follows the `%`. */
static void print_string(parser *state, const char *flags, const char *text)
{
    size_t signs = strspn(flags, "-+ #0"), length = strlen(text);
    bool on_left = memchr(flags, '-', signs) != NULL;
    char *behind;
    size_t width = fitcl_min(strtoul(flags + signs, &behind, 10), WIDEST_FIELD);
    if (*behind == '.')
        length = fitcl_min(length, strtoul(behind + 1, NULL, 10));
    size_t blanks = width > length ? width - length : 0;
    char *field = memset(fitcl_take(state->space, length + blanks + 1, 1), ' ', length + blanks);
    memcpy(field + (on_left ? 0 : blanks), text, length);
    print_text(state, field, length + blanks);
}

static instruction *whole_argument(parser *state, operand given, const char *size,
                                   const char *letter)
{
    if (letter == size || *size != 'h')
        return fitcl_as_number(state, given, letter == size ? FITCL_I32 : FITCL_I64);
    fitcl_type narrow = size[1] == 'h' ? FITCL_I8 : FITCL_I16;
    narrow = strchr("di", *letter) ? narrow : fitcl_unsigned_type(narrow);
    return fitcl_convert(state->code, fitcl_as_number(state, given, narrow), FITCL_I32);
}

/* Prints one conversion, with OpenCL's letters for its length. Returns what follows it. */
static const char *print_conversion(parser *state, const char *at, operand given)
{
    int lead = 1 + (int)strspn(at + 1, "-+ #0123456789.");
    const char *size = at + lead, *letter = size + strspn(size, "hlzjt");
    instruction *value;
    if (*letter == 's' && given.text) {
        print_string(state, at + 1, given.text);
        return letter + 1;
    }
    if (*letter && strchr("diuxXoc", *letter)) {
        value = whole_argument(state, given, size, letter);
    } else if (*letter && strchr("fFeEgGaA", *letter)) {
        value =
            fitcl_as_number(state, given, given.type->number == FITCL_F32 ? FITCL_F32 : FITCL_F64);
    } else {
        bool is_string = *letter == 's' && given.type->kind == KIND_POINTER;
        instruction *refusal =
            fitcl_append(state->code, OP_REFUSE, TYPE_NONE, is_string ? given.value : NULL, NULL,
                         is_string ? given.address : NULL);
        refusal->refusal.cause = "printf takes numbers and string literals here, and no `*`";
        refusal->refusal.is_output = true;
        return letter + (is_string ? 1 : strlen(letter));
    }
    /* Without the l, PoCL prints a double with the digits of a float. */
    bool is_long = fitcl_width(value->type) > sizeof(int32_t);
    print(state, fitcl_phrase(state, "%.*s%s%c", lead, at, is_long ? "l" : "", *letter), value);
    return letter + 1;
}

static void print_formatted(parser *state, const char *format, const call_argument *next)
{
    for (const char *at = format; *at;) {
        size_t plain = strcspn(at, "%");
        bool is_escaped = strncmp(at, "%%", 2) == 0;
        if (plain || is_escaped) {
            print_text(state, at, plain + is_escaped);
            at += plain + 2 * is_escaped;
        } else if (!next) {
            fitcl_reject(state, NULL, "printf has fewer arguments than its format");
        } else {
            at = print_conversion(state, at, next->value);
            next = next->next;
        }
    }
}

void fitcl_note_passed_output(parser *state, bool of_errors)
{
    const frame *helper = fitcl_frame_with_format(state);
    const bookmark start = fitcl_bookmark(state);
    print_formatted(state, helper ? helper->format : "...", helper ? helper->rest : NULL);
    /* The format may have changed on its way, so this serves only to be quoted by a fault. */
    for (instruction *at = fitcl_made_since(state, start); of_errors && at; at = at->next) {
        if (at->op == OP_REFUSE)
            *at = (instruction){OP_PRINT,         .next = at->next,   .previous = at->previous,
                                .list = at->list, .place = at->place, .print.format = "..."};
        if (at->op == OP_PRINT)
            at->print.is_for_errors = true;
    }
    if (!of_errors)
        fitcl_append_refusal(state->code, "`vprintf` is not supported; call printf")
            ->refusal.is_output = true;
}

/* The other arguments may name what is not known, so they are shown as dots. */
void fitcl_note_error_output(parser *state, const token *name)
{
    const token *open = state->at;
    bool has_format = fitcl_token_is(name, "fprintf");
    state->at += has_format && fitcl_token_is(open + 2, ",") ? 3 : 1;
    const token *end = state->at;
    while (end->kind == TOKEN_QUOTED)
        end++;
    bool is_literal = end != state->at && fitcl_token_among(end, ", )");
    const char *text = is_literal ? fitcl_parse_assignment(state).text : NULL;
    state->at = open;
    fitcl_locate(state, name);
    text = text ? text : fitcl_token_is(name, "fflush") ? "" : "...";
    do {
        size_t plain = has_format ? strcspn(text, "%") : strlen(text),
               conversion =
                   text[plain] ? 1 + strspn(text + plain + 1, "-+ #0123456789.*hlLzjt") : 0;
        const char *letter = text + plain + conversion;
        instruction *piece = fitcl_append(state->code, OP_PRINT, TYPE_NONE, NULL, NULL, NULL);
        piece->print.format =
            fitcl_phrase(state, "%.*s%s", (int)fitcl_min(plain, LONGEST_PIECE), text,
                         !conversion      ? ""
                         : *letter == '%' ? "%"
                                          : "...");
        piece->print.is_for_errors = true;
        text = letter + (*letter != 0);
    } while (*text);
}

operand fitcl_unknown_count(parser *state, const token *name)
{
    const c_type count = {
        .kind = KIND_OPAQUE,
        .name = name,
        .complaint = "does not tell what it has written on a device; do not use its result"};
    return (operand){.type = fitcl_copy_type(state->space, &count)};
}

bool fitcl_call_output(parser *state, const token *name, call_argument *arguments, operand *result)
{
    if (fitcl_token_is(name, "printf")) {
        if (!arguments || !arguments->value.text)
            fitcl_reject(state, NULL, "the format of printf must be a string literal");
        print_formatted(state, arguments->value.text, arguments->next);
    } else if (fitcl_token_among(name, "puts putchar")) {
        fitcl_count_arguments(state, name, arguments, 1);
        print_formatted(state, fitcl_token_is(name, "puts") ? "%s\n" : "%c", arguments);
    } else {
        return false;
    }
    *result = fitcl_unknown_count(state, name);
    return true;
}

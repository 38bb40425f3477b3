/* What is done to whole lines before the layout is sought. Each line keeps its number. */
#include "formats/table_text.h"

#include "formats/number.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_COMMENTS = 5 };
static const char SEPARATORS[] = ",;|\"[]";

int text_truth(text_span word)
{
    return span_is(word, "true") ? 1 : span_is(word, "false") ? 0 : -1;
}

static text_span first_word(text_span line)
{
    text_span word;
    span_word(&line, SEPARATORS, &word);
    return word;
}

static fitcl_status skip_rows(const text_reader *self, input_file *file)
{
    size_t lines = 0, *skipped;
    for (text_span rest = {file->bytes, file->size}; rest.length; lines++)
        span_field(&rest, '\n');
    fitcl_status status = table_read_list(self->table, self->request->flags.skip_rows, true, lines,
                                          &skipped, self->error);
    char *to = file->bytes;
    for (size_t at = 0, line = 0; !status && at < file->size; at++) {
        char byte = file->bytes[at];
        if (!skipped[line] || byte == '\n' || at + 1 == file->size)
            *to++ = (char)(skipped[line] ? '\n' : byte);
        line += byte == '\n';
    }
    if (!status)
        file->size = (size_t)((char *)memset(to, 0, INPUT_PADDING) - file->bytes);
    free(skipped);
    return status;
}

typedef struct text_habits {
    bool numbers_lead; /* so "#best" is no label in the first column */
    bool truths;       /* True and False are the values, and not a column of text beside them */
} text_habits;

static text_habits survey(text_span rest, fitcl_type type)
{
    size_t lines = 0, led = 0, words = 0, all_numbers = 0, numbers = 0, truths = 0;
    while (rest.length && lines < SAMPLE_ROWS && words < SAMPLE_BYTES / 2) {
        text_span line = span_field(&rest, '\n'), word;
        if (!line.length || span_starts_with(line, "# "))
            continue;
        lines++;
        led += !strchr(",;|", *line.start) && number_is_real(first_word(line));
        for (numbers = truths = 0; span_word(&line, SEPARATORS, &word) && words++ < SAMPLE_BYTES;) {
            numbers += cell_classify(word) >= CELL_NUMBER;
            truths += text_truth(word) >= 0;
        }
        all_numbers += numbers;
    }
    bool values = truths > numbers && (!all_numbers || type == FITCL_BIT);
    return (text_habits){values || led * TEXT_PER_STRAY_NUMBER >= lines, values};
}

static void spell_truths_as_digits(char *start, text_span line)
{
    for (text_span rest = line, word; span_word(&rest, SEPARATORS, &word);) {
        int truth = text_truth(word);
        if (truth >= 0)
            *(char *)memset(start + (word.start - line.start), ' ', word.length) =
                (char)('0' + truth);
    }
}

/* Only where the line is one whole list: a row that wraps, or several rows, must stay refused. */
static void drop_brackets(char *start, text_span line)
{
    size_t opening = strspn(start, "["), closing = opening + strcspn(start + opening, "[]\n");
    if (start[closing] != ']' || closing + strspn(start + closing, "],") != line.length ||
        !number_is_real(first_word(line)))
        return;
    memset(start, ' ', opening);
    memset(start + closing, ' ', line.length - closing);
}

/* A spreadsheet's errors are in capitals, and a lone quote may close a cell of the line above. */
static bool is_worded_comment(text_span line)
{
    text_span word = first_word(line);
    bool has_small = false, is_quoted = false;
    for (size_t at = 0; at < line.length; at++) {
        has_small |= at < word.length && line.start[at] >= 'a' && line.start[at] <= 'z';
        is_quoted ^= line.start[at] == '"';
    }
    return has_small && !is_quoted && cell_classify(word) == CELL_TEXT;
}

/* "1.0e+03 *", as MATLAB and Octave display it above a matrix. */
static bool is_common_factor(text_span line)
{
    return line.start[line.length - 1] == '*' && memchr(line.start, 'e', line.length) &&
           number_is_real(span_strip(line, "*"));
}

fitcl_status text_tidy_lines(const text_reader *self, input_file *file)
{
    fitcl_status status = self->request->flags.skip_rows ? skip_rows(self, file) : FITCL_OK;
    text_span rest = {file->bytes, file->size};
    text_habits habits = survey(rest, self->table->type);
    size_t comments = 0;
    bool below_numbers = false; /* above them, "#x,y" may be the header */
    for (size_t row = 1; !status && rest.length; row++) {
        text_span line = span_field(&rest, '\n');
        char *start = file->bytes + (line.start - file->bytes);
        if (line.length && is_common_factor(line))
            return input_fail(self->error,
                              "%s, row %zu: \"%s\" scales the numbers below it, which are rounded "
                              "for display: save them with writematrix or save -ascii",
                              file->name, row, span_show(line).text);
        if (line.length > 1 && *start == '#') {
            bool has_number = text_holds_number(line);
            bool worded =
                habits.numbers_lead && (has_number || below_numbers) && is_worded_comment(line);
            if (has_number && (worded || is_blank(start[1])) && comments++ < SHOWN_COMMENTS)
                text_note(self, COMMENT_NOTE, row, span_show(line).text);
            if (worded)
                memset(start, ' ', line.length);
        }
        if (habits.truths)
            spell_truths_as_digits(start, line);
        if (line.length && *start == '[')
            drop_brackets(start, line);
        below_numbers = below_numbers || number_is_real(first_word(line));
    }
    if (comments > SHOWN_COMMENTS)
        text_note(self, "skipped %zu more comments that hold a number", comments - SHOWN_COMMENTS);
    return status;
}

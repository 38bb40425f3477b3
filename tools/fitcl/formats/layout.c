/*
 * A wrong guess here must end in an error rather than in other numbers. So a row that might be
 * damaged data counts as data, which the reader then refuses by row and column.
 */
#include "formats/layout.h"

#include "base/checked.h"
#include "formats/number.h"

#include <string.h>

typedef struct row_profile {
    cell_cursor start;
    size_t cells;   /* without empty ones at the end */
    size_t span;    /* cells up to the last number */
    size_t numbers; /* the cells that were meant as numbers */
    size_t texts, missing;
    size_t weight;    /* how much of the row reads as numbers */
    bool has_number;  /* that can be read */
    bool has_several; /* blanks separate numbers within a cell */
} row_profile;

typedef struct row_sample {
    row_profile rows[SAMPLE_ROWS];
    size_t count;
    size_t weight, numeric_rows, rows_with_several;
} row_sample;

static size_t count_digits(text_span text)
{
    size_t digits = 0;
    for (size_t at = 0; at < text.length; at++)
        digits += is_digit(text.start[at]);
    return digits;
}

static row_profile profile_row(cell_cursor *cursor)
{
    row_profile row = {.start = *cursor};
    table_cell cell;
    for (size_t column = 1; cells_next(cursor, &cell); column++) {
        cell_kind kind = cell_classify(cell.text);
        if (kind != CELL_EMPTY)
            row.cells = column;
        row.texts += kind == CELL_TEXT;
        row.missing += kind == CELL_MISSING;
        if (kind < CELL_NUMBER)
            continue;
        row.span = column;
        row.numbers++;
        row.has_number |= kind == CELL_NUMBER;
        row.weight += count_digits(cell.text) * (kind == CELL_NUMBER ? 2 : 1);
        /* Split at commas, "1,5 200,5" has the cell "5 200". */
        bool spaced = kind == CELL_GROUPED && memchr(cell.text.start, ' ', cell.text.length);
        row.has_several |= kind == CELL_SEVERAL || (spaced && cursor->delimiter == ',');
    }
    return row;
}

static void take_sample(row_sample *sample, cell_cursor cursor)
{
    sample->count = sample->weight = sample->numeric_rows = sample->rows_with_several = 0;
    const char *start = cursor.at;
    for (size_t with_numbers = 0;
         sample->count < SAMPLE_ROWS &&
         (with_numbers < SAMPLE_LEAST_ROWS || cursor.at - start < SAMPLE_BYTES) &&
         cells_next_row(&cursor);) {
        row_profile row = sample->rows[sample->count++] = profile_row(&cursor);
        with_numbers += row.numbers > 0;
        sample->weight += row.weight;
        sample->numeric_rows += row.has_number;
        sample->rows_with_several += row.has_several;
    }
}

static cell_cursor with_delimiter(cell_cursor cursor, char delimiter)
{
    cursor.delimiter = delimiter;
    return cursor;
}

/* The one that explains most digits as numbers; blanks also stand inside text, so they come last.
 */
static char choose_delimiter(row_sample *sample, cell_cursor start)
{
    size_t visible = fitcl_min((size_t)(start.end - start.at), 4 * SAMPLE_BYTES);
    char best = ' ';
    size_t weight = 0, numeric_rows = 0, rows_with_several = 0;
    for (const char *candidate = "\t;,|"; *candidate; candidate++) {
        if (!memchr(start.at, *candidate, visible))
            continue;
        take_sample(sample, with_delimiter(start, *candidate));
        if (sample->weight <= weight)
            continue;
        best = *candidate;
        weight = sample->weight;
        numeric_rows = sample->numeric_rows;
        rows_with_several = sample->rows_with_several;
    }
    if (best == ' ' || (!memchr(start.at, ' ', visible) && !memchr(start.at, '\t', visible)))
        return best;
    take_sample(sample, with_delimiter(start, ' '));
    bool explains_little = 2 * numeric_rows < sample->numeric_rows;
    bool splits_too_little = 2 * rows_with_several >= numeric_rows && sample->weight > weight;
    return explains_little || splits_too_little ? ' ' : best;
}

/* The first row of the most common shape; of equally common shapes, the one that comes last. */
static const row_profile *find_usual_row(const row_sample *sample)
{
    const row_profile *usual = NULL;
    size_t most = 1;
    for (const row_profile *row = sample->rows; row < sample->rows + sample->count; row++) {
        size_t alike = 0;
        for (const row_profile *other = row; other < sample->rows + sample->count; other++)
            alike += row->numbers && other->span == row->span && other->numbers == row->numbers;
        if (alike >= most) {
            most = alike;
            usual = row;
        }
    }
    return usual;
}

static table_cell cell_at(cell_cursor row, size_t column)
{
    table_cell cell;
    while (cells_next(&row, &cell))
        if (column-- == 0)
            return cell;
    return (table_cell){{"", 0}, false};
}

static bool could_be_header(const row_profile *row, const row_profile *usual)
{
    if (row->numbers || (row->start.delimiter == ' ' && row->cells != usual->cells))
        return false;
    return cell_classify(cell_at(row->start, usual->span - 1).text) == CELL_TEXT;
}

/* Units and group names repeat, are left empty or stand in brackets, as names do not. */
static size_t count_names(cell_cursor row)
{
    size_t names = 0;
    table_cell cell, last = {{"", 0}, false};
    for (; cells_next(&row, &cell); last = cell)
        names += cell.text.length && !strchr("([-:", cell.text.start[0]) &&
                 (cell.text.length != last.text.length ||
                  memcmp(cell.text.start, last.text.start, cell.text.length) != 0);
    return names;
}

static bool is_title(const row_profile *row, const row_profile *usual, bool below_header)
{
    if (!row->numbers && !row->missing && row->texts && !below_header)
        return true;
    if (row->texts <= usual->texts || row->texts < row->numbers)
        return false;
    if (below_header)
        return !row->numbers; /* units */
    bool words = row->start.delimiter == ' ' && 2 * row->numbers < usual->numbers;
    return row->cells != usual->cells || words;
}

/* ",0,1,2": how pandas heads an array that has no names. */
static bool is_counting_header(cell_cursor row)
{
    table_cell cell;
    if (!cells_next(&row, &cell) || cell.text.length)
        return false;
    uint64_t count = 0, value;
    for (; cells_next(&row, &cell); count++)
        if (!number_parse_unsigned(cell.text, &value) || value != count)
            return false;
    return count > 0;
}

/* Returns the first row of data. */
static const row_profile *find_header(table_layout *self, const row_sample *sample,
                                      const row_profile *usual)
{
    const row_profile *first = sample->rows;
    size_t most_names = 0;
    for (const row_profile *row = first; row < usual && (row->texts || !row->numbers); row++) {
        if (!could_be_header(row, usual))
            continue;
        size_t names = count_names(row->start);
        /* Between blanks, a title looks like a header. */
        if (!self->header.in_row || names + (row->start.delimiter == ' ') > most_names) {
            self->header = row->start;
            most_names = names;
        }
        first = row + 1;
    }
    while (first < usual && is_title(first, usual, self->header.in_row))
        first++;
    if (!self->header.in_row && first + 1 < sample->rows + sample->count &&
        is_counting_header(first->start) && span_is(cell_at(first[1].start, 0).text, "0"))
        self->header = first++->start;
    return first;
}

/* NumPy writes its header as a comment. */
static void find_commented_header(table_layout *self, const input_file *file,
                                  const row_profile *usual)
{
    const char *end = self->data.at - 1;
    if (self->data.at == file->bytes)
        return;
    const char *feed = memrchr(file->bytes, '\n', (size_t)(end - file->bytes));
    cell_cursor comment = self->data;
    comment.at = feed ? feed + 1 : file->bytes;
    comment.line--;
    if (strncmp(comment.at, "# ", 2) != 0 || memchr(comment.at, '"', (size_t)(end - comment.at)))
        return;
    comment.at += 2;
    row_profile row = profile_row(&comment);
    if (row.cells == usual->cells && could_be_header(&row, usual))
        self->header = row.start;
}

/* `above` is the row directly above the data, which is too narrow to be its header. */
static fitcl_status judge_narrow_row(table_layout *self, const row_profile *above,
                                     const row_profile *usual, const char *name, fitcl_error *error)
{
    if (above->numbers || above->start.line + 1 != self->data.line)
        return FITCL_OK;
    if (above->cells + 1 == usual->cells && cell_at(above->start, 0).quoted &&
        cell_at(self->data, 0).quoted && span_is(cell_at(self->data, 0).text, "1")) {
        self->header = above->start;
        self->header_is_short = self->has_row_labels = true;
    } else if (above->texts > 1 && above->start.delimiter != ' ') {
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "%s, row %zu, column %zu: this column has no name, as the header in row "
                          "%zu has %zu cells; if that is a title, put an empty row below it",
                          name, usual->start.line, usual->span, above->start.line, above->cells);
    }
    return FITCL_OK;
}

static fitcl_status find_rows(table_layout *self, const row_sample *sample, const input_file *file,
                              fitcl_error *error)
{
    const row_profile *usual = find_usual_row(sample);
    if (!sample->count)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s is empty", file->name);
    if (!usual) {
        cell_cursor last = sample->rows[sample->count - 1].start;
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s has no numbers%s: row %zu reads \"%s\"",
                          file->name, sample->count == SAMPLE_ROWS ? " in its first rows" : "",
                          last.line, span_show((text_span){last.at, strcspn(last.at, "\n")}).text);
    }
    *self = (table_layout){.usual_cells = usual->cells};
    const row_profile *first = find_header(self, sample, usual);
    self->data = first->start;
    fitcl_status status = FITCL_OK;
    if (!self->header.in_row && first > sample->rows)
        status = judge_narrow_row(self, first - 1, usual, file->name, error);
    if (!self->header.in_row)
        find_commented_header(self, file, usual);

    for (const row_profile *row = sample->rows; row < first; row++)
        if (row->start.at != self->header.at && !self->title_rows++)
            self->title = row->start;
    if (self->header.in_row && usual->numbers > 1) {
        text_span name = cell_at(self->header, 0).text;
        uint64_t label;
        self->has_row_labels |= (!name.length || span_is(name, "Unnamed: 0")) &&
                                number_parse_unsigned(cell_at(self->data, 0).text, &label);
    }
    return status;
}

/* What speaks for one column with decimal commas, in a file that could also have two columns. */
typedef struct comma_evidence {
    cell_cursor example; /* a row with a comma; not `in_row` if the file cannot be one column */
    bool whole_numbers;  /* "2" among "1,5" */
    bool leading_zeros;  /* "1,05" */
} comma_evidence;

static comma_evidence weigh_commas(cell_cursor cursor)
{
    comma_evidence evidence = {0};
    cursor.delimiter = ';';
    do {
        cell_cursor row = cursor;
        table_cell cell = {0};
        double ignored;
        cells_next(&cursor, &cell);
        if (cursor.in_row || cell.quoted || !number_parse_real(cell.text, ',', &ignored))
            return (comma_evidence){0};
        const char *comma = memchr(cell.text.start, ',', cell.text.length);
        if (comma && !evidence.example.in_row)
            evidence.example = row;
        evidence.whole_numbers |= !comma;
        evidence.leading_zeros |= comma && comma[1] == '0' && is_digit(comma[2]);
    } while (cells_next_row(&cursor));
    return evidence;
}

static fitcl_status decide_commas(table_layout *self, const char *name, size_t columns,
                                  bool *one_column, fitcl_error *error)
{
    if (self->data.delimiter != ',' || columns > 1 ||
        (self->header.in_row && cell_at(self->header, 1).text.length))
        return FITCL_OK;
    comma_evidence evidence = weigh_commas(self->data);
    if (!evidence.example.in_row)
        return FITCL_OK;
    bool one_name = self->header.in_row ||
                    (self->title_rows && self->title.line + self->title_rows == self->data.line);
    int signs = one_name + evidence.whole_numbers + evidence.leading_zeros;
    *one_column = columns == 1 || signs > 1;
    self->assumed_pairs = !*one_column;
    if (*one_column || !signs)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_FILE,
                      "%s, row %zu, column 1: \"%s\" could be one number or two; use a decimal "
                      "point for one, or a header with two names for two",
                      name, evidence.example.line,
                      span_show(cell_at(evidence.example, 0).text).text);
}

fitcl_status layout_find(table_layout *self, const input_file *file, size_t columns,
                         fitcl_error *error)
{
    row_sample sample;
    cell_cursor start = {file->bytes, file->bytes + file->size, .line = 1};
    /* Excel's way to declare the delimiter. */
    if (span_starts_with((text_span){file->bytes, file->size}, "sep=") && start.at[4] &&
        strchr("\t;,| ", start.at[4]) && start.at[5] == '\n') {
        start = (cell_cursor){start.at + 6, start.end, .line = 2, .delimiter = start.at[4]};
        take_sample(&sample, start);
        return find_rows(self, &sample, file, error);
    }
    take_sample(&sample, with_delimiter(start, choose_delimiter(&sample, start)));
    bool one_column = false;
    fitcl_status status = find_rows(self, &sample, file, error);
    if (!status)
        status = decide_commas(self, file->name, columns, &one_column, error);
    if (status || !one_column)
        return status;
    take_sample(&sample, with_delimiter(start, ';'));
    return find_rows(self, &sample, file, error);
}

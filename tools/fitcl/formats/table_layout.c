/*
 * Works out from its first rows how a text table is laid out.
 * A wrong guess here must end in an error rather than in other numbers. So a row that might be
 * damaged data counts as data, which the reader then refuses by row and column.
 */
#include "formats/table_text.h"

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
        for (size_t at = 0; at < cell.text.length; at++)
            row.weight += !is_digit(cell.text.start[at]) ? 0 : kind == CELL_NUMBER ? 2 : 1;
        /* Split at commas, "1,5 200,5" has the cell "5 200". */
        bool spaced = kind == CELL_GROUPED && memchr(cell.text.start, ' ', cell.text.length);
        row.has_several |= kind == CELL_SEVERAL || (spaced && cursor->delimiter == ',');
    }
    return row;
}

static void take_sample(row_sample *sample, cell_cursor cursor, char delimiter)
{
    cursor.delimiter = delimiter;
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

/* The one that explains most digits as numbers. Blanks also stand in text, so they come last. */
static char choose_delimiter(row_sample *sample, cell_cursor start)
{
    size_t visible = fitcl_min((size_t)(start.end - start.at), 4 * SAMPLE_BYTES);
    char best = ' ';
    size_t weight = 0, numeric_rows = 0, rows_with_several = 0;
    for (const char *candidate = "\t;,|"; *candidate; candidate++) {
        if (!memchr(start.at, *candidate, visible))
            continue;
        take_sample(sample, start, *candidate);
        if (sample->weight <= weight)
            continue;
        best = *candidate;
        weight = sample->weight;
        numeric_rows = sample->numeric_rows;
        rows_with_several = sample->rows_with_several;
    }
    if (best == ' ' || (!memchr(start.at, ' ', visible) && !memchr(start.at, '\t', visible)))
        return best;
    take_sample(sample, start, ' ');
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

/* "0,1,2", perhaps after an empty cell: how pandas heads an array that has no names. */
static bool counts_columns(cell_cursor row)
{
    table_cell cell;
    uint64_t count = 0, value;
    if (!cell_at(row, 0).text.length)
        cells_next(&row, &cell);
    for (; cells_next(&row, &cell); count++)
        if (!number_parse_unsigned(cell.text, &value) || value != count)
            return false;
    return count > 0;
}

/* Whether the rows start with 0, 1, 2... or 1, 2, 3..., or all with a word. */
static bool has_labels(const row_profile *first, const row_profile *end)
{
    bool counts = true, words = true;
    uint64_t start = !span_is(cell_at(first->start, 0).text, "0"), value;
    for (const row_profile *row = first; row < end; row++) {
        text_span label = cell_at(row->start, 0).text;
        counts &= number_parse_unsigned(label, &value) && value == start++;
        words &= cell_classify(label) == CELL_TEXT;
    }
    return counts || words;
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

/* Returns the first row of data, which is the next one if `first` is a header of numbers. */
static const row_profile *find_numeric_header(table_layout *self, const row_profile *first,
                                              const row_profile *end)
{
    if (first + 1 == end || !counts_columns(first->start) ||
        !span_is(cell_at(first[1].start, 0).text, "0"))
        return first;
    self->header_is_short = first->start.delimiter == ' ' &&
                            first->numbers + 1 == first[1].numbers && has_labels(first + 1, end);
    self->header_counts = self->header_is_short || !cell_at(first->start, 0).text.length;
    if (self->header_counts)
        self->header = first++->start;
    return first;
}

/*
 * The row above `first` is too narrow to be its header, unless the first column is labels. R and
 * pandas leave those without a name; but a title may be as narrow, and a comma may be inside a
 * number.
 */
static fitcl_status judge_narrow_row(table_layout *self, const row_profile *first,
                                     const row_profile *end, const row_profile *usual,
                                     const char *name, size_t columns, fitcl_error *error)
{
    const row_profile *above = first - 1;
    if (above->numbers || above->start.line + 1 != first->start.line)
        return FITCL_OK;
    text_span line = cells_line(above->start);
    table_cell label = cell_at(first->start, 0);
    char delimiter = first->start.delimiter;
    bool fits = above->cells + 1 == usual->cells && line.start[line.length - 1] != delimiter;
    bool quoted = cell_at(above->start, 0).quoted && label.quoted &&
                  (span_is(label.text, "1") || !cell_at(first->start, 1).quoted);
    bool several = first + 1 < end,
         typical = line.start > above->start.at || span_starts_with(line, "V1");
    bool plausible = delimiter == ','
                         ? several && is_digit(*label.text.start) && strchr(first->start.at, '.')
                         : typical || (above->cells > 1 && (several || delimiter != ' '));
    bool all_genes = columns == usual->numbers && cell_classify(label.text) == CELL_NUMBER;
    if (fits && (quoted || (plausible && !all_genes && has_labels(first, end)))) {
        self->header = above->start;
        self->header_is_short = true;
    } else if (above->texts > 1 && delimiter != ' ') {
        return input_fail(error,
                          "%s, row %zu, column %zu: this column has no name, as the header in row "
                          "%zu has %zu cells; if that is a title, put an empty row below it%s",
                          name, usual->start.line, usual->span, above->start.line, above->cells,
                          fits ? ", and if column 1 labels the rows, give --header yes" : "");
    } else if (fits && !all_genes) {
        self->short_title = above->start.line;
    }
    return FITCL_OK;
}

/* The user says that there is a header where none was found. Returns the first row of data. */
static const row_profile *take_header(table_layout *self, const row_sample *sample,
                                      const row_profile *first)
{
    bool above = first > sample->rows && !counts_columns(first->start) &&
                 first->cells - first[-1].cells <= 1;
    first += !above;
    self->header = first[-1].start;
    self->header_is_short =
        first < sample->rows + sample->count && first[-1].cells + 1 == first->cells;
    return first;
}

/* pandas calls its index "Unnamed: 0" or "Unnamed: 0.1" once it was saved and read again. */
static size_t count_label_columns(const table_layout *self, const row_profile *usual)
{
    size_t count = self->header_is_short;
    for (uint64_t label; self->header.in_row && count + 1 < usual->numbers && count < SAMPLE_ROWS;
         count++) {
        text_span name = cell_at(self->header, count - self->header_is_short).text;
        if (((name.length || count) && !span_starts_with(name, "Unnamed: 0")) ||
            !number_parse_unsigned(cell_at(self->data, count).text, &label))
            break;
    }
    return count;
}

static fitcl_status find_rows(text_reader *reader, const row_sample *sample, const input_file *file)
{
    table_layout *self = &reader->layout;
    const table_request *request = reader->request;
    fitcl_error *error = reader->error;
    const row_profile *usual = find_usual_row(sample);
    if (!sample->count)
        return input_fail(error, "%s is empty", file->name);
    if (!usual) {
        cell_cursor last = sample->rows[sample->count - 1].start;
        return input_fail(error, "%s has no numbers%s: row %zu reads \"%s\"", file->name,
                          sample->count == SAMPLE_ROWS ? " in its first rows" : "", last.line,
                          span_show(cells_line(last)).text);
    }
    *self = (table_layout){.usual_cells = usual->cells, .data = sample->rows->start};
    const char *told = request->flags.header;
    if (told && span_is(span_of(told), "no"))
        return FITCL_OK;
    const row_profile *first = find_header(self, sample, usual),
                      *end = sample->rows + sample->count;
    if (!self->header.in_row && !told)
        first = find_numeric_header(self, first, end);
    self->data = first->start;
    if (!self->header.in_row && !told && first > sample->rows &&
        judge_narrow_row(self, first, end, usual, file->name, request->columns, error))
        return FITCL_ERROR_FILE;
    if (!self->header.in_row)
        find_commented_header(self, file, usual);
    if (!self->header.in_row && told && (first = take_header(self, sample, first)) == end)
        return input_fail(error, "%s has no rows below its header", file->name);
    self->data = first->start;
    for (const row_profile *row = sample->rows; row < first; row++)
        if (row->start.at != self->header.at && !self->title_rows++)
            self->title = row->start;
    self->label_columns = table_keeps_labels(request) ? 0 : count_label_columns(self, usual);
    return FITCL_OK;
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

static fitcl_status decide_commas(text_reader *reader, bool *one_column)
{
    table_layout *self = &reader->layout;
    size_t columns = reader->request->flags.skip_columns ? 0 : reader->request->columns;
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
    return input_fail(reader->error,
                      "%s, row %zu, column 1: \"%s\" could be one number or two; use a decimal "
                      "point for one, or a header with two names for two",
                      reader->table->name, evidence.example.line,
                      span_show(cell_at(evidence.example, 0).text).text);
}

fitcl_status text_find_layout(text_reader *self, const input_file *file)
{
    row_sample sample;
    cell_cursor start = {file->bytes, file->bytes + file->size, .line = 1};
    /* Excel's way to declare the delimiter. */
    if (span_starts_with((text_span){file->bytes, file->size}, "sep=") && start.at[4] &&
        strchr("\t;,| ", start.at[4]) && start.at[5] == '\n') {
        take_sample(&sample, (cell_cursor){start.at + 6, start.end, .line = 2}, start.at[4]);
        return find_rows(self, &sample, file);
    }
    take_sample(&sample, start, choose_delimiter(&sample, start));
    bool one_column = false;
    if (find_rows(self, &sample, file) || decide_commas(self, &one_column))
        return FITCL_ERROR_FILE;
    if (one_column)
        take_sample(&sample, start, ';');
    return one_column ? find_rows(self, &sample, file) : FITCL_OK;
}

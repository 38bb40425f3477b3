#include "formats/nonogram_file.h"

#include "base/checked.h"
#include "formats/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The rows or the columns. */
typedef struct clue_block {
    const char *keyword, *size_keyword;
    size_t lines;       /* from `size_keyword`; 0 until then */
    text_scanner start; /* at the end of the keyword's line; `at` is NULL until then */
    size_t filled_cells;
} clue_block;

static const char SEPARATORS[] = ",;:=\"";

static fitcl_status read_size(const text_scanner *scanner, text_span word, clue_block *block,
                              fitcl_error *error)
{
    int64_t lines;
    const fitcl_status status = scanner_span_integer(scanner, word, block->size_keyword, 1,
                                                     NONOGRAM_LONGEST_SIDE, &lines, error);
    if (status)
        return status;
    if (block->lines && block->lines != (size_t)lines)
        return scanner_fail(scanner, error, "the %s was given as %zu before", block->size_keyword,
                            block->lines);
    block->lines = (size_t)lines;
    return FITCL_OK;
}

/* The format has readers skip the lines that they do not know, such as title and goal. */
static fitcl_status find_blocks(text_scanner *scanner, clue_block blocks[2], text_scanner *colour,
                                fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (text_span line, keyword, word; !status && scanner_line(scanner, &line);) {
        span_word(&line, SEPARATORS, &keyword);
        if (!colour->at && (span_is(keyword, "color") || span_is(keyword, "colour")))
            *colour = *scanner;
        const bool has_value = span_word(&line, SEPARATORS, &word);
        for (clue_block *block = blocks; block < blocks + 2; block++) {
            const bool starts = span_is(keyword, block->keyword);
            if (starts && block->start.at)
                return scanner_fail(scanner, error,
                                    "\"%s\" comes a second time: a file must hold one puzzle",
                                    block->keyword);
            if (starts)
                block->start = *scanner;
            if (span_is(keyword, block->size_keyword) || (starts && has_value))
                status = read_size(scanner, word, block, error);
        }
    }
    for (clue_block *block = blocks; !status && block < blocks + 2; block++)
        if (!block->lines || !block->start.at)
            return input_fail(
                error, "%s has no line \"%s\": a .non puzzle needs width, height, rows and columns",
                scanner->name, block->lines ? block->keyword : block->size_keyword);
    return status;
}

/* The block's next line without its comment, even if it is blank. False at the next keyword. */
static bool next_clue_line(text_scanner *scanner, text_span *line)
{
    while (scanner_remaining(scanner) > 1) {
        scanner->at++;
        scanner->line++;
        text_span whole = scanner_rest_of_line(scanner), word;
        if (span_starts_with(whole, "#"))
            continue;
        text_span rest = *line = span_field(&whole, '#');
        if (!span_word(&rest, SEPARATORS, &word))
            line->length = 0;
        return !line->length || !isalpha((unsigned char)*word.start);
    }
    return false;
}

static size_t count_written_lines(text_scanner scanner)
{
    size_t count = 0;
    for (text_span line; next_clue_line(&scanner, &line);)
        count += line.length > 0;
    return count;
}

/* Appends a line's clues; `*used` counts those of the puzzle. */
static fitcl_status read_clues(const text_scanner *scanner, text_span line, size_t cells,
                               uint32_t *clues, uint32_t *used, fitcl_error *error)
{
    size_t taken = 0;
    for (text_span word; span_word(&line, SEPARATORS, &word);) {
        if (is_digit(*word.start) && isalpha((unsigned char)word.start[word.length - 1]))
            return scanner_fail(
                scanner, error,
                "the clue \"%s\" has a colour: only black-and-white puzzles are supported",
                span_show(word).text);
        int64_t clue;
        const fitcl_status status =
            scanner_span_integer(scanner, word, "a clue", 0, (int64_t)cells, &clue, error);
        if (status)
            return status;
        if (!clue)
            continue;
        taken += (size_t)clue + (taken > 0);
        if (taken > cells)
            return scanner_fail(scanner, error, "these clues do not fit a line of %zu cells",
                                cells);
        clues[(*used)++] = (uint32_t)clue;
    }
    return FITCL_OK;
}

/* A blank line stands for a line without clues, unless there are enough lines without it. */
static fitcl_status read_block(clue_block *block, size_t cells, uint32_t *offsets, uint32_t *clues,
                               fitcl_error *error)
{
    text_scanner scanner = block->start;
    const bool skip_blanks = count_written_lines(scanner) >= block->lines;
    size_t done = 0;
    for (text_span line; next_clue_line(&scanner, &line);) {
        if (!line.length && (skip_blanks || done == block->lines))
            continue;
        if (done == block->lines)
            return scanner_fail(&scanner, error, "there are more %s than the %s of %zu%s",
                                block->keyword, block->size_keyword, block->lines,
                                skip_blanks ? "" : ", counting blank lines: write 0 for no clues");
        offsets[done + 1] = offsets[done];
        const fitcl_status status =
            read_clues(&scanner, line, cells, clues, &offsets[++done], error);
        if (status)
            return status;
    }
    if (done < block->lines)
        return scanner_fail(&block->start, error,
                            "only %zu %s follow, but the %s is %zu: write 0 for no clues", done,
                            block->keyword, block->size_keyword, block->lines);
    for (size_t clue = offsets[0]; clue < offsets[done]; clue++)
        block->filled_cells += clues[clue];
    return FITCL_OK;
}

fitcl_status nonogram_parse(const input_file *file, nonogram_puzzle *puzzle, fitcl_error *error)
{
    *puzzle = (nonogram_puzzle){0};
    clue_block blocks[] = {{.keyword = "rows", .size_keyword = "height"},
                           {.keyword = "columns", .size_keyword = "width"}};
    text_scanner scanner = scanner_start(file), colour = {0};
    fitcl_status status = find_blocks(&scanner, blocks, &colour, error);
    if (status)
        return status;
    const size_t height = puzzle->height = blocks[0].lines, width = puzzle->width = blocks[1].lines;
    /* A clue takes two cells with its gap, and two bytes with its separator. */
    const size_t most_clues = fitcl_min((width + 1) * (height + 1), file->size / 2 + 1);
    puzzle->offsets = calloc(height + width + 1, sizeof *puzzle->offsets);
    puzzle->clues = calloc(most_clues, sizeof *puzzle->clues);
    if (!puzzle->offsets || !puzzle->clues)
        status = input_fail_memory(file->name, error);
    if (!status)
        status = read_block(&blocks[0], width, puzzle->offsets, puzzle->clues, error);
    if (!status)
        status = read_block(&blocks[1], height, puzzle->offsets + height, puzzle->clues, error);
    if (status == FITCL_ERROR_FILE && colour.at)
        status = scanner_fail(
            &colour, error, "coloured puzzles are not supported: the clues must be plain numbers");
    if (!status && blocks[0].filled_cells != blocks[1].filled_cells)
        status =
            input_fail(error, "%s: the rows fill %zu cells but the columns %zu, so no picture fits",
                       file->name, blocks[0].filled_cells, blocks[1].filled_cells);
    if (status)
        nonogram_free(puzzle);
    return status;
}

void nonogram_free(nonogram_puzzle *puzzle)
{
    free(puzzle->offsets);
    free(puzzle->clues);
    *puzzle = (nonogram_puzzle){0};
}

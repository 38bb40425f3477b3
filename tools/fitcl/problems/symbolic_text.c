/* Programs to and from text. */
#include "problems/symbolic.h"

#include "base/checked.h"
#include "formats/npy.h"
#include "formats/scanner.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const WORDS[SYMBOLIC_LAST + 1] = {
    [SYMBOLIC_NEGATE] = "neg", [SYMBOLIC_ABS] = "abs",    [SYMBOLIC_SQUARE] = "square",
    [SYMBOLIC_SQRT] = "sqrt",  [SYMBOLIC_SIN] = "sin",    [SYMBOLIC_COS] = "cos",
    [SYMBOLIC_EXP] = "exp",    [SYMBOLIC_LOG] = "log",    [SYMBOLIC_TANH] = "tanh",
    [SYMBOLIC_ADD] = "+",      [SYMBOLIC_SUBTRACT] = "-", [SYMBOLIC_MULTIPLY] = "*",
    [SYMBOLIC_DIVIDE] = "/",
};
/* A blank line is no individual, so a program without instructions needs a word. */
static const char EMPTY[] = "()";
/* Stands for genes that are no instruction. */
static const char UNKNOWN[] = "?";

/* Headers are searched for each word, so a wider table goes by x0, x1... */
enum { MOST_NAMES = 1024 };

static symbolic_operation operation_named(text_span word)
{
    for (symbolic_operation operation = SYMBOLIC_FIRST_UNARY; operation <= SYMBOLIC_LAST;
         operation++)
        if (span_is(word, WORDS[operation]))
            return operation;
    return SYMBOLIC_UNKNOWN;
}

/* Whether the word is like x12. */
static bool parse_position(text_span word, uint64_t *position)
{
    if (word.length < 2 || word.start[0] != 'x')
        return false;
    text_span digits = {word.start + 1, word.length - 1};
    for (size_t i = 0; i < digits.length; i++)
        if (!is_digit(digits.start[i]))
            return false;
    return number_parse_unsigned(digits, position);
}

static bool takes_positions(symbolic_variables variables)
{
    uint64_t position;
    for (size_t i = 0; variables.names && i < variables.count; i++)
        if (parse_position(span_of(variables.names[i]), &position))
            return false;
    return true;
}

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.' || letter & 0x80;
}

/* Whether `name` could replace that of feature `own`. */
static bool is_usable_name(const char *name, symbolic_variables variables, size_t own)
{
    double number;
    bool usable =
        *name && !operation_named(span_of(name)) && !number_parse_real(span_of(name), '.', &number);
    for (const char *at = name; *at; at++)
        usable &= is_name_letter(*at);
    for (size_t i = 0; usable && i < variables.count; i++)
        usable = i == own || strcmp(variables.names[i], name) != 0;
    return usable;
}

bool symbolic_mend_names(const problem *self, char **names, size_t count)
{
    symbolic_variables variables = {count, (const char *const *)names};
    bool named = names && count <= MOST_NAMES;
    /* From the end, so that the first of equal names keeps it. */
    for (size_t i = count; named && i-- > 0;) {
        if (is_usable_name(names[i], variables, i))
            continue;
        char mended[64];
        snprintf(mended, sizeof mended, "%s", names[i]);
        for (char *at = mended; *at; at++)
            *at = (char)(is_name_letter(*at) ? *at : '_');
        if (strlen(names[i]) >= sizeof mended || !is_usable_name(mended, variables, i))
            snprintf(mended, sizeof mended, "feature_%zu", i);
        char *copy = is_usable_name(mended, variables, i) ? strdup(mended) : NULL;
        if (!(named = copy != NULL))
            break;
        problem_note(self, "%s: programs call the column \"%s\" %s", self->request.instance,
                     span_show(span_of(names[i])).text, copy);
        free(names[i]);
        names[i] = copy;
    }
    if (!named && !takes_positions(variables))
        problem_note(self,
                     "%s: programs count the features from x0, whatever the header calls them",
                     self->request.instance);
    return named;
}

static bool is_variable(double operand, size_t variable_count)
{
    return operand >= 0 && operand < (double)variable_count && operand == floor(operand);
}

bool symbolic_is_well_formed(symbolic_program program, size_t variable_count)
{
    size_t length = program.gene_count / SYMBOLIC_GENES_PER_INSTRUCTION, depth = 0;
    if (program.gene_count % SYMBOLIC_GENES_PER_INSTRUCTION || length > SYMBOLIC_MAX_INSTRUCTIONS)
        return false;
    for (size_t i = 0; i < length; i++) {
        symbolic_instruction instruction = symbolic_load(program.genes, program.precision, i);
        size_t arity = symbolic_arity(instruction.operation);
        if (!instruction.operation || depth < arity || depth - arity == SYMBOLIC_MAX_DEPTH)
            return false;
        if (instruction.operation == SYMBOLIC_VARIABLE &&
            !is_variable(instruction.operand, variable_count))
            return false;
        depth = depth - arity + 1;
    }
    return depth == 1;
}

/* ---- Reading ---- */

typedef struct program_reader {
    text_scanner scanner;
    symbolic_variables variables;
    bool takes_positions; /* false where the header has names like x1 of its own */
    /* Its arrays are NULL while the text is only measured. */
    symbolic_population *population;
    size_t instructions;
} program_reader;

static bool find_variable(const program_reader *reader, text_span word, uint64_t *position)
{
    const symbolic_variables *variables = &reader->variables;
    for (*position = 0; variables->names && *position < variables->count; ++*position) {
        const char *name = variables->names[*position];
        if (strlen(name) == word.length && memcmp(name, word.start, word.length) == 0)
            return true;
    }
    return reader->takes_positions && parse_position(word, position) &&
           *position < variables->count;
}

static fitcl_status fail_word(const program_reader *reader, text_span word, fitcl_error *error)
{
    const symbolic_variables *variables = &reader->variables;
    char known[128] = "the table has no features";
    if (variables->count > 0 && variables->names)
        snprintf(known, sizeof known, "the features are %.40s to %.40s", variables->names[0],
                 variables->names[variables->count - 1]);
    else if (variables->count > 0)
        snprintf(known, sizeof known, "the features are x0 to x%zu", variables->count - 1);
    return scanner_fail(&reader->scanner, error,
                        "\"%s\" is not a number, a feature or an operation. A program is postfix, "
                        "as in \"x0 2.5 * sin\"; %s; the operations are + - * / neg abs square "
                        "sqrt sin cos exp log tanh",
                        span_show(word).text, known);
}

static fitcl_status read_word(program_reader *reader, text_span word, fitcl_error *error)
{
    symbolic_population *population = reader->population;
    symbolic_instruction instruction = {operation_named(word), 0};
    uint64_t position;
    if (span_is(word, EMPTY))
        return FITCL_OK;
    if (!instruction.operation && !span_is(word, UNKNOWN)) {
        if (number_parse(word, '.', population->precision != FITCL_F64, &instruction.operand))
            instruction.operation = SYMBOLIC_CONSTANT;
        else if (find_variable(reader, word, &position))
            instruction = (symbolic_instruction){SYMBOLIC_VARIABLE, (double)position};
        else
            return fail_word(reader, word, error);
    }
    if (population->genes)
        symbolic_store(population->genes, population->precision, reader->instructions, instruction);
    reader->instructions++;
    return FITCL_OK;
}

/* Spreadsheets put words between commas or semicolons, and some of them in quotes. */
static bool is_separator(char character)
{
    return is_blank(character) || character == ',' || character == ';' || character == '"';
}

/* Stops at a comment. */
static bool next_word(text_span *rest, text_span *word)
{
    const char *at = rest->start, *end = at + rest->length;
    while (at < end && is_separator(*at))
        at++;
    word->start = at;
    while (at < end && !is_separator(*at) && *at != '#')
        at++;
    word->length = (size_t)(at - word->start);
    *rest = (text_span){at, (size_t)(end - at)};
    return word->length > 0;
}

/* On a line that has other separators, "2,5" is one number: read as two it would be lost. */
static bool has_decimal_commas(text_span line)
{
    bool between_digits = false, other_separator = false;
    for (size_t i = 0; i < line.length && line.start[i] != '#'; i++) {
        const char *at = line.start + i;
        if (*at == ',' && !(i > 0 && i + 1 < line.length && is_digit(at[-1]) && is_digit(at[1])))
            return false;
        between_digits |= *at == ',';
        other_separator |= *at == ';' || is_blank(*at);
    }
    return between_digits && other_separator;
}

static fitcl_status read_lines(program_reader reader, size_t *instructions, fitcl_error *error)
{
    symbolic_population *population = reader.population;
    population->count = 0;
    for (text_span line, word; scanner_line(&reader.scanner, &line);) {
        if (population->count == 0 && span_starts_with(line, "sep="))
            continue; /* a spreadsheet's hint */
        if (has_decimal_commas(line))
            return scanner_fail(&reader.scanner, error, "write numbers with a decimal point");
        bool has_words = false;
        while (next_word(&line, &word)) {
            fitcl_status status = read_word(&reader, word, error);
            if (status)
                return status;
            has_words = true;
        }
        population->count += has_words;
        if (population->offsets)
            population->offsets[population->count] =
                reader.instructions * SYMBOLIC_GENES_PER_INSTRUCTION;
    }
    *instructions = reader.instructions;
    return FITCL_OK;
}

static fitcl_status read_file(symbolic_population *population, input_file *file,
                              symbolic_variables variables, fitcl_error *error)
{
    if (npy_detect(file))
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "%s: programs differ in length, so they come as text, one per line, and "
                          "not as .npy",
                          file->name);
    fitcl_status status = input_decode_text(file, error);
    if (status)
        return status;
    program_reader reader = {scanner_start(file), variables, takes_positions(variables), population,
                             0};
    size_t instructions;
    status = read_lines(reader, &instructions, error);
    if (status)
        return status;
    if (population->count == 0)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s holds no program", file->name);
    population->offsets = calloc(population->count + 1, sizeof *population->offsets);
    population->genes = calloc(
        instructions + 1, fitcl_type_bytes(population->precision, SYMBOLIC_GENES_PER_INSTRUCTION));
    if (!population->offsets || !population->genes)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of host memory");
    return read_lines(reader, &instructions, error);
}

/* `status` is that of loading `file`, which is freed. */
static fitcl_status finish_reading(symbolic_population *population, fitcl_status status,
                                   input_file *file, symbolic_variables variables,
                                   fitcl_type precision, fitcl_error *error)
{
    *population = (symbolic_population){.precision = precision};
    if (!status)
        status = read_file(population, file, variables, error);
    input_free(file);
    return status;
}

fitcl_status symbolic_population_read(symbolic_population *population, const char *path,
                                      symbolic_variables variables, fitcl_type precision,
                                      fitcl_error *error)
{
    input_file file;
    fitcl_status status = input_read(&file, path, error);
    return finish_reading(population, status, &file, variables, precision, error);
}

fitcl_status symbolic_population_parse(symbolic_population *population, const void *bytes,
                                       size_t size, const char *name, symbolic_variables variables,
                                       fitcl_type precision, fitcl_error *error)
{
    input_file file;
    fitcl_status status = input_from_memory(&file, name, bytes, size, error);
    return finish_reading(population, status, &file, variables, precision, error);
}

void symbolic_population_free(symbolic_population *population)
{
    free(population->offsets);
    free(population->genes);
    *population = (symbolic_population){0};
}

/* ---- Writing ---- */

static symbolic_instruction instruction_at(symbolic_program program, size_t position)
{
    return symbolic_load(program.genes, program.precision, position);
}

static void write_word(FILE *file, symbolic_program program, size_t position,
                       symbolic_variables variables)
{
    symbolic_instruction instruction = instruction_at(program, position);
    size_t operand = position * SYMBOLIC_GENES_PER_INSTRUCTION + 1;
    if (instruction.operation == SYMBOLIC_CONSTANT)
        fputs(number_format(program.precision, program.genes, operand).text, file);
    else if (instruction.operation >= SYMBOLIC_FIRST_UNARY)
        fputs(WORDS[instruction.operation], file);
    else if (!instruction.operation || !is_variable(instruction.operand, variables.count))
        fputs(UNKNOWN, file);
    else if (variables.names)
        fputs(variables.names[(size_t)instruction.operand], file);
    else
        fprintf(file, "x%zu", (size_t)instruction.operand);
}

void symbolic_write(FILE *file, symbolic_program program, symbolic_variables variables)
{
    size_t length = program.gene_count / SYMBOLIC_GENES_PER_INSTRUCTION;
    for (size_t i = 0; i < length; i++) {
        fputs(i > 0 ? " " : "", file);
        write_word(file, program, i, variables);
    }
    if (program.gene_count % SYMBOLIC_GENES_PER_INSTRUCTION)
        fprintf(file, " %s", UNKNOWN);
    fprintf(file, "%s\n", program.gene_count == 0 ? EMPTY : "");
}

/* Where the subtree that ends at `last` starts. */
static size_t subtree_start(symbolic_program program, size_t last)
{
    size_t missing = symbolic_arity(instruction_at(program, last).operation);
    while (missing > 0)
        missing = missing - 1 + symbolic_arity(instruction_at(program, --last).operation);
    return last;
}

static int precedence(symbolic_operation operation)
{
    return operation < SYMBOLIC_FIRST_BINARY ? 3 : operation >= SYMBOLIC_MULTIPLY ? 2 : 1;
}

/* Recurses at most SYMBOLIC_MAX_INSTRUCTIONS deep. Brackets keep the order of the roundings. */
static void write_subtree(FILE *file, symbolic_program program, size_t last, int least_precedence,
                          symbolic_variables variables)
{
    symbolic_operation operation = instruction_at(program, last).operation;
    int own = precedence(operation);
    fputs(own < least_precedence ? "(" : "", file);
    if (symbolic_arity(operation) == 2) {
        write_subtree(file, program, subtree_start(program, last - 1) - 1, own, variables);
        fprintf(file, " %s ", WORDS[operation]);
        write_subtree(file, program, last - 1, own + 1, variables);
    } else if (symbolic_arity(operation) == 1) {
        fprintf(file, "%s(", operation == SYMBOLIC_NEGATE ? "-" : WORDS[operation]);
        write_subtree(file, program, last - 1, 0, variables);
        fputc(')', file);
    } else {
        write_word(file, program, last, variables);
    }
    fputs(own < least_precedence ? ")" : "", file);
}

void symbolic_write_formula(FILE *file, symbolic_program program, symbolic_variables variables)
{
    if (!symbolic_is_well_formed(program, variables.count)) {
        fputs("malformed: ", file);
        symbolic_write(file, program, variables);
        return;
    }
    write_subtree(file, program, program.gene_count / SYMBOLIC_GENES_PER_INSTRUCTION - 1, 0,
                  variables);
    fputc('\n', file);
}

#include "cli/population.h"

#include "base/type.h"
#include "formats/npy.h"
#include "formats/scanner.h"
#include "formats/table.h"
#include "problems/instances.h"
#include "problems/samples.h"
#include "problems/symbolic.h"

#include <stdlib.h>
#include <string.h>

static number_table permutation_table(const char *name, uint32_t *order, size_t rows, size_t genes)
{
    return (number_table){.name = name,
                          .type = FITCL_U32,
                          .rows = rows,
                          .columns = genes,
                          .values = order,
                          .file_columns = genes};
}

static fitcl_status parse_tours(number_table *table, const input_file *file, fitcl_error *error)
{
    tsp_tours tours;
    fitcl_status status = tsp_tours_parse(file, &tours, error);
    if (!status)
        *table = permutation_table(file->name, tours.order, tours.count, tours.cities);
    return status;
}

/* By its name, or by a first line of the size and a cost, which no permutation starts with. */
static bool is_qap_solution(const input_file *file, size_t genes)
{
    const char *suffix = strcasestr(file->name, ".sln");
    if (suffix && (!suffix[4] || span_is(span_of(suffix + 4), ".gz")))
        return true;
    text_scanner scanner = scanner_start(file);
    text_span line, size, cost, more;
    uint64_t value;
    return scanner_line(&scanner, &line) && span_token(&line, &size) && span_token(&line, &cost) &&
           !span_token(&line, &more) && number_parse_unsigned(size, &value) && value == genes &&
           scanner_token(&scanner, &more);
}

static fitcl_status parse_qap_solution(number_table *table, const input_file *file,
                                       const problem *target, fitcl_error *error)
{
    qap_solution solution;
    fitcl_status status = qap_solution_parse(file, &solution, error);
    if (status)
        return status;
    if (solution.size == target->genes)
        problem_check_qap_solution(target, &solution, file->name);
    *table = permutation_table(file->name, solution.permutation, 1, solution.size);
    return FITCL_OK;
}

/* Counts the rows if each is a word like 01101. Without a known length, 10 might be ten. */
static size_t count_bit_strings(const input_file *file, size_t genes)
{
    text_scanner scanner = scanner_start(file);
    text_span line;
    size_t rows = 0;
    for (; genes > 1 && scanner_line(&scanner, &line); rows++)
        if (line.length != genes || strspn(line.start, "01") != genes)
            return 0;
    return rows;
}

static fitcl_status parse_bit_strings(number_table *table, const input_file *file, size_t rows,
                                      size_t genes, fitcl_error *error)
{
    size_t row_bytes = fitcl_type_bytes(FITCL_BIT, genes);
    *table = (number_table){.name = file->name,
                            .type = FITCL_BIT,
                            .rows = rows,
                            .columns = genes,
                            .values = calloc(rows, row_bytes),
                            .file_columns = genes};
    if (!table->values)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", file->name);
    text_scanner scanner = scanner_start(file);
    text_span line;
    for (char *row = table->values; scanner_line(&scanner, &line); row += row_bytes)
        for (size_t gene = 0; gene < genes; gene++)
            fitcl_element_store(FITCL_BIT, row, gene, line.start[gene] - '0');
    return FITCL_OK;
}

static fitcl_status refuse_flags(table_flags flags, const char *path, fitcl_error *error)
{
    if (!flags.header && !flags.skip_rows && !flags.skip_columns)
        return FITCL_OK;
    return fitcl_fail(
        error, FITCL_ERROR_INVALID,
        "--header, --skip-rows and --skip-columns are for tables of numbers, and %s is none", path);
}

static fitcl_status parse_genomes(number_table *table, input_file *file, const problem *target,
                                  const table_request *request, fitcl_error *error)
{
    if (npy_detect(file) || target->genome == GENOME_REALS)
        return table_parse(table, file, request, error);
    fitcl_status status = input_decode_text(file, error);
    if (status)
        return status;
    if (target->genome == GENOME_PERMUTATION && tsp_is_tour(file))
        return parse_tours(table, file, error);
    if (problem_qap(target) && is_qap_solution(file, target->genes))
        return parse_qap_solution(table, file, target, error);
    size_t rows = target->genome == GENOME_BITS ? count_bit_strings(file, request->columns) : 0;
    if (rows)
        return parse_bit_strings(table, file, rows, request->columns, error);
    return table_parse(table, file, request, error);
}

static fitcl_status check_width(const number_table *table, size_t genes, fitcl_error *error)
{
    if (!genes || table->columns == genes)
        return FITCL_OK;
    return fitcl_fail(
        error, FITCL_ERROR_FILE, "%s, %s: it has %zu number%s, but a genome has %zu genes%s",
        table->name, table_show_row(table, 0).text, table->columns, table->columns == 1 ? "" : "s",
        genes, table->rows == genes ? "; each genome must be a row, not a column" : "");
}

static fitcl_status refuse_permutation(const number_table *table, size_t row, size_t column,
                                       size_t value, fitcl_error *error)
{
    const char *cause = value < table->columns    ? "appears twice"
                        : value == table->columns ? "is too large, as permutations count from 0"
                                                  : "is too large";
    return fitcl_fail(error, FITCL_ERROR_FILE,
                      "%s, %s is not a permutation of 0 to %zu: %zu, in column %zu, %s",
                      table->name, table_show_row(table, row).text, table->columns - 1, value,
                      table_file_column(table, column), cause);
}

static fitcl_status check_permutations(const number_table *table, fitcl_error *error)
{
    size_t *last_seen = calloc(table->columns, sizeof *last_seen); /* in this row, from 1 */
    if (!last_seen)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", table->name);
    fitcl_status status = FITCL_OK;
    for (size_t row = 0, index = 0; !status && row < table->rows; row++) {
        for (size_t column = 0; !status && column < table->columns; column++, index++) {
            size_t value = (size_t)(int64_t)fitcl_element_value(table->type, table->values, index);
            if (value >= table->columns || last_seen[value] == row + 1)
                status = refuse_permutation(table, row, column, value, error);
            else
                last_seen[value] = row + 1;
        }
    }
    free(last_seen);
    return status;
}

static fitcl_status fit_to_problem(number_table *table, problem *target, size_t genes,
                                   fitcl_type precision, fitcl_error *error)
{
    fitcl_status status = check_width(table, genes, error);
    if (status)
        return status;
    if (!precision && table->from_npy && fitcl_type_is_real(table->type) && !target->declares_genes)
        precision = table->type;
    fitcl_error cause;
    status = problem_shape(target, table->columns, precision, &cause);
    /* Here it is the file that does not fit, not the command line. */
    if (status)
        return fitcl_fail(error, status == FITCL_ERROR_INVALID ? FITCL_ERROR_FILE : status,
                          "%s: %s", table->name, cause.message);
    status = table_convert(table, target->gene_type, error);
    if (!status && target->genome == GENOME_PERMUTATION)
        status = check_permutations(table, error);
    return status;
}

static fitcl_status check_order(const number_table *table, const variable *variables,
                                fitcl_error *error)
{
    for (size_t column = 0; column < table->columns; column++) {
        const char *name = table->names[table_file_column(table, column) - 1];
        if (!name || strcmp(name, variables[column].name) == 0)
            continue;
        for (size_t gene = 0; gene < table->columns; gene++)
            if (gene != column && *name && strcasecmp(name, variables[gene].name) == 0)
                return input_fail(error,
                                  "%s has \"%s\" as gene %zu, but it is variable %zu: put the "
                                  "columns in the order of the variables",
                                  table->name, span_show(span_of(name)).text, column + 1, gene + 1);
    }
    return FITCL_OK;
}

static fitcl_status read_programs(population_file *self, const char *path, problem *target,
                                  fitcl_type precision, fitcl_error *error)
{
    fitcl_status status = problem_shape(target, 0, precision, error);
    if (status)
        return status;
    symbolic_population programs;
    status = symbolic_population_read(&programs, path, symbolic_variables_of(target),
                                      target->gene_type, error);
    *self = (population_file){programs.count, programs.genes, programs.offsets};
    return status;
}

fitcl_status population_read(population_file *self, const char *path, problem *target, size_t genes,
                             fitcl_type precision, const variable *variables, fitcl_error *error)
{
    *self = (population_file){0};
    table_request request = problem_table_request(target, path);
    if (target->genome == GENOME_PROGRAM)
        return refuse_flags(request.flags, path, error)
                   ? FITCL_ERROR_INVALID
                   : read_programs(self, path, target, precision, error);
    if (genes && target->genes && genes != target->genes)
        return problem_shape(target, genes, precision, error);
    bool follows_precision =
        precision && fitcl_type_is_real(target->gene_type) && !target->request.gene_type;
    request.text_type = follows_precision ? precision : target->gene_type;
    request.columns = genes ? genes : target->genes;
    request.population = true;
    input_file file;
    number_table table = {0};
    fitcl_status status = input_read(&file, path, error);
    if (!status)
        status = parse_genomes(&table, &file, target, &request, error);
    if (!status && !table.first_line && !table.from_npy)
        status = refuse_flags(request.flags, file.name, error);
    input_free(&file);
    if (!status)
        status = fit_to_problem(&table, target, request.columns, precision, error);
    if (!status && variables && table.names)
        status = check_order(&table, variables, error);
    *self = (population_file){.count = table.rows, .genomes = table.values};
    table.values = NULL;
    table_free(&table);
    return status;
}

void population_free(population_file *self)
{
    free(self->genomes);
    free(self->offsets);
    *self = (population_file){0};
}

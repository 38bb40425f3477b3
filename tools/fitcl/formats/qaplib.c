#include "formats/qaplib.h"

#include "formats/scanner.h"

#include <stdlib.h>

/* Some files put a known cost, or a cost and a bound, after the size. */
enum { MOST_EXTRA_NUMBERS = 2 };

typedef struct qap_header {
    size_t size;
    size_t extra;     /* numbers beside the size, on a line that holds nothing else */
    size_t following; /* all numbers after the size, the extra ones included */
} qap_header;

static fitcl_status read_header(text_scanner *scanner, qap_header *header, fitcl_error *error)
{
    int64_t size;
    scanner->separators = ",;";
    if (scanner_integer(scanner, "the size", 1, QAP_LARGEST_SIZE, &size, error))
        return FITCL_ERROR_FILE;
    *header = (qap_header){.size = (size_t)size};
    text_scanner ahead = *scanner;
    text_span token;
    for (; scanner_token(&ahead, &token); header->following++) {
        double number;
        if (scanner_span_real(&ahead, token, "an entry", &number, error))
            return FITCL_ERROR_FILE;
        header->extra += ahead.line == scanner->line;
    }
    if (header->extra > MOST_EXTRA_NUMBERS || header->extra == header->following)
        header->extra = 0;
    return FITCL_OK;
}

static void skip_tokens(text_scanner *scanner, size_t count)
{
    for (text_span token; count > 0; count--)
        scanner_token(scanner, &token);
}

typedef struct matrix_bounds {
    uint64_t largest, sum; /* of the magnitudes */
} matrix_bounds;

static fitcl_status read_matrix(text_scanner *scanner, size_t size, int32_t **matrix,
                                matrix_bounds *bounds, fitcl_error *error)
{
    *matrix = malloc(size * size * sizeof **matrix);
    if (!*matrix)
        return input_fail_memory(scanner->name, error);
    for (size_t i = 0; i < size * size; i++) {
        int64_t entry;
        if (scanner_integer(scanner, "an entry", -INT32_MAX, INT32_MAX, &entry, error))
            return FITCL_ERROR_FILE;
        (*matrix)[i] = (int32_t)entry;
        uint64_t magnitude = (uint64_t)llabs(entry);
        bounds->sum += magnitude;
        if (magnitude > bounds->largest)
            bounds->largest = magnitude;
    }
    return FITCL_OK;
}

static bool product_fits(uint64_t sum, uint64_t largest)
{
    return largest == 0 || sum <= INT64_MAX / largest;
}

fitcl_status qap_parse(const input_file *file, qap_instance *instance, fitcl_error *error)
{
    *instance = (qap_instance){0};
    text_scanner scanner = scanner_start(file);
    qap_header header;
    if (read_header(&scanner, &header, error))
        return FITCL_ERROR_FILE;
    size_t size = header.size, entries = header.following - header.extra;
    if (entries != 2 * size * size)
        return input_fail(error, "%s: two matrices of size %zu take %zu numbers, but there are %zu",
                          file->name, size, 2 * size * size, entries);
    skip_tokens(&scanner, header.extra);

    instance->size = size;
    matrix_bounds a = {0}, b = {0};
    fitcl_status status = read_matrix(&scanner, size, &instance->a, &a, error);
    if (!status)
        status = read_matrix(&scanner, size, &instance->b, &b, error);
    if (!status && !product_fits(a.sum, b.largest) && !product_fits(b.sum, a.largest))
        status = input_fail(error, "%s: the entries are so large that a cost could exceed 2^63 - 1",
                            file->name);
    if (status)
        qap_free(instance);
    return status;
}

void qap_free(qap_instance *instance)
{
    free(instance->a);
    free(instance->b);
    *instance = (qap_instance){0};
}

int64_t qap_cost(const qap_instance *instance, const uint32_t *permutation)
{
    size_t size = instance->size;
    int64_t cost = 0;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            cost += (int64_t)instance->a[i * size + j] *
                    instance->b[permutation[i] * size + permutation[j]];
    return cost;
}

static fitcl_status read_solution(text_scanner *scanner, size_t extra, qap_solution *solution,
                                  fitcl_error *error)
{
    if (extra > 0) {
        text_span cost;
        scanner_token(scanner, &cost);
        solution->has_cost = number_parse_integer(cost, &solution->cost);
        skip_tokens(scanner, extra - 1);
    }
    for (size_t i = 0; i < solution->size; i++) {
        int64_t place;
        if (scanner_integer(scanner, "an entry of the permutation", 0, (int64_t)solution->size,
                            &place, error))
            return FITCL_ERROR_FILE;
        solution->permutation[i] = (uint32_t)place;
    }
    return scanner_check_permutation(scanner, "the solution", solution->permutation, solution->size,
                                     error);
}

fitcl_status qap_solution_parse(const input_file *file, qap_solution *solution, fitcl_error *error)
{
    *solution = (qap_solution){0};
    text_scanner scanner = scanner_start(file);
    qap_header header;
    if (read_header(&scanner, &header, error))
        return FITCL_ERROR_FILE;
    if (header.extra == 0 && header.following == header.size + 1)
        header.extra = 1; /* the cost, on a line of its own or on that of the permutation */
    if (header.following - header.extra != header.size)
        return input_fail(error, "%s: the size is %zu, but the permutation has %zu entries",
                          file->name, header.size, header.following - header.extra);

    solution->size = header.size;
    solution->permutation = calloc(QAP_LARGEST_SIZE, sizeof *solution->permutation);
    if (!solution->permutation)
        return input_fail_memory(file->name, error);
    fitcl_status status = read_solution(&scanner, header.extra, solution, error);
    if (status)
        qap_solution_free(solution);
    return status;
}

void qap_solution_free(qap_solution *solution)
{
    free(solution->permutation);
    *solution = (qap_solution){0};
}

#include "formats/dimacs.h"

#include "base/text.h"
#include "formats/scanner.h"

#include <stdlib.h>
#include <string.h>

typedef struct cnf_reader {
    text_scanner scanner;
    cnf_formula *formula;
    bool has_header, weighted, has_top;
    size_t declared_clauses;
    uint64_t top; /* a weight from here on means hard */
    uint64_t soft_total;
    bool in_clause;
    size_t literal_count;
    fitcl_text starts, weights, literals; /* they grow, as a header's promise is not trusted */
} cnf_reader;

#define APPEND(array, T, value) fitcl_text_append(array, (const char *)&(T){(T)(value)}, sizeof(T))

static fitcl_status read_weight_value(const cnf_reader *self, text_span token, uint64_t *weight,
                                      fitcl_error *error)
{
    if (number_parse_unsigned(token, weight))
        return FITCL_OK;
    int64_t literal;
    if (number_is_real(token) && !number_parse_integer(token, &literal))
        return scanner_fail(&self->scanner, error,
                            "a weight must be a whole number from 0 to 2^64 - 1, not \"%s\": "
                            "multiply all weights by one factor",
                            span_show(token).text);
    return scanner_fail(
        &self->scanner, error, "expected a weight from 0 to 2^64 - 1, but found \"%s\"%s",
        span_show(token).text, self->has_header ? "" : "; a CNF file needs its \"p cnf\" line");
}

static fitcl_status read_header(cnf_reader *self, text_span line, fitcl_error *error)
{
    const text_scanner *scanner = &self->scanner;
    if (self->has_header || self->in_clause || self->formula->clauses > 0)
        return scanner_fail(scanner, error, "the \"p\" line must come once, before all clauses");
    text_span format, variables, clauses, top, extra;
    span_token(&line, &format);
    span_token(&line, &variables);
    span_token(&line, &clauses);
    self->has_header = true;
    self->weighted = span_is(format, "wcnf");
    if (!self->weighted && !span_is(format, "cnf"))
        return scanner_fail(scanner, error, "format \"%s\" is not supported; cnf and wcnf are",
                            span_show(format).text);

    int64_t variable_count, clause_count;
    if (scanner_span_integer(scanner, variables, "the number of variables", 1, CNF_MOST_VARIABLES,
                             &variable_count, error) ||
        scanner_span_integer(scanner, clauses, "the number of clauses", 0, CNF_MOST_CLAUSES,
                             &clause_count, error))
        return FITCL_ERROR_FILE;
    self->formula->variables = (size_t)variable_count;
    self->declared_clauses = (size_t)clause_count;
    self->has_top = self->weighted && span_token(&line, &top);
    if (self->has_top && read_weight_value(self, top, &self->top, error))
        return FITCL_ERROR_FILE;
    if (span_token(&line, &extra) && !span_is(extra, "c"))
        return scanner_fail(scanner, error, "the \"p\" line goes on with \"%s\"",
                            span_show(extra).text);
    return FITCL_OK;
}

static fitcl_status read_weight(cnf_reader *self, text_span token, fitcl_error *error)
{
    uint64_t weight = 0;
    bool marked = span_is(token, "h");
    if (!marked && read_weight_value(self, token, &weight, error))
        return FITCL_ERROR_FILE;
    if (marked || (self->has_top && weight >= self->top)) {
        weight = CNF_HARD;
        self->formula->hard_clauses++;
    } else if (weight >= CNF_HARD - self->soft_total) {
        return scanner_fail(&self->scanner, error, "the soft weights add up to 2^64 - 1 or more");
    } else {
        self->soft_total += weight;
    }
    APPEND(&self->weights, uint64_t, weight);
    return FITCL_OK;
}

static void close_clause(cnf_reader *self)
{
    APPEND(&self->starts, uint32_t, self->literal_count);
    self->formula->clauses++;
    self->in_clause = false;
}

static fitcl_status read_literal(cnf_reader *self, text_span token, fitcl_error *error)
{
    cnf_formula *formula = self->formula;
    int64_t literal;
    if (scanner_span_integer(&self->scanner, token, "a literal", -CNF_MOST_VARIABLES,
                             CNF_MOST_VARIABLES, &literal, error))
        return FITCL_ERROR_FILE;
    if (literal == 0) {
        close_clause(self);
        return FITCL_OK;
    }
    size_t variable = (size_t)llabs(literal);
    if (variable > formula->variables && self->has_header)
        return scanner_fail(&self->scanner, error,
                            "variable %zu is beyond the %zu that the header declares", variable,
                            formula->variables);
    if (self->literal_count++ == CNF_MOST_LITERALS)
        return scanner_fail(&self->scanner, error, "the limit is %d literals", CNF_MOST_LITERALS);
    if (variable > formula->variables)
        formula->variables = variable;
    APPEND(&self->literals, uint32_t, 2 * (variable - 1) + (literal < 0));
    return FITCL_OK;
}

static fitcl_status read_token(cnf_reader *self, text_span token, fitcl_error *error)
{
    if (self->in_clause)
        return read_literal(self, token, error);

    size_t clauses = self->formula->clauses;
    if (self->has_header && clauses == self->declared_clauses) {
        if (span_is(token, "0")) /* SATLIB's closing line, in copies that lost the % before it */
            return FITCL_OK;
        return scanner_fail(&self->scanner, error,
                            "the header declares %zu clauses, but the file has more", clauses);
    }
    if (clauses == CNF_MOST_CLAUSES)
        return scanner_fail(&self->scanner, error, "the limit is %d clauses", CNF_MOST_CLAUSES);
    self->in_clause = true;
    if (self->weighted)
        return read_weight(self, token, error);
    APPEND(&self->weights, uint64_t, 1);
    return read_literal(self, token, error);
}

static bool starts_comment(text_span token)
{
    return span_starts_with(token, "c") || token.start[0] == '#';
}

static fitcl_status read_line(cnf_reader *self, text_span line, fitcl_error *error)
{
    text_span rest = line, token;
    if (span_token(&rest, &token) && span_is(token, "p"))
        return read_header(self, rest, error);
    fitcl_status status = FITCL_OK;
    while (!status && span_token(&line, &token) && !starts_comment(token))
        status = read_token(self, token, error);
    return status;
}

static bool named_as_cnf(const char *name)
{
    const char *extension = strcasestr(name, ".cnf");
    return extension && (extension[4] == '\0' || strcasecmp(extension + 4, ".gz") == 0);
}

static fitcl_status finish(cnf_reader *self, fitcl_error *error)
{
    cnf_formula *formula = self->formula;
    const char *name = self->scanner.name;
    /* Else the first literal of each clause would pass for a weight. */
    if (!self->has_header && formula->hard_clauses == 0 && named_as_cnf(name))
        return input_fail(error,
                          "%s: has no \"p cnf\" line; add it, or name the file .wcnf if its "
                          "clauses start with weights",
                          name);
    if (self->in_clause && !self->has_header)
        return scanner_fail(&self->scanner, error, "the file ends inside a clause");
    formula->unterminated = self->in_clause;
    if (self->in_clause)
        close_clause(self);
    if (self->has_header && formula->clauses != self->declared_clauses)
        return input_fail(error, "%s: the header declares %zu clauses, but the file has %zu", name,
                          self->declared_clauses, formula->clauses);
    if (formula->variables == 0)
        return input_fail(error, "%s: has no \"p\" line and no variables", name);
    bool failed = self->starts.failed || self->weights.failed || self->literals.failed;
    return failed ? input_fail_memory(name, error) : FITCL_OK;
}

fitcl_status cnf_parse(const input_file *file, cnf_formula *formula, fitcl_error *error)
{
    *formula = (cnf_formula){0};
    /* Until a header says otherwise, this is the format of 2022, which has none. */
    cnf_reader reader = {.scanner = scanner_start(file), .formula = formula, .weighted = true};
    APPEND(&reader.starts, uint32_t, 0);
    fitcl_text_append(&reader.weights, "", 0); /* so that no array is NULL */
    fitcl_text_append(&reader.literals, "", 0);
    fitcl_status status = FITCL_OK;
    text_span line;
    while (!status && scanner_line(&reader.scanner, &line)) {
        if (line.start[0] == '%' && reader.has_header)
            break; /* how SATLIB ends its files */
        status = read_line(&reader, line, error);
    }
    if (!status)
        status = finish(&reader, error);
    formula->starts = (void *)reader.starts.data;
    formula->weights = (void *)reader.weights.data;
    formula->literals = (void *)reader.literals.data;
    if (status)
        cnf_free(formula);
    return status;
}

void cnf_free(cnf_formula *formula)
{
    free(formula->starts);
    free(formula->literals);
    free(formula->weights);
    *formula = (cnf_formula){0};
}

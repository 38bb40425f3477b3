#include "problems/fitness_file.h"

#include "base/element.h"
#include "base/text.h"
#include "base/type.h"
#include "formats/number.h"
#include "formats/span.h"
#include "function/inspect.h"
#include "problems/samples.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct fitness_file {
    input_file *files;
    const char **paths, **sources; /* of those */
    size_t file_count;
    fitcl_define *defines; /* owns the names */
    fitcl_text options;
    fitcl_type precision;
    fitcl_faults faults;
    double fault_score;
    void *setup_state;
    size_t setup_bytes;
    size_t data_count;
    fitcl_data_set data[]; /* owns the names and values */
} fitness_file;

static fitcl_status fail_memory(fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
}

static fitcl_status check_data_flag(const char *flag, fitcl_error *error)
{
    size_t length = strspn(flag, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    if (length && !is_digit(flag[0]) && flag[length] == '=' && flag[length + 1])
        return FITCL_OK;
    return fitcl_fail(
        error, FITCL_ERROR_INVALID,
        "--data takes NAME=FILE with a name as in C, such as xy=points.csv, not \"%s\"", flag);
}

size_t fitness_file_path_length(const char *text)
{
    char path[PATH_MAX], *colon = path + snprintf(path, sizeof path, "%.*s", PATH_MAX - 1, text);
    for (; colon; colon = strrchr(path, ':')) {
        *colon = '\0';
        if (strcmp(path, "-") == 0 || access(path, F_OK) == 0)
            return strlen(path);
    }
    return strlen(text);
}

static bool exceeds_exact_integers(const number_table *table)
{
    const double *values = table->values;
    for (size_t index = 0; !table->from_npy && index < table->rows * table->columns; index++)
        if (fabs(values[index]) >= 0x1p53)
            return true;
    return false;
}

/* Text is read as float64, unless that would round integers that a `long` parameter can hold. */
static fitcl_status parse_table(table_request request, input_file *file, number_table *table,
                                fitcl_error *error)
{
    fitcl_status status = table_parse(table, file, &request, error);
    if (status || !exceeds_exact_integers(table))
        return status;
    request.note = NULL;
    for (request.text_type = FITCL_I64; request.text_type <= FITCL_U64; request.text_type++) {
        number_table exact;
        if (!table_parse(&exact, file, &request, NULL)) {
            table_free(table);
            *table = exact;
            break;
        }
        table_free(&exact);
    }
    return FITCL_OK;
}

static fitcl_status read_data(problem *self, const char *flag, fitcl_data_set *data,
                              fitcl_error *error)
{
    const char *source = strchr(flag, '=') + 1;
    size_t length = fitness_file_path_length(source);
    data->name = strndup(flag, (size_t)(source - 1 - flag));
    char *path = data->name ? strndup(source, length) : NULL;
    if (!path)
        return fail_memory(error);
    table_request request = problem_table_request(self, path);
    request.take_columns = source[length] && source[length + 1] ? source + length + 1 : NULL;
    request.missing = self->request.missing_as_nan ? MISSING_IS_NAN : MISSING_NEEDS_FLAG;
    input_file file;
    number_table table = {0};
    bool is_number = access(path, F_OK) != 0 && number_parse_real(span_of(path), '.', &(double){0});
    fitcl_status status = is_number ? input_from_memory(&file, path, path, length, error)
                                    : input_read(&file, path, error);
    if (!status)
        status = parse_table(request, &file, &table, error);
    if (!status && !table.rows)
        status = fitcl_fail(error, FITCL_ERROR_FILE, "%s has no rows", file.name);
    if (!status) {
        *data = (fitcl_data_set){data->name, table.type, table.values, table.rows, table.columns};
        problem_fingerprint(self, data->name, strlen(data->name));
        problem_fingerprint(self, &(uint64_t){table.columns}, sizeof(uint64_t));
        problem_fingerprint(self, table.values,
                            fitcl_type_bytes(table.type, table.rows * table.columns));
        table.values = NULL;
    }
    table_free(&table);
    input_free(&file);
    free(path);
    return status;
}

static fitcl_status choose_gene_type(problem *self, fitcl_error *error)
{
    fitcl_type declared = FITCL_TYPE_DEFAULT;
    fitcl_function function = fitness_file_function(self);
    fitcl_status status =
        self->request.gene_type ? FITCL_OK : fitcl_function_gene_type(&function, &declared, error);
    /* An #if on FIT_GENES may hide the entry for now. A real mistake shows again at creation. */
    status = status == FITCL_ERROR_SIGNATURE ? FITCL_OK : status;
    self->declares_genes = declared != FITCL_TYPE_DEFAULT;
    self->gene_type = self->request.gene_type ? self->request.gene_type
                      : declared              ? declared
                                              : FITCL_F32;
    self->genome = self->gene_type == FITCL_BIT ? GENOME_BITS : GENOME_REALS;
    return status;
}

static fitcl_status read_files(problem *self, fitcl_error *error)
{
    const problem_request *request = &self->request;
    fitness_file *state = self->state;
    size_t count = 1 + request->further_file_count;
    if (!(state->files = calloc(count, sizeof *state->files)) ||
        !(state->paths = calloc(2 * count, sizeof *state->paths)))
        return fail_memory(error);
    state->sources = state->paths + count;
    for (size_t index = 0; index < count; index++) {
        input_file *file = &state->files[state->file_count++];
        fitcl_status status = input_read_text(
            file, index ? request->further_files[index - 1] : request->fitness, error);
        if (status)
            return status;
        problem_fingerprint(self, file->bytes, file->size);
        state->paths[index] = file->name;
        state->sources[index] = file->bytes;
    }
    return FITCL_OK;
}

static fitcl_status read_compiler_flags(problem *self, fitcl_error *error)
{
    const problem_request *request = &self->request;
    fitness_file *state = self->state;
    if (!(state->defines = calloc(request->define_count + 1, sizeof *state->defines)))
        return fail_memory(error);
    for (size_t index = 0; index < request->define_count; index++) {
        const char *flag = request->defines[index];
        size_t length = strcspn(flag, "=");
        state->defines[index] = (fitcl_define){.name = strndup(flag, length),
                                               .text = flag[length] ? flag + length + 1 : "1"};
        if (!state->defines[index].name)
            return fail_memory(error);
        problem_fingerprint(self, flag, strlen(flag) + 1);
    }
    for (size_t index = 0; index < request->folder_count; index++) {
        const char *folder = request->folders[index];
        if (strchr(folder, '"'))
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "-I cannot take a folder with a quotation mark: %s", folder);
        fitcl_text_printf(&state->options, "-I\"%s\" ", folder);
    }
    return state->options.failed ? fail_memory(error) : FITCL_OK;
}

typedef struct include_list {
    included_files *files;
    bool is_whole;
} include_list;

static void add_included(const char *path, const char *text, void *user)
{
    include_list *list = user;
    included_files *files = list->files;
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->paths[i], path) == 0)
            return;
    if (files->count < INCLUDES_LIMIT && (files->paths[files->count] = strdup(path)))
        files->hashes[files->count++] = XXH64(text, strlen(text), 0);
    else
        list->is_whole = false;
}

static fitcl_status list_includes(problem *self, fitcl_error *error)
{
    included_files *files = &self->includes;
    if (!(files->paths = calloc(INCLUDES_LIMIT, sizeof *files->paths)) ||
        !(files->hashes = calloc(INCLUDES_LIMIT, sizeof *files->hashes)))
        return fail_memory(error);
    const fitcl_function function = fitness_file_function(self);
    include_list list = {files, true};
    fitcl_status status = fitcl_function_inspect(
        &function, (fitcl_question){.visit_include = add_included, .user = &list}, error);
    return status || list.is_whole
               ? status
               : fitcl_fail(error, FITCL_ERROR_LIMIT,
                            "the included files are over %d, or memory has run out",
                            INCLUDES_LIMIT);
}

static fitcl_status read_faults_flag(problem *self, fitcl_error *error)
{
    fitness_file *state = self->state;
    const char *text = self->request.faults;
    if (!text || strcmp(text, "fail") == 0)
        return FITCL_OK;
    if (!number_parse_real(span_of(text), '.', &state->fault_score))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "--faults takes fail or a number, not \"%s\"",
                          text);
    state->faults = FITCL_FAULTS_REPLACE;
    problem_fingerprint(self, "faults", strlen("faults"));
    problem_fingerprint(self, &state->fault_score, sizeof state->fault_score);
    return FITCL_OK;
}

void fitness_file_set_faults(const problem *self, fitcl_options *options)
{
    const fitness_file *state = self->state;
    options->faults = state->faults;
    options->fault_score = state->fault_score;
}

static fitcl_status open_fitness_file(problem *self, fitcl_error *error)
{
    const problem_request *request = &self->request;
    fitcl_status status = FITCL_OK;
    for (size_t index = 0; !status && index < request->data_count; index++)
        status = check_data_flag(request->data[index], error);
    if (status)
        return status;
    fitness_file *state = calloc(1, sizeof *state + request->data_count * sizeof *state->data);
    self->state = state;
    if (!state)
        return fail_memory(error);

    status = read_files(self, error);
    if (!status)
        status = read_compiler_flags(self, error);
    if (!status)
        status = list_includes(self, error);
    if (!status)
        status = read_faults_flag(self, error);
    if (request->entry)
        problem_fingerprint(self, request->entry, strlen(request->entry));
    while (!status && state->data_count < request->data_count) {
        size_t index = state->data_count++;
        status = read_data(self, request->data[index], &state->data[index], error);
    }
    return status ? status : choose_gene_type(self, error);
}

static void pass_on_output(fitcl_log_level level, const char *message, void *user)
{
    const problem_request *request = user;
    if (level == FITCL_LOG_NOTICE && request->note)
        request->note(message, request->user);
}

void fitness_file_take_state(problem *self, void *bytes, size_t size)
{
    fitness_file *state = self->state;
    state->setup_state = bytes;
    state->setup_bytes = size;
    problem_fingerprint(self, bytes, size);
}

fitcl_status fitness_file_run_setup(problem *self, fitcl_error *error)
{
    const fitcl_function function = fitness_file_function(self);
    if (function.state)
        return FITCL_OK;
    void *bytes = NULL;
    size_t size = 0;
    fitcl_status status =
        fitcl_function_run_setup(FITCL_OPTIONS(.log = pass_on_output, .user = &self->request),
                                 &function, &bytes, &size, error);
    fitness_file_take_state(self, bytes, size);
    return status;
}

static fitcl_status keep_requested_gene_type(problem *self, fitcl_error *error)
{
    (void)error;
    if (self->request.gene_type)
        self->gene_type = self->request.gene_type;
    return FITCL_OK;
}

void fitness_file_set_precision(problem *self, fitcl_type precision)
{
    fitness_file *state = self->state;
    state->precision = precision;
}

fitcl_status fitness_file_permute(problem *self, size_t genes, fitcl_error *error)
{
    fitcl_type type = self->gene_type;
    if (!self->request.gene_type && fitcl_type_is_real(type))
        type = FITCL_I32; /* the function gets them converted */
    uint64_t last = 0;
    if (fitcl_type_is_real(type) || type == FITCL_BIT)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "--permutation needs integer genes: leave out --gene-type");
    if (genes && !fitcl_element_store(type, &last, 0, (double)(genes - 1)))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "%s genes cannot hold a permutation of 0 to %zu", fitcl_type_name(type),
                          genes - 1);
    self->genome = GENOME_PERMUTATION;
    self->gene_type = type;
    return FITCL_OK;
}

fitcl_function fitness_file_function(const problem *self)
{
    const fitness_file *state = self->state;
    return *FITCL_FUNCTION(.paths = FITCL_LIST(state->paths, state->file_count),
                           .sources = FITCL_LIST(state->sources, state->file_count),
                           .defines = FITCL_LIST(state->defines, self->request.define_count),
                           .options = state->options.data, .gene_type = self->gene_type,
                           .genes = self->genes, .precision = state->precision,
                           .data = FITCL_LIST(state->data, state->data_count),
                           .setup = self->request.setup, .state = state->setup_state,
                           .state_bytes = state->setup_bytes, .entry = self->request.entry,
                           .unchecked = self->request.unchecked);
}

static fitcl_evaluator *create_evaluator(const problem *self, const fitcl_options *options,
                                         fitcl_error *error)
{
    fitcl_function function = fitness_file_function(self);
    fitcl_options own = options ? *options : *FITCL_OPTIONS(.seed = 0);
    fitness_file_set_faults(self, &own);
    return fitcl_evaluator_from_function(&own, &function, error);
}

static void close_fitness_file(problem *self)
{
    fitness_file *state = self->state;
    if (!state)
        return;
    for (size_t index = 0; index < state->data_count; index++) {
        free((void *)state->data[index].name);
        free((void *)state->data[index].values);
    }
    for (size_t index = 0; index < state->file_count; index++)
        input_free(&state->files[index]);
    for (const fitcl_define *each = state->defines; each && each->name; each++)
        free((void *)each->name);
    free(state->setup_state);
    free(state->files);
    free(state->paths);
    free(state->defines);
    fitcl_text_free(&state->options);
    free(state);
}

const problem_kind fitness_file_problem = {
    .name = "fitness",
    .instance = "none",
    .genome = "as the function or --gene-type says",
    .columns = "what the function returns",
    .open = open_fitness_file,
    .shape = keep_requested_gene_type,
    .evaluator = create_evaluator,
    .close = close_fitness_file,
};

#include "readers.h"

#include "evolve/checkpoint.h"
#include "formats/dimacs.h"
#include "formats/nonogram_file.h"
#include "formats/npy.h"
#include "formats/number.h"
#include "formats/pisinger.h"
#include "formats/qaplib.h"
#include "formats/table.h"
#include "formats/tsplib.h"
#include "formats/variables.h"
#include "problems/symbolic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define promise(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "broken promise: %s\n", #condition), abort()))

static fitcl_error error;

static bool same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void read_number(input_file *file)
{
    text_span text = {file->bytes, file->size};
    double wide, narrow;
    int64_t whole;
    if (!number_parse_real(text, '.', &wide) || strpbrk(file->bytes, "dD"))
        return;
    promise(same(wide, strtod(file->bytes, NULL)));
    promise(number_parse(text, '.', true, &narrow) && same(narrow, strtof(file->bytes, NULL)));
    promise(!number_parse_integer(text, &whole) || (double)whole == wide);
    promise(same(wide, strtod(number_format(FITCL_F64, &wide, 0).text, NULL)));
}

static void read_text(input_file *file)
{
    promise(strlen(file->bytes) == file->size && !strchr(file->bytes, '\r'));
}

static void check_note(const char *message, void *user)
{
    (void)user;
    promise(strncmp(message, "input: ", 7) == 0);
}

static void read_table(input_file *file)
{
    static const fitcl_type types[] = {FITCL_F64, FITCL_F32, FITCL_BIT, FITCL_I64, FITCL_U16};
    size_t choice = file->size;
    static const table_flags flags[] = {{0},
                                        {0},
                                        {0},
                                        {.header = "yes"},
                                        {.header = "no"},
                                        {.skip_rows = "2"},
                                        {.skip_rows = "1-2"},
                                        {.skip_columns = "x"},
                                        {.skip_columns = "2"},
                                        {.skip_columns = "none"},
                                        {0}};
    table_request request = {.text_type = types[choice % 5],
                             .columns = choice % 3,
                             .population = choice % 2,
                             .finite = choice % 7 == 0,
                             .note = check_note,
                             .flags = flags[choice % 11],
                             .take_columns = choice % 13 ? NULL : "2,1",
                             .missing = choice % 4 ? MISSING_REFUSED : MISSING_IS_NAN};
    number_table table;
    size_t column;
    if (!table_parse(&table, file, &request, &error)) {
        promise(table.columns && (table.rows || table.from_npy));
        promise(table_find_column(&table, choice % 2 ? "x" : "2", &column, &error) ||
                column < table.columns);
        table_convert(&table, (fitcl_type)(FITCL_F32 + choice % FITCL_BIT), &error);
    }
    table_free(&table);
}

static void read_npy(input_file *file)
{
    npy_array array, again = {0};
    if (!npy_parse(&array, file, &error)) {
        char *bytes;
        size_t size;
        FILE *stream = open_memstream(&bytes, &size);
        npy_print(stream, &array);
        fclose(stream);
        promise(!input_from_memory(file, "copy", bytes, size, &error));
        promise(!npy_parse(&again, file, &error) && again.count == array.count);
        promise(memcmp(array.values, again.values, array.count * array.item_bytes) == 0);
        free(bytes);
    }
    npy_free(&array);
    npy_free(&again);
}

static void check_permutation(const uint32_t *order, size_t size)
{
    bool *seen = calloc(size + 1, sizeof *seen);
    for (size_t index = 0; index < size; index++) {
        promise(order[index] < size && !seen[order[index]]);
        seen[order[index]] = true;
    }
    free(seen);
}

static void read_tsp(input_file *file)
{
    tsp_instance instance;
    if (tsp_parse(file, &instance, &error))
        return;
    for (size_t city = 0; city < instance.cities; city++) {
        int64_t distance = tsp_distance(&instance, city, (city + 1) % instance.cities);
        promise(distance >= 0 || instance.metric == TSP_EXPLICIT);
    }
    tsp_free(&instance);
}

static void read_tours(input_file *file)
{
    tsp_tours tours;
    tsp_is_tour(file);
    if (tsp_tours_parse(file, &tours, &error))
        return;
    promise(tours.count && tours.cities);
    for (size_t tour = 0; tour < tours.count; tour++)
        check_permutation(tours.order + tour * tours.cities, tours.cities);
    tsp_tours_free(&tours);
}

static void read_qap(input_file *file)
{
    qap_instance instance;
    if (qap_parse(file, &instance, &error))
        return;
    static uint32_t identity[QAP_LARGEST_SIZE];
    for (uint32_t index = 0; index < instance.size; index++)
        identity[index] = index;
    qap_cost(&instance, identity); /* an overflow would stop the sanitizer */
    qap_free(&instance);
}

static void read_qap_solution(input_file *file)
{
    qap_solution solution;
    if (qap_solution_parse(file, &solution, &error))
        return;
    promise(solution.size);
    check_permutation(solution.permutation, solution.size);
    qap_solution_free(&solution);
}

static void read_cnf(input_file *file)
{
    cnf_formula formula;
    if (cnf_parse(file, &formula, &error))
        return;
    uint64_t total = 0;
    for (size_t clause = 0; clause < formula.clauses; clause++) {
        uint64_t weight = formula.weights[clause];
        promise(weight == CNF_HARD || !__builtin_add_overflow(total, weight, &total));
        for (uint32_t at = formula.starts[clause]; at != formula.starts[clause + 1]; at++)
            promise(formula.literals[at] / 2 < formula.variables);
    }
    cnf_free(&formula);
}

static void read_knapsack(input_file *file)
{
    for (size_t index = 1; index <= 2; index++) {
        knapsack_instance instance;
        if (knapsack_parse(file, index, &instance, &error))
            return;
        int64_t value = 0, weight = 0;
        for (size_t item = 0; item < instance.items; item++) {
            promise(instance.values[item] >= 0 && instance.weights[item] >= 0);
            promise(!__builtin_add_overflow(value, instance.values[item], &value));
            promise(!__builtin_add_overflow(weight, instance.weights[item], &weight));
            promise(!instance.solution || instance.solution[item] <= 1);
        }
        knapsack_free(&instance);
    }
}

static void read_nonogram(input_file *file)
{
    nonogram_puzzle puzzle;
    if (nonogram_parse(file, &puzzle, &error))
        return;
    promise(puzzle.width && puzzle.height);
    for (size_t line = 0; line < puzzle.height + puzzle.width; line++)
        for (uint32_t at = puzzle.offsets[line]; at != puzzle.offsets[line + 1]; at++)
            promise(puzzle.clues[at] <= (line < puzzle.height ? puzzle.width : puzzle.height));
    nonogram_free(&puzzle);
}

static void read_programs(input_file *file)
{
    static const char *const names[] = {"x", "wind speed", "y"};
    symbolic_variables variables = {3, file->size % 3 ? names : NULL};
    fitcl_type precision = file->size % 2 ? FITCL_F32 : FITCL_F64;
    symbolic_population programs;
    if (!symbolic_population_parse(&programs, file->bytes, file->size, file->name, variables,
                                   precision, &error)) {
        FILE *sink = fopen("/dev/null", "we");
        for (size_t index = 0; index < programs.count; index++) {
            size_t first = programs.offsets[index], genes = programs.offsets[index + 1] - first;
            symbolic_program program = {
                genes ? (char *)programs.genes + fitcl_type_bytes(precision, first) : NULL, genes,
                precision};
            symbolic_write(sink, program, variables);
            if (symbolic_is_well_formed(program, variables.count))
                symbolic_write_formula(sink, program, variables);
        }
        fclose(sink);
    }
    symbolic_population_free(&programs);
}

static void read_variables(input_file *file)
{
    variable_list list;
    if (!variables_parse(&list, file, &(table_request){.note = check_note}, &error))
        for (const variable *each = list.items; each < list.items + list.count; each++)
            promise(each->name[0] && !each->name[VARIABLE_NAME_BYTES - 1] &&
                    each->low <= each->high);
    free(list.items);
}

/* The checksum is mended first, since no mutation would get past it. */
static void read_checkpoint(input_file *file)
{
    if (file->bytes && file->size >= sizeof(uint64_t)) {
        size_t content = file->size - sizeof(uint64_t);
        memcpy(file->bytes + content, &(uint64_t){XXH64(file->bytes, content, 0)},
               sizeof(uint64_t));
    }
    static evolve_state state;
    if (!checkpoint_parse(&state, file->bytes, file->size, file->name, &error))
        promise(state.samples <= EVOLVE_HISTORY_CAPACITY &&
                strlen(state.problem) < sizeof state.problem);
    evolve_state_free(&state);
}

const fuzzed_reader fuzzed_readers[] = {
    {"number", false, read_number},
    {"text", true, read_text},
    {"table", false, read_table},
    {"npy", false, read_npy},
    {"tsp", true, read_tsp},
    {"tour", true, read_tours},
    {"qap", true, read_qap},
    {"sln", true, read_qap_solution},
    {"cnf", true, read_cnf},
    {"knapsack", true, read_knapsack},
    {"nonogram", true, read_nonogram},
    {"programs", false, read_programs},
    {"variables", false, read_variables},
    {"checkpoint", false, read_checkpoint},
    {NULL, false, NULL},
};

/* cli_parse: the one option parser, and the flags that commands share. */
#include "cli/cli.h"

#include "cli/suggest.h"
#include "formats/output.h"
#include "formats/span.h"
#include "problems/fitness_file.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

enum { SECTION_LIMIT = 4 };

typedef struct parser {
    cli_section sections[SECTION_LIMIT];
    size_t section_count;
    uint64_t seen[SECTION_LIMIT]; /* a bit per flag, so a section has at most 64 */
    char **next;
    cli_call *call;
} parser;

/* The flags of all sections in turn. */
typedef struct flag_cursor {
    size_t section, position;
    const cli_flag *flag;
} flag_cursor;

static bool next_flag(const parser *self, flag_cursor *cursor)
{
    cursor->position += cursor->flag != NULL;
    for (; cursor->section < self->section_count; cursor->section++, cursor->position = 0) {
        cursor->flag = &self->sections[cursor->section].flags[cursor->position];
        if (cursor->flag->name)
            return true;
    }
    return false;
}

static bool was_seen(const parser *self, flag_cursor cursor)
{
    return self->seen[cursor.section] >> cursor.position & 1;
}

static fitcl_status store(parser *self, flag_cursor cursor, const char *value, fitcl_error *error)
{
    const cli_flag *flag = cursor.flag;
    if (was_seen(self, cursor) && !flag->list && !flag->on)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s is given twice", flag->name);
    if (!flag->on && (!value || !*value))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s needs a value: %s", flag->name,
                          flag->placeholder ? flag->placeholder : "it is empty");
    self->seen[cursor.section] |= UINT64_C(1) << cursor.position;
    return flag_store(flag, value, error);
}

static fitcl_status take_operand(parser *self, const char *argument, fitcl_error *error)
{
    for (flag_cursor cursor = {0}; next_flag(self, &cursor);)
        if (flag_is_operand(cursor.flag) && (!was_seen(self, cursor) || cursor.flag->list))
            return store(self, cursor, argument, error);
    return fitcl_fail(error, FITCL_ERROR_INVALID, "unexpected \"%s\": no flag comes before it",
                      span_show(span_of(argument)).text);
}

static fitcl_status take_flag(parser *self, const char *argument, fitcl_error *error)
{
    /* As in a compiler, the value of -D or -I may follow at once. */
    bool is_letter = argument[1] == 'D' || argument[1] == 'I';
    size_t length = is_letter ? 2 : strcspn(argument, "=");
    const char *value = argument[length] ? argument + length + !is_letter : NULL;
    suggestion guess = {.typed = argument};
    suggestion_offer(&guess, "--help");
    for (flag_cursor cursor = {0}; next_flag(self, &cursor);) {
        const cli_flag *flag = cursor.flag;
        if (!flag_is_operand(flag))
            suggestion_offer(&guess, flag->name);
        if (strncmp(flag->name, argument, length) != 0 || flag->name[length])
            continue;
        if (flag->on && value)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s takes no value", flag->name);
        /* A value may start with one dash, as negative numbers and "-" do. */
        if (!flag->on && !value && *self->next && strncmp(*self->next, "--", 2) != 0)
            value = *self->next++;
        fitcl_status status = store(self, cursor, value, error);
        /* A shell's pattern gives all files of a program behind one flag. */
        while (!status && flag->list == &self->call->fitness && *self->next &&
               !fnmatch("[!-]*.c", *self->next, 0))
            status = store(self, cursor, *self->next++, error);
        return status;
    }
    return fitcl_fail(error, FITCL_ERROR_INVALID, "unknown flag %s%s",
                      span_show((text_span){argument, length}).text, guess.text);
}

static bool names_file(const cli_flag *flag, const char *path)
{
    if (!flag->input && !flag->output)
        return false;
    for (size_t i = 0; flag->list && i < flag->list->count; i++) {
        const char *equals = strchr(flag->list->items[i], '=');
        char file[PATH_MAX];
        if (output_same_file(path, flag->list->items[i]))
            return true;
        if (equals &&
            snprintf(file, sizeof file, "%.*s", (int)fitness_file_path_length(equals + 1),
                     equals + 1) > 0 &&
            output_same_file(path, file))
            return true;
    }
    return flag->text && output_same_file(path, *flag->text);
}

/* A slip such as `--best run --checkpoint run` or `--output genomes.csv` would lose a file. */
static fitcl_status check_output(const parser *self, const cli_flag *output, fitcl_error *error)
{
    for (flag_cursor cursor = {0}; next_flag(self, &cursor);) {
        const cli_flag *other = cursor.flag;
        bool allowed = other == output ||
                       (output->may_replace && strcmp(output->may_replace, other->name) == 0);
        if (!allowed && was_seen(self, cursor) && names_file(other, *output->text))
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "%s is named twice: %s would overwrite the file of %s", *output->text,
                              output->name, other->name);
    }
    if (self->call->output_count < CLI_MOST_OUTPUTS)
        self->call->outputs[self->call->output_count++] = *output->text;
    return output_check(*output->text, error);
}

static fitcl_status take_arguments(parser *self, fitcl_error *error)
{
    fitcl_status status = FITCL_OK;
    for (bool flags_ended = false; !status && *self->next;) {
        const char *argument = *self->next++;
        if (flags_ended || argument[0] != '-' || !argument[1])
            status = take_operand(self, argument, error);
        else if (strcmp(argument, "--") == 0)
            flags_ended = true;
        else
            status = take_flag(self, argument, error);
    }
    for (flag_cursor cursor = {0}; !status && next_flag(self, &cursor);) {
        const cli_flag *flag = cursor.flag;
        if (flag->required && !was_seen(self, cursor))
            status = fitcl_fail(error, FITCL_ERROR_INVALID, "%s%s%s is missing", flag->name,
                                flag->placeholder ? " " : "",
                                flag->placeholder ? flag->placeholder : "");
    }
    for (flag_cursor cursor = {0}; !status && next_flag(self, &cursor);)
        if (cursor.flag->output && was_seen(self, cursor))
            status = check_output(self, cursor.flag, error);
    return status;
}

static bool asks_for_help(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)
            return true;
    return false;
}

static bool parse(cli_call *call, const cli_flag *own, const cli_flag *problem_flags)
{
    const cli_flag everywhere[] = {
        FLAG("--devices", "all|gpu|cpu|INDEX,...",
             "run on these devices; the default is $FITCL_DEVICES, or every GPU and accelerator, "
             "or else the CPU",
             .text = &call->selection),
        FLAG("--seed", "N", "seed all random numbers with N; the default is 0", .word = &call->seed,
             .given = &call->seed_given),
        FLAG("--memory-limit", "BYTES",
             "use at most this much of each device, and send a larger population through in "
             "slices; K, M, G or T may follow as powers of 1024, as in 512M",
             .bytes = &call->memory_limit, .positive = true),
        FLAG("--stats", "FILE.json", "write counts and timings", .text = &call->stats_path,
             .output = true),
        FLAGS_END,
    };
    const cli_flag tables[] = {
        FLAG("--header", "[FILE:]yes|no",
             "say whether a table has a row of names, or is data from its first line on; FILE: "
             "says which table is meant, if there are several",
             .list = &call->header),
        FLAG("--skip-rows", "[FILE:]ROW,...",
             "leave out these lines of the file, counted from 1, as in 2,5-9",
             .list = &call->skip_rows),
        FLAG("--skip-columns", "[FILE:]COLUMN,...",
             "leave out these columns, given by name or counted from 1; the word none keeps what "
             "would pass for row labels",
             .list = &call->skip_columns),
        FLAG("--missing-as-nan", NULL, "read empty cells, NA and the like in --data as NaN",
             .on = &call->request.missing_as_nan),
        FLAGS_END,
    };
    parser self = {.next = call->arguments, .call = call};
    self.sections[self.section_count++] = (cli_section){"Flags", own};
    if (call->command->takes_problem) {
        self.sections[self.section_count++] =
            (cli_section){"Flags that state the PROBLEM", problem_flags};
        self.sections[self.section_count++] =
            (cli_section){"Flags for populations and tables", tables};
    }
    self.sections[self.section_count++] = (cli_section){"Flags for every command", everywhere};

    if (asks_for_help(call->arguments)) {
        cli_print_help(call->command, self.sections, self.section_count);
        call->status = CLI_SUCCESS;
        return false;
    }
    fitcl_error error;
    fitcl_status status = take_arguments(&self, &error);
    return cli_accept(call, status ? status : cli_assign_table_flags(call, own, &error), &error);
}

bool cli_parse(cli_call *call, const cli_flag *flags)
{
    static const fitcl_type types[] = {FITCL_TYPE_DEFAULT, FITCL_F32, FITCL_F64, FITCL_I8,
                                       FITCL_U8,           FITCL_I16, FITCL_U16, FITCL_I32,
                                       FITCL_U32,          FITCL_I64, FITCL_U64, FITCL_BIT};
    int precision = -1, gene_type = -1;
    problem_request *request = &call->request;
    const cli_flag problem_flags[] = {
        FLAG("--problem", "NAME", "take a built-in problem; `fitcl problems` lists them",
             .text = &request->name),
        FLAG("--instance", "FILE", "read its instance or table from FILE",
             .text = &request->instance, .input = true),
        FLAG("--index", "K", "take instance K of a knapsack file, counted from 1",
             .count = &request->index, .minimum = 1),
        FLAG("--column", "K|NAME",
             "take this column of the table as the target, counted from 1; the default is the last "
             "numeric one",
             .text = &request->column),
        FLAG("--hidden", "H", "give mlp H hidden units", .count = &request->hidden, .minimum = 1),
        FLAG("--objectives", "M",
             "give dtlz2 M objectives in place of 3, or evolve the first M columns of --fitness",
             .count = &request->objectives, .minimum = 1),
        FLAG("--fitness", "FILE",
             "take your own fitness function, in C or OpenCL C, in place of --problem; the further "
             ".c files of a program may follow",
             .list = &call->fitness, .input = true),
        FLAG("-D", "NAME[=VALUE]", "define a macro in all those files", .list = &call->defines),
        FLAG("-I", "FOLDER", "look for their headers in this folder too", .list = &call->folders),
        FLAG("--entry", "NAME",
             "score with this function of the files; the default is fitness or term",
             .text = &request->entry),
        FLAG("--setup", "NAME",
             "run this function once, natively, and start each individual from the globals that "
             "it leaves",
             .text = &request->setup),
        FLAG("--faults", "fail|VALUE",
             "fail if an individual fails a guard or calls exit, or give it this score in every "
             "column; the default is fail",
             .text = &request->faults),
        FLAG("--unchecked", NULL, "drop the function's guards on indices, and its asserts",
             .on = &request->unchecked),
        FLAG("--data", "NAME=FILE[:COLUMN,...]",
             "give the parameter or global NAME a table, or a number in place of FILE; with "
             "columns, by name or counted from 1, only those are read, in the order given",
             .list = &call->data, .input = true),
        FLAG("--gene-type", "f32|f64|i8|u8|i16|u16|i32|u32|i64|u64|bit",
             "give the function genes of this type; the default is what it declares, or else reals",
             .choice = &gene_type),
        FLAG("--genes", "N",
             "give each genome N genes, where neither an instance nor a population tells",
             .count = &call->genes, .minimum = 1),
        FLAG("--bounds", "LOW,HIGH", "keep numeric genes in this range", .range = call->bounds,
             .given = &call->bounds_given),
        FLAG("--precision", "f32|f64",
             "use this precision for real genes and scores; the default is that of an .npy "
             "population of floats, or else f64 for the problems on tables if a device has fp64, "
             "and f32 for the rest",
             .choice = &precision),
        FLAGS_END,
    };
    if (!parse(call, flags, problem_flags))
        return false;
    call->precision = types[precision + 1];
    request->gene_type = types[gene_type + 1];
    if (call->fitness.count) {
        request->fitness = call->fitness.items[0];
        request->further_files = call->fitness.items + 1;
        request->further_file_count = call->fitness.count - 1;
    }
    request->defines = call->defines.items;
    request->define_count = call->defines.count;
    request->folders = call->folders.items;
    request->folder_count = call->folders.count;
    request->data = call->data.items;
    request->data_count = call->data.count;
    request->note = cli_note;
    return true;
}

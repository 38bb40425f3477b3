/* Finds which of a command's tables each --header, --skip-rows and --skip-columns is about. */
#include "cli/cli.h"

#include "problems/fitness_file.h"

#include <stdlib.h>
#include <string.h>

/* A file that several flags name is one table. False if memory runs out. */
static bool add_table(problem_request *request, const char *path, size_t length)
{
    for (size_t index = 0; index < request->table_count; index++)
        if (strncmp(request->tables[index].path, path, length) == 0 &&
            !request->tables[index].path[length])
            return true;
    flagged_table *tables = reallocarray(request->tables, request->table_count + 1, sizeof *tables);
    if (!tables)
        return false;
    request->tables = tables;
    tables[request->table_count] = (flagged_table){.path = strndup(path, length)};
    return tables[request->table_count++].path != NULL;
}

static bool takes_table(const char *name)
{
    const fitcl_registry *registry = name ? problem_registry(NULL) : NULL;
    const fitcl_descriptor *entry = registry ? fitcl_registry_find(registry, name, NULL) : NULL;
    const problem_kind *kind = entry ? entry->user : NULL;
    return kind && span_starts_with(span_of(kind->instance), "table");
}

static bool list_tables(cli_call *call, const cli_flag *own)
{
    problem_request *request = &call->request;
    bool added = !request->instance || !takes_table(request->name) ||
                 add_table(request, request->instance, strlen(request->instance));
    for (size_t index = 0; added && index < call->data.count; index++) {
        const char *equals = strchr(call->data.items[index], '=');
        added = !equals || add_table(request, equals + 1, fitness_file_path_length(equals + 1));
    }
    for (; added && own->name; own++)
        added = !own->table || !*own->text || add_table(request, *own->text, strlen(*own->text));
    return added;
}

/* Takes "FILE:" off `value`. NULL if that does not tell which table is meant. */
static table_flags *find_table(const problem_request *request, const char **value)
{
    table_flags *found = request->table_count == 1 ? &request->tables->flags : NULL;
    const char *whole = *value;
    for (size_t index = 0; index < request->table_count; index++) {
        size_t length = strlen(request->tables[index].path);
        if (strncmp(whole, request->tables[index].path, length) == 0 && whole[length] == ':' &&
            whole + length >= *value) {
            found = &request->tables[index].flags;
            *value = whole + length + 1;
        }
    }
    return found;
}

/* `field` is the offset of the flag's value in table_flags. */
static fitcl_status assign(const problem_request *request, const char *flag, cli_list given,
                           size_t field, fitcl_error *error)
{
    for (size_t index = 0; index < given.count; index++) {
        const char *value = given.items[index];
        table_flags *flags = find_table(request, &value);
        if (!request->table_count)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s is for tables, and none is given",
                              flag);
        if (!flags)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "%s \"%s\" must start with the table that it is about, written as "
                              "elsewhere on the command line, such as \"%s:\" or \"%s:\"",
                              flag, value, request->tables[0].path, request->tables[1].path);
        const char **stored = (const char **)((char *)flags + field);
        if (*stored || !*value)
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s %s", flag,
                              *value ? "is given twice for one table"
                                     : "needs a value after the colon");
        *stored = value;
        if (stored == &flags->header && !span_is(span_of(value), "yes") &&
            !span_is(span_of(value), "no"))
            return fitcl_fail(error, FITCL_ERROR_INVALID, "%s takes yes or no, not \"%s\"", flag,
                              span_show(span_of(value)).text);
    }
    return FITCL_OK;
}

fitcl_status cli_assign_table_flags(cli_call *call, const cli_flag *own, fitcl_error *error)
{
    const problem_request *request = &call->request;
    if (!list_tables(call, own))
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
    if (assign(request, "--header", call->header, offsetof(table_flags, header), error) ||
        assign(request, "--skip-rows", call->skip_rows, offsetof(table_flags, skip_rows), error) ||
        assign(request, "--skip-columns", call->skip_columns, offsetof(table_flags, skip_columns),
               error))
        return FITCL_ERROR_INVALID;
    return FITCL_OK;
}

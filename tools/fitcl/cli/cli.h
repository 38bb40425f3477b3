/* What the commands share. Each lives in command_NAME.c and is listed in main.c. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/flags.h"
#include "problems/problem.h"

enum { CLI_SUCCESS = 0, CLI_FAILURE = 1, CLI_USAGE = 2 };

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *summary;  /* one line for `fitcl --help`, in lower case */
    const char *usage;    /* whole lines, each starting "fitcl NAME" and ending in \n */
    const char *details;  /* optional paragraphs, wrapped to 80 columns, ending in \n */
    const char *examples; /* whole lines, like `usage` */
    bool takes_problem;
    int (*run)(cli_call *call); /* returns the exit status; main checks standard output */
} cli_command;

enum { CLI_MOST_OUTPUTS = 8 };

/* One run of a command. main releases all that it holds. */
struct cli_call {
    const cli_command *command;
    char **arguments; /* those after the command's name, up to a NULL */
    int status;       /* what to return when a function below says false */

    /* The flags that go everywhere. */
    const char *selection; /* --devices */
    bool prefers_cpu;      /* after cli_prefer_cpu */
    uint64_t seed;
    bool seed_given;
    uint64_t memory_limit;
    const char *stats_path;

    const char *outputs[CLI_MOST_OUTPUTS]; /* the files that any flag names for writing */
    size_t output_count;

    /* PROBLEM. */
    problem_request request;
    size_t genes;         /* --genes, or 0 */
    fitcl_type precision; /* --precision, or FITCL_TYPE_DEFAULT */
    double bounds[2];
    bool bounds_given;

    problem problem;        /* after cli_open_problem */
    fitcl_devices *devices; /* after cli_options */
    bool stats_written;
    cli_list fitness, defines, folders, data, header, skip_rows, skip_columns;
};

/*
 * The functions that return a bool have said why when it is false, and have set call->status:
 *     if (!cli_parse(call, flags) || !cli_open_problem(call))
 *         return call->status;
 */

/* Reads the command's `flags`, up to FLAGS_END, and the shared ones. False also after --help. */
bool cli_parse(cli_call *call, const cli_flag *flags);
/* For cli_parse: fills request.tables, and gives each what --header and the like say of it. */
fitcl_status cli_assign_table_flags(cli_call *call, const cli_flag *own, fitcl_error *error);
/* Opens call->problem. A FITCL_ERROR_INVALID from it counts as wrong usage. */
bool cli_open_problem(cli_call *call);
/* Without a population: problem_shape by --genes and --precision, then --bounds into low and high.
 */
bool cli_shape_problem(cli_call *call);
/* Once the problem has its shape; later calls do nothing. cli_options makes this call too. */
bool cli_run_setup(cli_call *call);
/*
 * Selects the CPUs, unless the user has chosen devices or there is none. Returns whether they take
 * the place of other devices.
 */
bool cli_prefer_cpu(cli_call *call);
/* Finds call->devices, and fills `options` with them, the seed, the memory limit and a log. */
bool cli_options(cli_call *call, fitcl_options *options);

/* From now on a bad memory access ends the process with advice on fitness functions. */
void cli_explain_crashes(void);

/* Prints the command's help. */
void cli_print_help(const cli_command *command, const cli_section *sections, size_t count);
/* Prints `text` from `column` on, in lines that start at `indent`, and ends the last of them. */
void cli_print_wrapped(const char *text, int column, int indent);

/* Prints the message and any build log. Returns CLI_FAILURE. */
int cli_fail(const fitcl_error *error);
/* Prints the message and points to --help. Returns CLI_USAGE. */
__attribute__((format(printf, 2, 3))) int cli_usage(const cli_call *call, const char *format, ...);
/* Passes on whether `status` is FITCL_OK. FITCL_ERROR_INVALID counts as wrong usage. */
bool cli_accept(cli_call *call, fitcl_status status, const fitcl_error *error);
/* A remark on standard error. It fits the `note` of requests; `user` is ignored. */
void cli_note(const char *message, void *user);

#endif

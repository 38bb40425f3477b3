/* How a command declares its flags. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include <fitcl/base.h>

typedef struct cli_list {
    const char **items; /* to be freed by the owner of the list */
    size_t count;
} cli_list;

/* Exactly one of the pointers to a value is set. A flag that is not given leaves it alone. */
typedef struct cli_flag {
    const char *name;        /* "--repeat". Without dashes, "KEYS.npy", it is an operand */
    const char *placeholder; /* "N"; for a choice its words, "keep|fail" */
    const char *help;        /* the man page makes it a sentence, by a capital and a full stop */

    bool *on;          /* takes no value */
    const char **text; /* not empty */
    cli_list *list;    /* may be repeated */
    int *choice;       /* the position of the word in `placeholder` */
    size_t *count;     /* at least `minimum` and, if that is set, at most `maximum` */
    uint64_t *word;
    uint64_t *bytes; /* may have a suffix, as in 64M */
    double *real;    /* finite; above 0 if `positive` */
    double *range;   /* LOW,HIGH into two doubles */

    size_t minimum, maximum;
    bool positive;
    bool required;
    bool output; /* the text names a file to be written: refused at once if that cannot work */
    bool input; /* the text, or each NAME=FILE of the list, names a file that must not be written */
    bool table; /* that file is one that --header and the like can be about */
    const char *may_replace; /* the input flag whose file this output may name */
    bool *given;             /* optional: set when the flag is there */
} cli_flag;

/* FLAG("--repeat", "N", "time N evaluations", .count = &repeat, .minimum = 1) */
#define FLAG(flag, value, phrase, ...)                                                             \
    {                                                                                              \
        .name = (flag), .placeholder = (value), .help = (phrase), __VA_ARGS__                      \
    }
#define FLAGS_END                                                                                  \
    {                                                                                              \
        .name = NULL                                                                               \
    }

/* Flags that --help lists together. */
typedef struct cli_section {
    const char *title;
    const cli_flag *flags;
} cli_section;

static inline bool flag_is_operand(const cli_flag *flag)
{
    return flag->name[0] != '-';
}

/* Stores `value` where the flag says. Wrong usage is FITCL_ERROR_INVALID. */
fitcl_status flag_store(const cli_flag *flag, const char *value, fitcl_error *error);

#endif

/* Running the command from a table of cases. */
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include "support.h"

#include <stdio.h>

/* Splits `line` at blanks. A word @NAME stands for that temporary file, also after "=". */
static inline test_process run_line(const char *line, const char *input)
{
    enum { MOST_WORDS = 32, LONGEST_WORD = 512 };
    static char words[MOST_WORDS][LONGEST_WORD];
    const char *arguments[MOST_WORDS + 2] = {test_build_path("fitcl")};
    for (size_t count = 0; *line; count++) {
        int length = (int)strcspn(line, " ");
        snprintf(words[count], LONGEST_WORD, "%.*s", length, line);
        char *mark = strchr(words[count], '@');
        if (mark)
            snprintf(mark, LONGEST_WORD / 2, "%s", test_temporary(mark + 1));
        arguments[count + 1] = words[count];
        line += length + (line[length] == ' ');
    }
    return test_run(arguments, input ? test_write_text("standard-input", input) : NULL);
}

static inline void assert_refused(test_process process, int status, const char *cause)
{
    assert_contains(process.errors, cause);
    ck_assert_msg(process.status == status, "exit status %d: %s", process.status, process.errors);
    ck_assert_str_eq(process.output, "");
}

static inline void assert_prints(test_process process, const char *output)
{
    ck_assert_msg(process.status == 0, "exit status %d: %s", process.status, process.errors);
    ck_assert_str_eq(process.output, output);
}

#endif

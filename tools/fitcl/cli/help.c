/*
 * The text of `fitcl COMMAND --help`. scripts/make-man-page reads it too, and tells a flag from its
 * phrase by the two or more blanks between them.
 */
#include "cli/cli.h"

#include "formats/span.h"

#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 80, HELP_COLUMN = 26 };

void cli_print_wrapped(const char *text, int column, int indent)
{
    text_span rest = span_of(text), word;
    for (bool first = true; span_token(&rest, &word); first = false) {
        if (first ? column + 2 > indent && indent : column + 1 + (int)word.length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column < indent ? indent - column : column > 0;
        column += printf("%*s%.*s", gap, "", (int)word.length, word.start);
    }
    putchar('\n');
}

static void print_lines(const char *title, const char *lines)
{
    printf("\n%s:\n", title);
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        printf("%s%.*s\n", length ? "  " : "", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

static void print_section(cli_section section)
{
    if (section.flags->name)
        printf("\n%s:\n", section.title);
    for (const cli_flag *flag = section.flags; flag->name; flag++) {
        int column = printf("  %s", flag->name);
        if (flag->placeholder)
            column += printf(" %s", flag->placeholder);
        cli_print_wrapped(flag->help, column, HELP_COLUMN);
    }
}

void cli_print_help(const cli_command *command, const cli_section *sections, size_t count)
{
    printf("fitcl %s: %s\n", command->name, command->summary);
    print_lines("Usage", command->usage);
    if (command->details)
        printf("\n%s", command->details);
    for (size_t index = 0; index < count; index++)
        print_section(sections[index]);
    if (command->examples)
        print_lines("Examples", command->examples);
}

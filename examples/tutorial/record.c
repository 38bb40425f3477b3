/* Reads the measurements. */
#include "model.h"

#include <stdio.h>
#include <stdlib.h>

struct day *record;
int days;

void read_record(void)
{
    FILE *file = fopen("river.csv", "r");
    char line[100];
    if (!file || !fgets(line, sizeof line, file)) {
        fprintf(stderr, "cannot read river.csv\n");
        exit(EXIT_FAILURE);
    }
    while (fgets(line, sizeof line, file)) {
        struct day *longer = realloc(record, (size_t)(days + 1) * sizeof *record);
        if (!longer)
            exit(EXIT_FAILURE);
        record = longer;
        char *rest = line;
        record[days].rain = strtod(rest, &rest);
        record[days].temperature = strtod(rest + 1, &rest);
        record[days++].flow = strtod(rest + 1, &rest);
    }
    fclose(file);
}

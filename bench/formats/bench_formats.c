/*
 * Loading a population of 100 MB from text.
 *
 * Each workload is written to a temporary file from seeded values, and read by table_read from the
 * page cache on one thread. The rate is that of the median of three reads, in CPU time. Each read
 * runs in a child process, whose peak resident memory is reported and which checks every value.
 */
#include "bench.h"

#include "base/checked.h"
#include "formats/number.h"
#include "formats/table.h"
#include "seeded.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { FILE_BYTES = 100000000, DISTINCT_ROWS = 1024, READS = 3, FLOOR_MB_PER_SECOND = 50 };

typedef struct workload {
    const char *name;
    fitcl_type type;
    size_t columns;
    int digits; /* 0 for whole numbers below `bound` */
    uint64_t bound;
    char delimiter, point;
    const char *row_end;
} workload;

static const workload WORKLOADS[] = {
    {"f32", FITCL_F32, 128, 9, 0, ',', '.', "\n"},
    {"f64", FITCL_F64, 128, 17, 0, ',', '.', "\n"},
    {"savetxt", FITCL_F32, 128, 19, 0, ' ', '.', "\n"},
    {"short", FITCL_F32, 4, 3, 0, '\t', '.', "\n"},
    {"spreadsheet", FITCL_F32, 128, 9, 0, ';', ',', "\r\n"},
    {"labelled", FITCL_F32, 128, 9, 0, ',', '.', ",elite\n"},
    {"tours", FITCL_U16, 1002, 0, 1002, ',', '.', "\n"},
    {"bits", FITCL_BIT, 250, 0, 2, ',', '.', "\n"},
};

/* Returns the text of the distinct rows, and what libc reads in their cells. */
static char *make_rows(const workload *load, double *expected, size_t *size)
{
    char *text = bench_allocate(DISTINCT_ROWS * load->columns, 40), *end = text;
    uint64_t state = 1;
    for (size_t index = 0; index < DISTINCT_ROWS * load->columns; index++) {
        char *cell = end;
        if (load->digits)
            end += sprintf(end, "%.*g", load->digits, seeded_uniform(&state, -5.12, 5.12));
        else
            end += sprintf(end, "%d", (int)seeded_below(&state, load->bound));
        expected[index] = load->type == FITCL_F32 ? strtof(cell, NULL) : strtod(cell, NULL);
        char *point = strchr(cell, '.');
        if (point)
            *point = load->point;
        if ((index + 1) % load->columns)
            *end++ = load->delimiter;
        else
            end = stpcpy(end, load->row_end);
    }
    *size = (size_t)(end - text);
    return text;
}

static void require(bool succeeded, const char *what)
{
    fitcl_error error;
    fitcl_fail(&error, FITCL_ERROR_FILE, "%s failed", what);
    bench_require(succeeded, &error);
}

static double read_and_check(const workload *load, const char *path, const double *expected,
                             size_t rows)
{
    number_table table;
    fitcl_error error;
    table_request request = {.text_type = load->type, .population = true};
    clock_t start = clock();
    bench_require(!table_read(&table, path, &request, &error), &error);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    bool same = table.rows == rows && table.columns == load->columns;
    for (size_t row = 0; same && row < rows; row++) {
        char *values = (char *)table.values + row * fitcl_type_bytes(table.type, table.columns);
        for (size_t column = 0; column < table.columns; column++)
            same &= fitcl_element_value(table.type, values, column) ==
                    expected[row % DISTINCT_ROWS * table.columns + column];
    }
    require(same, "the comparison with libc");
    table_free(&table);
    return seconds;
}

static void run(const workload *load, double *seconds)
{
    double *expected = bench_allocate(DISTINCT_ROWS * load->columns, sizeof *expected);
    size_t size;
    char *text = make_rows(load, expected, &size), path[64];
    size_t copies = fitcl_divide_up(FILE_BYTES, fitcl_max(size, 1));
    FILE *file = tmpfile();
    require(file != NULL, "creating a temporary file");
    for (size_t copy = 0; copy < copies; copy++)
        fwrite(text, 1, size, file);
    require(!fflush(NULL), "writing the population");
    free(text);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));

    struct rusage usage = {0};
    for (int turn = 0; turn < READS; turn++) {
        pid_t child = fork();
        if (child == 0) {
            seconds[turn] = read_and_check(load, path, expected, copies * DISTINCT_ROWS);
            _exit(0);
        }
        int status;
        require(child > 0 && wait4(child, &status, 0, &usage) == child && !status, "a read");
    }
    double megabytes = (double)(copies * size) / 1e6;
    double median =
        fmax(fmin(seconds[0], seconds[1]), fmin(fmax(seconds[0], seconds[1]), seconds[2]));
    printf("%-12s %4.0f MB at %4.0f MB/s, peak memory %.2f times the file\n", load->name, megabytes,
           megabytes / median, (double)usage.ru_maxrss * 1024 / 1e6 / megabytes);
    bench_report_ratio("over 50 MB/s", megabytes / median / FLOOR_MB_PER_SECOND, 1);
    fclose(file);
    free(expected);
}

int main(int argc, char **argv)
{
    double *seconds = mmap(NULL, READS * sizeof *seconds, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(seconds != MAP_FAILED, "mapping memory");
    for (size_t index = 0; index < FITCL_COUNT_OF(WORKLOADS); index++)
        if (bench_selected(argc, argv, WORKLOADS[index].name))
            run(&WORKLOADS[index], seconds);
    return 0;
}

/* Small valid files that give each fuzzer its start. */
#include "readers.h"

#include "base/checked.h"
#include "evolve/checkpoint.h"
#include "formats/output.h"

#include <limits.h>
#include <string.h>
#include <zlib.h>

#define SEED(reader, literal)                                                                      \
    {                                                                                              \
        reader, literal, sizeof(literal) - 1                                                       \
    }
#define NPY(type, order, shape)                                                                    \
    "\x93NUMPY\1\0\x38\0{'descr':'" type "','fortran_order':" order ",'shape':" shape "}    \n"
#define TSP_START "NAME: t\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: "

static const struct {
    const char *reader, *bytes;
    size_t size;
} seeds[] = {
    SEED("number", "-12.5e-3"),
    SEED("number", "9007199254740993.000000000000000001"),
    SEED("number", "1.000000059604644775"),
    SEED("number", "Infinity"),
    SEED("text", "\xef\xbb\xbfx\r\n\xe2\x88\x92y\xc2\xa0\x1a"),
    SEED("text", "\xff\xfex\0\x3d\xd8\0\xde\r\0\n\0"),
    SEED("text", "\0\0\xfe\xff\0\0\0x"),
    SEED("table", "Title\n\nx,kind,y\n1.5,\"a,\n\"\"b\",2\n3,c,-4e2\n,,\n"),
    SEED("table", "sep=;\n1,5;2\n3;4,250\n"),
    SEED("table", "# x y\n0 1\n1  0\n"),
    SEED("table", "x\n0,5\n2\n1,05\n"),
    SEED("table", ",0,1\n0,0.5,NA\n1,$3,1 234\n"),
    SEED("table", "\"x\"\t\"y\"\n\"1\"\t5\t6\n"),
    SEED("table", "   x  y\n0  1.5  2\n1  4  5\n"),
    SEED("table", ",Unnamed: 0,x,k\n0,0,1,a\n1,1,2,b\n2,2,3,Total\n"),
    SEED("table", "#run 1\n[[True, False],\n#run 2\n [True, True]]\n"),
    SEED("table", "p =\n\n 1.0e+03 *\n\n 1.5 ... 2\n"),
    SEED("table", NPY("<f2", "False", "(2,2)") "\0\x3c\0\0\0\x3c\0\x40"),
    SEED("table", NPY(">i8", "True ", "(1,1)") "\0\0\0\0\0\0\0\1"),
    SEED("npy", NPY(">u2", "True ", "(2,3)") "abcdefghijkl"),
    SEED("npy", NPY("<U1", "False", "(2, )") "a\0\0\0b\0\0\0"),
    SEED("tsp", TSP_START "EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3.5 0\n3 0 4e1\nEOF\n"),
    SEED("tsp", TSP_START "GEO\nNODE_COORD_SECTION\n1 0 0\n2 3.5 0\n3 0 -4.3\n"),
    SEED("tsp", TSP_START "MAX_3D\nNODE_COORD_SECTION\n1 0 0 1\n2 3 0 1\n3 0 4 2\n"
                          "FIXED_EDGES_SECTION\n1 2\n-1\n"),
    SEED("tsp", TSP_START "EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\n"
                          "DISPLAY_DATA_SECTION\n1 0 0\n2 1 1\n3 2 2\nEOF\n"),
    SEED("tsp", "TYPE: ATSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
                "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n9999 1\n2 9999\n"),
    SEED("tour", "NAME: t\nTYPE: TOUR\nDIMENSION: 3\nTOUR_SECTION\n1\n3\n2\n-1\nEOF\n"),
    SEED("tour", "TOUR_SECTION\n1 2 -1\n2 1 -1\n-1\n"),
    SEED("qap", "2\n\n0 1\n10 0\n\n0 2147483647\n-5 0\n"),
    SEED("sln", "3 15\n2 3 1\n"),
    SEED("sln", "3\n0,2,1\n"),
    SEED("cnf", "c remark\np cnf 3 2\n1 -2 0\n3\n2 0\n%\n0\n"),
    SEED("cnf", "p wcnf 2 2 9223372036854775807\n9223372036854775807 1 0\n5 -1 2 0\n"),
    SEED("cnf", "h 1 2 0\n3 -1 0\n"),
    SEED("knapsack", "2 10\n3 4\n5 6\n1 0\n"),
    SEED("knapsack", "2 1.5\n0.25 4e-1\n5 6\n"),
    SEED("knapsack", "first\nn 2\nc 5\nz 3\ntime 0.00\n1,3,4,1\n2,5,6,0\n-----\n\n"
                     "second\nn 1\nc 5\nz 3\ntime 0.00\n1,3,4,1\n-----\n"),
    SEED("nonogram",
         "title \"t\"\nwidth 3\nheight 2\n\nrows\n1,1\n0\n\ncolumns\n1\n0\n1\ngoal \"101000\"\n"),
    SEED("variables", "name,low,high,kind\n\"a\",0,1\nb,1e-3,1,log\nc,-2,2,integer\n"),
    SEED("programs", "x0 2.5 * sin\nx1 x2 / -1e3 +\n+ +\n"),
    SEED("programs", "x,y,-,sqrt\n\"wind speed\" exp\n"),
};

static bool write_gzip(const char *path)
{
    gzFile file = gzopen(path, "wb");
    return file && gzputs(file, "1,2\r\n3,4\r\n") > 0 && gzclose(file) == Z_OK;
}

static bool write_checkpoint(const char *path)
{
    static evolve_state state = {
        .problem = "sphere",
        .gene_type = FITCL_F32,
        .genes = 2,
        .score_type = FITCL_F32,
        .columns = 1,
        .settings = {.method = EVOLVE_GENETIC,
                     .objectives = 1,
                     .size = EVOLVE_LEAST_SIZE,
                     .low = -1,
                     .high = 1,
                     .islands = 2},
        .goal = {.generations = 10, .seconds = 1},
        .samples = 1,
    };
    bool written = !evolve_state_allocate(&state, NULL) && !checkpoint_write(&state, path, NULL);
    evolve_state_free(&state);
    return written;
}

bool seeds_write(const char *reader, const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed", folder);
    if (strcmp(reader, "checkpoint") == 0)
        return write_checkpoint(path);
    if (strcmp(reader, "text") == 0 && !write_gzip(path))
        return false;
    size_t written = 0;
    for (size_t index = 0; index < FITCL_COUNT_OF(seeds); index++) {
        if (strcmp(seeds[index].reader, reader) != 0)
            continue;
        snprintf(path, sizeof path, "%s/seed-%zu", folder, written++);
        if (output_write(path, seeds[index].bytes, seeds[index].size, NULL))
            return false;
    }
    return written > 0;
}

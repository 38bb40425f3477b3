/* Makes a program of a few loop nests: chooses its sizes and types, and expands the grammar. */
#include "grammar.h"
#include "writing.h"

#include <ctype.h>
#include <string.h>

enum { MOST_NESTS = 4 };

/* A program declares those that its nests name. */
static const struct array {
    const char *name, *type, *length;
    const char *shape; /* NULL for one row of numbers */
    const char *item;  /* number i of `length`; NULL if the scores must not read the array */
} arrays[] = {
    {"a", "E", "LENGTH", NULL, "a[i]"},
    {"b", "E", "LENGTH", NULL, "b[i]"},
    {"flat", "E", "SPAN * WIDTH + SPAN + WIDTH", NULL, "flat[i]"},
    {"grid", "E", "SPAN * WIDTH", "[SPAN][WIDTH]", "grid[i / WIDTH][i % WIDTH]"},
    {"columns", "E", "SPAN * WIDTH", "[WIDTH][SPAN]", "columns[i / SPAN][i % SPAN]"},
    {"cells", "cell", "SPAN + 1", "[SPAN + 1]",
     "(cells[i].weight + 3 * cells[i].tag - cells[i].level)"},
    {"bins", "int", "WIDTH", "[WIDTH]", "bins[i]"},
    {"ready", "int", "5", "[5]", "ready[i]"},
    {"kept", "R", "WIDTH", NULL, "kept[i]"},
    {"work", "R", "WIDTH", NULL, NULL},
};
enum { FIRST_ARRAY_COLUMN = 9 };

/* The most passes of a nest: along the genome, or near a multiple of a team's size. */
static size_t choose_span(writer *self)
{
    size_t genes = self->made.genes;
    return below(self, 5) < 2 ? ANY_OF(self, size_t, genes, genes, genes - 1, genes / 2)
                              : ANY_OF(self, size_t, 0, 1, 3, 7, 19, 31, 32, 32, 33, 33, 45, 63, 64,
                                       64, 65, 65, 96, 100, 129, 150, 260);
}

static void write_nest(writer *self, size_t number, size_t span)
{
    size_t genes = self->made.genes;
    bool writes_a = below(self, 2);
    bind_number(self, "nest", number);
    bind_number(self, "span", span);
    bind_symbol(self, "this_gene", span <= genes ? "x[j]" : "x[j % n]");
    bind_symbol(self, "next_gene", span < genes ? "x[j + 1]" : "x[(j + 1) % n]");
    bind_symbol(self, "even_gene", 2 * span <= genes ? "x[2 * j]" : "$this_gene");
    bind_symbol(self, "target", writes_a ? "a" : "b");
    bind_symbol(self, "source", writes_a ? "b" : "a");
    bind_symbol(self, "risk", self->may_fault ? "$fault" : "$add");
    settle(self, "limit");
    settle(self, "store");
    settle(self, "home");
    settle(self, "scratch");
    expand(self, "{\n$loops}\nafter$nest:;\n$scalar");
}

static bool names_array(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !isalpha((unsigned char)at[-1])) && !isalpha((unsigned char)at[length]))
            return true;
    return false;
}

static void write_arrays(writer *self, const char *nests, bool as_scores)
{
    for (size_t i = 0; i < FITCL_COUNT_OF(arrays); i++) {
        const struct array *each = &arrays[i];
        if (!names_array(nests, each->name))
            continue;
        bind_symbol(self, "array", each->name);
        bind_symbol(self, "type", each->type);
        bind_symbol(self, "length", each->length);
        bind_symbol(self, "shape", each->shape ? each->shape : "");
        bind_symbol(self, "item", each->item ? each->item : "");
        bind_number(self, "column", FIRST_ARRAY_COLUMN + i);
        bool is_long = strstr(each->length, "SPAN * WIDTH") ||
                       (self->has_long_lines && !strcmp(each->length, "LENGTH"));
        if (!as_scores)
            expand(self, each->shape ? "$declare_zeros" : "$declare_line");
        else if (each->item)
            expand(self, is_long ? "$report_long_array" : "$report_array");
    }
}

static void write_definitions(writer *self, const char *element, size_t span)
{
    /* Of 8 bytes each: beyond a thread's 16 KiB, and beyond 48 KiB of local memory. */
    size_t length = self->has_long_lines ? ANY_OF(self, size_t, 2100, 6200) : 2 * span + 2;
    unsigned width = ANY_OF(self, unsigned, 2, 3, 4, 5, 8, 12, 20);
    write_heading(&self->made);
    SAY("typedef %s R;\ntypedef %s E;\nenum { SPAN = %zu, LENGTH = %zu, WIDTH = %u };\n",
        ANY(self, "float", "double"), element, span, length, width);
    expand(self, "$helpers");
}

random_program make_random_loops(uint64_t seed)
{
    writer state = {.state = seed,
                    .grammar = loop_grammar,
                    .made = {.is_exact = true, .has_lone_marks = true}},
           *self = &state;
    self->made.gene_type = ANY_OF(self, fitcl_type, FITCL_F32, FITCL_F32, FITCL_F32, FITCL_F64,
                                  FITCL_F64, FITCL_F64, FITCL_I8, FITCL_I16, FITCL_I32, FITCL_I32,
                                  FITCL_I64, FITCL_U8, FITCL_U16, FITCL_U32, FITCL_U64);
    self->made.genes = ANY_OF(self, size_t, 4, 7, 12, 30, 32, 33, 36, 61, 64, 65, 67, 96, 100, 128,
                              131, 199, PROGRAM_MOST_GENES);
    self->may_fault = below(self, 5) < 2;
    self->has_long_lines = !below(self, 8);
    bool holds_reals = below(self, 3);
    const char *element = self->has_long_lines ? (holds_reals ? "double" : "long")
                          : holds_reals        ? ANY(self, "float", "double")
                                               : ANY(self, "int", "int", "short", "uint8_t");
    bind_symbol(self, "value", holds_reals ? "$real" : "$whole");

    /* The nests come first, because they decide which arrays there are, and how long. */
    size_t longest = 1;
    for (size_t nest = 0, count = ANY_OF(self, size_t, 1, 2, 2, 3, MOST_NESTS); nest < count;
         nest++) {
        size_t span = choose_span(self);
        longest = fitcl_max(longest, span);
        write_nest(self, nest, span);
    }
    expand(self, self->may_fault ? "$runaway" : "");
    expand(self, below(self, 2) ? "$series$series" : "");
    fitcl_text nests = self->made.source;
    self->made.source = (fitcl_text){0};

    write_definitions(self, element, longest);
    expand(self, "void fitness(G *x, int n, double *score, const int *whole, const float *real)\n"
                 "{\n$scalars");
    write_arrays(self, nests.data, false);
    SAY("%s", nests.data);
    write_arrays(self, nests.data, true);
    expand(self, "$report_scalars}\n");
    fitcl_text_free(&nests);
    return self->made;
}

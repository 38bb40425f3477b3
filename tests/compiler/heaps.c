/*
 * Small programs that build tables and lists from pointers, in the setup or in the entry, and then
 * read and change them. Each has a `model` with `rows`, of which row r holds WIDTH(r) numbers, and
 * a list of `node`s. A $digit lies in 0 to 18, and every number stays small and whole.
 */
#include "grammar.h"
#include "writing.h"

static const production heap_grammar[] = {
    {"number", 1, "short"},
    {"number", 2, "int"},
    {"number", 1, "long"},
    {"number", 1, "float"},
    {"number", 3, "double"},
    {"count", 1, "1"},
    {"count", 1, "2"},
    {"count", 2, "3"},
    {"count", 2, "5"},
    {"count", 1, "11"},
    {"count", 2, "19"},
    {"width", 2, "4"},
    {"width", 1, "11"},
    {"width", 2, "4 + (r) % 3"},
    {"small", 1, "0"},
    {"small", 1, "1"},
    {"small", 1, "2"},
    {"small", 1, "3"},
    {"digit", 1, "((int)x[$small + 4 * ($small % 3)] + 6)"},
    {"any", 2, "$digit"},
    {"any", 1, "$small"},
    {"any", 1, "pass"},
    {"row", 1, "$any % m->count"},
    {"allocate", 2, "malloc"},
    {"allocate", 1, "checked_malloc"},
    {"allocate", 1, "zeroed"},

    /* Each sets `m`, and room for all that it leads to. */
    {"model", 3, "m = $allocate(sizeof *m);\n$table$rows"},
    {"model", 2, "static MODEL kept;\nm = &kept;\n$table$rows"},
    {"model", 2,
     "m = $allocate(sizeof *m + COUNT * (sizeof(T *) + 11 * sizeof(T)));\n"
     "m->rows = (T **)((char *)m + sizeof *m);\n"
     "for (int r = 0; r < COUNT; r++) m->rows[r] = (T *)(m->rows + COUNT) + 11 * r;\n"},
    {"table", 2, "m->rows = $allocate(COUNT * sizeof *m->rows);\n"},
    {"table", 1, "static T *table[COUNT];\nm->rows = table;\n"},
    {"rows", 4,
     "for (int r = 0; r < COUNT; r++) m->rows[r] = $allocate((WIDTH(r)) * sizeof(T));\n"},
    {"rows", 1,
     "T *all = $allocate(COUNT * 11 * sizeof(T));\n"
     "for (int r = 0; r < COUNT; r++) m->rows[r] = all + 11 * r;\n"},
    {"rows", 1,
     "static T a[11], b[12], c[11] = {1}, rest[COUNT][11];\n"
     "for (int r = 0; r < COUNT; r++) m->rows[r] = r > 2 ? rest[r] : r > 1 ? c : r ? b + 1 : a;\n"},
    {"node", 2, "$allocate(sizeof *added)"},
    {"node", 1, "&nodes[r]"},
    {"build", 1,
     "$model\nm->count = COUNT, m->head = NULL, m->spare = m->rows[0], m->total = 0;\n"
     "m->shape = $small & 1 ? twice : halved;\n"
     "for (int k = 0; k < 6; k++) m->fixed[k] = k * k, m->work[k] = $small;\n"
     "for (int r = 0; r < COUNT; r++)\nfor (int c = 0; c < WIDTH(r); c++) m->rows[r][c] = r + 2 * "
     "c;\n"
     "static NODE nodes[COUNT];\nfor (int r = 0; r < COUNT; r++) {\nNODE *added = $node;\n"
     "*added = (NODE){r * 7 % 5, m->head, r, m->rows[r] + $small};\nm->head = added;\n}\n"},

    {"reads", 2, "sum += m->rows[$row][$any % 4];\n"},
    {"reads", 2,
     "for (int r = 0; r < m->count; r++)\nfor (int c = 0; c < 4; c++) sum += m->rows[r][c] * (c + "
     "r);\n"},
    {"reads", 1, "for (const T *p = m->rows[$row], *end = p + 4; p < end;) sum += *p++ * 3;\n"},
    {"reads", 1, "for (const T *p = m->spare + 4; p != m->spare;) sum += sum + *--p;\n"},
    {"reads", 2, "for (NODE *n = m->head; n; n = n->next) sum += n->value * n->key + *n->cell;\n"},
    {"reads", 1,
     "for (NODE *n = m->head; n; n = n->next)\nif (n->key == $any % 5) { sum += n->value; break; "
     "}\n"},
    {"reads", 1, "sum += m->fixed[$any % 6] + 3 * m->work[$any % 6] + m->total;\n"},
    {"reads", 1,
     "sum += (m->rows[$row] == m->spare) + 2 * (m->head->cell - m->rows[$row] == 1);\n"},
    {"reads", 1, "sum += m->shape(m->work[$small]);\n"},
    {"reads", 1, "{ const T *p = $any & 1 ? m->fixed : m->rows[$row]; sum += p[$any % 4]; }\n"},
    {"reads", 1,
     "{ T own[4] = {1, 2, $digit}, *all[] = {own, m->work, m->fixed, m->spare};\n"
     "sum += all[$any % 4][$any % 4]; }\n"},
    {"reads", 1,
     "{ static int is_ready, calls;\nif (!is_ready) is_ready = 1, m->total += 5;\nsum += ++calls; "
     "}\n"},
    {"writes", 3, "m->rows[$row][$any % 4] = $digit;\n"},
    {"writes", 1, "m->rows[$small % COUNT][$small] += $digit;\n"},
    {"writes", 1, "for (int r = 0; r < m->count; r++) m->rows[r][$small] = $digit + r;\n"},
    {"writes", 1, "for (T *p = m->rows[$row] + 3, k = 0; k < 3; k++) *p-- = $digit;\n"},
    {"writes", 1,
     "{ int r = $row; T *kept = m->rows[r]; m->rows[r] = m->spare; m->spare = kept; }\n"},
    {"writes", 1, "memmove(m->rows[$row], m->rows[$row] + 1, 3 * sizeof(T));\n"},
    {"writes", 1, "memset(m->spare, 0, ($any % 4) * sizeof(T));\n"},
    {"writes", 1, "memcpy(m->work + 1, m->fixed + $small, 2 * sizeof(T));\n"},
    {"writes", 1, "for (int k = 5; k >= 2; k--) m->work[k] = m->work[k - 1] + $digit;\n"},
    {"writes", 1, "m->work[$any % 6] = $digit, m->total++;\n"},
    {"writes", 1, "if ($digit > 9) m->count = 1 + $any % COUNT;\n"},
    {"writes", 1, "if ($any > 2) m->shape = twice;\n"},
    {"writes", 2, "for (NODE *n = m->head; n; n = n->next) n->value = $digit + n->key;\n"},
    {"writes", 1, "*m->head->cell = $digit;\n"},
    {"writes", 1, "if (m->head->next && $any & 1) m->head = m->head->next;\n"},
    {"writes", 1,
     "{ NODE *turned = NULL;\nfor (NODE *n = m->head, *next; n; n = next) next = n->next, n->next "
     "= turned, turned = n;\nm->head = turned; }\n"},
    {"writes", 1, "{ NODE copy = *m->head; copy.key = $digit; *m->head = copy; }\n"},
    {"step", 1, "$reads"},
    {"step", 1, "$writes"},
    {"steps", 2, "$step$step$reads"},
    {"steps", 1, "$writes$step$step$reads$reads"},
    {"passes", 2, "1"},
    {"passes", 1, "2"},
    {"passes", 1, "9"},

    {"helpers", 1,
     "static void *checked_malloc(size_t bytes)\n{\nvoid *made = malloc(bytes);\n"
     "if (!made) exit(1);\nreturn made;\n}\n"
     "static void *zeroed(size_t bytes) { return calloc(1, bytes); }\n"
     "static double twice(double v) { return 2 * v; }\n"
     "static double halved(double v) { return v / 2; }\n"},
    {"program", 1,
     "#define T $number\n#define COUNT $count\n#define WIDTH(r) $width\n"
     "#define NODE struct node$column\n#define MODEL struct model$column\n"
     "NODE { int key; NODE *next; T value, *cell; };\n"
     "MODEL { T work[6]; int count; T **rows, *spare, fixed[6], total; NODE *head;\n"
     "double (*shape)(double); };\n"
     "static MODEL *model$column;\n"
     "static void build$column(void)\n{\nMODEL *m;\n$build\nmodel$column = m;\n}\n"
     "static double program$column(const G *x)\n{\nif (!model$column) build$column();\n"
     "MODEL *m = model$column;\ndouble sum = 0;\n"
     "for (int pass = 0; pass < $passes; pass++) {\n$steps}\nreturn sum;\n}\n"
     "#undef T\n#undef COUNT\n#undef WIDTH\n#undef NODE\n#undef MODEL\n"},
    {0},
};

random_program make_random_heaps(uint64_t seed)
{
    enum { TOGETHER = 4 };
    writer state = {.state = seed,
                    .grammar = heap_grammar,
                    .made = {.genes = 12, .gene_type = FITCL_F64, .is_exact = true}},
           *self = &state;
    write_heading(&self->made);
    expand(self, "$helpers");
    for (size_t column = 0; column < TOGETHER; column++) {
        bind_number(self, "column", column);
        expand(self, "$program");
    }
    self->made.has_setup = seed % 3 != 0;
    SAY("void setup(void)\n{\n");
    for (size_t column = 0; self->made.has_setup && column < TOGETHER; column++)
        SAY("build%zu();\n", column);
    SAY("}\nvoid fitness(G *x, int n, double *score, const int *whole, const float *real)\n{\n");
    for (size_t column = 0; column < TOGETHER; column++)
        SAY("score[%zu] = program%zu(x);\n", column, column);
    SAY("}\n");
    return self->made;
}

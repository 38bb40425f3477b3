/*
 * Small programs on the corners of C that Csmith leaves out. Each is a function with a struct of
 * its own, which adds to `sum`. What keeps them free of undefined behaviour:
 *   - A $digit lies in 0 to 18, and the arrays of `item` have 4 elements.
 *   - Every byte is set before it is read, and no real number but a gene becomes an integer.
 *   - After bytes have gone astray, only integers and bytes are read.
 */
#include "grammar.h"
#include "writing.h"

const production meaning_grammar[] = {
    {"number", 1, "char"},
    {"number", 1, "unsigned char"},
    {"number", 1, "short"},
    {"number", 2, "int"},
    {"number", 1, "long"},
    {"number", 2, "float"},
    {"number", 2, "double"},
    {"integer", 1, "uint8_t"},
    {"integer", 1, "short"},
    {"integer", 2, "int"},
    {"integer", 1, "uint64_t"},
    {"extra", 4, ""},
    {"extra", 1, "bool flag;"},
    {"extra", 1, "unsigned low : 3, high : 9;"},
    {"extra", 1, "union { float real; uint32_t bits; } either;"},
    {"small", 1, "0"},
    {"small", 1, "1"},
    {"small", 1, "2"},
    {"small", 1, "3"},
    {"digit", 1, "((int)x[$small + 4 * ($small % 3)] + 6)"},
    {"slot", 3, "$digit % 4"},
    {"slot", 1, "$small"},
    {"value", 2, "$digit"},
    {"value", 1, "$small + 7"},

    {"items", 2, "item items[4];\n$fill_items"},
    {"items", 1, "item *items = malloc(4 * sizeof *items);\n$fill_items"},
    {"fill_items", 1,
     "memset(items, 0, 4 * sizeof *items);\n"
     "for (int i = 0; i < 4; i++) {\nitems[i].first = $digit + i;\nitems[i].key = $value;\n"
     "items[i].last = x[i];\nfor (int k = 0; k < 4; k++) items[i].row[k] = (int)x[i + k] + "
     "6;\n}\n"},
    {"read_numbers", 1,
     "sum += items[$slot].first + 3.0 * items[$slot].row[$slot] + 5.0 * items[$slot].last + "
     "7.0 * items[$slot].key;\n"},
    {"read_bytes", 1, "sum += digest(&items[$slot], sizeof *items);\n"},
    {"read_bytes", 1, "sum += items[$slot].key % 1000 + 3.0 * (items[$slot].key % 7);\n"},
    {"read_any", 2, "$read_numbers"},
    {"read_any", 1, "$read_bytes"},

    /* Bytes. */
    {"piece", 12, "$items$keeps_types$keeps_types$read_any$read_any"},
    {"piece", 12, "$items$keeps_types$mixes_types$read_bytes$read_bytes"},
    {"keeps_types", 1, "items[$slot] = items[$slot];\n"},
    {"keeps_types", 1, "memmove(items + $slot, items + $slot, sizeof *items);\n"},
    {"keeps_types", 1, "memmove(items + 1, items, ($digit % 4) * sizeof *items);\n"},
    {"keeps_types", 1,
     "memmove(items[$slot].row, items[$slot].row, $slot * sizeof *items->row);\n"},
    {"keeps_types", 2, "memset(&items[$slot].key, 0, sizeof(item) - offsetof(item, key));\n"},
    {"keeps_types", 2,
     "memmove(&items[$slot].first, &items[$slot].first, offsetof(item, last));\n"},
    {"keeps_types", 1, "memset(&items[$digit % 3].row, 0, sizeof(item));\n"},
    {"keeps_types", 1, "exchange(&items[$slot], &items[$slot], sizeof(item));\n"},
    {"keeps_types", 2,
     "{\nitem seen[4], now;\nint count = 0;\nmemset(seen, 0, sizeof seen);\n"
     "for (int i = 0; i < 4; i++) {\nmemset(&now, 0, sizeof now);\nnow.first = x[i] > 3;\n"
     "now.key = x[i + 4] > 0;\nint j = 0;\nwhile (j < count && memcmp(&seen[j], &now, sizeof now)) "
     "j++;\n"
     "if (j == count) memcpy(&seen[count++], &now, sizeof now);\n}\nsum += count;\n}\n"},
    {"keeps_types", 2,
     "{\n$integer bits = 0;\nmemcpy(&bits, &items[$slot].last, LESSER(sizeof bits, sizeof "
     "items->last));\n"
     "sum += bits % 1001;\n}\n"},
    {"mixes_types", 1, "memset(&items[$slot].first, $digit, offsetof(item, row) + $small);\n"},
    {"mixes_types", 1,
     "memmove(&items[$slot].key, &items[$slot].last, LESSER(sizeof items->key, sizeof "
     "items->last));\n"},
    {"mixes_types", 1,
     "memmove(items[0].row, &items[1 + $digit % 2].first, offsetof(item, key) + 1);\n"},
    {"mixes_types", 1, "memmove((char *)items + $digit % 5, items + 2, 3);\n"},
    {"mixes_types", 1, "memset(items + $slot, 1, sizeof *items);\nitems[$slot] = items[$slot];\n"},
    {"piece", 3,
     "struct { int id; float weight; } pairs[4];\n"
     "for (int i = 0; i < 4; i++) pairs[i].id = i, pairs[i].weight = x[i];\n"
     "sum += *(uint32_t *)&pairs[$slot].weight + pairs[$slot].id;\n"},
    {"piece", 4,
     "struct list { $number count; $extra $number rest[]; };\n"
     "size_t bytes = sizeof(struct list) + 4 * sizeof *((struct list *)0)->rest;\n"
     "struct list *from = calloc(1, bytes), *to = calloc(1, bytes);\nfrom->count = $value;\n"
     "for (int i = 0; i < 4; i++) from->rest[i] = (int)x[i] + 6;\n"
     "memcpy(to, from, bytes);\nsum += to->count + 3.0 * to->rest[$slot];\n"},
    {"piece", 3,
     "struct head { double scale; int size; $number *body; };\n"
     "struct head *from = calloc(1, 96), *to = malloc(96);\ndouble *body = (double *)(from + 1);\n"
     "from->scale = x[0];\nfor (int i = 0; i < 8; i++) body[i] = x[i];\n"
     "memcpy(to, from, 96);\nsum += to->scale + 3 * ((double *)(to + 1))[$digit % 8];\n"},
    {"piece", 3,
     "int a = $digit, b = 40 + $digit;\nstruct { $number tag; int *to; } links[2] = {{1, &a}, {2, "
     "&b}};\n"
     "if (x[$small] > 2) exchange(links, links + 1, sizeof *links);\n"
     "sum += *links[0].to - 2 * *links[$digit % 2].to;\n"},

    /* Initialisers. */
    {"passes", 3, "for (int pass = 0; pass < 2 + $small; pass++)"},
    {"passes", 1, "for (int pass = 0; pass < n; pass++)"},
    {"piece", 6,
     "$passes {\n$number seen[3] = {$small, $value};\nseen[$digit % 3] += x[pass] > 2;\n"
     "sum = 2 * sum + seen[0] + 3 * seen[($digit + pass) % 3];\n}\n"},
    {"piece", 2,
     "$passes sum = 2 * sum + weighed((int)x[pass] + 6) + (int[]){4, 5, 6}[$digit % 3];\n"},
    {"piece", 2,
     "for (int k = 1; k < 11; k++) {\ndouble some[k];\nint tally[4] = {0};\n"
     "for (int j = 0; j < k; j++) some[j] = x[j], tally[((int)some[j] + 6) % 4]++;\n"
     "sum += tally[$slot];\n}\n"},
    {"piece", 8,
     "struct { item one; item more[2]; char name[6]; union { int whole; short part; } as; } made = "
     "{$given, $given, $given, $given};\n"
     "sum += made.one.first + 3.0 * made.one.row[$slot] + 7.0 * made.one.key + 11.0 * "
     "made.more[1].key + 13.0 * made.more[1].row[$slot] + 17 * made.name[$slot] + 19 * "
     "made.as.part;\n"},
    {"given", 2, ".one.first = $value"},
    {"given", 2, ".one.row[$small] = $value"},
    {"given", 2, ".one.row = {$value, $value}"},
    {"given", 1, ".one = {$value, .key = $value}"},
    {"given", 1, ".more[1] = {.row = {1, 2, $value, 4}}"},
    {"given", 1, ".more = {[1].key = $value}"},
    {"given", 1, ".more[1].row[$small] = $value"},
    {"given", 1, ".name = \"ab\""},
    {"given", 1, ".name[$small] = $value"},
    {"given", 1, ".as.whole = 70000 + $value"},
    {"given", 1, ".as.part = $value"},
    {"piece", 2,
     "static const struct { int count; $number knots[]; } ramp = {4, {$small, 5, 9, $small}};\n"
     "sum += ramp.knots[$digit % ramp.count];\n"},

    /* Addresses. */
    {"distance", 1, "unsigned"},
    {"distance", 1, "size_t"},
    {"distance", 1, "uint8_t"},
    {"distance", 1, "int"},
    {"piece", 4,
     "$distance lag = 1 + $slot;\nfor (const G *p = x; p < x + n - lag; p++) sum += p[1] > *p;\n"
     "const G *end = x + n;\nend -= lag;\nsum += *end;\n"},
    {"function", 1, "twice"},
    {"function", 1, "square"},
    {"piece", 3,
     "double (*chosen)(double) = x[$small] > 2 ? $function : $function;\n"
     "sum += (chosen == $function) + 2 * (chosen != &$function) + 4 * (chosen == NULL);\n"},
    {"word", 1, "\"high\""},
    {"word", 1, "\"low\""},
    {"piece", 3,
     "sum += (side(x[$small]) == side(x[4])) + 2 * (side(x[$small]) == $word) + side(x[5])[$digit "
     "% 3];\n"},
    {"piece", 3,
     "int left[4] = {$value}, right[4] = {$value}, *p = x[$small] > 2 ? left : right, *q = right + "
     "$slot;\n"
     "sum += (p < q + 1 && q < p + 4) + 2 * (p - q == -3) + 4 * (p == q) + *p;\n"},

    /* Calls and bit-fields. */
    {"piece", 3,
     "turn = $digit;\nsum += minus(next(), 2 * next()) + fmax(next(), 0) * 0;\nsum += minus(turn, "
     "next());\n"},
    {"width", 1, "31"},
    {"width", 2, "32"},
    {"width", 2, "40"},
    {"sign", 1, "unsigned"},
    {"sign", 1, ""},
    {"field", 1, "fields.a"},
    {"field", 1, "fields.b"},
    {"piece", 4,
     "struct { $sign long a : $width; unsigned long b : $width; } fields = {$digit, $digit};\n"
     "sum += $field - 9;\nsum += ~$field / 3;\nsum += fields.b << 29;\nsum += -$field < $field;\n"},

    {"piece", 3,
     "sum += (int)powf(2 + $digit % 9, 3 + $slot) + 0.5 * (long)pow($digit, $digit % 11);\n"},
    {"piece", 2, "sum += isinf(($digit - 9.5) / (x[0] - x[0])) + 4 * __builtin_clz(1 + $digit);\n"},
    {"piece", 2,
     "turn = $digit;\nint total = __builtin_expect($digit, next());\n{\nextern int total;\nsum += "
     "total + turn;\n}\n"},

    /* Macros, attributes and pragmas. */
    {"fact", 1, "__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__"},
    {"fact", 1, "__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__"},
    {"fact", 1, "UINTPTR_MAX > 0xffffffff"},
    {"fact", 1, "__SIZEOF_LONG__ > 4 + $small"},
    {"fact", 1, "CHAR_MIN < 0"},
    {"fact", 1, "defined __linux__"},
    {"fact", 1, "__GNUC__ > $small"},
    {"fact", 1, "defined INFINITY"},
    {"fact", 1, "defined _WIN32"},
    {"piece", 6,
     "#if $fact\nsum += $digit;\n#elif $fact\nsum += 20;\n#endif\n#if !($fact) || $fact\nsum += "
     "40;\n#endif\n"},
    {"boundary", 1, "8"},
    {"boundary", 1, "16"},
    {"aligned", 1, "_Alignas($boundary)"},
    {"aligned", 1, "__attribute__((aligned($boundary)))"},
    {"piece", 4,
     "struct spaced { char c; $aligned $number d; $number e; } some[2] = {{1, 2, 3}, {4, $value, "
     "6}};\n"
     "sum += sizeof some + 100 * offsetof(struct spaced, e) + some[$digit % 2].d;\n"},
    {"mode", 1, "QI"},
    {"mode", 1, "HI"},
    {"mode", 1, "DI"},
    {"piece", 2,
     "typedef unsigned sized __attribute__((mode($mode)));\nenum __attribute__((packed)) few { FEW "
     "= 100 << $small };\n"
     "sum += (sized)($digit * 9000) + 0.125 * sizeof(enum few);\n"},
    {"packing", 1, "#pragma pack(push, 2)"},
    {"packing", 1, "_Pragma(\"pack(push, 1)\")"},
    {"piece", 2,
     "$packing\nstruct tight { int i; short s, t; };\n#pragma pack(pop)\nstruct loose { int i; "
     "short "
     "s; };\n"
     "sum += sizeof(struct tight) + 10 * sizeof(struct loose) + 100 * _Alignof(struct tight);\n"},
    {"piece", 2,
     "#define GAIN $small\n#pragma push_macro(\"GAIN\")\n#undef GAIN\n#define GAIN $digit\nsum += "
     "GAIN;\n"
     "#pragma pop_macro(\"GAIN\")\nsum += 20 * GAIN;\n#undef GAIN\n"},
    {"piece", 2,
     "{\n#pragma STDC FP_CONTRACT ON\nsum += $digit;\n}\n"
     "double tenth = $digit * 0.1;\nvolatile double rounded = tenth * tenth;\nsum += (tenth * "
     "tenth - rounded) * 1e18;\n"},

    {"helpers", 1,
     "#include <stddef.h>\n#define LESSER(a, b) ((a) < (b) ? (a) : (b))\n"
     "static unsigned digest(const void *start, size_t bytes)\n{\nunsigned hash = 0;\n"
     "for (size_t i = 0; i < bytes; i++) hash = hash * 31 + ((const unsigned char *)start)[i];\n"
     "return hash;\n}\n"
     "static void exchange(void *a, void *b, size_t bytes)\n{\n"
     "for (char *p = a, *q = b, kept; bytes--; p++, q++) kept = *p, *p = *q, *q = kept;\n}\n"
     "static double weighed(int k) { double w[3] = {10, 20, 30}; w[k % 3] += 1; return w[0] * "
     "w[2]; }\n"
     "static double twice(double v) { return 2 * v; }\n"
     "static double square(double v) { return v * v; }\n"
     "static const char *side(double v) { return v > 2 ? \"high\" : \"low\"; }\n"
     "int total = 7;\nstatic int turn;\nstatic int next(void) { return ++turn; }\n"
     "static double minus(double a, double b) { return a - b; }\n"},
    {"program", 1,
     "static double program$column(const G *x, int n)\n{\n"
     "typedef struct { $number first; $extra $integer key; $number row[4]; $number last; } item;\n"
     "double sum = 0;\n$piece\nreturn sum;\n}\n"},
    {0},
};

random_program make_random_meanings(uint64_t seed)
{
    writer state = {.state = seed,
                    .grammar = meaning_grammar,
                    .made = {.genes = 12, .is_exact = true}},
           *self = &state;
    self->made.gene_type = ANY_OF(self, fitcl_type, FITCL_F32, FITCL_F64, FITCL_I32);
    write_heading(&self->made);
    expand(self, "$helpers");
    for (size_t column = 0; column < MEANINGS_TOGETHER; column++) {
        bind_number(self, "column", column);
        expand(self, "$program");
    }
    SAY("void fitness(G *x, int n, double *score, const int *whole, const float *real)\n{\n");
    for (size_t column = 0; column < MEANINGS_TOGETHER; column++)
        SAY("score[%zu] = program%zu(x, n);\n", column, column);
    SAY("}\n");
    return self->made;
}

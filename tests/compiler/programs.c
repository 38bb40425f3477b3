#include "writing.h"

#include <stdio.h>

enum { GENES = 12, MOST_VARIABLES = 256, HELPERS = 3, INTEGER_TYPES = 9 };

static const char *const types[] = {"int",   "unsigned", "long",        "uint64_t",
                                    "short", "uint16_t", "signed char", "uint8_t",
                                    "bool",  "float",    "double"};

typedef struct variable {
    char name[16];
    size_t type;
    unsigned length;  /* of an array, or of what a pointer points into; 0 for a number */
    bool is_readonly; /* a loop's counter */
} variable;

typedef struct writer {
    uint64_t state;
    random_program made;
    variable variables[MOST_VARIABLES];
    size_t count;
    unsigned names, loops, switches, helpers;
    unsigned label; /* that a goto may jump to, or 0 */
    bool may_fault, in_entry;
} writer;

static void integer(writer *self, int depth);
static void real(writer *self, int depth);
static void statements(writer *self, unsigned count, int depth);

static void number(writer *self, bool is_real, int depth)
{
    (is_real ? real : integer)(self, depth);
}

static void condition(writer *self, int depth)
{
    unsigned kind = depth > 0 ? below(self, 8) : 0;
    SAY("(");
    if (kind == 5) {
        SAY("!");
        condition(self, depth - 1);
    } else if (kind >= 6) {
        condition(self, depth - 1);
        SAY(kind == 6 ? " && " : " || ");
        condition(self, depth - 1);
    } else if (kind == 4) {
        integer(self, depth - 1);
        SAY(" & %u", 1 + below(self, 3));
    } else {
        number(self, kind == 3, depth - 1);
        SAY(" %s ", ANY(self, "<", ">", "<=", ">=", "<", ">", "==", "!="));
        number(self, kind == 3, depth - 2);
    }
    SAY(")");
}

/* Most are inside for sure, in ways that a compiler can prove; some only just are, or are not. */
static void subscript(writer *self, unsigned length, int depth)
{
    unsigned kind = below(self, self->may_fault ? 14 : 12);
    if (kind < 3) {
        SAY("[%u]", below(self, length));
        return;
    }
    if (kind == 3) {
        SAY("[");
        condition(self, depth - 1);
        SAY(" ? %u : n %% %u]", below(self, length), length);
        return;
    }
    SAY(kind < 7    ? "[(unsigned)"
        : kind < 9  ? "[held((int)"
        : kind < 12 ? "[labs((long)"
                    : "[AT((int)");
    integer(self, depth - 1);
    if (kind < 7)
        SAY(" %% %u]", length);
    else if (kind < 9)
        SAY(", 0, %u)]", length - 1);
    else if (kind < 12)
        SAY(" %% %u)]", length);
    else if (kind == 12)
        SAY(" > 40 ? %u : 0, %u)]", length, length);
    else
        SAY(" == 7 ? -1 : %u, %u)]", length - 1, length);
}

static const variable *any_variable(writer *self, bool is_real, bool to_write)
{
    for (int tries = 0; tries < 30 && self->count; tries++) {
        /* The newest are the likeliest. */
        const variable *found =
            &self->variables[self->count - 1 - below(self, 1 + below(self, self->count))];
        if ((found->type >= INTEGER_TYPES) == is_real && !(to_write && found->is_readonly))
            return found;
    }
    return NULL;
}

static void place(writer *self, bool is_real, bool to_write, int depth)
{
    const variable *found = below(self, 6) ? any_variable(self, is_real, to_write) : NULL;
    if (found) {
        SAY("%s", found->name);
        if (found->length)
            subscript(self, found->length, depth);
        return;
    }
    unsigned kind = below(self, 5);
    SAY(kind < 2 ? "own->" : "pool");
    if (kind >= 2) {
        subscript(self, 3, depth);
        SAY(".");
    }
    SAY("%s", is_real
                  ? ANY(self, "weight", "at.x", "at.y")
                  : ANY(self, "count", "flags", "level", "mix.word", "mix.bytes[1]", "recent[2]"));
}

static void integer_leaf(writer *self, int depth)
{
    unsigned kind = below(self, 10);
    if (kind < 2) {
        SAY("%s", ANY(self, "0", "1", "2", "3", "(-1)", "7", "(-5)", "100", "255u", "65537",
                      "INT_MAX", "(-3L)", "'a'", "sizeof(item)"));
    } else if (kind < 5) {
        SAY(kind == 2 ? ANY(self, "whole", "primes") : "(int)x");
        subscript(self, kind == 2 ? PROGRAM_WHOLES : GENES, depth);
    } else {
        place(self, false, false, depth);
    }
}

static void integer(writer *self, int depth)
{
    unsigned kind = depth > 0 ? below(self, 16) : 0;
    if (kind < 4) {
        integer_leaf(self, depth);
        return;
    }
    SAY("(");
    if (kind < 11) {
        integer(self, depth - 1);
        const char *close = kind == 8 ? " & 15)" : kind == 9 ? " % 9 * 2 + 1)" : ")";
        SAY(" %s (", kind < 8    ? ANY(self, "+", "-", "*", "&", "|", "^", "+", "-")
                     : kind == 8 ? ANY(self, "<<", ">>")
                                 : ANY(self, "/", "%"));
        if (kind == 10)
            SAY("%u", 1 + below(self, 17));
        else
            integer(self, depth - 1);
        SAY("%s", close);
    } else if (kind == 11) {
        SAY(below(self, 2) ? "(%s)" : ANY(self, "-", "~", "!"), types[below(self, INTEGER_TYPES)]);
        integer(self, depth - 1);
    } else if (kind == 12) {
        SAY("truncated(");
        real(self, depth - 1);
        SAY(")");
    } else {
        condition(self, depth - 1);
        for (int arm = 0; kind > 13 && arm < 2; arm++) {
            SAY(arm ? " : " : " ? ");
            integer(self, depth - 1);
        }
    }
    SAY(")");
}

static void real(writer *self, int depth)
{
    unsigned kind = depth > 0 ? below(self, 14) : below(self, 4);
    SAY("(");
    if (kind == 0) {
        SAY("%s", ANY(self, "0.5", "1.0f", "0.1f", "-2.25", "3e2", "0.0", "1e-3f"));
    } else if (kind == 1) {
        bool is_gene = below(self, 3);
        SAY(is_gene ? "1.0f * x" : "real");
        subscript(self, is_gene ? GENES : PROGRAM_TABLE, depth);
    } else if (kind < 4) {
        place(self, true, false, depth);
    } else if (kind < 10) {
        real(self, depth - 1);
        SAY(" %s ", ANY(self, "+", "-", "*", "+", "*", "/"));
        number(self, below(self, 4), depth - 1);
    } else if (kind < 12) {
        SAY("%s(",
            self->made.is_exact
                ? ANY(self, "fabs", "sqrt", "sqrtf", "floor", "ceilf", "round", "-", "(float)")
                : ANY(self, "sin", "cosf", "exp", "logf", "tanh", "sqrt", "atan", "cbrtf"));
        real(self, depth - 1);
        SAY(")");
    } else {
        condition(self, depth - 1);
        SAY(" ? ");
        real(self, depth - 1);
        SAY(" : ");
        real(self, depth - 1);
    }
    SAY(")");
}

static variable *introduce(writer *self, variable added)
{
    snprintf(added.name, sizeof added.name, "v%u", ++self->names);
    variable *slot = &self->variables[fitcl_min(self->count, MOST_VARIABLES - 1)];
    *slot = added;
    return slot;
}

static void declare_array(writer *self, const variable *added)
{
    const char *type = types[added->type], *name = added->name;
    unsigned kind = below(self, 5), length = added->length;
    if (kind == 0) {
        SAY("%s *%s = calloc(%u, sizeof *%s);\n", type, name, length, name);
    } else if (kind == 1) {
        SAY("%s %s[n + %d];\nmemset(%s, 0, sizeof %s);\n", type, name, (int)length - GENES, name,
            name);
    } else {
        SAY("%s %s[%u] = {%u, [%u] = ", type, name, length, below(self, 2), length - 1);
        number(self, added->type >= INTEGER_TYPES, kind == 2 ? 2 : 0);
        SAY("};\n");
    }
}

static void declare(writer *self)
{
    size_t type = below(self, 2)   ? below(self, FITCL_COUNT_OF(types))
                  : below(self, 2) ? 0
                                   : INTEGER_TYPES + below(self, 2);
    const variable *first = below(self, 3) ? NULL : any_variable(self, type >= INTEGER_TYPES, true),
                   *second = first;
    for (size_t i = 0; first && i < self->count; i++)
        if (self->variables[i].type == first->type && !self->variables[i].is_readonly &&
            below(self, 2))
            second = &self->variables[i];
    if (first) {
        /* A pointer that a gene chooses. */
        variable *added = introduce(
            self,
            (variable){.type = first->type,
                       .length = (unsigned)fitcl_max(fitcl_min(first->length, second->length), 1)});
        SAY("%s *%s = ", types[added->type], added->name);
        condition(self, 2);
        SAY(" ? %s%s + %u : %s%s;\n", first->length ? "" : "&", first->name,
            first->length > added->length ? first->length - added->length : 0,
            second->length ? "" : "&", second->name);
    } else if (below(self, 3)) {
        SAY("%s %s = ", types[type], introduce(self, (variable){.type = type})->name);
        number(self, type >= INTEGER_TYPES, (int)below(self, 3));
        SAY(";\n");
    } else {
        declare_array(
            self, introduce(self, (variable){.type = type,
                                             .length = 2 + below(self, below(self, 2) ? 5 : 40)}));
    }
    self->count += self->count < MOST_VARIABLES - 1;
}

static void block(writer *self, int depth)
{
    size_t count = self->count;
    SAY("{\n");
    statements(self, 1 + below(self, 3), depth - 1);
    SAY("}\n");
    self->count = count;
}

static void loop(writer *self, int depth)
{
    size_t count = self->count;
    const variable counter = *introduce(
        self, (variable){.type = below(self, 4) ? 0 : below(self, 4), .is_readonly = true});
    const char *name = counter.name;
    unsigned kind = below(self, 6), passes = 1 + below(self, 11);
    SAY("{\n%s %s = ", types[counter.type], name);
    if (kind == 1 || kind == 2) {
        SAY("7 & ");
        integer(self, 1);
    } else {
        SAY("%u", kind == 3 ? passes : 0);
    }
    self->count += self->count < MOST_VARIABLES - 1;
    SAY(kind == 4                ? ";\ndo "
        : kind == 2 || kind == 3 ? ";\nfor (; %s > 0"
                                 : ";\nfor (; %s < %u",
        name, passes);
    if (kind == 3 || kind == 5) {
        SAY(" && ");
        condition(self, 2);
    }
    if (kind != 4)
        SAY(kind == 2 || kind == 3 ? "; %s--) " : "; %s += %u) ", name, 1 + (below(self, 4) == 0));
    self->loops++;
    block(self, depth);
    self->loops--;
    if (kind == 4)
        SAY("while (++%s < %u);\n", name, passes);
    if (below(self, 2))
        SAY("own->count += %s;\n", name);
    SAY("}\n");
    self->count = count;
}

static void choice(writer *self, int depth)
{
    SAY("switch (");
    integer(self, 2);
    SAY(" %% 6) {\n");
    self->switches++;
    for (unsigned value = 0, arms = 2 + below(self, 4), usual = below(self, arms + 1); value < arms;
         value++) {
        SAY(value == usual   ? "default: "
            : below(self, 4) ? "case %u: "
                             : "case %u: case -%u - 1: ",
            value, value);
        block(self, depth - 1);
        SAY(below(self, 4) ? "break;\n" : "");
    }
    self->switches--;
    SAY("}\n");
}

static void jump(writer *self)
{
    unsigned kind = below(self, 8);
    SAY("if ");
    condition(self, 2);
    if (kind < 3 && (self->loops || self->switches))
        SAY(" break;\n");
    else if (kind < 5 && self->loops)
        SAY(" continue;\n");
    else if (kind < 7 && self->label)
        SAY(" goto label%u;\n", self->label);
    else if (!self->in_entry)
        SAY(" return *own;\n");
    else
        SAY(below(self, 3) ? " own->count++;\n" : " if (own->count %% 4 == 1) return;\n");
}

static void call(writer *self)
{
    const variable *array = any_variable(self, below(self, 2), true);
    unsigned kind = below(self, 6);
    if (kind < 3 && self->helpers) {
        SAY("{\nitem got = helper%u(x, n, whole, real, %s, *own, ", below(self, self->helpers),
            ANY(self, "own", "&pool[1]", "pool + (own->count & 1)"));
        integer(self, 2);
        SAY(");\npool[%u] = got;\n}\n", below(self, 3));
    } else if (array && array->length > 2 && kind == 3 && !array->type) {
        SAY("qsort(%s, %u, sizeof(int), ascending);\n", array->name, array->length);
    } else if (array && array->length > 2) {
        bool up = below(self, 2);
        SAY("memmove(%s + %d, %s + %d, %u * sizeof *%s);\n", array->name, up, array->name, !up,
            array->length - 1, array->name);
    } else {
        SAY("{\nitem chosen = ");
        condition(self, 1);
        SAY(" ? *own : pool[0];\npool");
        subscript(self, 3, 1);
        SAY(" = chosen;\n}\n");
    }
}

static void assignment(writer *self)
{
    bool is_real = below(self, 5) < 2;
    if (self->in_entry && !below(self, 4)) {
        SAY("score[%u] += ", below(self, PROGRAM_COLUMNS));
    } else {
        place(self, is_real, true, 2);
        SAY(" %s ", is_real ? ANY(self, "=", "+=", "-=", "*=")
                            : ANY(self, "=", "=", "+=", "-=", "^=", "*=", "|="));
    }
    number(self, is_real, 1 + (int)below(self, 3));
    SAY(";\n");
}

static void statement(writer *self, int depth)
{
    unsigned kind = below(self, depth > 0 ? 20 : 11), outer = self->label;
    if (kind < 6) {
        assignment(self);
    } else if (kind < 8) {
        declare(self);
    } else if (kind < 10) {
        jump(self);
    } else if (kind == 10) {
        call(self);
    } else if (kind < 15) {
        for (unsigned arms = below(self, 4) ? 1 : 2 + below(self, 4); arms--;
             SAY(arms ? "else " : "")) {
            SAY("if ");
            condition(self, 2);
            block(self, arms ? depth - 1 : depth);
        }
        SAY(kind == 11 ? "else " : "");
        if (kind == 11)
            block(self, depth);
    } else if (kind < 18) {
        loop(self, depth);
    } else if (kind == 18) {
        choice(self, depth);
    } else {
        unsigned label = self->label = ++self->names;
        block(self, depth + 1);
        SAY("label%u:;\n", label);
        self->label = outer;
    }
}

static void statements(writer *self, unsigned count, int depth)
{
    while (count--)
        statement(self, depth);
}

static const char preamble[] =
    "typedef struct { int count; double weight; struct { float x, y; } at; unsigned flags : 5;\n"
    "    int level : 9; short recent[3]; union { uint32_t word; uint8_t bytes[4]; } mix; } item;\n"
    "static const short primes[] = {2, 3, 5, 7, 11, 13};\n"
    "static item pool[3];\n"
    "static int held(int v, int low, int high) { if (v < low) return low; return v > high ? high : "
    "v; }\n"
    "static int truncated(double v) { return fabs(v) < 1e6 ? (int)v : 3; }\n"
    "static int ascending(const void *a, const void *b)\n"
    "{ int p = *(const int *)a / 4, q = *(const int *)b / 4; return (p > q) - (p < q); }\n";

static void write_results(writer *self)
{
    for (size_t i = 0; i < self->count; i++) {
        const variable *each = &self->variables[i];
        if (each->length)
            SAY("for (int i = 0; i < %u; i++) score[%zu] += (i + 1.0) * %s[i];\n", each->length,
                i % (PROGRAM_COLUMNS - 2), each->name);
        else
            SAY("score[%zu] += %s;\n", i % (PROGRAM_COLUMNS - 2), each->name);
    }
    SAY("pool[2].count += own->count + own->level + own->mix.word;\n"
        "for (int i = 0; i < 3; i++) {\n"
        "score[%d] += pool[i].count + 3.0 * pool[i].flags + pool[i].level + pool[i].recent[2] + "
        "pool[i].mix.word;\n"
        "score[%d] += pool[i].weight + pool[i].at.x - pool[i].at.y;\n}\n}\n",
        PROGRAM_COLUMNS - 2, PROGRAM_COLUMNS - 1);
}

random_program make_random_program(uint64_t seed)
{
    writer state = {.state = seed, .made.genes = GENES}, *self = &state;
    self->made.gene_type =
        ANY_OF(self, fitcl_type, FITCL_F32, FITCL_F64, FITCL_I32, FITCL_I8, FITCL_I64, FITCL_I16);
    self->made.is_exact = below(self, 5) != 0;
    self->may_fault = self->made.is_exact && !below(self, 3);
    write_heading(&self->made);
    SAY("%s", preamble);
    for (unsigned count = below(self, HELPERS + 1); self->helpers < count; self->helpers++) {
        SAY("static item helper%u(const G *x, int n, const int *whole, const float *real, item "
            "*own, item given, int v%u)\n{\n",
            self->helpers, self->names + 1);
        self->count = 0;
        introduce(self, (variable){0});
        self->count = 1;
        statements(self, 2 + below(self, 3), 1);
        SAY("given.count ^= own->count;\nreturn given;\n}\n");
    }
    SAY("void fitness(G *x, int n, double *score, const int *whole, const float *real)\n{\n"
        "item first = {.count = (int)x[0], .at = {0.5f}}, *own = &first;\nmemset(pool, 0, sizeof "
        "pool);\n%s",
        below(self, 6) ? "" : "x[3] = x[4] / 2;\n");
    self->count = 0;
    self->in_entry = true;
    for (unsigned count = 3 + below(self, 4); count--;)
        declare(self);
    statements(self, 4 + below(self, 6), 3);
    write_results(self);
    return self->made;
}

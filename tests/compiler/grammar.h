/* Writing random C from a table of pieces. */
#ifndef TESTS_COMPILER_GRAMMAR_H
#define TESTS_COMPILER_GRAMMAR_H

#include "programs.h"

enum { MOST_BINDINGS = 32 };

/* One way to write a symbol. In `text`, $name stands for another symbol. */
typedef struct production {
    const char *symbol; /* NULL ends the table */
    unsigned weight;    /* among the productions of its symbol */
    const char *text;
} production;

extern const production loop_grammar[], meaning_grammar[];

/* A symbol that stands for one text until it is bound again. */
typedef struct binding {
    const char *symbol;
    char text[80];
} binding;

typedef struct writer {
    uint64_t state;
    const production *grammar;
    random_program made;
    binding bindings[MOST_BINDINGS];
    size_t binding_count;
    bool may_fault, has_long_lines;
} writer;

void bind_symbol(writer *self, const char *symbol, const char *text);
void bind_number(writer *self, const char *symbol, size_t number);
/* Binds the symbol to one of its productions. */
void settle(writer *self, const char *symbol);
/* Appends the text to the program, with its symbols replaced. */
void expand(writer *self, const char *text);

#endif

/* The pieces of C from which loops.c makes its programs. */
#ifndef TESTS_COMPILER_LOOP_GRAMMAR_H
#define TESTS_COMPILER_LOOP_GRAMMAR_H

#include <stddef.h>

/* One way to write a symbol. In `text`, $name stands for another symbol. */
typedef struct production {
    const char *symbol;
    unsigned weight; /* among the productions of its symbol */
    const char *text;
} production;

extern const production loop_grammar[];
extern const size_t loop_grammar_size;

#endif

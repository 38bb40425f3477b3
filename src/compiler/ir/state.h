/* What a setup has left: a program's globals and all that they point to, without any address. */
#ifndef FITCL_COMPILER_IR_STATE_H
#define FITCL_COMPILER_IR_STATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum block_kind {
    BLOCK_VARIABLE,  /* at file scope, or static in a function */
    BLOCK_UNNAMED,   /* allocated, or a literal */
    BLOCK_FUNCTION,  /* has no bytes */
    BLOCK_UNREACHED, /* the same: stands for freed memory, a stack, a FILE and the like */
} block_kind;

/* One that is not null. Its own bytes in the block's content are zeros. */
typedef struct state_pointer {
    uint32_t offset;       /* in the block that holds it; a multiple of 8 */
    uint32_t target;       /* the number of a block */
    int32_t target_offset; /* negative for an array that counts from 1, as in `malloc(size) - 1` */
    /* The width of the widest number or pointer in the type that it is declared to point to. It is
     * 1 for void, and 0 where the type is incomplete or not known. */
    uint16_t step;
    uint16_t is_guess; /* it lies in a union, or in a seeming array that may be a larger struct */
} state_pointer;

/* The unit of a variable that is not static. Several files may define it, as weak or common. */
enum { EVERY_UNIT = 1 << 20 };

typedef struct state_block {
    block_kind kind;
    const char *name;     /* for an unnamed one, that of the pointer which leads to its family */
    const char *function; /* in which a static variable is declared; or NULL */
    unsigned unit;        /* the number of the file that defines it, from 0; or EVERY_UNIT */
    unsigned line;        /* of a static variable in a function */
    /* Unnamed blocks that play one part, such as the rows of a table or the nodes of a list, stand
     * in a row and have the number of the first of them here. Any other has its own. */
    uint32_t family;
    uint32_t bytes, element_bytes; /* the second is 1 where the type is not known */
    const unsigned char *content;
    const state_pointer *pointers; /* by their offsets */
    size_t pointer_count;
} state_block;

/* Variables come first, and then functions. */
typedef struct program_state {
    const state_block *blocks;
    size_t block_count;
} program_state;

#endif

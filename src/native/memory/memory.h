/* The memory that a setup has left, cut into pieces, and the pointers among them. */
#ifndef FITCL_NATIVE_MEMORY_MEMORY_H
#define FITCL_NATIVE_MEMORY_MEMORY_H

#include "native/guest/protocol.h"
#include "native/memory/families.h"
#include "native/symbols.h"

/* A variable, a function, a literal or an allocation. */
typedef struct piece {
    uint64_t address;
    uint32_t bytes;
    uint32_t first_word; /* among the words of all pieces */
    const unsigned char *content;
    const native_symbol *symbol; /* NULL for an allocation */

    /* The walk sets these. */
    const native_type *type;    /* of its elements, by the first pointer that tells */
    const native_type *holder;  /* the first type with pointers that it is viewed as */
    bool is_mixed, is_extended; /* it is viewed as another too; and taken for an array of one */
    uint32_t family;            /* 0 until it is reached */
} piece;

typedef struct address_range {
    uint64_t start, end;
} address_range;

/* Starts as zeros. It points into the answer and the symbols. */
typedef struct setup_memory {
    fitcl_arena arena;
    piece *pieces; /* by their addresses */
    size_t count, word_count;
    address_range *mappings; /* of the whole process, in order */
    size_t mapping_count;
} setup_memory;

fitcl_status fitcl_read_pieces(setup_memory *self, const memory_file *answer,
                               const symbol_table *symbols, fitcl_error *error);
/* The piece that an address is in, or just behind. NULL if there is none. */
piece *fitcl_piece_at(const setup_memory *self, uint64_t address);
bool fitcl_is_mapped(const setup_memory *self, uint64_t address);

static inline block_kind fitcl_piece_kind(const piece *self)
{
    return self->symbol ? self->symbol->kind : BLOCK_UNNAMED;
}

/* `target` is the number of a piece, or NO_PIECE. */
enum { NO_PIECE = INT32_MAX };
typedef struct found_pointer {
    uint32_t holder;
    state_pointer pointer;
} found_pointer;

/* Starts as zeros. The texts are arrays that grow. */
typedef struct walk_result {
    fitcl_text reached;  /* the numbers of pieces as uint32_t, in the order of reaching them */
    fitcl_text pointers; /* found_pointer */
    family_table families;
} walk_result;

/* walk.c: follows all pointers from the variables. False when memory runs out. */
bool fitcl_walk(setup_memory *memory, symbol_table *symbols, walk_result *result);

#endif

/*
 * What a pass keeps for each instruction, variable or object, of which the program knows nothing:
 *
 *     mark_table is_seen = NEW_TABLE(code);
 *     NOTE(is_seen, at) = true;
 *
 * A note starts as zeros, also for what the pass has just made, and never moves. A table is a
 * handle that may be copied. It lasts until the program is numbered again.
 */
#ifndef FITCL_COMPILER_IR_SIDE_TABLE_H
#define FITCL_COMPILER_IR_SIDE_TABLE_H

#include "compiler/ir/workspace.h"

enum { PAGE_NOTES = 128 };

typedef struct side_table {
    workspace *space;
    char **pages; /* each is NULL until it is used */
    size_t page_count;
} side_table;

/* clang-format off */
#define SIDE_TABLE(T) union { side_table *table; __typeof__(T) *note; /* for its type */ }
#define NEW_TABLE(code) {fitcl_new_side_table((code)->space)}
/* clang-format on */
#define NOTE(of, key)                                                                              \
    (*(__typeof__((of).note))fitcl_note((of).table, (key)->id, sizeof(__typeof__(*(of).note))))

typedef SIDE_TABLE(bool) mark_table;
typedef SIDE_TABLE(struct instruction *) link_table;

side_table *fitcl_new_side_table(workspace *space);
void fitcl_add_page(side_table *table, size_t page, size_t note_bytes);

static inline void *fitcl_note(side_table *table, unsigned id, size_t note_bytes)
{
    size_t page = id / PAGE_NOTES;
    if (page >= table->page_count || !table->pages[page])
        fitcl_add_page(table, page, note_bytes);
    return table->pages[page] + id % PAGE_NOTES * note_bytes;
}

#endif

/*
 * A fitness function as one tree of instructions, with every call inlined.
 *
 * An instruction with a type is a value. It never changes, and is visible from there to the end of
 * its list. What does change is a variable, or an element of an object. Control flow is IF, BLOCK,
 * LOOP and EXIT. A pointer is two int32 values: an address, which names an object, and an index.
 */
#ifndef FITCL_COMPILER_IR_IR_H
#define FITCL_COMPILER_IR_IR_H

#include "base/text.h"
#include "compiler/ir/instruction.h"
#include "compiler/ir/side_table.h"

typedef struct program {
    workspace *space;
    instruction_list body;
    variable *variables;
    object *objects;
    object **state_objects; /* by the block of a setup's state; NULL without one */
    size_t state_blocks;
    unsigned variable_count, last_address;
    unsigned last_id, last_object_id;
    size_t instruction_count; /* ever made */
    fitcl_type gene_type;     /* as stored */
    fitcl_type declared_gene; /* as the object in HOME_GENOME holds it */
    size_t genes;
    size_t rows;       /* for which term() is called; 1 for other functions */
    size_t part_bulk;  /* of the parts into which long code is cut */
    size_t threads;    /* in a group, once a pass has made use of that */
    bool is_unchecked; /* guards are dropped */
    bool has_seals;

    /* Where the next instruction goes: in front of `before`, or with NULL at the end of `into`. */
    instruction_list *into;
    instruction *before;
    const source_place *place;
    const source_place *omitted_output; /* the first to standard error that no fault quotes */
} program;

/* Of constructs. OpenCL compilers stop at 256 brackets. */
enum { DEEPEST_NESTING = 240 };

/* The object of a setup's state that has this address; or NULL. */
static inline object *fitcl_state_object(const program *code, int64_t address)
{
    uint64_t block = (uint64_t)address - FIRST_STATE_ADDRESS;
    return block < code->state_blocks ? code->state_objects[block] : NULL;
}

/* tree.c: moving through the tree, and changing its shape. */

/* The next in the order of the text; NULL at the end. `past` skips what `at` contains. */
instruction *fitcl_following(const instruction *at);
instruction *fitcl_past(const instruction *at);
#define FOR_EACH_INSTRUCTION(at, code)                                                             \
    for (instruction * (at) = (code)->body.first; (at); (at) = fitcl_following(at))
/* All that `construct` contains, while the positions hold. */
#define FOR_EACH_WITHIN(at, construct)                                                             \
    for (instruction * (at) = fitcl_following(construct);                                          \
         (at) && (at)->position <= (construct)->end; (at) = fitcl_following(at))
/* Whether `at` lies in `list`, at any depth. */
bool fitcl_contains(const instruction_list *list, const instruction *at);

/* An unlinked instruction still leads to the ones that were behind it. */
void fitcl_unlink(instruction *at);
/* `before` is in `list`, or NULL for its end. */
void fitcl_link(instruction *at, instruction_list *list, instruction *before);
/* Moves `first` and the instructions behind it, up to `stop`, which may be NULL. */
void fitcl_move(instruction *first, const instruction *stop, instruction_list *list,
                instruction *before);
/* Gives it another operation, and forgets the facts of the old one. */
void fitcl_turn_into(instruction *at, operation op);
/* Makes `at` another name for `value`. */
void fitcl_replace(instruction *at, instruction *value);
/* Sets ids, positions and depths, and links the writes of each variable and object. That ends all
 * side tables and whatever else is borrowed. */
void fitcl_number(program *code);
/* The innermost loop around `at`; NULL if there is none. */
instruction *fitcl_loop_around(const instruction *at);
/* The outermost loop around `at` that does not reach back to `position`; NULL if there is none. */
instruction *fitcl_loop_since(const instruction *at, unsigned position);

/* verify.c: stops where a pass has left a numbered program that breaks the rules above. */
void fitcl_verify(const program *code, const char *pass);

/* show.c: appends a numbered program. */
void fitcl_show_program(const program *code, fitcl_text *text);

#endif

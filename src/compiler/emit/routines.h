/* A long program is printed as routines: functions that are not inlined. */
#ifndef FITCL_COMPILER_EMIT_ROUTINES_H
#define FITCL_COMPILER_EMIT_ROUTINES_H

#include "compiler/ir/ir.h"

/* One of a value, a variable and the array of `type` in an object. */
typedef struct argument {
    instruction *value;
    variable *variable;
    object *array;
    fitcl_type type;
    bool is_written; /* a variable that the routine sets */
} argument;

typedef struct argument_list {
    argument *items;
    size_t count, room;
} argument_list;

/* It has the code of one of its sealed blocks, and that block's names. */
typedef struct routine {
    struct routine *next; /* which it does not call */
    const instruction *block;
    argument_list parameters, locals;
    bool may_fail;
} routine;

/* The `notes` of each sealed block. */
typedef struct routine_call {
    const routine *callee;
    argument_list arguments;
} routine_call;

/* parts.c: returns whether there is any sealed block. */
bool fitcl_cut_parts(program *code);
/* routines.c: marks the variables and objects that belong to a routine. No pass may follow. */
const routine *fitcl_find_routines(program *code, bool in_lanes);

#endif

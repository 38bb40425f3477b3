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

typedef struct routine_call {
    const routine *callee; /* NULL for a block that is printed in its place */
    argument_list arguments;
} routine_call;

typedef struct routine_set {
    routine *first;
    SIDE_TABLE(routine_call) calls;        /* by sealed block */
    mark_table owns_variable, owns_object; /* some routine declares it */
} routine_set;

/* parts.c: returns whether there is any sealed block. */
bool fitcl_cut_parts(program *code);
/* routines.c: no pass may follow. */
const routine_set *fitcl_find_routines(program *code, bool in_lanes);

#endif

/* The passes that turn pointers and bytes into named arrays and variables. */
#ifndef FITCL_COMPILER_MEMORY_MEMORY_H
#define FITCL_COMPILER_MEMORY_MEMORY_H

#include "compiler/passes/passes.h"

/* These four return whether they changed something that may let another pass do more. */
bool fitcl_split_objects(program *code);
bool fitcl_check_unseen_writes(program *code);
bool fitcl_settle(program *code);
bool fitcl_partition_objects(program *code);
void fitcl_resolve_pointers(program *code);
void fitcl_check_views(program *code);
void fitcl_lay_out_memory(program *code);

#endif

/* The variables, literals and functions of the native build. */
#ifndef FITCL_NATIVE_SYMBOLS_H
#define FITCL_NATIVE_SYMBOLS_H

#include "base/text.h"
#include "compiler/ir/state.h"
#include "native/process.h"
#include "native/types.h"

typedef struct native_symbol {
    block_kind kind;
    const char *name, *function;
    unsigned unit, line;
    uint64_t place, bytes; /* from the start of the library, or of its thread-local variables */
    bool is_thread_local, is_writable, has_size, takes_arguments;
    Dwarf_Die entry;         /* of a function */
    const native_type *type; /* of a variable */
} native_symbol;

/* Starts as zeros. Its names point into the library. */
typedef struct symbol_table {
    Elf *file;
    Dwarf *debugging;
    type_table types;
    fitcl_text storage;
    native_symbol *items; /* by their places; none overlaps another */
    size_t count;
    const char **imports; /* the functions of other libraries whose addresses are taken */
    size_t import_count;
} symbol_table;

/* Also lets the library load if it holds the address of something that nothing defines. */
fitcl_status fitcl_symbols_read(symbol_table *self, const memory_file *library, fitcl_error *error);
/* The external function of that name, or else the one static one. `role` is for the message. */
const native_symbol *fitcl_symbols_function(const symbol_table *self, const char *name,
                                            const char *role, fitcl_error *error);
void fitcl_symbols_free(symbol_table *self);

#endif

/* What needs the system's C compiler: running a setup, and scoring with the native build. */
#ifndef FITCL_NATIVE_NATIVE_H
#define FITCL_NATIVE_NATIVE_H

#include "base/arena.h"
#include "base/error.h"
#include "compiler/interface.h"

/* Bytes from malloc, which mean the same in any process. */
typedef struct packed_state {
    void *bytes;
    size_t size;
} packed_state;

/* setup.c */
fitcl_status fitcl_run_setup(const compile_request *request, const function_interface *interface,
                             const char *setup, const fitcl_logger *logger, packed_state *state,
                             fitcl_error *error);

/* packing.c: false when memory runs out. The blocks' content may still hold addresses. */
bool fitcl_state_pack(const program_state *state, packed_state *packed);
/* Checks the bytes. `state` points into them and into the arena, and `hash` stands for it. */
fitcl_status fitcl_state_unpack(packed_state packed, fitcl_arena *arena, program_state *state,
                                uint64_t *hash, fitcl_error *error);

#endif

/* The caller's tables, checked and in the types that the function's parameters have. */
#ifndef FITCL_FUNCTION_DATA_SETS_H
#define FITCL_FUNCTION_DATA_SETS_H

#include "base/arena.h"
#include "compiler/interface.h"

/* Fills `sets`, of MOST_DATA_SETS, with the names in `arena`. A type may still be the default.
 * Structs become bytes, which `has_structs` notes for each set. */
fitcl_status fitcl_data_sets_read(fitcl_data_set *sets, bool *has_structs, fitcl_data_sets given,
                                  fitcl_arena *arena, fitcl_error *error);

/* Copies the values that a later compilation may read into `arena`, and forgets the others. */
fitcl_status fitcl_data_sets_keep(fitcl_data_set *sets, const function_interface *interface,
                                  fitcl_arena *arena, fitcl_error *error);

/* Points each set at values of its parameter's type. Converted ones live in `arena`. */
fitcl_status fitcl_data_sets_convert(fitcl_data_set *sets, const bool *has_structs,
                                     const function_interface *interface, fitcl_arena *arena,
                                     fitcl_error *error);

#endif

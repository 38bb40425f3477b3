/* PoCL's own cache. It shows no device without one, and aborts on a full disk or a cut file. */
#ifndef FITCL_RUNTIME_CACHE_POCL_H
#define FITCL_RUNTIME_CACHE_POCL_H

#include <fitcl/base.h>

/* Fails, naming the folder, if PoCL could not write there. */
fitcl_status fitcl_pocl_cache_check(fitcl_error *error);
/* If it could not, and the user has named no folder, sets POCL_CACHE_DIR to a temporary one. */
void fitcl_pocl_cache_provide(void);
/* Removes files that were cut short: of the program with that binary, or for NULL of any program.
 */
void fitcl_pocl_cache_mend(const void *binary, size_t bytes);

#endif

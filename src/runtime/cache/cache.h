/* Checksummed entries under $XDG_CACHE_HOME/fitcl. Any trouble with one is just a miss. */
#ifndef FITCL_RUNTIME_CACHE_H
#define FITCL_RUNTIME_CACHE_H

#include "base/text.h"

#include <fitcl/device.h>

typedef struct fitcl_cache_key {
    uint64_t low, high;
} fitcl_cache_key;

/* A key that starts with the device, its driver, the kernel variant and the library's version. */
fitcl_cache_key fitcl_cache_key_for(const fitcl_device_info *device);
void fitcl_cache_key_add(fitcl_cache_key *key, const void *bytes, size_t size);
/* Accepts NULL. */
void fitcl_cache_key_add_string(fitcl_cache_key *key, const char *string);

/* False under FITCL_CACHE=off, or without a home folder. */
bool fitcl_cache_enabled(void);
/* `kind` is the file's extension. On a hit `payload`, empty before, holds the entry. */
bool fitcl_cache_load(fitcl_cache_key key, const char *kind, fitcl_text *payload);
bool fitcl_cache_store(fitcl_cache_key key, const char *kind, const void *payload, size_t size);

#endif

#include "runtime/cache/cache.h"

#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    LARGEST_CACHE = 256 << 20,
    LARGEST_ENTRY = LARGEST_CACHE / 2,
    KEY_DIGITS = 32,
    DRAFT_SECONDS = 60, /* no live process takes this long to write one */
    USE_SECONDS = 3600, /* an entry's time says when it was used, to within this */
};

void fitcl_cache_key_add(fitcl_cache_key *key, const void *bytes, size_t size)
{
    /* Hashing the hash of each part keeps "ab" + "c" apart from "a" + "bc". */
    XXH128_hash_t part = XXH3_128bits(bytes, size);
    const uint64_t joined[] = {key->low, key->high, part.low64, part.high64};
    XXH128_hash_t whole = XXH3_128bits(joined, sizeof joined);
    *key = (fitcl_cache_key){whole.low64, whole.high64};
}

void fitcl_cache_key_add_string(fitcl_cache_key *key, const char *string)
{
    fitcl_cache_key_add(key, string ? string : "", string ? strlen(string) : 0);
}

fitcl_cache_key fitcl_cache_key_for(const fitcl_device_info *device)
{
    const char *parts[] = {FITCL_VERSION,
                           device->platform,
                           device->vendor,
                           device->name,
                           device->version,
                           device->driver,
                           device->gpu_variant ? "gpu" : "cpu"};
    fitcl_cache_key key = {0, 0};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        fitcl_cache_key_add_string(&key, parts[i]);
    return key;
}

/* The XDG specification has a relative XDG_CACHE_HOME ignored. */
static bool find_folder(char path[PATH_MAX])
{
    const char *setting = getenv("FITCL_CACHE"), *xdg = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (setting && (strcmp(setting, "off") == 0 || strcmp(setting, "0") == 0))
        return false;
    int length = 0;
    if (xdg && xdg[0] == '/')
        length = snprintf(path, PATH_MAX, "%s/fitcl", xdg);
    else if (home && home[0] == '/')
        length = snprintf(path, PATH_MAX, "%s/.cache/fitcl", home);
    return length > 0 && length < PATH_MAX - 128; /* room for an entry's name */
}

bool fitcl_cache_enabled(void)
{
    char path[PATH_MAX];
    return find_folder(path);
}

static bool find_entry(fitcl_cache_key key, const char *kind, char path[PATH_MAX])
{
    if (!find_folder(path))
        return false;
    size_t length = strlen(path);
    snprintf(path + length, PATH_MAX - length, "/%016" PRIx64 "%016" PRIx64 ".%.32s", key.high,
             key.low, kind);
    return true;
}

/* An entry is its payload followed by this, so a file under the wrong name fails as well. */
static fitcl_cache_key checksum(fitcl_cache_key key, const void *payload, size_t size)
{
    fitcl_cache_key_add(&key, payload, size);
    return key;
}

bool fitcl_cache_load(fitcl_cache_key key, const char *kind, fitcl_text *payload)
{
    char path[PATH_MAX];
    struct stat entry;
    if (!find_entry(key, kind, path) || stat(path, &entry) || !S_ISREG(entry.st_mode))
        return false;
    if (!fitcl_file_read(path, LARGEST_ENTRY, payload, NULL) && payload->length >= sizeof key) {
        payload->length -= sizeof key;
        fitcl_cache_key expected = checksum(key, payload->data, payload->length);
        if (memcmp(&expected, payload->data + payload->length, sizeof expected) == 0) {
            payload->data[payload->length] = '\0';
            if (time(NULL) - entry.st_mtime > USE_SECONDS)
                utimensat(AT_FDCWD, path, NULL, 0);
            return true;
        }
    }
    fitcl_text_free(payload);
    return false;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static bool write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written <= 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

typedef struct cached_file {
    time_t used;
    off_t bytes;
    char name[KEY_DIGITS + 48];
} cached_file;

static int newest_first(const void *a, const void *b)
{
    const cached_file *left = a, *right = b;
    return (left->used < right->used) - (left->used > right->used);
}

/* Removes the drafts of killed processes, and beyond the limit what was used longest ago. */
static void tidy(void)
{
    char path[PATH_MAX];
    DIR *folder = find_folder(path) ? opendir(path) : NULL;
    if (!folder)
        return;
    fitcl_text list = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        struct stat status;
        if (strspn(name, "0123456789abcdef") != KEY_DIGITS || name[KEY_DIGITS] != '.' ||
            fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        cached_file file = {status.st_mtime, status.st_size, ""};
        fitcl_copy_string(file.name, sizeof file.name, name);
        if (!strchr(name + KEY_DIGITS + 1, '.'))
            fitcl_text_append(&list, (const char *)&file, sizeof file);
        else if (time(NULL) - status.st_mtime > DRAFT_SECONDS)
            unlinkat(dirfd(folder), name, 0);
    }
    cached_file *files = (cached_file *)list.data;
    size_t count = list.length / sizeof *files;
    if (count)
        qsort(files, count, sizeof *files, newest_first);
    off_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if ((kept += files[i].bytes) > LARGEST_CACHE)
            unlinkat(dirfd(folder), files[i].name, 0);
    fitcl_text_free(&list);
    closedir(folder);
}

bool fitcl_cache_store(fitcl_cache_key key, const char *kind, const void *payload, size_t size)
{
    char path[PATH_MAX], draft[PATH_MAX + 8];
    if (size > LARGEST_ENTRY - sizeof key || !find_entry(key, kind, path))
        return false;
    make_parents(path);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return false;
    fitcl_cache_key sum = checksum(key, payload, size);
    bool written = write_all(file, payload, size) && write_all(file, &sum, sizeof sum);
    bool stored = close(file) == 0 && written && rename(draft, path) == 0;
    if (stored)
        tidy();
    else
        unlink(draft);
    return stored;
}

#include "runtime/cache/pocl.h"

#include "base/error.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    LEAST_FREE_BYTES = 4 << 20, /* a build's temporary files */
    MOST_MENDED_ENTRIES = 2000, /* keeps the search far shorter than the build that follows */
    HASH_LETTERS = 38,
};

static void find_folder(char path[PATH_MAX])
{
    const char *own = getenv("POCL_CACHE_DIR"), *xdg = getenv("XDG_CACHE_HOME"),
               *home = getenv("HOME");
    if (own && *own)
        snprintf(path, PATH_MAX, "%s", own);
    else if (xdg && *xdg)
        snprintf(path, PATH_MAX, "%s/pocl/kcache", xdg);
    else if (home)
        snprintf(path, PATH_MAX, "%s/.cache/pocl/kcache", home);
    else
        snprintf(path, PATH_MAX, "/tmp/pocl/kcache");
}

/* Judges the nearest folder that exists, in which PoCL would make the others. Returns an errno. */
static int obstacle_to(const char *path)
{
    char nearest[PATH_MAX + 2];
    snprintf(nearest, sizeof nearest, "%s%s", *path == '/' ? "/" : "./", path);
    while (access(nearest, W_OK | X_OK)) {
        char *slash = strrchr(nearest + 1, '/');
        if (errno != ENOENT || !slash)
            return errno;
        *slash = '\0';
    }
    struct statvfs disk;
    return !statvfs(nearest, &disk) && disk.f_blocks &&
                   disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES
               ? ENOSPC
               : 0;
}

fitcl_status fitcl_pocl_cache_check(fitcl_error *error)
{
    char path[PATH_MAX];
    find_folder(path);
    int obstacle = obstacle_to(path);
    return obstacle ? fitcl_fail(error, FITCL_ERROR_FILE,
                                 "PoCL cannot write to its cache folder %s: %s. Mend that, or set "
                                 "POCL_CACHE_DIR to another folder",
                                 path, strerror(obstacle))
                    : FITCL_OK;
}

void fitcl_pocl_cache_provide(void)
{
    if (getenv("POCL_CACHE_DIR") || !fitcl_pocl_cache_check(NULL))
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/fitcl-pocl-%u", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp",
             (unsigned)geteuid());
    mkdir(path, 0700);
    /* PoCL runs the code that it finds there, so nobody else may be able to put any. */
    struct stat folder;
    if (!lstat(path, &folder) && S_ISDIR(folder.st_mode) && folder.st_uid == geteuid() &&
        !(folder.st_mode & (S_IWGRP | S_IWOTH)))
        setenv("POCL_CACHE_DIR", path, true);
}

/* A shared object ends with its section headers. */
static bool is_whole_library(int file, off_t size)
{
    Elf64_Ehdr header;
    return pread(file, &header, sizeof header, 0) == sizeof header &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize <= (uint64_t)size;
}

/* Bitcode is a magic word, and blocks that state their length: at least a name, a module, strings.
 */
static bool is_whole_bitcode(int file, off_t size)
{
    uint32_t words[2];
    off_t at = sizeof *words;
    int blocks = 0;
    for (; pread(file, words, sizeof words, at) == sizeof words && words[0]; blocks++)
        at += (off_t)(sizeof words + words[1] * sizeof *words);
    return blocks >= 3 && at <= size;
}

static void mend_file(const FTSENT *entry)
{
    const char *ending = strrchr(entry->fts_name, '.');
    bool is_bitcode = strcmp(entry->fts_name, "program.bc") == 0;
    /* Files directly in the folder are those of builds under way. */
    if (!is_bitcode && !(ending && strcmp(ending, ".so") == 0 && entry->fts_level > 1))
        return;
    int file = open(entry->fts_path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat status;
    if (file < 0)
        return;
    if (!fstat(file, &status) &&
        !(is_bitcode ? is_whole_bitcode : is_whole_library)(file, status.st_size))
        unlink(entry->fts_path);
    close(file);
}

/* A binary starts with a header that has the name of the program's folder, as "AB/CDEF...". */
static const char *find_hash(const char *binary, size_t bytes)
{
    for (size_t at = 2; at < 64 && at + HASH_LETTERS + 2 < bytes; at++)
        if (binary[at] == '/' && memchr(binary + at, '\0', HASH_LETTERS + 2) &&
            strspn(binary + at + 1, "ABCDEFGHIJKLMNOP") >= HASH_LETTERS - 1 &&
            strspn(binary + at - 2, "ABCDEFGHIJKLMNOP") == 2)
            return binary + at - 2;
    return NULL;
}

void fitcl_pocl_cache_mend(const void *binary, size_t bytes)
{
    static atomic_flag has_searched_all = ATOMIC_FLAG_INIT;
    const char *hash = binary ? find_hash(binary, bytes) : "";
    if (!hash || (!binary && atomic_flag_test_and_set(&has_searched_all)))
        return;
    char folder[PATH_MAX], path[PATH_MAX + 64];
    find_folder(folder);
    snprintf(path, sizeof path, "%s/%.*s", folder, HASH_LETTERS + 3, hash);
    FTS *walk = fts_open((char *const[]){path, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    FTSENT *entry;
    for (int seen = 0; walk && seen < MOST_MENDED_ENTRIES && (entry = fts_read(walk)); seen++) {
        /* POCL_CACHE_DIR may name a folder that holds other things too. */
        if (!binary && entry->fts_level == 1 &&
            (entry->fts_namelen != 2 || strspn(entry->fts_name, "ABCDEFGHIJKLMNOP") != 2))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F || entry->fts_info == FTS_NSOK)
            mend_file(entry);
    }
    if (walk)
        fts_close(walk);
}

#include "support.h"

#include "base/arena.h"
#include "base/file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static fitcl_arena kept;

static const char *join(const char *folder, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fitcl_arena_string(&kept, path);
}

static const char *setting(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value ? value : fallback;
}

const char *test_source_path(const char *name)
{
    return join(setting("FITCL_SOURCE", "."), name);
}

const char *test_build_path(const char *name)
{
    return join(setting("FITCL_BUILD", "build"), name);
}

const char *test_data(const char *name)
{
    const char *path = join(setting("FITCL_DATA", test_source_path("../shared/data")), name);
    return access(path, R_OK) == 0 ? path : NULL;
}

const char *test_temporary(const char *name)
{
    static const char *folder;
    if (!folder) {
        char pattern[4096];
        snprintf(pattern, sizeof pattern, "%s/XXXXXX", setting("FITCL_TEST_FOLDER", "."));
        ck_assert_ptr_nonnull(mkdtemp(pattern));
        folder = fitcl_arena_string(&kept, pattern);
    }
    return join(folder, name);
}

const char *test_write(const char *name, const void *bytes, size_t size)
{
    const char *path = test_temporary(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *test_write_text(const char *name, const char *text)
{
    return test_write(name, text, strlen(text));
}

const char *test_read(const char *path, size_t *size)
{
    fitcl_text text = {0};
    fitcl_error error;
    assert_ok(!fitcl_file_read(path, SIZE_MAX, &text, &error), error);
    const char *bytes = fitcl_arena_copy(&kept, text.data, text.length + 1);
    if (size)
        *size = text.length;
    fitcl_text_free(&text);
    return bytes;
}

void *test_poisoned(size_t count, size_t size)
{
    size_t bytes = count * size;
    void *memory = malloc(bytes ? bytes : 1);
    if (!memory)
        abort();
    return memset(memory, 0xa5, bytes);
}

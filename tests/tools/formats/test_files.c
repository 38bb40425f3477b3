#include "support.h"

#include "base/checked.h"
#include "formats/input.h"
#include "formats/output.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *expected; /* the text, or after "!" a part of the error */
} encodings[] = {
    {BYTES(""), ""},
    {BYTES("1"), "1"},
    {BYTES("\xef\xbb\xbfx\r\ny\rz\r\r\n\x1a"), "x\ny\nz\n"},
    {BYTES("\xff\xfex\0\r\0\n\0\xe9\0"), "x\n\xc3\xa9"},
    {BYTES("\xfe\xff\0x\xd8\x3d\xde\x00"), "x\xf0\x9f\x98\x80"},
    {BYTES("x\0y\0"), "!iconv -f UTF-16LE"},
    {BYTES("\0x\0y"), "!without a byte-order mark"},
    {BYTES("\xff\xfex\0\x3d\xd8"), "!UTF-16 that is damaged"},
    {BYTES("\xff\xfe"), ""},
    {BYTES("\xff\xfe\0\0x\0\0\0"), "x"},
    {BYTES("\0\0\xfe\xff\0\0\0x"), "x"},
    {BYTES("\xe2\x88\x92x\xc2\xa0y \xe2\x82\xac \xe9"), "-x y \xe2\x82\xac \xe9"},
    {BYTES("\xff\xfex\0y"), "!UTF-16 that is damaged or cut short"},
    {BYTES("abc\0def"), "!zero byte"},
    {BYTES("PK\x03\x04\x14\0"), "!.xlsx"},
    {BYTES("\x1f\x8b\x08"), "!cut short"},
};

START_TEST(text_is_decoded_as_editors_save_it)
{
    const char *expected = encodings[_i].expected;
    input_file file;
    fitcl_error error;
    fitcl_status status =
        input_read_text(&file, test_write("text", encodings[_i].bytes, encodings[_i].size), &error);
    if (expected[0] == '!') {
        ck_assert_int_eq(status, FITCL_ERROR_FILE);
        assert_contains(error.message, expected + 1);
    } else {
        assert_ok(!status, error);
        ck_assert_str_eq(file.bytes, expected);
        ck_assert_uint_eq(file.size, strlen(expected));
    }
    input_free(&file);
}
END_TEST

static void append_gzip(const char *path, const void *bytes, size_t size)
{
    gzFile file = gzopen(path, "ab");
    ck_assert_int_eq(gzwrite(file, bytes, (unsigned)size), (int)size);
    ck_assert_int_eq(gzclose(file), Z_OK);
}

static void assert_refused(const char *path, fitcl_status status, const char *cause)
{
    input_file file;
    fitcl_error error;
    ck_assert_int_eq(input_read(&file, path, &error), status);
    assert_contains(error.message, cause);
    input_free(&file);
}

START_TEST(gzip_is_unpacked_and_checked)
{
    const char *path = test_temporary("joined");
    append_gzip(path, BYTES("one\r\n"));
    append_gzip(path, BYTES("two"));
    input_file file;
    fitcl_error error;
    assert_ok(!input_read_text(&file, path, &error), error);
    ck_assert_str_eq(file.bytes, "one\ntwo");
    input_free(&file);

    size_t size;
    const char *packed = test_read(path, &size);
    char changed[128] = {0};
    memcpy(changed, packed, size);
    assert_refused(test_write("short", packed, size - 1), FITCL_ERROR_FILE, "cut short");
    changed[size - 5] ^= 1;
    assert_refused(test_write("checksum", changed, size), FITCL_ERROR_FILE, "damaged gzip");
}
END_TEST

static char noted[4200];

static void keep_note(const char *message, void *user)
{
    (void)user;
    snprintf(noted, sizeof noted, "%s", message);
}

START_TEST(gzip_is_refused_wherever_it_is_cut_and_junk_is_noted)
{
    /* Somewhere a cut falls just where a buffer is full. */
    enum { TEXT_BYTES = 70000 };
    static char text[TEXT_BYTES];
    for (size_t i = 0; i < TEXT_BYTES; i++)
        text[i] = (char)('a' + i * i / 7 % 3);
    const char *path = test_temporary("joined");
    size_t first, size;
    append_gzip(path, text, TEXT_BYTES);
    test_read(path, &first);
    append_gzip(path, BYTES("more"));
    const char *packed = test_read(path, &size);
    input_file file;
    fitcl_error error;
    for (size_t cut = 2; cut < size; cut++) {
        fitcl_status status = input_from_memory(&file, "cut", packed, cut, &error);
        ck_assert_int_eq(status, cut == first ? FITCL_OK : FITCL_ERROR_FILE);
        assert_contains(error.message, "cut short");
        input_free(&file);
    }
    input_note = keep_note;
    memcpy(memset(text, 0, TEXT_BYTES), packed, size);
    for (char junk = 0; junk < 2; junk++) {
        text[size + 2] = junk;
        assert_ok(!input_from_memory(&file, "padded", text, size + 5, &error), error);
        ck_assert_uint_eq(file.size, TEXT_BYTES + 4);
        ck_assert_str_eq(noted,
                         junk ? "padded: left out 5 bytes behind the end of the gzip data" : "");
        input_free(&file);
    }
}
END_TEST

START_TEST(a_gzip_bomb_is_refused)
{
    enum { PIECE = 4 << 20, PIECES = 128 };
    char *zeros = calloc(PIECE, 1);
    append_gzip(test_temporary("piece"), zeros, PIECE);
    free(zeros);
    size_t size;
    const char *piece = test_read(test_temporary("piece"), &size);
    FILE *bomb = fopen(test_temporary("bomb"), "wb");
    for (int count = 0; count < PIECES; count++)
        fwrite(piece, 1, size, bomb);
    fclose(bomb);
    assert_refused(test_temporary("bomb"), FITCL_ERROR_LIMIT, "unpacks to more than");
}
END_TEST

START_TEST(endless_huge_and_absent_files_are_refused)
{
    assert_refused("/dev/zero", FITCL_ERROR_LIMIT, "larger than the limit");
    const char *sparse = test_write_text("sparse", "");
    ck_assert_int_eq(truncate(sparse, (off_t)INPUT_LIMIT + 1), 0);
    assert_refused(sparse, FITCL_ERROR_LIMIT, "larger than the limit");
    assert_refused(test_temporary("absent"), FITCL_ERROR_FILE, "absent: No such file");
    assert_refused(test_temporary("."), FITCL_ERROR_FILE, "Is a directory");
}
END_TEST

static const char *list_folder(const char *folder)
{
    return RUN("ls", "-A", folder).output;
}

START_TEST(a_failed_write_leaves_the_old_file)
{
    const char *folder = test_temporary("folder");
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    const char *path = test_write_text("folder/scores", "old");
    static const char large[100000];
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, limit.rlim_max});
    fitcl_error error;
    fitcl_status status = output_write(path, large, sizeof large, &error);
    setrlimit(RLIMIT_FSIZE, &limit);

    ck_assert_int_eq(status, FITCL_ERROR_FILE);
    assert_contains(error.message, "scores: File too large");
    ck_assert_str_eq(test_read(path, NULL), "old");
    ck_assert_str_eq(list_folder(folder), "scores\n");
    ck_assert(output_write("/dev/full", "x", 1, &error));
    assert_contains(error.message, "No space left");
}
END_TEST

START_TEST(nothing_shows_before_the_commit)
{
    const char *folder = test_temporary("folder");
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    output_file file;
    fitcl_error error;
    assert_ok(!output_open(&file, test_temporary("folder/new"), &error), error);
    fputs("half", file.stream);
    assert_ok(!output_flush(&file, &error), error);
    ck_assert_int_ne(access(test_temporary("folder/new"), F_OK), 0);
    output_discard(&file);
    ck_assert_str_eq(list_folder(folder), "");
    ck_assert(output_check(folder, &error));
    assert_contains(error.message, "Is a directory");
    ck_assert(output_check(test_temporary("absent/new"), &error));
    assert_contains(error.message, "No such file");
}
END_TEST

START_TEST(a_replaced_file_keeps_its_link_and_mode)
{
    const char *path = test_write_text("real", "old"), *link = test_temporary("link");
    ck_assert(!chmod(path, 0640) && !symlink("real", link));
    fitcl_error error;
    assert_ok(!output_write(link, "new", 3, &error), error);
    struct stat about;
    ck_assert(!lstat(link, &about) && S_ISLNK(about.st_mode));
    ck_assert(!stat(path, &about) && (about.st_mode & 0777) == 0640);
    ck_assert_str_eq(test_read(path, NULL), "new");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *input = test_case(suite, "input", "");
    tcase_add_loop_test(input, text_is_decoded_as_editors_save_it, 0, FITCL_COUNT_OF(encodings));
    tcase_add_test(input, gzip_is_unpacked_and_checked);
    tcase_add_test(input, gzip_is_refused_wherever_it_is_cut_and_junk_is_noted);
    tcase_add_test(input, endless_huge_and_absent_files_are_refused);
    tcase_add_test(test_case(suite, "bomb", "slow"), a_gzip_bomb_is_refused);
    TCase *output = test_case(suite, "output", "");
    tcase_add_test(output, a_failed_write_leaves_the_old_file);
    tcase_add_test(output, nothing_shows_before_the_commit);
    tcase_add_test(output, a_replaced_file_keeps_its_link_and_mode);
}

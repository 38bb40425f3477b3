/*
 * The libFuzzer entry. libFuzzer ignores flags with two dashes, which leaves them to us:
 *     fuzz_readers --list
 *     fuzz_readers --reader=NAME --seeds=FOLDER       writes that reader's seeds
 *     fuzz_readers --reader=NAME [libFuzzer's arguments]
 */
#include "readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzzed_reader *chosen;

static const char *find_flag(int count, char **arguments, const char *flag)
{
    for (int index = 1; index < count; index++)
        if (strncmp(arguments[index], flag, strlen(flag)) == 0)
            return arguments[index] + strlen(flag);
    return NULL;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    const char *name = find_flag(*argc, *argv, "--reader=");
    const char *folder = find_flag(*argc, *argv, "--seeds=");
    for (chosen = fuzzed_readers; chosen->name; chosen++) {
        if (!name)
            puts(chosen->name);
        else if (strcmp(chosen->name, name) == 0)
            break;
    }
    if (!chosen->name)
        exit(find_flag(*argc, *argv, "--list") ? EXIT_SUCCESS : EXIT_FAILURE);
    if (folder)
        exit(seeds_write(name, folder) ? EXIT_SUCCESS : EXIT_FAILURE);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    input_file file;
    fitcl_error error;
    if (!input_from_memory(&file, "input", bytes, size, &error) &&
        !(chosen->takes_text && input_decode_text(&file, &error)))
        chosen->read(&file);
    input_free(&file);
    return 0;
}

/*
 * The libFuzzer entry for the compiler of fitness functions, which needs no device.
 *     fuzz_compiler --seeds=FOLDER       writes random programs there
 *     fuzz_compiler [libFuzzer's arguments]
 */
#include "compiler/compiler.h"
#include "programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEED_PROGRAMS = 4, DATA_COLUMNS = 24 };

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool write_seed(const char *folder, unsigned seed)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/program-%u.c", folder, seed);
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    random_program made = make_random_program(seed);
    fprintf(file, "#define AT(i, n) (i)\n%s", made.source.data);
    fitcl_text_free(&made.source);
    return fclose(file) == 0;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    static const char flag[] = "--seeds=";
    if (*argc < 2 || strncmp((*argv)[1], flag, strlen(flag)) != 0)
        return 0;
    for (unsigned seed = 1; seed <= SEED_PROGRAMS; seed++)
        if (!write_seed((*argv)[1] + strlen(flag), seed))
            exit(EXIT_FAILURE);
    exit(EXIT_SUCCESS);
}

/* Any source may be refused, but none may lead a pass to break the rules of the IR. */
static bool succeeds(fitcl_status status, const fitcl_error *error)
{
    if (status == FITCL_ERROR_UNSUPPORTED) {
        fprintf(stderr, "%s\n", error->message);
        abort();
    }
    return !status;
}

/* Returns whether there is anything to print, in this form or another. */
static bool compile_for(const compile_request *request, const code_form *form)
{
    compilation compiled = {0};
    fitcl_text output = {0};
    fitcl_error error;
    bool has_code =
        succeeds(fitcl_compile(&compiled, request, &error), &error) && !compiled.as_written[0];
    if (has_code) {
        fitcl_compilation_gain(&compiled, form->vector_bytes);
        succeeds(fitcl_emit(&compiled, form, &output, &output, &error), &error);
    }
    fitcl_text_free(&output);
    fitcl_compilation_free(&compiled);
    return has_code;
}

/* Gives each of the function's tables a data set, and defines the shapes as the library does. */
static void compile_with_data(compile_request request, const function_interface *interface)
{
    static const code_form forms[] = {
        {FORM_LANES, 8, 32, .private_limit = SIZE_MAX},
        {FORM_INTERLEAVED, 2, 32, .private_limit = SIZE_MAX},
        {FORM_SINGLE, 1, 32, .private_limit = 64, .is_for_gpu = true, .threads = 64,
         .local_array_bytes = 32, .local_table_bytes = 100, .fetches = FETCH_WINDOW,
         .clamps = true},
        {FORM_TEAM, 1, 32, .private_limit = 64, .is_for_gpu = true, .threads = 32,
         .local_limit = 512, .spreads_all = true},
    };
    fitcl_data_set sets[MOST_DATA_SETS];
    fitcl_text source = {0};
    for (size_t i = 0; i < interface->data_count; i++) {
        const char *name = interface->data[i].name;
        sets[i] = (fitcl_data_set){name, .rows = PROGRAM_TABLE, .columns = DATA_COLUMNS};
        if (*name)
            fitcl_text_printf(&source, "#define %s_rows %d\n#define %s_cols %d\n", name,
                              PROGRAM_TABLE, name, DATA_COLUMNS);
    }
    fitcl_text_printf(&source, "%s", request.source);
    request.source = source.data;
    request.data = sets;
    request.data_count = interface->data_count;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (!compile_for(&request, &forms[i]))
            break;
    fitcl_text_free(&source);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { GENES = 12 };
    static const fitcl_type gene_types[] = {FITCL_TYPE_DEFAULT, FITCL_TYPE_DEFAULT, FITCL_F64,
                                            FITCL_I32,          FITCL_TYPE_DEFAULT, FITCL_U8,
                                            FITCL_BIT};
    fitcl_text source = {0};
    fitcl_text_printf(&source, "#define FIT_GPU 0\n#define FIT_GENES %d\n%.*s", GENES, (int)size,
                      (const char *)bytes);
    /* The size picks the settings, so that every input stays a source that can be run. */
    const compile_request request = {
        .source = source.data,
        .path = "input",
        .gene_type = gene_types[size % (sizeof gene_types / sizeof *gene_types)],
        .genes = GENES,
        .unchecked = size % 5 == 4};
    compilation signature = {0};
    fitcl_error error;
    if (succeeds(fitcl_compile_signature(&signature, &request, &error), &error))
        compile_with_data(request, &signature.interface);
    fitcl_compilation_free(&signature);
    fitcl_text_free(&source);
    return 0;
}

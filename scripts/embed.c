/*
 * embed OUTPUT.h FILE...
 *
 * Writes each file as a terminated char array named after it (tsp.cl becomes tsp_cl), and a macro
 * named after the output (kernels.h gives kernels_h) that calls X("tsp.cl", tsp_cl) for each.
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void write_identifier(FILE *output, const char *path)
{
    for (const char *at = base_name(path); *at; at++)
        fputc(isalnum((unsigned char)*at) ? *at : '_', output);
}

static int write_array(FILE *output, const char *path)
{
    FILE *input = fopen(path, "rb");
    if (!input) {
        perror(path);
        return 1;
    }
    fputs("__attribute__((unused)) static const char ", output);
    write_identifier(output, path);
    fputs("[] = {\n", output);
    for (int byte = fgetc(input); byte != EOF; byte = fgetc(input))
        fprintf(output, "'\\x%02x',%s", (unsigned)byte, byte == '\n' ? "\n" : "");
    fputs("0};\n", output);
    int failed = ferror(input);
    fclose(input);
    return failed;
}

int main(int argc, char **argv)
{
    FILE *output = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (!output) {
        fputs("usage: embed OUTPUT.h FILE...\n", stderr);
        return 2;
    }
    int failed = 0;
    for (int i = 2; i < argc; i++)
        failed |= write_array(output, argv[i]);
    fputs("#define ", output);
    write_identifier(output, argv[1]);
    fputs("(X)", output);
    for (int i = 2; i < argc; i++) {
        fprintf(output, " X(\"%s\", ", base_name(argv[i]));
        write_identifier(output, argv[i]);
        fputs(")", output);
    }
    fputs("\n", output);
    return fclose(output) || failed;
}

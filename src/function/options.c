/* A fitness function's compiler options. */
#include "function/translation.h"

#include <string.h>

#define BLANKS " \t"

/* Blanks between double quotes belong to the word. */
static int word_length(const char *word)
{
    int length = 0;
    for (bool quoted = false; word[length] && (quoted || !strchr(BLANKS, word[length])); length++)
        quoted ^= word[length] == '"';
    return length;
}

static void append_directive(fitcl_text *macros, bool defines, const char *word, int length)
{
    int name = (int)strcspn(word, "=" BLANKS);
    if (defines && name < length)
        fitcl_text_printf(macros, "#define %.*s %.*s\n", name, word, length - name - 1,
                          word + name + 1);
    else
        fitcl_text_printf(macros, "#%s %.*s%s\n", defines ? "define" : "undef", length, word,
                          defines ? " 1" : "");
}

/*
 * The compiler would apply -Dcount=3 to the library's kernel code as well. So such a macro becomes
 * a directive in front of the user's source, unless it is meant for the library or a forced
 * include.
 */
static void sort_options(translation *self, const char *given, fitcl_text *options,
                         fitcl_text *macros)
{
    bool forces_include = false;
    for (const char *at = given; (at = strstr(at, "-include")); at++)
        forces_include |= at == given || strchr(BLANKS, at[-1]);
    if (forces_include)
        self->unreadable = "only the device's compiler can read the option -include";
    for (const char *at = given; *(at += strspn(at, BLANKS));) {
        bool defines = strncmp(at, "-D", 2) == 0, is_macro = defines || strncmp(at, "-U", 2) == 0;
        bool is_folder = strncmp(at, "-I", 2) == 0;
        const char *word = at + (is_macro || is_folder ? 2 + strspn(at + 2, BLANKS) : 0);
        int length = word_length(word);
        bool is_plain =
            (int)strcspn(word, "\"'\\\r\n") >= length && !memmem(word, (size_t)length, "/*", 2);
        if (is_macro && is_plain)
            append_directive(macros, defines, word, length);
        else if (is_macro)
            self->unreadable = "only the device's compiler can read a -D with quotes or a comment";
        /* Includes are pasted in, and not every runtime takes a folder in quotes. */
        bool is_spent = is_folder ? *word == '"' : is_macro && is_plain;
        if (!is_spent || forces_include || strncmp(word, "FITCL_", strlen("FITCL_")) == 0)
            fitcl_text_printf(options, "%.*s ", (int)(word - at) + length, at);
        at = word + length;
    }
}

static const char *keep(fitcl_text *text, fitcl_arena *arena)
{
    const char *kept =
        text->failed ? NULL : fitcl_arena_string(arena, text->data ? text->data : "");
    fitcl_text_free(text);
    return kept;
}

bool fitcl_read_options(translation *self, const char *given)
{
    fitcl_text options = {0}, macros = {0};
    bool reassociates = strstr(given, "-cl-unsafe-math") || strstr(given, "-cl-finite-math");
    /* Runtimes would print the count of warnings. */
    fitcl_text_printf(&options, "%s%s", strstr(given, "-Werror") ? "" : "-w ",
                      reassociates ? "-DFITCL_MATH_BUILT_IN " : "");
    sort_options(self, given, &options, &macros);
    self->options = keep(&options, &self->arena);
    self->option_macros = keep(&macros, &self->arena);
    return self->options && self->option_macros;
}

/* A fitness function's source as tokens, with its macros expanded. */
#ifndef FITCL_FUNCTION_TOKENS_H
#define FITCL_FUNCTION_TOKENS_H

#include "base/arena.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
    TOKEN_QUOTED,
    TOKEN_MACRO_END, /* only while expanding: the macro of this name may be used again */
} token_kind;

typedef struct token {
    const char *text; /* terminated */
    const char *file;
    unsigned line;
    token_kind kind;
    bool starts_line, after_space;
    bool final; /* names a macro within its own expansion */
} token;

/* Starts as {0}. Once anything was added, `items[count]` is a TOKEN_END. */
typedef struct token_list {
    token *items;
    size_t count, capacity;
    bool failed;
} token_list;

void fitcl_tokens_add(token_list *list, token added);
void fitcl_tokens_free(token_list *list);
/* Appends the tokens of `source`, following its #line markers. Their text lives in `arena`. */
void fitcl_tokens_read(token_list *list, const char *source, fitcl_arena *arena);

bool fitcl_token_is(const token *at, const char *text);
/* Whether the token is among `words`, which are separated by blanks. */
bool fitcl_token_among(const token *at, const char *words);

/* Why a source has to run as written. Only the first cause is kept. */
typedef struct fitcl_refusal {
    char reason[320]; /* empty while there is none */
} fitcl_refusal;

__attribute__((format(printf, 3, 4))) void fitcl_refuse(fitcl_refusal *refusal, const token *at,
                                                        const char *format, ...);

/*
 * Runs the preprocessor over `source`, whose includes are already pasted in. Where the outcome
 * could differ from the OpenCL compiler's, it refuses and carries on with its best guess.
 */
fitcl_status fitcl_preprocess(const char *source, fitcl_arena *arena, token_list *expanded,
                              fitcl_refusal *refusal, fitcl_error *error);

#endif

/* A fitness function's source as tokens, with its macros expanded. */
#ifndef FITCL_COMPILER_LEXICAL_TOKENS_H
#define FITCL_COMPILER_LEXICAL_TOKENS_H

#include "compiler/ir/workspace.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,
    TOKEN_QUOTED,
    TOKEN_MACRO_END, /* only while expanding: the macro of this name may be used again */
} token_kind;

/* Why some tokens cannot be trusted. It is an error only if the parser comes to read them. */
typedef struct source_obstacle {
    source_place place;
    char reason[320];
} source_obstacle;

typedef struct token {
    const char *text; /* terminated */
    source_place place;
    token_kind kind;
    bool starts_line : 1, after_space : 1;
    bool final : 1;       /* names a macro within its own expansion */
    bool is_unclosed : 1; /* lacks its second quote */

    /* What the directives above it have set. */
    bool unfused : 1;      /* FP_CONTRACT is off */
    bool generic_math : 1; /* <tgmath.h> is included */
    unsigned char packing; /* by #pragma pack, or 0 */
    unsigned short unit;   /* the number of the file that was being read, from 0 */
    const source_obstacle *obstacle;
} token;

/* A token that no rule of the grammar takes, so that its obstacle is reported. */
static inline token fitcl_barrier(const source_obstacle *cause)
{
    return (token){.text = "@", .kind = TOKEN_SYMBOL, .place = cause->place, .obstacle = cause};
}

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

size_t fitcl_hash_name(const char *name);
bool fitcl_token_is(const token *at, const char *text);
/* Whether the token is among `words`, which are separated by blanks. */
bool fitcl_token_among(const token *at, const char *words);

/* What the preprocessor could not follow. It carries on, and keeps only the first cause. */
typedef struct fitcl_refusal {
    source_place place;
    char reason[320]; /* empty while there is none */
} fitcl_refusal;

__attribute__((format(printf, 3, 4))) void fitcl_refuse(fitcl_refusal *refusal, const token *at,
                                                        const char *format, ...);

#endif

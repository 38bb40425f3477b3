/*
 * The part of OpenCL C that can run on vectors, as a typed tree. Every conversion is a node of its
 * own, and whatever the parser does not know is refused.
 */
#ifndef FITCL_FUNCTION_SYNTAX_H
#define FITCL_FUNCTION_SYNTAX_H

#include "base/text.h"
#include "function/tokens.h"

typedef enum value_shape {
    SHAPE_VOID,
    SHAPE_SCALAR,
    SHAPE_POINTER,
    SHAPE_ARRAY,
    SHAPE_GENOME
} value_shape;
typedef enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT } address_space;

/* The type of bool, and of comparisons until they are used as numbers. */
#define TYPE_TRUTH FITCL_BIT

typedef struct value_type {
    value_shape shape;
    fitcl_type element;
    address_space space; /* of the elements */
    unsigned rank;       /* of an array */
    bool is_const;       /* the elements are */
} value_type;

typedef struct node node;

/*
 * A variable, a function's result or a node "varies" when it differs between individuals. For
 * private arrays and pointers this is said of the elements, for other pointers of the address.
 */
typedef struct variable {
    struct variable *outer; /* the name declared before it */
    const token *name;
    unsigned number;
    value_type type;
    node *sizes;     /* of an array: a list */
    size_t elements; /* of an array, or of the scores or data that the entry gets here */
    size_t ready;    /* latency.c: the step at which its value is there */
    int64_t value;   /* where `starts_known`; for good where `is_known` */
    bool is_type_name, is_enumerator, starts_known, is_known, varies;
    bool is_assigned, is_outside_loops;
    bool may_move; /* a pointer that need not be at the start of a table */
    struct routine *routine;
} variable;

/* What makes an expression unfit to be computed for lanes that would have skipped it. */
enum {
    EFFECT_TRAPS = 1,         /* reads memory or divides: safe if at least one lane gets there */
    EFFECT_TRAPS_BY_LANE = 2, /* needs to know which lanes get there */
    EFFECT_WRITES = 4,
    EFFECT_COSTS = 8, /* harmless, but more than a few instructions */
};

typedef struct routine {
    node *parameters; /* a list of NODE_DECLARATION */
    node *body;
} routine;

typedef enum node_kind {
    NODE_LITERAL,    /* `text` */
    NODE_VARIABLE,   /* `variable` */
    NODE_CONVERSION, /* of the first operand */
    NODE_UNARY,      /* `text` is - or ~ */
    NODE_BINARY,     /* `text` is an arithmetic operator */
    NODE_COMPARISON, /* `text` is its operator */
    NODE_NOT,
    NODE_CHOICE, /* ?: and also && and || */
    NODE_COMMA,
    NODE_ASSIGNMENT,
    NODE_POSTFIX, /* the first operand's value, then the second operand's effect */
    NODE_INDEX,
    NODE_ADDRESS, /* of a private variable */
    NODE_CALL,    /* of `variable`, with a list */
    NODE_BUILTIN, /* `builtin` under the name `text`, with a list */
    NODE_BRACES,  /* an array's initial values: a list */

    NODE_DECLARATION, /* `variable`, perhaps with a value */
    NODE_FUNCTION,    /* `variable` */
    NODE_BLOCK,       /* a list */
    NODE_EXPRESSION,
    NODE_RETURN, /* from `variable` */
    NODE_JUMP,   /* `text` is break or continue */
    NODE_LABEL,  /* case or default */
    NODE_IF,     /* these four start with their condition */
    NODE_SWITCH,
    NODE_LOOP, /* condition, body, step */
    NODE_DO,
} node_kind;

enum { OPERANDS = 3 };

struct node {
    node_kind kind;
    value_type type;
    const token *place;
    const char *text;
    node *operands[OPERANDS]; /* each starts a list, mostly of one */
    node *next;
    variable *variable;
    const struct builtin *builtin;
    unsigned height, effects;
    bool varies;
    bool reads_target_last; /* an assignment that must stay `target op= value` */
};

/* A loop whose body reads only genes counter + lowest to counter + highest. */
typedef struct gene_walk {
    const node *loop; /* NULL for none */
    const variable *counter;
    int64_t lowest, highest;
} gene_walk;

typedef struct syntax_tree {
    node *top; /* a list of functions and constants */
    variable *entry;
    /* Set by fitcl_find_variation: */
    size_t lane_bytes; /* of the private arrays that vary, for one individual */
    size_t shared_bytes;
    bool streams_genes; /* no gene is read in a nested loop or at a looked-up position */
    size_t vectors_to_fill;
    gene_walk walk;
    bool loops_over_genes;
    bool is_costly; /* some loop draws, or calls a function such as sin */
} syntax_tree;

/* `entry` names the function that the kernel calls. The tree lives in `arena`. */
void fitcl_parse(const token *tokens, const char *entry, fitcl_type precision, fitcl_type gene_type,
                 fitcl_arena *arena, syntax_tree *tree, fitcl_refusal *refusal);

bool fitcl_node_value(const node *expression, int64_t *value);
/* The value of a constant integer expression that runs to a TOKEN_END or a semicolon. */
bool fitcl_evaluate_tokens(const token *tokens, fitcl_arena *arena, int64_t *value);

/* Marks what varies, and refuses what cannot be done for several individuals at once. */
void fitcl_find_variation(syntax_tree *tree, fitcl_refusal *refusal);

/* The machine vectors in flight that the innermost loops need to hide their latency; 0 for none. */
size_t fitcl_vectors_to_fill(const node *first);

/* The entry's walk, where the function reads few genes besides. Needs the marks of what varies. */
gene_walk fitcl_find_walk(const syntax_tree *tree);
/* Whether `position` is `counter` plus a constant. */
bool fitcl_offset_from(const variable *counter, const node *position, int64_t *offset);

/* Whether this reads an element that is not the same one for all individuals. */
bool fitcl_is_lookup(const node *value);
bool fitcl_division_may_trap(const node *value);

/* Writes the tree as OpenCL C for cl/function/function_lanes.cl. The entry becomes fit_entry. */
void fitcl_emit_lanes(const syntax_tree *tree, fitcl_type precision, fitcl_text *output,
                      fitcl_refusal *refusal);

/* What fit_int_gene returns. */
static inline fitcl_type fitcl_int_gene_type(fitcl_type gene_type)
{
    return gene_type >= FITCL_U32 && gene_type != FITCL_BIT ? gene_type : FITCL_I32;
}

static inline bool fitcl_is_private_memory(value_type type)
{
    return (type.shape == SHAPE_POINTER || type.shape == SHAPE_ARRAY) &&
           type.space == SPACE_PRIVATE;
}

#endif

/* The operations, and what an instruction of each kind knows. */
#ifndef FITCL_COMPILER_IR_INSTRUCTION_H
#define FITCL_COMPILER_IR_INSTRUCTION_H

#include "compiler/ir/fault.h"
#include "compiler/ir/object.h"

typedef enum operation {
    OP_CONSTANT, /* belongs to no list. With an `object` it is that object's address */

    /* From here to OP_ANY the result depends on nothing but the operands and the individual. */
    OP_COPY,
    OP_CONVERT,
    OP_REINTERPRET,
    OP_NEGATE,
    OP_NOT, /* of each bit, or of a truth */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_FUSED,  /* a * b + c */
    OP_SELECT, /* a ? b : c */
    OP_BUILTIN,
    OP_ROW,    /* that term() is called for */
    OP_FAILED, /* not 0 if an earlier row has been rejected; see rejection.c */
    OP_THREAD, /* the number of this work-item in its group */
    OP_DRAW,   /* number a, of the kind `builtin` */
    OP_GENE,   /* at index a, as it is stored */
    OP_EXTENT, /* the bytes of the object at ADDRESS */
    OP_ANY,    /* whether a holds in any lane */

    OP_GET,
    OP_LOAD,    /* at INDEX, which counts elements of the instruction's type */
    OP_DECLARE, /* gives `object` a bytes and its first content. Its value is the address */

    OP_SET,
    OP_STORE,  /* of STORED at INDEX, which counts elements of that value's type */
    OP_BOUND,  /* becomes a guard of INDEX once the object is known */
    OP_VIEW,   /* the object at ADDRESS is also seen as another type */
    OP_GUARD,  /* fails the evaluation where FAILS holds, and then reports INDEX */
    OP_RESULT, /* STORED is the score of column INDEX */
    OP_PRINT,  /* a, or only text. PRINTERS is a mask of lanes */
    OP_REFUSE, /* the function cannot go on here */
    OP_MEET,   /* waits for the whole group. With a, its value is whether that holds for any */
    OP_FETCH,  /* fills `object` with the genes from a on */
    OP_WALK_START,
    OP_WALK_ON, /* see cl/function/function_walk.cl; a is the loop's counter */

    OP_IF,    /* a chooses between `body` and `otherwise` */
    OP_BLOCK, /* `body` once */
    OP_LOOP,  /* `body` again and again */
    OP_EXIT,  /* goes on behind `target`, a BLOCK or LOOP around it */
} operation;

/* The roles of operands. */
enum { INDEX = 0, STORED = 1, FAILS = 1, PRINTERS = 1, ADDRESS = 2, SITE = 2, OPERANDS = 3 };

/* A cast from a struct to a number reads its bytes, unless it leads behind an allocated header. */
typedef enum view_kind { VIEW_PLAIN, VIEW_BEHIND_STRUCT, VIEW_PUNS } view_kind;

/* What a LOAD or a STORE knows of the bytes that it reaches. */
typedef enum access_kind {
    ACCESS_TYPED,    /* through a pointer, so a character may be any byte */
    ACCESS_MEMBER,   /* by the name of a struct's member */
    ACCESS_CHECKED,  /* a number of this type lies there */
    ACCESS_PADDING,  /* between the members of a struct */
    ACCESS_OVERLAID, /* within a union or a bit-field */
    ACCESS_BYTES,    /* nothing */
} access_kind;

enum { UNROLL_WHOLE = 255, UNROLL_NEVER = 1 };

typedef struct instruction_list {
    instruction *first, *last;
    instruction *owner; /* NULL for the program's own */
    unsigned end;       /* a position behind all of its instructions */
    unsigned loops;     /* around it, its owner included */
} instruction_list;

struct instruction {
    operation op;
    fitcl_type type;
    instruction *operands[OPERANDS];
    variable *variable;
    object *object; /* of an access whose ADDRESS is known, which is then NULL */
    instruction_list *body, *otherwise;
    instruction *next, *previous;
    instruction_list *list;
    const source_place *place;

    /* From fitcl_number. A new instruction has an `id` of its own at once. */
    unsigned id;
    unsigned position, end; /* of the instruction, and behind all that it contains */

    /* From variation.c, for the cost models, the masks and the printer. */
    bool divides;    /* a construct or an exit: individuals may go different ways there */
    bool needs_mask; /* a SET or a STORE: some who do not make it will read what it replaces */
    bool varies;     /* any other: it differs between individuals */

    /* Only the member for `op` may be touched. "a.c > b.c" names who sets and who reads it. */
    union {
        int64_t integer;               /* a whole CONSTANT, extended by the sign of its type */
        double real;                   /* any other CONSTANT */
        const struct builtin *builtin; /* BUILTIN, DRAW */
        const fault_site *site;        /* GUARD */
        struct {
            bool is_bounded; /* cannot overflow. ranges.c > the analyses of counters, printer */
            bool is_index;   /* its dividend is hardly ever negative. remainders.c > printer */
            bool is_steady; /* its divisor's reciprocal is worth keeping. reciprocals.c > printer */
        } arithmetic;       /* see fitcl_is_arithmetic */
        struct {
            bool is_clamp;  /* b is an index outside every object. front end > trace.c */
            bool is_unsure; /* no processor can predict it. variation.c > printer */
        } choice;           /* SELECT */
        struct {
            bool is_near; /* the walk has it in a register. loops.c > printer */
            int distance; /* of that from the walk's first */
        } gene;
        struct {
            int span; /* from its first gene to its last. loops.c > printer */
        } walk;       /* WALK_START, WALK_ON */
        struct {
            instruction *next; /* of its variable. From fitcl_number */
            bool is_fresh;     /* nothing reads the older value of a joint. split.c > branches.c */
        } set;
        struct {
            instruction *earlier_store; /* of its object. From fitcl_number */
            const byte_layout *view;    /* what memcpy or its kin take the object for; or NULL */
            access_kind kind;           /* both: front end and views.c > fitcl_may_overlay */
        } access;                       /* LOAD, STORE */
        struct {
            size_t step_bytes;   /* that INDEX counts */
            const char *pointer; /* its name in the source; may be NULL */
        } bound;
        struct {
            const byte_layout *layout;
            view_kind kind;
        } view;
        struct {
            const char *format;
            bool is_for_errors; /* it serves only to be quoted by a fault. front end > messages.c */
        } print;
        struct {
            const char *cause;
            bool is_output; /* as of the string at INDEX and ADDRESS. front end > messages.c */
        } refusal;
        struct {
            bool is_rare; /* only a fault takes it. clamps.c > lookups.c, strips.c, hints.c */
        } branch;         /* IF */
        struct {
            const char *function; /* whose call it is; or NULL. front end > calls.c */
            bool is_sealed;       /* no pass dissolves it. calls.c and parts.c > routines.c */
            bool is_part;         /* sealed, though it is no call. parts.c > routines.c */
            bool is_apart;        /* a team's threads go their own ways. spread.c > sharing.c */
        } block;
        struct {
            int64_t passes;          /* -1 if not known. loops.c and lookups.c > cost models */
            unsigned char unrolling; /* passes for the device to write out. gpu/ > printer */
            bool is_walk;            /* along the genome. loops.c > printer */
            bool is_implied;         /* the source does not show it. build.c > team_cost.c */
        } loop;
        struct {
            instruction *target; /* EXIT */
            bool is_optional;    /* only saves tests that would all fail. front end > masks.c */
        };
    };
};

static inline bool fitcl_is_constant(const instruction *value)
{
    return value->op == OP_CONSTANT;
}

/* What a value is another name for, or else the value itself. Accepts NULL. */
static inline instruction *fitcl_original(const instruction *value)
{
    while (value && value->op == OP_COPY)
        value = value->operands[0];
    return (instruction *)value;
}

/* Nothing behind it is reached. Output that is refused may yet turn out to lead to a fault. */
static inline bool fitcl_is_dead_end(const instruction *at)
{
    return at->op == OP_REFUSE && !at->refusal.is_output;
}

static inline bool fitcl_is_comparison(const instruction *at)
{
    return at->op >= OP_EQUAL && at->op <= OP_AT_MOST;
}

static inline bool fitcl_is_arithmetic(const instruction *at)
{
    return at->op >= OP_COPY && at->op <= OP_AT_MOST;
}

static inline bool fitcl_is_sealed(const instruction *at)
{
    return at->op == OP_BLOCK && at->block.is_sealed;
}

/* Whether individuals disagree at it, in whichever way. */
static inline bool fitcl_is_individual(const instruction *at)
{
    return at->varies || at->divides || at->needs_mask;
}

/* The type of the element that a LOAD or a STORE reaches. */
static inline fitcl_type fitcl_accessed_type(const instruction *access)
{
    return access->op == OP_STORE ? access->operands[STORED]->type : access->type;
}

/* A division of integers that traps for some divisor. */
static inline bool fitcl_may_trap(const instruction *at)
{
    return (at->op == OP_DIVIDE || at->op == OP_REMAINDER) && fitcl_is_whole(at->type) &&
           (!fitcl_is_constant(at->operands[1]) || at->operands[1]->integer == 0 ||
            at->operands[1]->integer == -1);
}

#endif

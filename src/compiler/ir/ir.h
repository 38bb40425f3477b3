/*
 * A fitness function as one tree of instructions, with every call inlined.
 *
 * An instruction with a type is a value. It never changes, and is visible from there to the end of
 * its list. What does change is a variable, or an element of an object. Control flow is IF, BLOCK,
 * LOOP and EXIT. A pointer is two int32 values: an address, which names an object, and an index.
 */
#ifndef FITCL_COMPILER_IR_IR_H
#define FITCL_COMPILER_IR_IR_H

#include "base/text.h"
#include "base/type.h"
#include "compiler/ir/workspace.h"

#define TYPE_NONE FITCL_TYPE_DEFAULT
#define TYPE_TRUTH FITCL_BIT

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
    OP_BOUND,  /* becomes a guard of INDEX, in steps of `integer` bytes, once the object is known */
    OP_VIEW,   /* the object at ADDRESS is also seen as `view`; `integer` is a view_kind */
    OP_GUARD,  /* fails the evaluation where FAILS holds, and then reports INDEX */
    OP_RESULT, /* STORED is the score of column INDEX */
    OP_PRINT,  /* `text` is a format for a, or for nothing. PRINTERS is a mask of lanes */
    OP_REFUSE, /* `text` is why the function cannot go on here */
    OP_MEET,   /* waits for the whole group. With a, its value is whether that holds for any */
    OP_FETCH,  /* fills `object` with the genes from a on */
    OP_WALK_START,
    OP_WALK_ON, /* see cl/function/function_walk.cl; a is the loop's counter */

    OP_IF,    /* a chooses between `body` and `otherwise` */
    OP_BLOCK, /* `body` once. That of a call has its function's name as `text` */
    OP_LOOP,  /* `body` again and again */
    OP_EXIT,  /* goes on behind `target`, a BLOCK or LOOP around it */
} operation;

/* The roles of operands. */
enum { INDEX = 0, STORED = 1, FAILS = 1, PRINTERS = 1, ADDRESS = 2, OPERANDS = 3 };

/* The `integer` of an OP_PRINT, or of the OP_REFUSE for a string at INDEX and ADDRESS. */
enum { OUTPUT_STANDARD, OUTPUT_OF_ERRORS, OUTPUT_UNKNOWN };

enum { UNROLL_WHOLE = 255, UNROLL_NEVER = 1 };

typedef struct instruction instruction;

typedef struct instruction_list {
    instruction *first, *last;
    instruction *owner; /* NULL for the program's own */
    unsigned end;       /* a position behind all of its instructions */
    unsigned loops;     /* around it, its owner included */
    bool is_open;       /* a pass is in it */
} instruction_list;

/* Whether something differs between individuals, and what does if it does. */
typedef struct variation {
    bool varies;
    struct dependent *dependents;
} variation;

/* The positions between which something holds a value that may yet be read. */
typedef struct lifetime {
    unsigned begin, end;
} lifetime;

typedef struct variable {
    struct variable *next;
    unsigned number;
    fitcl_type type;
    const char *name; /* of the object that it came out of; may be NULL */
    variation lanes;
    lifetime life;
    instruction *sets; /* in order, linked by `next_set` */

    /* Each pass has its own use for these. */
    struct variable *successor;
    instruction *known, *known_by, *cursor;
    bool is_marked;
} variable;

/* One element of an object, or what a pointer is declared to point to. */
enum { BYTE_OF_PADDING = 0xff };
typedef struct byte_layout {
    size_t bytes;
    /* For each byte, the fitcl_array_type of the number that starts there. NULL if it is too long.
     */
    const unsigned char *types;
    bool is_open;        /* its last member goes on behind it */
    unsigned leaf_types; /* as in an object */
} byte_layout;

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

typedef enum object_home {
    HOME_PRIVATE,
    HOME_LOCAL,    /* a GPU's local memory */
    HOME_SCRATCH,  /* global memory, where the stack or the local memory is too short */
    HOME_CONSTANT, /* never written, so `image` is all there is */
    HOME_TABLES,   /* the same in global memory, from byte `slot` of one buffer for all */
    HOME_DATA,     /* data set `slot` */
    HOME_GENOME,
} object_home;

/* The bytes that an access may reach: `width` of them, at offsets from `first` to `last`. */
typedef struct footprint {
    int64_t first, last, step, width;
} footprint;

/* A write to a global by a function that the entry does not call. */
typedef struct unseen_write {
    const struct unseen_write *next;
    footprint bytes;
    const char *name;   /* with its members */
    const char *writer; /* NULL for one in a file that is not given */
    const source_place *place;
} unseen_write;

/* The objects that one stands for: those of one malloc in a loop, or a family in a setup's state.
 */
typedef struct instance_list {
    size_t count;
    unsigned first_address;
    size_t least_bytes, most_bytes;
    size_t pitch;           /* from one to the next, where they are equally long */
    const uint32_t *places; /* or else the offset and the bytes of each */
    struct object *table;   /* which holds `places` */
} instance_list;

/* Far from the numbers that a table of ints is likely to hold, and from all other addresses. */
enum { FIRST_STATE_ADDRESS = 0x5a000000 };
static const unsigned ANY_LEAF_TYPE = ~0U;

typedef struct object {
    struct object *next;
    unsigned number;
    const char *name;
    const source_place *place;
    object_home home;
    size_t slot;    /* for HOME_SCRATCH, the first byte in a work-item's or a group's share */
    bool is_shared; /* the work-items of a group have one between them */
    bool is_listed; /* a table with a place in the buffer of HOME_TABLES */
    size_t pitch;   /* elements from one to the next, where those of a group alternate; or 0 */
    size_t bytes;
    bool is_sized;
    size_t element_bytes; /* the unit in which a fault is reported */
    unsigned leaf_types;  /* bits by fitcl_storage_type: the numbers that it is declared to hold */
    const byte_layout *layout; /* of its elements; may be NULL */
    bool is_mixed;             /* allocated, and seen with other layouts too */
    bool is_punned;            /* a cast lets its numbers be read as others */
    bool is_allocated;         /* by malloc, so it may outlive the pass of the loop that made it */

    const unseen_write *unseen; /* until they have been checked */
    bool starts_filled;         /* with `image`, and zeros behind that */
    const unsigned char *image;
    size_t image_bytes;
    bool is_given;        /* starts as data set `slot`, until it is known whether it is written */
    bool is_folded;       /* a `const` number whose value was used outside all functions */
    bool holds_addresses; /* in its image */
    bool is_linked;       /* an image holds its address, which an access may yet use */
    const instance_list *instances; /* may be NULL */

    unsigned used_types; /* bits by fitcl_type: it has an array for each */
    variation lanes;
    lifetime life;
    instruction *declaration, *stores; /* the stores are linked by `next_set` */

    /* Each pass has its own use for these. */
    void *notes;
    bool is_joint; /* holds the result of `?:`, `&&` or `||`, and is read only in its own list */
    bool escapes, is_marked;
} object;

/* What a failed guard tells the user. */
typedef enum fault_kind {
    FAULT_INDEX,
    FAULT_POINTER, /* the same, in an object whose length only the pointer tells */
    FAULT_GENE,
    FAULT_DATA,
    FAULT_DATA_WRITE,
    FAULT_NULL,
    FAULT_ALIGNMENT,
    FAULT_DIVISION,
    FAULT_ASSERT,
    FAULT_ENDLESS, /* `length` is the limit on a loop's passes */
    FAULT_EXIT,
    FAULT_REFUSAL, /* `name` is the whole cause. It stays where guards are dropped */
    FAULT_RETURN
} fault_kind;

typedef struct fault_site {
    fault_kind kind;
    const source_place *place;
    const char *name; /* of the array, or the text of the assertion */
    size_t length;
    size_t steps;        /* of the guard's index in one element */
    const char *message; /* what the function prints before it fails; may be NULL */
    fitcl_type number;   /* if set, the index holds its upper 32 bits, for message[number_at] */
    size_t number_at;
} fault_site;

/* The code itself stops there, so the guard has no index, and may be all that ends a loop. */
static inline bool fitcl_is_deliberate(const fault_site *site)
{
    return site->kind == FAULT_ASSERT || site->kind == FAULT_EXIT || site->kind == FAULT_REFUSAL;
}

struct instruction {
    operation op;
    fitcl_type type;
    instruction *operands[OPERANDS];
    instruction *next, *previous;
    instruction_list *list;
    const source_place *place;
    unsigned position, end; /* of the instruction, and behind all that it contains */

    union {
        int64_t
            integer; /* extended by the sign of its type. A LOOP's passes, where they are known */
        double real;
    };
    variable *variable;
    object *object; /* of an access whose ADDRESS is known, which is then NULL */
    union {
        const struct builtin *builtin;
        const char *text;
        const fault_site *site;
        instruction *target;
        const byte_layout *view; /* of an access: what memcpy or its kin take the object for */
    };
    instruction_list *body, *otherwise;

    variation lanes; /* a construct or an exit: it divides the lanes. A write: it needs a mask */
    access_kind kind;
    bool is_optional; /* an exit that only saves tests which would all fail */
    bool is_bounded;  /* arithmetic that cannot overflow */
    bool is_near;     /* a gene `integer` places into the walk's window */
    bool is_unsure;   /* a choice that depends on the individual, so no processor can predict it */
    bool is_fresh;    /* a SET that starts a joint, whose older value nothing reads */
    bool is_index;    /* a remainder whose dividend is hardly ever negative */
    bool is_steady;   /* a division whose divisor's reciprocal is worth keeping */
    bool is_clamp;    /* a choice whose first arm is an index outside every object */
    bool is_rare;     /* a branch that only a fault takes */
    bool is_apart;    /* a block in which the threads of a team each go their own way */
    bool is_sealed;   /* a block that is to become a routine: see passes/calls.c */
    bool is_implied;  /* a loop or a block that the source does not show */
    unsigned char unrolling; /* the passes of a loop that the device's compiler is to write out */

    /* Each pass has its own use for these. */
    bool is_marked;
    instruction *next_set, *link;
    void *notes;
};

typedef struct program {
    workspace *space;
    instruction_list body;
    variable *variables;
    object *objects;
    object **state_objects; /* by the block of a setup's state; NULL without one */
    size_t state_blocks;
    unsigned variable_count, object_count;
    size_t instruction_count; /* ever made */
    fitcl_type gene_type;     /* as stored */
    size_t genes;
    size_t rows;       /* for which term() is called; 1 for other functions */
    size_t part_bulk;  /* of the parts into which long code is cut */
    size_t threads;    /* in a group, once a pass has made use of that */
    bool is_unchecked; /* guards are dropped */
    bool has_seals;

    /* Where the next instruction goes: in front of `before`, or with NULL at the end of `into`. */
    instruction_list *into;
    instruction *before;
    const source_place *place;
    const source_place *omitted_output; /* the first to standard error that no fault quotes */
} program;

/* Of constructs. OpenCL compilers stop at 256 brackets. */
enum { DEEPEST_NESTING = 240 };

static inline bool fitcl_is_constant(const instruction *value)
{
    return value->op == OP_CONSTANT;
}

static inline bool fitcl_is_pure(const instruction *at)
{
    return at->op <= OP_ANY;
}

/* Nothing behind it is reached. Output that is refused may yet turn out to lead to a fault. */
static inline bool fitcl_is_dead_end(const instruction *at)
{
    return at->op == OP_REFUSE && at->integer != OUTPUT_UNKNOWN;
}

static inline bool fitcl_is_comparison(const instruction *at)
{
    return at->op >= OP_EQUAL && at->op <= OP_AT_MOST;
}

static inline bool fitcl_is_signed(fitcl_type type)
{
    return type == FITCL_I8 || type == FITCL_I16 || type == FITCL_I32 || type == FITCL_I64;
}

static inline bool fitcl_is_whole(fitcl_type type)
{
    return type >= FITCL_I8 && type <= FITCL_U64;
}

static inline fitcl_type fitcl_unsigned_type(fitcl_type type)
{
    return fitcl_is_signed(type) ? type + 1 : type;
}

/* Types that differ only in their sign may share memory. */
static inline fitcl_type fitcl_storage_type(fitcl_type type)
{
    return fitcl_is_whole(type) && !fitcl_is_signed(type) ? type - 1 : type;
}

static inline fitcl_type fitcl_type_in_memory(fitcl_type number)
{
    return number == TYPE_TRUTH ? FITCL_U8 : number;
}

/* As fitcl_storage_type, but a truth is kept as a byte. */
static inline fitcl_type fitcl_array_type(fitcl_type type)
{
    return type == TYPE_TRUTH ? FITCL_I8 : fitcl_storage_type(type);
}

static inline size_t fitcl_width(fitcl_type type)
{
    return type == TYPE_TRUTH ? 1 : fitcl_type_bytes(type, 1);
}

/* What each array of an object takes in scratch memory: whole cache lines, and at least one. */
static inline size_t fitcl_scratch_bytes(const object *kept)
{
    return (kept->bytes / 64 + 1) * 64 * (kept->pitch ? kept->pitch : 1);
}

static inline size_t fitcl_bytes_of_arrays(const object *kept)
{
    return kept->bytes * (kept->pitch ? kept->pitch : 1) *
           (size_t)__builtin_popcount(kept->used_types);
}

/* The object of a setup's state that has this address; or NULL. */
static inline object *fitcl_state_object(const program *code, int64_t address)
{
    uint64_t block = (uint64_t)address - FIRST_STATE_ADDRESS;
    return block < code->state_blocks ? code->state_objects[block] : NULL;
}

static inline size_t fitcl_instance_start(const object *of, size_t instance)
{
    const instance_list *all = of->instances;
    return !all ? 0 : all->places ? all->places[2 * instance] : instance * all->pitch;
}

/* The type of an OP_GENE. */
static inline fitcl_type fitcl_stored_type(fitcl_type gene_type)
{
    return gene_type == FITCL_BIT ? FITCL_U32 : gene_type;
}

/* What fit_int_gene returns. */
static inline fitcl_type fitcl_int_gene_type(fitcl_type gene_type)
{
    return gene_type >= FITCL_U32 && gene_type != FITCL_BIT ? gene_type : FITCL_I32;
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

/* tree.c: moving through the tree, and changing its shape. */

/* The next instruction in the order of the text; NULL at the end. `past` skips what `at` contains.
 */
instruction *fitcl_following(const instruction *at);
instruction *fitcl_past(const instruction *at);
#define FOR_EACH_INSTRUCTION(at, code)                                                             \
    for (instruction * (at) = (code)->body.first; (at); (at) = fitcl_following(at))
/* All that `construct` contains, while the positions hold. */
#define FOR_EACH_WITHIN(at, construct)                                                             \
    for (instruction * (at) = fitcl_following(construct);                                          \
         (at) && (at)->position <= (construct)->end; (at) = fitcl_following(at))
/* Whether `at` lies in `list`, at any depth. */
bool fitcl_contains(const instruction_list *list, const instruction *at);

/* An unlinked instruction still leads to the ones that were behind it. */
void fitcl_unlink(instruction *at);
/* `before` is in `list`, or NULL for its end. */
void fitcl_link(instruction *at, instruction_list *list, instruction *before);
/* Moves `first` and the instructions behind it, up to `stop`, which may be NULL. */
void fitcl_move(instruction *first, const instruction *stop, instruction_list *list,
                instruction *before);
/* Makes `at` another name for `value`. */
void fitcl_replace(instruction *at, instruction *value);
/* Sets positions and depths, and links the writes of each variable and object. Returns the count.
 */
size_t fitcl_number(program *code);
/* The outermost loop around `at` that does not reach back to `position`; NULL if there is none. */
instruction *fitcl_loop_since(const instruction *at, unsigned position);

/* verify.c: stops where a pass has broken the rules above. */
void fitcl_verify(program *code, const char *pass);

/* show.c: appends a numbered program. */
void fitcl_show_program(const program *code, fitcl_text *text);

#endif

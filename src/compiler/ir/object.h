/* What holds numbers that change: a variable, or an object in memory. */
#ifndef FITCL_COMPILER_IR_OBJECT_H
#define FITCL_COMPILER_IR_OBJECT_H

#include "compiler/ir/numbers.h"
#include "compiler/ir/workspace.h"

typedef struct instruction instruction;

/* The positions between which something holds a value that may yet be read. */
typedef struct lifetime {
    unsigned begin, end;
} lifetime;

typedef struct variable {
    struct variable *next;
    unsigned id; /* from 1 to the program's `variable_count` */
    fitcl_type type;
    const char *name;             /* of the object that it came out of; may be NULL */
    lifetime life;                /* from variables.c */
    bool varies;                  /* between individuals, as variation.c has found */
    instruction *sets, *last_set; /* from fitcl_number */
} variable;

/* One element of an object, or what a pointer is declared to point to. */
enum { BYTE_OF_PADDING = 0xff };
typedef struct byte_layout {
    size_t bytes;
    /* The fitcl_array_type of the number that starts at each byte. NULL if it is too long. */
    const unsigned char *types;
    bool is_open;        /* its last member goes on behind it */
    unsigned leaf_types; /* as in an object */
} byte_layout;

typedef enum object_home {
    HOME_PRIVATE,
    HOME_LOCAL,    /* a GPU's local memory */
    HOME_SCRATCH,  /* global memory, where the stack or the local memory is too short */
    HOME_CONSTANT, /* never written, so `image` is all there is */
    HOME_TABLES,   /* the same in global memory, in one buffer for all */
    HOME_DATA,     /* a data set */
    HOME_GENOME,
} object_home;

/* The bytes that an access may reach: `width` of them, at offsets from `first` to `last`. */
typedef struct footprint {
    int64_t first, last, step, width;
} footprint;

/* A write to a global or static by the rest of the program. */
typedef struct unseen_write {
    const struct unseen_write *next;
    footprint bytes;
    const char *name;   /* with its members */
    const char *writer; /* NULL for one in a file that is not given */
    const source_place *place;
} unseen_write;

/* The objects that one stands for: those of one malloc in a loop, or a family of a setup's. */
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
    unsigned address; /* what a pointer to it holds, and its name in the kernel */
    const char *name;
    const source_place *place;
    object_home home;
    size_t bytes;
    bool is_sized;        /* `bytes` is known */
    size_t element_bytes; /* the unit in which a fault is reported */

    /* Its first content. */
    bool starts_filled; /* with `image`, and zeros behind that */
    const unsigned char *image;
    size_t image_bytes;
    bool is_given;   /* it starts as a data set, until given.c knows whether it is written */
    size_t data_set; /* which that is, or which it is in HOME_DATA */

    /* From the front end and its OP_VIEWs, for the passes that turn bytes into arrays. */
    unsigned leaf_types; /* bits by fitcl_storage_type: the numbers that it is declared to hold */
    const byte_layout *layout; /* of its elements; may be NULL */
    bool is_allocated;         /* by malloc, so it may outlive the pass of the loop that made it */
    bool is_mixed;             /* allocated, and seen with other layouts too */
    bool is_punned;            /* a cast lets its numbers be read as others */
    bool is_joint; /* holds the result of `?:`, `&&` or `||`, and is read only in its own list */
    const unseen_write *unseen; /* until unseen.c has checked them */

    /* From state.c and pools.c, until pointers.c makes addresses mere numbers. */
    bool holds_addresses;           /* in its image */
    bool is_linked;                 /* an image holds its address, which an access may yet use */
    const instance_list *instances; /* may be NULL */

    /* From variation.c and the passes of gpu/, for the printer. */
    bool varies;         /* between individuals */
    bool is_shared;      /* the work-items of a group have one between them */
    bool is_listed;      /* a table with a place in the buffer of HOME_TABLES */
    size_t offset;       /* of its first byte there, or in a share of scratch memory */
    size_t pitch;        /* elements from one to the next, where those of a group alternate; or 0 */
    unsigned used_types; /* bits by fitcl_type: it has an array for each */

    /* From fitcl_number. */
    unsigned id;
    instruction *declaration, *stores; /* the last store comes first */

} object;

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

static inline size_t fitcl_instance_start(const object *of, size_t instance)
{
    const instance_list *all = of->instances;
    return !all ? 0 : all->places ? all->places[2 * instance] : instance * all->pitch;
}

#endif

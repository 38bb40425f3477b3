/* The objects that an access through a pointer may reach, and the arenas that they share. */
#ifndef FITCL_COMPILER_MEMORY_ARENAS_H
#define FITCL_COMPILER_MEMORY_ARENAS_H

#include "compiler/memory/trace.h"

typedef struct destination {
    object *named;  /* whose address the pointer holds */
    object *holder; /* of the bytes: that object, the table of its image, or an arena */
    size_t start;   /* in the holder */
} destination;

/* In the order of their addresses. */
typedef struct destinations {
    destination *items;
    size_t count;
    bool may_stray;
} destinations;

typedef SIDE_TABLE(destinations) destination_table;

/* Two swapped buffers are faster with a branch each, which shows that they do not overlap. */
enum { FEWEST_MERGED = 3 };

/* arenas.c: updates the destinations of each open access. */
void fitcl_form_arenas(program *code, destination_table reached);

/* pools.c: gives each object its size, and makes instances of what a loop allocates and keeps. */
void fitcl_size_objects(const tracer *trace);

#endif

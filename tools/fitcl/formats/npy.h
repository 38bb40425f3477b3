/* NumPy's .npy files, versions 1 to 3. */
#ifndef FORMATS_NPY_H
#define FORMATS_NPY_H

#include "formats/input.h"

#include <stdio.h>

enum { NPY_RANK_LIMIT = 32 };

/* In memory always in C order and the machine's byte order, whatever the file's. */
typedef struct npy_array {
    char kind;         /* NumPy's letter: b(ool), i, u, f, c(omplex), S, U or V (raw bytes) */
    size_t item_bytes; /* of one element, for U too */
    size_t rank;
    size_t shape[NPY_RANK_LIMIT];
    size_t count; /* of elements: the product of the shape */
    void *values; /* never NULL after a read, and aligned as by malloc */
} npy_array;

bool npy_detect(const input_file *file);
/* Takes over the file's memory on success. npy_free follows, also after a failure. */
fitcl_status npy_parse(npy_array *self, input_file *file, fitcl_error *error);
/* input_read and npy_parse. */
fitcl_status npy_read(npy_array *self, const char *path, fitcl_error *error);
void npy_free(npy_array *self);

/* FITCL_U8 for bool; FITCL_TYPE_DEFAULT where fitcl has no such type, as for float16. */
fitcl_type npy_type(const npy_array *self);
/* Arrays that borrow `values`, for writing. Not for FITCL_BIT. */
npy_array npy_vector(fitcl_type type, const void *values, size_t count);
npy_array npy_matrix(fitcl_type type, const void *values, size_t rows, size_t columns);

/* Writes to the stream of an output_file, whose commit reports any failure. */
void npy_print(FILE *stream, const npy_array *self);
/* Writes a file, whole or not at all. */
fitcl_status npy_write(const char *path, const npy_array *self, fitcl_error *error);
/* Whether an output of this name should be an array. */
bool npy_is_name(const char *path);

#endif

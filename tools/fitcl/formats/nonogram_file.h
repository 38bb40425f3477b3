/* Black-and-white nonograms in the .non format. */
#ifndef FORMATS_NONOGRAM_FILE_H
#define FORMATS_NONOGRAM_FILE_H

#include "formats/input.h"

enum { NONOGRAM_LONGEST_SIDE = 4096 };

/* Its lines are the rows from the top, then the columns from the left. */
typedef struct nonogram_puzzle {
    size_t width, height;
    uint32_t *offsets; /* line i has the clues from offsets[i] to offsets[i + 1] - 1 */
    uint32_t *clues;   /* never NULL, also when there are none */
} nonogram_puzzle;

/* `file` is decoded text. A failure leaves nothing to free. */
fitcl_status nonogram_parse(const input_file *file, nonogram_puzzle *puzzle, fitcl_error *error);
void nonogram_free(nonogram_puzzle *puzzle);

#endif

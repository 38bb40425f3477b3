/* The keyword lines that TSPLIB's instances and tours share. */
#ifndef FORMATS_TSPLIB_ENTRY_H
#define FORMATS_TSPLIB_ENTRY_H

#include "formats/scanner.h"

typedef struct tsp_entry {
    text_span keyword;
    text_span value; /* its first word only: remarks may follow it */
    bool has_colon;
    bool is_section;
} tsp_entry;

/* Reads "KEYWORD : value", or a section's name, leaving the scanner at its data. False at the end.
 */
bool tsp_next_entry(text_scanner *scanner, tsp_entry *entry);
/* Whether a section goes on: the next token looks like a number. */
bool tsp_data_follows(const text_scanner *scanner);
/* Passes over a section or keyword that does not bear on lengths, and refuses other text. */
fitcl_status tsp_skip_entry(text_scanner *scanner, const tsp_entry *entry, fitcl_error *error);

#endif

/* Small changes to what the compiler has made. */
#ifndef FITCL_NATIVE_OBJECTS_H
#define FITCL_NATIVE_OBJECTS_H

#include <gelf.h>
#include <stdbool.h>

/*
 * Has the linker leave a gap behind each variable of an object file. A pointer to the end of one
 * array would otherwise equal that to the start of the next. False with errno set.
 */
bool fitcl_space_out_variables(const char *path);

/* NULL if the bytes are no ELF file. What it gives points into them, and may be written. */
Elf *fitcl_elf_open(void *bytes, size_t size);
/* The items of a section of that type, or NULL. `section` starts as NULL, and moves on. */
void *fitcl_elf_next_table(Elf *file, Elf_Scn **section, unsigned type, size_t *count);

#endif

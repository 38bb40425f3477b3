#include "native/objects.h"

#include "native/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

Elf *fitcl_elf_open(void *bytes, size_t size)
{
    elf_version(EV_CURRENT);
    Elf *file = elf_memory(bytes, size);
    if (file && elf64_getehdr(file))
        return file;
    elf_end(file);
    return NULL;
}

void *fitcl_elf_next_table(Elf *file, Elf_Scn **section, unsigned type, size_t *count)
{
    while ((*section = elf_nextscn(file, *section))) {
        const Elf64_Shdr *header = elf64_getshdr(*section);
        if (!header || header->sh_type != type || !header->sh_entsize)
            continue;
        *count = header->sh_size / header->sh_entsize;
        return elf_rawfile(file, NULL) + header->sh_offset;
    }
    *count = 0;
    return NULL;
}

/* Each variable has a section of its own, unless it is a common symbol. */
static void widen(Elf *file, const Elf64_Ehdr *start, Elf64_Shdr *headers)
{
    static const char *const prefixes[] = {".data.", ".bss.", ".rodata.", ".tdata.", ".tbss."};
    for (Elf64_Shdr *each = headers; each < headers + start->e_shnum; each++) {
        const char *name = elf_strptr(file, start->e_shstrndx, each->sh_name);
        for (size_t i = 0; name && i < sizeof prefixes / sizeof *prefixes; i++)
            each->sh_size += !(each->sh_flags & SHF_MERGE) &&
                             strncmp(name, prefixes[i], strlen(prefixes[i])) == 0;
    }
    size_t count;
    Elf64_Sym *symbols = fitcl_elf_next_table(file, &(Elf_Scn *){NULL}, SHT_SYMTAB, &count);
    for (size_t i = 0; i < count; i++)
        symbols[i].st_size += symbols[i].st_shndx == SHN_COMMON;
}

bool fitcl_space_out_variables(const char *path)
{
    memory_file object = {.descriptor = fitcl_move_descriptor_up(open(path, O_RDWR | O_CLOEXEC))};
    Elf *file = fitcl_memory_file_map(&object) ? fitcl_elf_open(object.bytes, object.size) : NULL;
    if (file) {
        const Elf64_Ehdr *start = elf64_getehdr(file);
        widen(file, start, (Elf64_Shdr *)(void *)(object.bytes + start->e_shoff));
        elf_end(file);
    } else if (object.bytes) {
        errno = ENOEXEC;
    }
    fitcl_memory_file_close(&object);
    return file != NULL;
}

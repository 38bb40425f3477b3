#include "native/symbols.h"

#include "base/checked.h"
#include "base/error.h"
#include "native/objects.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

static void add(symbol_table *self, native_symbol added)
{
    fitcl_text_append(&self->storage, (const char *)&added, sizeof added);
}

/* False for a variable that has no one fixed place, such as an automatic one. */
static bool read_place(Dwarf_Die *entry, native_symbol *variable)
{
    Dwarf_Attribute location, indirect;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(entry, DW_AT_location, &location), &steps, &count) || !count)
        return false;
    variable->is_thread_local = count == 2 && (steps[1].atom == DW_OP_form_tls_address ||
                                               steps[1].atom == DW_OP_GNU_push_tls_address);
    variable->place = steps->number;
    if (count == 1 && steps->atom == DW_OP_addrx)
        return !dwarf_getlocation_attr(&location, steps, &indirect) &&
               !dwarf_formaddr(&indirect, &variable->place);
    return variable->is_thread_local || (count == 1 && steps->atom == DW_OP_addr);
}

static bool takes_arguments(symbol_table *self, Dwarf_Die *function)
{
    Dwarf_Die child;
    for (int end = dwarf_child(function, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            return true;
    /* A large result is written through a hidden one. */
    return fitcl_type_of(&self->types, function)->bytes > 2 * sizeof(void *);
}

static void read_scope(symbol_table *self, Dwarf_Die *scope, unsigned unit, const char *function)
{
    Dwarf_Die entry;
    for (int end = dwarf_child(scope, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        int tag = dwarf_tag(&entry);
        native_symbol found = {.name = dwarf_diename(&entry), .unit = unit};
        if (tag == DW_TAG_subprogram && found.name && !dwarf_lowpc(&entry, &found.place)) {
            found.kind = BLOCK_FUNCTION;
            found.entry = entry;
            found.takes_arguments = takes_arguments(self, &entry);
            add(self, found);
        } else if (tag == DW_TAG_variable && found.name &&
                   !dwarf_hasattr_integrate(&entry, DW_AT_artificial) &&
                   read_place(&entry, &found)) {
            found.function = function;
            found.unit = dwarf_hasattr_integrate(&entry, DW_AT_external) ? EVERY_UNIT : unit;
            found.line = function ? (unsigned)fitcl_attribute_number(&entry, DW_AT_decl_line) : 0;
            found.type = fitcl_type_of(&self->types, &entry);
            found.bytes = found.type->bytes;
            found.has_size = true;
            found.is_writable = found.is_thread_local;
            add(self, found);
        }
        if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
            read_scope(self, &entry, unit, tag == DW_TAG_subprogram ? found.name : function);
    }
}

static void read_units(symbol_table *self)
{
    Dwarf_Die top, entry;
    for (Dwarf_CU *unit = NULL;
         !dwarf_get_units(self->debugging, unit, &unit, NULL, NULL, &top, NULL);)
        for (int end = dwarf_child(&top, &entry); !end; end = dwarf_siblingof(&entry, &entry))
            if (dwarf_tag(&entry) == DW_TAG_structure_type)
                fitcl_note_struct(&self->types, &entry);
    for (Dwarf_CU *unit = NULL;
         !dwarf_get_units(self->debugging, unit, &unit, NULL, NULL, &top, NULL);) {
        const char *path = dwarf_diename(&top);
        char *ending = NULL;
        unsigned long number = path ? strtoul(basename(path), &ending, 10) : 0;
        if (ending && strcmp(ending, ".c") == 0)
            read_scope(self, &top, (unsigned)number, NULL);
    }
}

static const Elf64_Shdr *section_of(const symbol_table *self, const Elf64_Sym *symbol)
{
    return symbol->st_shndx && symbol->st_shndx < SHN_LORESERVE
               ? elf64_getshdr(elf_getscn(self->file, symbol->st_shndx))
               : NULL;
}

/* Literals have only labels. One without a size goes on to whatever is next. */
static void read_labels(symbol_table *self)
{
    size_t count;
    const Elf64_Sym *all = fitcl_elf_next_table(self->file, &(Elf_Scn *){NULL}, SHT_SYMTAB, &count);
    for (const Elf64_Sym *each = all; each < all + count; each++) {
        const Elf64_Shdr *section = section_of(self, each);
        if (!section || (section->sh_flags & (SHF_ALLOC | SHF_EXECINSTR | SHF_TLS)) != SHF_ALLOC ||
            ELF64_ST_TYPE(each->st_info) > STT_OBJECT ||
            each->st_value - section->sh_addr >= section->sh_size)
            continue;
        add(self, (native_symbol){.kind = BLOCK_UNNAMED,
                                  .place = each->st_value,
                                  .bytes = each->st_size ? each->st_size
                                                         : section->sh_addr + section->sh_size -
                                                               each->st_value,
                                  .is_writable = section->sh_flags & SHF_WRITE,
                                  .has_size = each->st_size != 0});
    }
}

#define ORDER_BY(a, b)                                                                             \
    if ((a) != (b))                                                                                \
    return (a) < (b) ? -1 : 1

static int compare_symbols(const void *first, const void *second)
{
    const native_symbol *a = first, *b = second;
    ORDER_BY(a->is_thread_local, b->is_thread_local);
    ORDER_BY(a->place, b->place);
    ORDER_BY(a->kind, b->kind);
    ORDER_BY(b->has_size, a->has_size);
    ORDER_BY(b->bytes, a->bytes);
    ORDER_BY(a->unit, b->unit);
    return 0;
}

/* A variable also has a label, which tells how long an array at its end is. */
static void remove_overlaps(symbol_table *self)
{
    size_t kept = 0;
    for (const native_symbol *each = self->items; each < self->items + self->count; each++) {
        native_symbol *last = kept ? &self->items[kept - 1] : NULL;
        if (!last || last->is_thread_local != each->is_thread_local ||
            each->place >= last->place + fitcl_max(last->bytes, 1)) {
            self->items[kept++] = *each;
        } else if (last->place == each->place) {
            last->is_writable |= each->is_writable;
            if (last->type && last->type->is_open && each->has_size)
                last->bytes = fitcl_max(last->bytes, each->bytes);
        } else if (!last->has_size) {
            last->bytes = each->place - last->place;
            self->items[kept++] = *each;
        }
    }
    self->count = kept;
}

/* A call of an undefined function fails only when it is made, but an address is needed at once. */
static void read_imports(symbol_table *self)
{
    size_t symbol_count, count, names;
    Elf_Scn *table = NULL, *section = NULL;
    Elf64_Sym *symbols = fitcl_elf_next_table(self->file, &table, SHT_DYNSYM, &symbol_count);
    self->imports = fitcl_arena_allocate(&self->types.arena, symbol_count, sizeof *self->imports);
    if (!symbols || !self->imports || elf_getshdrstrndx(self->file, &names))
        return;
    for (const Elf64_Rela *uses;
         (uses = fitcl_elf_next_table(self->file, &section, SHT_RELA, &count));) {
        const char *name = elf_strptr(self->file, names, elf64_getshdr(section)->sh_name);
        for (size_t i = 0; name && strcmp(name, ".rela.dyn") == 0 && i < count; i++) {
            Elf64_Sym *used = &symbols[ELF64_R_SYM(uses[i].r_info)];
            unsigned type = ELF64_ST_TYPE(used->st_info);
            if (used->st_shndx || ELF64_ST_BIND(used->st_info) != STB_GLOBAL)
                continue;
            used->st_info = (unsigned char)ELF64_ST_INFO(STB_WEAK, type);
            if (type == STT_FUNC || type == STT_GNU_IFUNC)
                self->imports[self->import_count++] =
                    elf_strptr(self->file, elf64_getshdr(table)->sh_link, used->st_name);
        }
    }
}

fitcl_status fitcl_symbols_read(symbol_table *self, const memory_file *library, fitcl_error *error)
{
    if (!(self->file = fitcl_elf_open(library->bytes, library->size)) ||
        !(self->debugging = dwarf_begin_elf(self->file, DWARF_C_READ, NULL)))
        return fitcl_fail(error, FITCL_ERROR_BUILD,
                          "the native build has no debugging information that can be read (%s); "
                          "check that the files define something, and the flags in CC",
                          dwarf_errmsg(-1));
    read_units(self);
    read_labels(self);
    read_imports(self);
    if (self->storage.failed || self->types.arena.failed || !self->storage.data)
        return fitcl_fail_memory(error);
    self->items = (native_symbol *)(void *)self->storage.data;
    self->count = self->storage.length / sizeof *self->items;
    qsort(self->items, self->count, sizeof *self->items, compare_symbols);
    remove_overlaps(self);
    return FITCL_OK;
}

const native_symbol *fitcl_symbols_function(const symbol_table *self, const char *name,
                                            const char *role, fitcl_error *error)
{
    size_t count, matches = 0;
    uint64_t place = 0;
    Elf_Scn *table = NULL;
    const Elf64_Sym *all = fitcl_elf_next_table(self->file, &table, SHT_SYMTAB, &count);
    /* The local symbols come first. */
    for (const Elf64_Sym *each = all; each < all + count; each++) {
        const char *own = elf_strptr(self->file, elf64_getshdr(table)->sh_link, each->st_name);
        if (!each->st_shndx || ELF64_ST_TYPE(each->st_info) != STT_FUNC || !own ||
            strcmp(own, name) != 0)
            continue;
        matches = ELF64_ST_BIND(each->st_info) == STB_LOCAL ? matches + 1 : 1;
        place = each->st_value;
    }
    for (size_t i = 0; matches == 1 && i < self->count; i++)
        if (self->items[i].kind == BLOCK_FUNCTION && self->items[i].place == place)
            return &self->items[i];
    fitcl_fail(error, FITCL_ERROR_SIGNATURE,
               matches > 1 ? "several files have a static function %s(), so it cannot be %s"
                           : "no file defines a function %s() to be %s",
               name, role);
    return NULL;
}

void fitcl_symbols_free(symbol_table *self)
{
    fitcl_text_free(&self->storage);
    fitcl_type_table_free(&self->types);
    dwarf_end(self->debugging);
    elf_end(self->file);
}

#include "native/memory/memory.h"

#include "base/checked.h"
#include "base/error.h"

#include <stdlib.h>

/* The user's code could have written anything here, so nothing is read beyond the file's end. */
static const guest_region *next_region(const memory_file *answer, size_t *at)
{
    if (answer->size - *at < sizeof(guest_region))
        return NULL;
    const guest_region *region = (const void *)(answer->bytes + *at);
    uint64_t content = region->kind <= REGION_HEAP ? region->bytes : 0;
    if (content > MOST_STATE_BYTES || guest_padded(content) > answer->size - *at - sizeof *region)
        return NULL;
    *at += sizeof *region + guest_padded(content);
    return region;
}

static void add_piece(setup_memory *self, uint64_t address, uint64_t bytes, const void *content,
                      const native_symbol *symbol)
{
    self->pieces[self->count++] = (piece){.address = address,
                                          .bytes = (uint32_t)bytes,
                                          .first_word = (uint32_t)self->word_count,
                                          .content = content,
                                          .symbol = symbol};
    self->word_count += bytes / 8 + 1;
}

static void add_symbols(setup_memory *self, const guest_report *report, const guest_region *region,
                        const symbol_table *symbols)
{
    for (const native_symbol *each = symbols->items; each < symbols->items + symbols->count;
         each++) {
        uint64_t address =
            each->place + (each->is_thread_local ? report->thread_locals : report->library);
        uint64_t offset = address - region->address;
        if (offset < region->bytes && each->bytes <= region->bytes - offset)
            add_piece(self, address, each->bytes, (const unsigned char *)(region + 1) + offset,
                      each);
    }
}

static void add_import(setup_memory *self, uint64_t address, const char *name)
{
    const native_symbol function = {.kind = BLOCK_FUNCTION, .name = name};
    const native_symbol *kept = fitcl_arena_copy(&self->arena, &function, sizeof function);
    if (kept && address)
        add_piece(self, address, 0, NULL, kept);
}

static int compare_pieces(const void *first, const void *second)
{
    const piece *a = first, *b = second;
    return a->address != b->address
               ? (a->address > b->address) - (a->address < b->address)
               : (a->first_word > b->first_word) - (a->first_word < b->first_word);
}

fitcl_status fitcl_read_pieces(setup_memory *self, const memory_file *answer,
                               const symbol_table *symbols, fitcl_error *error)
{
    size_t pieces = 0, mappings = 0, imports = 0, at = sizeof(guest_report);
    for (const guest_region *each; (each = next_region(answer, &at));) {
        mappings += each->kind == REGION_MAPPED;
        pieces += each->kind == REGION_STATIC ? symbols->count : 1;
    }
    if (at != answer->size)
        return fitcl_fail(error, FITCL_ERROR_FAULT,
                          "the setup has damaged its heap, or written to a file of fitcl's");
    self->pieces = fitcl_arena_allocate(&self->arena, pieces, sizeof *self->pieces);
    self->mappings = fitcl_arena_allocate(&self->arena, mappings, sizeof *self->mappings);
    at = sizeof(guest_report);
    for (const guest_region *each; !self->arena.failed && (each = next_region(answer, &at));) {
        if (each->kind == REGION_STATIC)
            add_symbols(self, (const void *)answer->bytes, each, symbols);
        else if (each->kind == REGION_HEAP)
            add_piece(self, each->address, each->bytes, each + 1, NULL);
        else if (each->kind == REGION_MAPPED)
            self->mappings[self->mapping_count++] =
                (address_range){each->address, each->address + each->bytes};
        else if (imports < symbols->import_count)
            add_import(self, each->address, symbols->imports[imports++]);
    }
    if (self->arena.failed)
        return fitcl_fail_memory(error);
    qsort(self->pieces, self->count, sizeof *self->pieces, compare_pieces);
    return FITCL_OK;
}

piece *fitcl_piece_at(const setup_memory *self, uint64_t address)
{
    if (!self->count || address < self->pieces->address)
        return NULL;
    piece *low = self->pieces;
    for (size_t count = self->count; count > 1; count -= count / 2)
        low += low[count / 2].address <= address ? count / 2 : 0;
    return address - low->address <= low->bytes ? low : NULL;
}

bool fitcl_is_mapped(const setup_memory *self, uint64_t address)
{
    for (const address_range *each = self->mappings; each < self->mappings + self->mapping_count;
         each++)
        if (address < each->end)
            return address >= each->start;
    return false;
}

/*
 * A state as bytes, in the machine's byte order: a header, a record for each block, the pointers of
 * all blocks, their contents, and the names. Each content is padded to 8 bytes, and one that is all
 * zeros is left out.
 */
#include "base/checked.h"
#include "native/guest/protocol.h"
#include "native/native.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const char MAGIC[8] = "fitclst1";

/* No number is wider. */
enum { MOST_STEP = 64 };

typedef struct header {
    char magic[sizeof MAGIC];
    uint64_t hash; /* of all that follows it */
    uint64_t blocks, pointers, content_bytes, name_bytes;
} header;

typedef struct record {
    uint32_t kind, name, function; /* the last two count into the names, and 0 is NULL */
    uint32_t unit, line, family, bytes, element_bytes, pointer_count, has_content;
} record;

typedef struct sections {
    record *records;
    state_pointer *pointers;
    unsigned char *content;
    char *names;
} sections;

static size_t size_of(const header *top)
{
    return sizeof *top + top->blocks * sizeof(record) + top->pointers * sizeof(state_pointer) +
           top->content_bytes + top->name_bytes;
}

static sections sections_of(header *top)
{
    sections at = {.records = (record *)(top + 1)};
    at.pointers = (state_pointer *)(at.records + top->blocks);
    at.content = (unsigned char *)(at.pointers + top->pointers);
    at.names = (char *)at.content + top->content_bytes;
    return at;
}

static uint64_t hash_of(const header *top)
{
    return XXH3_64bits(&top->blocks, size_of(top) - offsetof(header, blocks));
}

static bool has_content(const state_block *block)
{
    return block->bytes &&
           (*block->content || memcmp(block->content, block->content + 1, block->bytes - 1) != 0);
}

static size_t name_bytes(const char *name)
{
    return name ? strlen(name) + 1 : 0;
}

static uint32_t put_name(char *names, size_t *used, const char *name)
{
    if (!name)
        return 0;
    memcpy(names + *used, name, name_bytes(name));
    return (uint32_t)((*used += name_bytes(name)) - name_bytes(name));
}

static void put_blocks(const program_state *state, sections at)
{
    size_t used = 1;
    for (size_t i = 0; i < state->block_count; i++) {
        const state_block *block = &state->blocks[i];
        record *made = &at.records[i];
        *made = (record){.kind = block->kind,
                         .unit = block->unit,
                         .line = block->line,
                         .family = block->family,
                         .bytes = block->bytes,
                         .element_bytes = block->element_bytes,
                         .pointer_count = (uint32_t)block->pointer_count,
                         .has_content = has_content(block)};
        made->name = block->family == i ? put_name(at.names, &used, block->name)
                                        : at.records[block->family].name;
        made->function = put_name(at.names, &used, block->function);
        if (made->has_content)
            memcpy(at.content, block->content, block->bytes);
        for (size_t k = 0; k < block->pointer_count; k++) {
            *at.pointers++ = block->pointers[k];
            memset(at.content + block->pointers[k].offset, 0, sizeof(uint64_t));
        }
        at.content += made->has_content ? guest_padded(block->bytes) : 0;
    }
}

bool fitcl_state_pack(const program_state *state, packed_state *packed)
{
    header top = {.blocks = state->block_count, .name_bytes = 1};
    memcpy(top.magic, MAGIC, sizeof MAGIC);
    for (size_t i = 0; i < state->block_count; i++) {
        const state_block *block = &state->blocks[i];
        top.pointers += block->pointer_count;
        top.content_bytes += has_content(block) ? guest_padded(block->bytes) : 0;
        top.name_bytes += block->family == i ? name_bytes(block->name) : 0;
        top.name_bytes += name_bytes(block->function);
    }
    header *made = calloc(1, size_of(&top));
    if (!made)
        return false;
    *made = top;
    put_blocks(state, sections_of(made));
    made->hash = hash_of(made);
    *packed = (packed_state){made, size_of(made)};
    return true;
}

static bool has_valid_header(packed_state packed)
{
    const header *top = packed.bytes;
    return packed.size >= sizeof *top && memcmp(top->magic, MAGIC, sizeof MAGIC) == 0 &&
           top->blocks <= 2 * (size_t)MOST_STATE_BLOCKS && top->pointers <= packed.size &&
           top->content_bytes <= packed.size && top->name_bytes - 1 < packed.size &&
           size_of(top) == packed.size && !((const char *)top)[packed.size - 1] &&
           top->hash == hash_of(top);
}

static bool is_valid_record(const header *top, const record *all, uint32_t index)
{
    static const unsigned ranks[] = {
        [BLOCK_VARIABLE] = 0, [BLOCK_FUNCTION] = 1, [BLOCK_UNNAMED] = 2, [BLOCK_UNREACHED] = 2};
    const record *own = &all[index], *before = index ? own - 1 : own;
    if (own->kind > BLOCK_UNREACHED || ranks[own->kind] < ranks[before->kind])
        return false;
    bool joins = index && own->kind == BLOCK_UNNAMED && before->kind == BLOCK_UNNAMED &&
                 own->family == before->family;
    return (own->family == index || joins) && own->name && own->name < top->name_bytes &&
           own->function < top->name_bytes &&
           (own->unit <= MOST_FILES || (own->unit == EVERY_UNIT && own->kind == BLOCK_VARIABLE)) &&
           own->element_bytes && (own->kind <= BLOCK_UNNAMED || !own->bytes) &&
           (own->has_content || !own->pointer_count);
}

static bool has_valid_pointers(const header *top, const record *all, const state_block *block)
{
    uint64_t lowest = 0;
    for (size_t i = 0; i < block->pointer_count; i++) {
        const state_pointer *each = &block->pointers[i];
        if (each->offset < lowest || each->offset % 8 || each->target >= top->blocks ||
            each->target_offset > (int64_t)all[each->target].bytes ||
            each->target_offset < -HEAP_GAP_BYTES || each->step > MOST_STEP)
            return false;
        lowest = (uint64_t)each->offset + 8;
    }
    return lowest <= block->bytes;
}

/* Returns false for bytes that make no sense. `zeros` is as long as the longest block. */
static bool read_blocks(header *top, const unsigned char *zeros, state_block *blocks)
{
    const sections at = sections_of(top);
    size_t pointers = 0, content = 0;
    for (uint32_t i = 0; i < top->blocks; i++) {
        const record *own = &at.records[i];
        if (!is_valid_record(top, at.records, i))
            return false;
        blocks[i] = (state_block){.kind = (block_kind)own->kind,
                                  .name = at.names + own->name,
                                  .function = own->function ? at.names + own->function : NULL,
                                  .unit = own->unit,
                                  .line = own->line,
                                  .family = own->family,
                                  .bytes = own->bytes,
                                  .element_bytes = own->element_bytes,
                                  .content = own->has_content ? at.content + content : zeros,
                                  .pointers = at.pointers + pointers,
                                  .pointer_count = own->pointer_count};
        pointers += own->pointer_count;
        content += own->has_content ? guest_padded(own->bytes) : 0;
        if (pointers > top->pointers || content > top->content_bytes ||
            !has_valid_pointers(top, at.records, &blocks[i]))
            return false;
    }
    return true;
}

static fitcl_status refuse(fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_INVALID,
                      "the function's `state` is damaged, or is not what a setup has given to this "
                      "release of fitcl; run the setup again");
}

fitcl_status fitcl_state_unpack(packed_state packed, fitcl_arena *arena, program_state *state,
                                uint64_t *hash, fitcl_error *error)
{
    if (!has_valid_header(packed))
        return refuse(error);
    header *top = packed.bytes;
    size_t total = 0, longest_blank = 0;
    for (const record *each = sections_of(top).records, *end = each + top->blocks; each < end;
         each++) {
        total += each->bytes;
        longest_blank = fitcl_max(longest_blank, each->has_content ? 0 : each->bytes);
    }
    if (total > MOST_STATE_BYTES)
        return refuse(error);
    const unsigned char *zeros = fitcl_arena_allocate(arena, longest_blank, 1);
    state_block *blocks = fitcl_arena_allocate(arena, top->blocks, sizeof *blocks);
    if (!zeros || !blocks)
        return fitcl_fail_memory(error);
    *state = (program_state){blocks, top->blocks};
    *hash = top->hash;
    return read_blocks(top, zeros, blocks) ? FITCL_OK : refuse(error);
}

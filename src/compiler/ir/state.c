/*
 * Makes objects of what a setup has left. A block's address is its number, counted from
 * FIRST_STATE_ADDRESS. The members of a large family become the instances of one object, so that a
 * million rows cost the passes no more than one.
 */
#include "base/checked.h"
#include "compiler/ir/build.h"

#include <string.h>

/* Members of a smaller family stay apart, since only some of them may be written. */
enum { LARGEST_KEPT_APART = 16 };

static size_t family_size(const program_state *state, size_t first)
{
    size_t end = first + 1;
    while (end < state->block_count && state->blocks[end].family == first)
        end++;
    return end - first;
}

static size_t room_for(size_t bytes)
{
    return fitcl_round_up(fitcl_max(bytes, 1), sizeof(int64_t));
}

static void list_instances(program *code, object *pool, const state_block *blocks, size_t count)
{
    instance_list *made = NEW(code->space, instance_list);
    *made =
        (instance_list){.count = count, .first_address = pool->address, .least_bytes = SIZE_MAX};
    for (size_t i = 0; i < count; i++) {
        made->least_bytes = fitcl_min(made->least_bytes, blocks[i].bytes);
        made->most_bytes = fitcl_max(made->most_bytes, blocks[i].bytes);
    }
    pool->instances = made;
    pool->bytes = count * (made->pitch = room_for(made->most_bytes));
    if (made->least_bytes == made->most_bytes)
        return;
    uint32_t *places = fitcl_take(code->space, count, 2 * sizeof *places);
    pool->bytes = 0;
    for (size_t i = 0; i < count; i++) {
        places[2 * i] = (uint32_t)pool->bytes;
        places[2 * i + 1] = blocks[i].bytes;
        pool->bytes += room_for(blocks[i].bytes);
    }
    made->places = places;
    size_t bytes = count * 2 * sizeof *places;
    made->table = fitcl_new_table(code, pool->name, places, bytes, bytes);
}

static object *new_state_object(program *code, const state_block *blocks, size_t number,
                                size_t count)
{
    const state_block *first = blocks + number;
    object *made = fitcl_new_object(code, first->name ? first->name : "(malloc)", HOME_PRIVATE);
    made->address = (unsigned)(FIRST_STATE_ADDRESS + number);
    made->bytes = first->bytes;
    made->element_bytes = first->element_bytes;
    made->leaf_types = ANY_LEAF_TYPE;
    made->is_sized = made->starts_filled = made->is_allocated = true;
    if (count > 1)
        list_instances(code, made, first, count);
    if (made->bytes > INT32_MAX)
        fitcl_stop(code->space, FITCL_ERROR_LIMIT, NULL, "`%s` is larger than the limit of 2 GiB",
                   made->name);
    fitcl_declare(code, made);
    return made;
}

void fitcl_declare_state(program *code, const program_state *state)
{
    code->state_objects = fitcl_take(code->space, state->block_count + 1, sizeof(object *));
    code->state_blocks = state->block_count;
    for (size_t i = 0, count; i < state->block_count; i += count) {
        count = family_size(state, i);
        count = count > LARGEST_KEPT_APART ? count : 1;
        object *made = state->blocks[i].kind <= BLOCK_UNNAMED
                           ? new_state_object(code, state->blocks, i, count)
                           : NULL;
        for (size_t member = i; member < i + count; member++)
            code->state_objects[member] = made;
    }
}

static bool is_all_zeros(const unsigned char *bytes, size_t count)
{
    return !count || (!*bytes && memcmp(bytes, bytes + 1, count - 1) == 0);
}

static void write_pointers(program *code, const state_block *block, unsigned char *image,
                           const int32_t *addresses, bool counts_bytes)
{
    for (size_t i = 0; i < block->pointer_count; i++) {
        const state_pointer *given = &block->pointers[i];
        /* An index cannot lie between two steps, so such a pointer leads to no object. */
        int32_t step = given->step && !(given->is_guess && counts_bytes) ? given->step : 1;
        const int32_t halves[] = {given->target_offset % step ? FIRST_STATE_ADDRESS - 1
                                                              : addresses[given->target],
                                  given->target_offset / (counts_bytes ? 1 : step)};
        memcpy(image + given->offset, halves, sizeof halves);
        if (code->state_objects[given->target])
            code->state_objects[given->target]->is_linked = true;
    }
}

void fitcl_fill_state(program *code, const program_state *state, const int32_t *addresses,
                      bool counts_bytes)
{
    for (size_t i = 0; i < state->block_count; i++) {
        const state_block *block = &state->blocks[i];
        object *holder = code->state_objects[i];
        if (!holder || (!block->pointer_count && is_all_zeros(block->content, block->bytes)))
            continue;
        holder->image_bytes = holder->bytes;
        if (!holder->instances && !block->pointer_count) {
            holder->image = block->content;
            continue;
        }
        if (!holder->image)
            holder->image = fitcl_take(code->space, holder->bytes, 1);
        unsigned char *own =
            (unsigned char *)holder->image +
            fitcl_instance_start(holder, FIRST_STATE_ADDRESS + i - holder->address);
        memcpy(own, block->content, block->bytes);
        write_pointers(code, block, own, addresses, counts_bytes);
        holder->holds_addresses |= block->pointer_count > 0;
    }
}

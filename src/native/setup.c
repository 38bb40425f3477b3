/* Runs a setup, and numbers what it has left in a way that owes nothing to addresses. */
#include "base/checked.h"
#include "native/memory/memory.h"
#include "native/native.h"
#include "native/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct capture {
    native_program program;
    symbol_table symbols;
    setup_memory memory;
    walk_result walked;
    uint32_t *numbers; /* of each piece's block */
    state_block *blocks;
    size_t block_count;
} capture;

static fitcl_status run(capture *self, const char *name, fitcl_error *error)
{
    const symbol_table *symbols = &self->symbols;
    const native_symbol *setup = fitcl_symbols_function(symbols, name, "the setup", error);
    if (!setup)
        return FITCL_ERROR_SIGNATURE;
    if (setup->takes_arguments)
        return fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                          "the setup must be a function like `void setup(void)`; write one that "
                          "calls %s() with its arguments",
                          name);
    const char **arguments =
        fitcl_arena_allocate(&self->memory.arena, symbols->import_count + 3, sizeof *arguments);
    if (!arguments)
        return fitcl_fail_memory(error);
    char place[24], subject[128];
    snprintf(place, sizeof place, "%" PRIu64, setup->place);
    snprintf(subject, sizeof subject, "the setup %.100s()", name);
    arguments[1] = place;
    memcpy(arguments + 2, symbols->imports, symbols->import_count * sizeof *arguments);
    fitcl_status status = fitcl_build_guest(&self->program, "#include <fitcl/dump.c>\n", error);
    if (!status)
        status = fitcl_native_run(&self->program, arguments, error);
    if (status || fitcl_native_report(&self->program)->stage == STAGE_DONE)
        return status;
    if (fitcl_native_report(&self->program)->stage != STAGE_TOO_LARGE)
        return fitcl_native_failure(&self->program, subject, error);
    return fitcl_fail(error, FITCL_ERROR_LIMIT,
                      "%s leaves more than the limit of %d MiB, or of %d allocations; free what "
                      "the fitness function does not need",
                      subject, MOST_STATE_BYTES >> 20, MOST_STATE_BLOCKS);
}

static const family *family_of(const capture *self, const piece *reached)
{
    const family *all = ITEMS_OF(family, self->walked.families.items);
    return &all[all[reached->family].leader];
}

/* Variables come first, then functions, and then each family in a row. */
static size_t group_of(const capture *self, const piece *reached)
{
    block_kind kind = fitcl_piece_kind(reached);
    return kind == BLOCK_VARIABLE   ? 0
           : kind == BLOCK_FUNCTION ? 1
                                    : 1 + family_of(self, reached)->leader;
}

static state_block block_of(const capture *self, const piece *reached)
{
    state_block made = {.kind = fitcl_piece_kind(reached),
                        .name = family_of(self, reached)->name,
                        .bytes = reached->bytes,
                        .element_bytes = reached->type && reached->type->bytes - 1 < INT32_MAX
                                             ? (uint32_t)reached->type->bytes
                                             : 1,
                        .content = reached->content};
    if (made.kind != BLOCK_UNNAMED) {
        made.name = reached->symbol->name;
        made.function = reached->symbol->function;
        made.unit = reached->symbol->unit;
        made.line = reached->symbol->line;
    }
    return made;
}

static bool number_blocks(capture *self)
{
    fitcl_arena *arena = &self->memory.arena;
    const uint32_t *reached = ITEMS_OF(uint32_t, self->walked.reached);
    const size_t count = COUNT_IN(uint32_t, self->walked.reached),
                 groups = COUNT_IN(family, self->walked.families.items) + 1;
    uint32_t *starts = fitcl_arena_allocate(arena, groups + 1, sizeof *starts),
             *filled = fitcl_arena_allocate(arena, groups, sizeof *filled);
    self->numbers = fitcl_arena_allocate(arena, self->memory.count, sizeof *self->numbers);
    self->blocks = fitcl_arena_allocate(arena, count + 1, sizeof *self->blocks);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < count; i++)
        starts[group_of(self, &self->memory.pieces[reached[i]]) + 1]++;
    for (size_t i = 0; i < groups; i++)
        starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++) {
        const piece *each = &self->memory.pieces[reached[i]];
        const size_t group = group_of(self, each);
        const uint32_t number = self->numbers[reached[i]] = starts[group] + filled[group]++;
        self->blocks[number] = block_of(self, each);
        self->blocks[number].family = group > 1 ? starts[group] : number;
    }
    self->blocks[count] = (state_block){
        .kind = BLOCK_UNREACHED, .name = "", .family = (uint32_t)count, .element_bytes = 1};
    self->block_count = count + 1;
    return true;
}

static int compare_offsets(const void *first, const void *second)
{
    uint32_t a = ((const state_pointer *)first)->offset,
             b = ((const state_pointer *)second)->offset;
    return (a > b) - (a < b);
}

static bool deal_pointers(capture *self)
{
    const found_pointer *found = ITEMS_OF(found_pointer, self->walked.pointers);
    const size_t count = COUNT_IN(found_pointer, self->walked.pointers);
    state_pointer *next = fitcl_arena_allocate(&self->memory.arena, count, sizeof *next);
    if (!next)
        return false;
    for (size_t i = 0; i < count; i++)
        self->blocks[self->numbers[found[i].holder]].pointer_count++;
    for (state_block *each = self->blocks; each < self->blocks + self->block_count; each++) {
        each->pointers = next;
        next += each->pointer_count;
        each->pointer_count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        state_block *holder = &self->blocks[self->numbers[found[i].holder]];
        state_pointer *dealt = (state_pointer *)&holder->pointers[holder->pointer_count++];
        *dealt = found[i].pointer;
        dealt->target = dealt->target == NO_PIECE ? (uint32_t)self->block_count - 1
                                                  : self->numbers[dealt->target];
    }
    for (const state_block *each = self->blocks; each < self->blocks + self->block_count; each++)
        qsort((void *)each->pointers, each->pointer_count, sizeof *next, compare_offsets);
    return true;
}

fitcl_status fitcl_run_setup(const compile_request *request, const function_interface *interface,
                             const char *setup, const fitcl_logger *logger, packed_state *state,
                             fitcl_error *error)
{
    capture self = {.program = {.logger = logger, .purpose = "the setup"}};
    fitcl_status status = fitcl_build_library(&self.program, request, interface, NULL, error);
    if (!status && !(status = fitcl_symbols_read(&self.symbols, &self.program.library, error)) &&
        !(status = run(&self, setup, error)))
        status = fitcl_read_pieces(&self.memory, &self.program.answer, &self.symbols, error);
    if (!status && !(fitcl_walk(&self.memory, &self.symbols, &self.walked) &&
                     number_blocks(&self) && deal_pointers(&self) &&
                     fitcl_state_pack(&(program_state){self.blocks, self.block_count}, state)))
        status = fitcl_fail_memory(error);
    fitcl_text_free(&self.walked.reached);
    fitcl_text_free(&self.walked.pointers);
    fitcl_text_free(&self.walked.families.items);
    fitcl_arena_free(&self.walked.families.arena);
    fitcl_arena_free(&self.memory.arena);
    fitcl_symbols_free(&self.symbols);
    fitcl_native_free(&self.program);
    return status;
}

/*
 * The native build gets the setup's state put back into it. Running the setup again would take as
 * long again, and could leave another state.
 */
#include "native/check.h"

#include "base/checked.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static guest_question *header_of(const native_check *self)
{
    return (guest_question *)(void *)self->question.data;
}

static void put_padded(native_check *self, const void *bytes, size_t size)
{
    static const char zeros[8];
    fitcl_text_append(&self->question, bytes, size);
    fitcl_text_append(&self->question, zeros, guest_padded(size) - size);
}

/* Its pointers must follow. */
static void put_block(native_check *self, guest_block block, const void *content)
{
    put_padded(self, &block, sizeof block);
    put_padded(self, content, block.content_bytes);
    if (!self->question.failed)
        header_of(self)->blocks++;
}

static guest_block block_at(const native_symbol *symbol)
{
    return (guest_block){.home = symbol->is_thread_local ? GUEST_THREAD : GUEST_LIBRARY,
                         .place = symbol->place,
                         .bytes = symbol->bytes};
}

static bool stands_for(const state_block *block, const native_symbol *symbol)
{
    return symbol->kind == block->kind && symbol->unit == block->unit &&
           symbol->line == block->line && symbol->bytes == block->bytes &&
           strcmp(symbol->name, block->name) == 0 &&
           strcmp(symbol->function ? symbol->function : "",
                  block->function ? block->function : "") == 0;
}

/* Variables are mostly in the same order in both builds, so the search goes on from the last. */
static const native_symbol *symbol_for(const symbol_table *symbols, const state_block *block,
                                       size_t *last)
{
    for (size_t tried = 0; block->kind != BLOCK_UNNAMED && tried < symbols->count; tried++) {
        *last = (*last + 1) % symbols->count;
        if (stands_for(block, &symbols->items[*last]))
            return &symbols->items[*last];
    }
    return NULL;
}

static void put_state_block(native_check *self, const state_block *block,
                            const native_symbol *symbol)
{
    if (!symbol && block->kind >= BLOCK_FUNCTION) {
        put_block(
            self,
            (guest_block){.home = block->kind == BLOCK_FUNCTION ? GUEST_IMPORT : GUEST_NOWHERE,
                          .content_bytes = strlen(block->name) + 1},
            block->name);
        return;
    }
    guest_block made =
        symbol ? block_at(symbol)
               : (guest_block){.home = GUEST_HEAP, .bytes = block->bytes, .may_change = true};
    if (!symbol || symbol->is_writable) {
        made.content_bytes = block->bytes;
        made.pointer_count = block->pointer_count;
    }
    put_block(self, made, block->content);
    for (const state_pointer *each = block->pointers; each < block->pointers + made.pointer_count;
         each++)
        put_padded(self, &(guest_pointer){each->offset, each->target, each->target_offset},
                   sizeof(guest_pointer));
}

static size_t bytes_of(const fitcl_data_set *set)
{
    return fitcl_type_bytes(set->type, set->rows * set->columns);
}

/* One more unit defines the globals that the files only declare. */
static fitcl_status define_globals(const native_check *self, fitcl_text *text, fitcl_error *error)
{
    for (size_t set = 0; set < self->interface->data_count; set++) {
        const data_global global = self->interface->data[set].global;
        const char *name = self->data[set].name;
        if (global.is_defined && global.is_const)
            return fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                              "the check cannot give data set %s to the native build, because the "
                              "global of that name is `const`",
                              name);
        if (global.exists && !global.is_defined)
            fitcl_text_printf(text, "_Alignas(64) char %s[%zu];\n", name,
                              fitcl_max(bytes_of(&self->data[set]), sizeof(void *)));
    }
    return text->failed ? fitcl_fail_memory(error) : FITCL_OK;
}

static void give_to_global(native_check *self, size_t set, const native_symbol *symbol)
{
    const data_global global = self->interface->data[set].global;
    if (!global.exists || symbol->kind != BLOCK_VARIABLE || symbol->function ||
        symbol->unit != global.unit || strcmp(symbol->name, self->data[set].name) != 0)
        return;
    guest_block made = block_at(symbol);
    made.pointer_count = global.is_pointer;
    made.content_bytes = global.is_pointer ? 0 : fitcl_min(bytes_of(&self->data[set]), made.bytes);
    put_block(self, made, self->data[set].values);
    if (global.is_pointer)
        put_padded(self, &(guest_pointer){.target = self->state.block_count + set},
                   sizeof(guest_pointer));
}

/* The state, the data sets, and then the variables. A later block overwrites an earlier one. */
static void put_blocks(native_check *self)
{
    const symbol_table *symbols = &self->symbols;
    size_t last = symbols->count - 1;
    for (size_t i = 0; i < self->state.block_count; i++)
        put_state_block(self, &self->state.blocks[i],
                        symbol_for(symbols, &self->state.blocks[i], &last));
    for (size_t set = 0; set < self->interface->data_count; set++) {
        const size_t bytes = bytes_of(&self->data[set]);
        put_block(self,
                  (guest_block){.home = GUEST_HEAP,
                                .bytes = bytes,
                                .content_bytes = bytes,
                                .may_change = self->interface->data[set].global.is_pointer},
                  self->data[set].values);
    }
    for (const native_symbol *each = symbols->items; each < symbols->items + symbols->count;
         each++) {
        guest_block variable = block_at(each);
        variable.may_change = true;
        if (each->is_writable && each->has_size)
            put_block(self, variable, NULL);
        for (size_t set = 0; each->is_writable && set < self->interface->data_count; set++)
            give_to_global(self, set, each);
    }
}

static fitcl_status build_library(native_check *self, fitcl_error *error)
{
    fitcl_text globals = {0};
    fitcl_status status = define_globals(self, &globals, error);
    if (!status)
        status = fitcl_build_library(&self->program, self->request, self->interface, globals.data,
                                     error);
    fitcl_text_free(&globals);
    return status ? status : fitcl_symbols_read(&self->symbols, &self->program.library, error);
}

fitcl_status fitcl_check_build(native_check *self, const fitcl_logger *logger, fitcl_error *error)
{
    const function_interface *interface = self->interface;
    self->program = (native_program){.logger = logger, .purpose = "the check"};
    self->state = self->request->state ? *self->request->state : (program_state){0};
    fitcl_status status = build_library(self, error);
    if (status)
        return status;
    if (!(self->entry =
              fitcl_symbols_function(&self->symbols, interface->entry, "the entry", error)))
        return FITCL_ERROR_SIGNATURE;
    fitcl_text task = {0};
    fitcl_text_printf(&task, "#include <fitcl/score.c>\n");
    if (!(status = fitcl_write_caller(self, &task, error)))
        status = task.failed ? fitcl_fail_memory(error)
                             : fitcl_build_guest(&self->program, task.data, error);
    fitcl_text_free(&task);
    if (status)
        return status;
    const guest_question question = {
        .entry = self->entry->place,
        .columns = interface->columns,
        .rows = interface->by_rows ? self->data[*interface->passed].rows : 0,
        .genome_bytes = fitcl_type_bytes(interface->gene_type, self->request->genes)};
    put_padded(self, &question, sizeof question);
    put_blocks(self);
    return self->question.failed ? fitcl_fail_memory(error) : FITCL_OK;
}

void fitcl_check_add(native_check *self, size_t index, const void *genome)
{
    put_padded(self, &(uint64_t){index}, sizeof(uint64_t));
    put_padded(self, genome, header_of(self)->genome_bytes);
    header_of(self)->individuals++;
}

fitcl_status fitcl_check_run(native_check *self, uint64_t seed, const double **scores,
                             fitcl_error *error)
{
    native_program *program = &self->program;
    header_of(self)->seed = seed;
    if (self->question.failed ||
        !fitcl_memory_file_append(&program->question, self->question.data, self->question.length))
        return fitcl_fail_memory(error);
    fitcl_status status = fitcl_native_run(program, (const char *[2]){0}, error);
    if (status)
        return status;
    const guest_report *report = fitcl_native_report(program);
    *scores = (const void *)(report + 1);
    if (report->stage == STAGE_DONE)
        return FITCL_OK;
    char subject[192];
    snprintf(subject, sizeof subject,
             "for individual %" PRIu64 " (counted from 0), the native build of %.100s()",
             report->individual, self->interface->entry);
    return fitcl_native_failure(program, subject, error);
}

void fitcl_check_free(native_check *self)
{
    fitcl_text_free(&self->question);
    fitcl_symbols_free(&self->symbols);
    fitcl_native_free(&self->program);
}

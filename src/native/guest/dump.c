/* Runs the setup, and writes out the memory that it has left. */
#include "guest.h"
#include "heap.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct dump {
    FILE *file; /* NULL while it only counts */
    uint64_t bytes, blocks;
} dump;

static void put(dump *self, region_kind kind, uint64_t address, uint64_t bytes)
{
    static const char zeros[8];
    uint64_t content = kind <= REGION_HEAP ? bytes : 0;
    self->bytes += content;
    self->blocks++;
    if (!self->file)
        return;
    fwrite(&(guest_region){kind, address, bytes}, sizeof(guest_region), 1, self->file);
    fwrite((const void *)address, 1, content, self->file); // NOLINT(performance-no-int-to-ptr)
    fwrite(zeros, 1, guest_padded(content) - content, self->file);
}

static int put_segments(struct dl_phdr_info *object, size_t size, void *self)
{
    (void)size;
    for (size_t i = 0; object->dlpi_addr == report->library && i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD)
            put(self, REGION_STATIC, object->dlpi_addr + segment->p_vaddr, segment->p_memsz);
        else if (segment->p_type == PT_TLS)
            put(self, REGION_STATIC, report->thread_locals, segment->p_memsz);
    }
    return 0;
}

static void put_memory(dump *self)
{
    dl_iterate_phdr(put_segments, self);
    for (const heap_block *each = guest_heap.next; each != &guest_heap; each = each->next)
        if (report->thread_locals - (uintptr_t)each->start >= each->bytes)
            put(self, REGION_HEAP, (uintptr_t)each->start, each->bytes);
}

static void put_mappings(dump *self)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    for (unsigned long start, end; maps && fscanf(maps, "%lx-%lx%*[^\n]", &start, &end) == 2;)
        put(self, REGION_MAPPED, start, end - start);
    if (maps)
        fclose(maps);
}

void guest_task(void *arguments)
{
    char **words = arguments;
    guest_load();
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    ((void (*)(void))(report->library + strtoull(*words, NULL, 10)))();

    dump self = {0};
    put_memory(&self);
    if (self.bytes > MOST_STATE_BYTES || self.blocks > MOST_STATE_BLOCKS) {
        report->stage = STAGE_TOO_LARGE;
        return;
    }
    if (!(self.file = fdopen(ANSWER_FILE, "w")) || fseek(self.file, 0, SEEK_END)) {
        perror("the setup has closed a file of fitcl's");
        return;
    }
    put_memory(&self);
    put_mappings(&self);
    while (*++words)
        put(&self, REGION_IMPORT, (uintptr_t)dlsym(library, *words), 0);
    if (fflush(self.file) || ferror(self.file))
        perror("its memory cannot be copied");
    else
        report->stage = STAGE_DONE;
}

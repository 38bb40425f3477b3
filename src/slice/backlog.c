/*
 * Slices that are only enqueued. Nothing of the host's may change under them, so their indices come
 * from a kernel, and what is watched is copied to a page on the device until somebody waits.
 */
#include "base/checked.h"
#include "slice/pass.h"

#include <stdlib.h>

enum { PAGE_SLICES = 256, NUMBERING_GROUP = 64 };

struct fitcl_backlog_page {
    fitcl_backlog_page *next;
    cl_mem memory;
    size_t count, entry_bytes;
    struct {
        uint64_t generation;
        size_t first, count;
    } slices[PAGE_SLICES];
    max_align_t content[];
};

void fitcl_backlog_free(fitcl_backlog *backlog)
{
    for (fitcl_backlog_page *page; (page = backlog->pages); free(page)) {
        backlog->pages = page->next;
        fitcl_memory_release(page->memory);
    }
    fitcl_event_release(backlog->end);
    fitcl_kernel_close(&backlog->numbering);
    fitcl_program_destroy(backlog->program);
    *backlog = (fitcl_backlog){0};
}

fitcl_status fitcl_backlog_number(const fitcl_pass *pass, const fitcl_slice *slice)
{
    fitcl_backlog *backlog = &pass->runner->backlog;
    const fitcl_kernel *kernel = &backlog->numbering;
    const fitcl_stage stage = {.source = "#include <fitcl/indices.cl>\n"};
    fitcl_status status = backlog->program ? FITCL_OK
                                           : fitcl_program_build(pass->queue, &stage, NULL,
                                                                 &backlog->program, pass->error);
    if (!status && !kernel->handle)
        status = fitcl_kernel_open(&backlog->numbering, pass->queue, backlog->program,
                                   "fitcl_number_slice", pass->error);
    const cl_uint first = (cl_uint)slice->first, count = (cl_uint)slice->count;
    const fitcl_memory indices = {.buffer = pass->slot->indices.memory};
    if (status || (status = fitcl_kernel_set_memory(kernel, 0, indices, pass->error)) ||
        (status = fitcl_kernel_set(kernel, 1, sizeof first, &first, pass->error)) ||
        (status = fitcl_kernel_set(kernel, 2, sizeof count, &count, pass->error)))
        return status;
    size_t group = fitcl_min(NUMBERING_GROUP, kernel->info.max_group_size);
    const fitcl_launch launch = {{1, {fitcl_round_up(count, group), 1, 1}}, {1, {group, 1, 1}}};
    return fitcl_kernel_launch(kernel, pass->queue, &launch, NULL, pass->error);
}

fitcl_status fitcl_backlog_note(const fitcl_pass *pass, const fitcl_slice *slice)
{
    const fitcl_binding *watched = pass->pipeline->watched;
    if (!watched)
        return FITCL_OK;
    const size_t bytes = fitcl_planned_bytes(&pass->slot->plan, watched);
    fitcl_backlog_page **link = &pass->runner->backlog.pages;
    while (*link && (*link)->count == PAGE_SLICES)
        link = &(*link)->next;
    if (!*link && !(*link = calloc(1, sizeof **link + PAGE_SLICES * bytes)))
        return fitcl_fail_memory(pass->error);
    fitcl_backlog_page *page = *link;
    page->entry_bytes = bytes;
    fitcl_status status = page->memory ? FITCL_OK
                                       : fitcl_memory_create(pass->queue, PAGE_SLICES * bytes,
                                                             &page->memory, pass->error);
    if (status ||
        (status = fitcl_memory_copy_rows(
             pass->queue, (fitcl_rows){page->memory, page->count, bytes},
             (fitcl_rows){fitcl_store_of(pass, watched)->memory, 0, bytes}, bytes, 1, pass->error)))
        return status;
    page->slices[page->count].generation = slice->generation;
    page->slices[page->count].first = slice->first;
    page->slices[page->count++].count = slice->count;
    return FITCL_OK;
}

/* The watched buffer is not cleared between these slices, so the first complaint is the true one.
 */
static fitcl_status judge_page(const fitcl_pipeline *pipeline, const fitcl_backlog_page *page,
                               uint64_t *generation, fitcl_error *error)
{
    fitcl_slice slice = fitcl_sample_slice(pipeline, NULL);
    for (size_t i = 0; i < page->count; i++) {
        slice.generation = page->slices[i].generation;
        slice.first = page->slices[i].first;
        slice.count = page->slices[i].count;
        fitcl_status status = pipeline->watcher((const char *)page->content + i * page->entry_bytes,
                                                &slice, pipeline->watcher_user, error);
        if (status) {
            fitcl_error_prefix(error, "generation %llu: ", (unsigned long long)slice.generation);
            *generation = slice.generation;
            return status;
        }
    }
    return FITCL_OK;
}

bool fitcl_runner_has_backlog(const fitcl_runner *runner)
{
    return runner->backlog.slices > 0;
}

fitcl_status fitcl_runner_drain(fitcl_runner *runner, uint64_t *generation, fitcl_error *error)
{
    fitcl_backlog *backlog = &runner->backlog;
    fitcl_queue *queue = &runner->pipeline->port->queues[0];
    fitcl_status status = FITCL_OK;
    for (fitcl_backlog_page *page = backlog->pages; page && !status; page = page->next)
        status = fitcl_memory_read(queue, page->memory, 0, page->content,
                                   page->count * page->entry_bytes, NULL, error);
    fitcl_status finished = fitcl_queue_finish(queue, status ? NULL : error);
    status = status ? status : finished;
    for (fitcl_backlog_page *page = backlog->pages; page; page = page->next) {
        status = status ? status : judge_page(runner->pipeline, page, generation, error);
        page->count = 0;
    }
    backlog->slices = 0;
    return status;
}

bool fitcl_runner_is_drained(fitcl_runner *runner)
{
    fitcl_backlog *backlog = &runner->backlog;
    fitcl_queue *queue = &runner->pipeline->port->queues[0];
    if (!backlog->end &&
        (fitcl_queue_mark(queue, &backlog->end, NULL) || fitcl_queue_flush(queue, NULL)))
        return true; /* the wait will tell what is wrong */
    return fitcl_event_has_ended(backlog->end);
}

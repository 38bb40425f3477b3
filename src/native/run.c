/* Running the guest, and saying how it has failed. */
#include "base/checked.h"
#include "native/program.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

fitcl_status fitcl_native_run(native_program *self, const char **arguments, fitcl_error *error)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", GUEST_FILE);
    arguments[0] = path;
    fitcl_text_free(&self->output);
    bool has_files = fitcl_memory_file_append(&self->question, NULL, 0) &&
                     fitcl_memory_file_append(&self->answer, &(guest_report){.status = -1},
                                              sizeof(guest_report));
    const int files[] = {self->guest.descriptor, self->library.descriptor,
                         self->question.descriptor, self->answer.descriptor};
    int code = has_files
                   ? fitcl_run_program(arguments, files, FITCL_COUNT_OF(files), &self->output, NULL)
                   : errno;
    arguments[0] = NULL;
    if (code || !fitcl_memory_file_map(&self->answer))
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s cannot be run: %s", self->purpose,
                          strerror(code ? code : errno));
    while (self->output.length && self->output.data[self->output.length - 1] == '\n')
        self->output.data[--self->output.length] = '\0';
    if (self->output.length && fitcl_native_report(self)->stage == STAGE_DONE)
        fitcl_log(self->logger, FITCL_LOG_NOTICE, "%s printed:\n%s", self->purpose,
                  self->output.data);
    return FITCL_OK;
}

static const char *last_of(const fitcl_text *text, size_t most)
{
    if (text->length <= most)
        return text->data ? text->data : "";
    const char *start = text->data + text->length - most, *line = strchr(start, '\n');
    return line ? line + 1 : start;
}

fitcl_status fitcl_native_failure(const native_program *self, const char *subject,
                                  fitcl_error *error)
{
    enum { SHOWN_BYTES = 600 };
    const guest_report *report = fitcl_native_report(self);
    char cause[128] = "was stopped";
    if (report->status != -1 && WIFSIGNALED(report->status))
        snprintf(cause, sizeof cause, "crashed (%s)", strsignal(WTERMSIG(report->status)));
    else if (report->status != -1)
        snprintf(cause, sizeof cause, "exited with status %d", WEXITSTATUS(report->status));
    if (self->output.length > SHOWN_BYTES)
        fitcl_log(self->logger, FITCL_LOG_ERROR, "%s printed:\n%s", self->purpose,
                  self->output.data);
    fitcl_fail(error, FITCL_ERROR_FAULT, "%s %s%s%s%s",
               report->stage == STAGE_LOADING ? "the native build" : subject, cause,
               report->stage == STAGE_LOADING ? " while it was loaded" : "",
               self->output.length ? ", after printing:\n" : "",
               last_of(&self->output, SHOWN_BYTES));
    return FITCL_ERROR_FAULT;
}

void fitcl_native_free(native_program *self)
{
    fitcl_memory_file_close(&self->guest);
    fitcl_memory_file_close(&self->library);
    fitcl_memory_file_close(&self->question);
    fitcl_memory_file_close(&self->answer);
    fitcl_text_free(&self->output);
}

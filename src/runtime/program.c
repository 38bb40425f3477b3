/* The programs that are alive in the process, and the way to a new one. */
#include "runtime/program.h"

#include "base/thread.h"
#include "runtime/cache/pocl.h"
#include "runtime/device.h"

#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t living_lock = PTHREAD_MUTEX_INITIALIZER;
static fitcl_program *living;

static bool same_key(const fitcl_program *a, const fitcl_program *b)
{
    return a->key.low == b->key.low && a->key.high == b->key.high;
}

/*
 * PoCL 3.1 aborts in pocl_release_dlhandle_cache when threads run one binary at different global
 * sizes. So equal programs that are alive at once get different numbers, as a build option.
 */
static unsigned lowest_free_copy(const fitcl_program *program)
{
    unsigned copy = 0;
    for (const fitcl_program *other = living; other;) {
        bool taken = same_key(other, program) && other->copy == copy;
        copy += taken;
        other = taken ? living : other->next;
    }
    return copy;
}

/* Returns the equal program that this queue already has, or else enters this one. */
static fitcl_program *enter(fitcl_program *program)
{
    pthread_mutex_lock(&living_lock);
    fitcl_program *found = living;
    while (found &&
           !(found->queue == program->queue && same_key(found, program) && found->source.complete))
        found = found->next;
    if (!found) {
        found = program;
        program->copy =
            program->queue->quirks.aborts_on_shared_programs ? lowest_free_copy(program) : 0;
        program->next = living;
        living = program;
    }
    found->references++;
    pthread_mutex_unlock(&living_lock);
    return found;
}

static void free_program(fitcl_program *program)
{
    if (program->handle)
        clReleaseProgram(program->handle);
    fitcl_text_free(&program->source.text);
    fitcl_text_free(&program->options);
    fitcl_text_free(&program->log);
    fitcl_text_free(&program->parameters);
    free(program);
}

bool fitcl_program_prints(const fitcl_program *program)
{
    return strstr(program->source.text.data, "printf");
}

void fitcl_program_destroy(fitcl_program *program)
{
    if (!program)
        return;
    pthread_mutex_lock(&living_lock);
    bool last = --program->references == 0;
    for (fitcl_program **link = &living; last && *link; link = &(*link)->next) {
        if (*link == program) {
            *link = program->next;
            break;
        }
    }
    pthread_mutex_unlock(&living_lock);
    if (last)
        free_program(program);
}

/* FITCL_DUMP names a folder that receives each source as the compiler sees it. */
static void dump(const fitcl_program *program)
{
    const char *folder = getenv("FITCL_DUMP");
    char path[PATH_MAX];
    if (!folder ||
        snprintf(path, sizeof path, "%s/%016" PRIx64 ".cl", folder, program->key.low) >= PATH_MAX)
        return;
    FILE *file = fopen(path, "we");
    if (!file)
        return;
    fprintf(file, "// options: %s\n%s", program->options.data, program->source.text.data);
    fclose(file);
}

static fitcl_status make_key(fitcl_program *program, fitcl_error *error)
{
    if (program->options.failed || program->source.text.failed)
        return fitcl_fail_memory(error);
    program->given_options = program->options.length;
    program->key = fitcl_cache_key_for(&program->queue->info);
    if (program->queue->is_companion)
        fitcl_cache_key_add_string(&program->key, "companion");
    fitcl_cache_key_add_string(&program->key, program->options.data);
    fitcl_cache_key_add_string(&program->key, program->source.text.data);
    dump(program);
    return FITCL_OK;
}

static fitcl_status prepare(fitcl_program *program, const fitcl_stage *stage, const char *prelude,
                            fitcl_error *error)
{
    const fitcl_device_info *device = &program->queue->info;
    const fitcl_quirks *quirks = &program->queue->quirks;
    fitcl_status status =
        fitcl_source_assemble(&program->source, device, quirks, stage, prelude, error);
    if (status)
        return status;
    bool wants_warnings = stage->options && strstr(stage->options, "-Werror");
    fitcl_text_printf(&program->options, "-cl-kernel-arg-info%s%s%s%s",
                      quirks->counts_warnings_aloud && !wants_warnings ? " -w" : "",
                      quirks->reports_registers ? " -cl-nv-verbose" : "", stage->options ? " " : "",
                      stage->options ? stage->options : "");
    return make_key(program, error);
}

static fitcl_status load_or_compile(fitcl_program *program, fitcl_error *error)
{
    if (program->copy)
        fitcl_text_printf(&program->options, " -DFIT_COPY=%u", program->copy);
    if (program->options.failed)
        return fitcl_fail_memory(error);
    const bool is_fragile = program->queue->quirks.has_fragile_cache;
    if (is_fragile && fitcl_pocl_cache_check(error))
        return FITCL_ERROR_FILE;
    bool cached = program->source.complete && fitcl_cache_enabled();
    if (cached && fitcl_binary_load(program, program->queue))
        return FITCL_OK;
    if (is_fragile)
        fitcl_pocl_cache_mend(NULL, 0);
    fitcl_status status = fitcl_program_compile(program, program->queue, error);
    if (!status && cached)
        fitcl_binary_store(program, program->queue);
    return status;
}

typedef struct build_call {
    fitcl_program *program;
    fitcl_error *error;
    fitcl_status status;
} build_call;

static void *build_here(void *argument)
{
    /* Some runtimes install their signal handlers only with the first build. */
    static atomic_flag has_built = ATOMIC_FLAG_INIT;
    const bool is_first = !atomic_flag_test_and_set(&has_built);
    build_call *call = argument;
    fitcl_handlers handlers;
    if (is_first)
        fitcl_handlers_save(&handlers);
    call->status = load_or_compile(call->program, call->error);
    if (is_first)
        fitcl_handlers_restore(&handlers);
    return NULL;
}

/* Takes over `created`, which is prepared unless there is a `status`. */
static fitcl_status finish_build(fitcl_program *created, fitcl_status status,
                                 fitcl_program **program, fitcl_error *error)
{
    fitcl_program *entered = status ? NULL : enter(created);
    build_call call = {created, error, FITCL_OK};
    if (entered != created)
        free_program(created);
    else if ((status = fitcl_call_with_ample_stack(build_here, &call) ? call.status
                                                                      : fitcl_fail_memory(error)))
        fitcl_program_destroy(created);
    *program = status ? NULL : entered;
    return status;
}

fitcl_status fitcl_program_extend(fitcl_queue *queue, const fitcl_program *original,
                                  const char *addition, fitcl_program **program, fitcl_error *error)
{
    *program = NULL;
    fitcl_program *created = calloc(1, sizeof *created);
    if (!created)
        return fitcl_fail_memory(error);
    created->queue = queue;
    fitcl_text_printf(&created->source.text, "%s\n", original->source.text.data);
    fitcl_text_append(&created->options, original->options.data, original->given_options);
    fitcl_status status = fitcl_source_expand(&created->source, addition, "<fitcl>", NULL, error);
    created->source.complete &= original->source.complete;
    return finish_build(created, status ? status : make_key(created, error), program, error);
}

fitcl_status fitcl_program_build(fitcl_queue *queue, const fitcl_stage *stage, const char *prelude,
                                 fitcl_program **program, fitcl_error *error)
{
    *program = NULL;
    fitcl_program *created = calloc(1, sizeof *created);
    if (!created)
        return fitcl_fail_memory(error);
    created->queue = queue;
    return finish_build(created, prepare(created, stage, prelude, error), program, error);
}

fitcl_status fitcl_program_share(const fitcl_program *program, cl_program *handle,
                                 fitcl_error *error)
{
    fitcl_status status =
        fitcl_check_call(clRetainProgram(program->handle), "clRetainProgram", error);
    *handle = status ? NULL : program->handle;
    return status;
}

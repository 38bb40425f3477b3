#include "native/process.h"

#include "native/guest/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_OUTPUT = 1 << 18, POLL_MILLISECONDS = 100 };

int fitcl_move_descriptor_up(int descriptor)
{
    if (descriptor < 0)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, GUEST_FILES_END);
    close(descriptor);
    return moved;
}

static int spawn(pid_t *child, const char *const *arguments, int output, const int *files,
                 size_t file_count)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    bool failed = posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0) ||
                  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
                  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    for (size_t i = 0; i < file_count && !failed; i++)
        failed = posix_spawn_file_actions_adddup2(&actions, files[i], GUEST_FILE + (int)i);
    int code = failed ? ENOMEM
                      : posix_spawnp(child, *arguments, &actions, &attributes,
                                     (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return code;
}

static void keep(fitcl_text *output, char *bytes, size_t count)
{
    static const char gap[] = "\n[...]\n";
    for (size_t i = 0; i < count; i++)
        bytes[i] = bytes[i] ? bytes[i] : ' ';
    fitcl_text_append(output, bytes, count);
    if (output->length < 3 * (size_t)KEPT_OUTPUT)
        return;
    char *cut = mempcpy(output->data + KEPT_OUTPUT, gap, strlen(gap));
    memmove(cut, output->data + output->length - KEPT_OUTPUT, KEPT_OUTPUT + 1);
    output->length = (size_t)(cut - output->data) + KEPT_OUTPUT;
}

/* The pipe may never end, since a daemon or a fork of the host can have inherited it. */
static void follow(pid_t child, int printed, fitcl_text *output, int *ending)
{
    for (bool has_ended = false;;) {
        char bytes[1 << 14];
        int ready =
            poll(&(struct pollfd){printed, POLLIN, 0}, 1, has_ended ? 0 : POLL_MILLISECONDS);
        ssize_t count = ready > 0 ? read(printed, bytes, sizeof bytes) : -1;
        if (count > 0)
            keep(output, bytes, (size_t)count);
        else if (has_ended)
            return;
        else if (!count)
            break;
        else
            has_ended = waitpid(child, ending, WNOHANG) != 0;
    }
    while (waitpid(child, ending, 0) < 0 && errno == EINTR)
        ;
}

int fitcl_run_program(const char *const *arguments, const int *files, size_t file_count,
                      fitcl_text *output, int *ending)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return errno;
    int reading = fitcl_move_descriptor_up(ends[0]), writing = fitcl_move_descriptor_up(ends[1]);
    pid_t child = 0;
    int code =
        reading < 0 || writing < 0 ? EMFILE : spawn(&child, arguments, writing, files, file_count);
    close(writing);
    if (!code)
        follow(child, reading, output, ending);
    close(reading);
    return code;
}

bool fitcl_memory_file_append(memory_file *self, const void *bytes, size_t size)
{
    if (!self->descriptor)
        self->descriptor = fitcl_move_descriptor_up(memfd_create("fitcl", MFD_CLOEXEC));
    for (size_t done = 0; done < size;) {
        ssize_t count = write(self->descriptor, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return self->descriptor > 0;
}

bool fitcl_memory_file_map(memory_file *self)
{
    struct stat file;
    if (fstat(self->descriptor, &file))
        return false;
    self->size = (size_t)file.st_size;
    void *bytes = mmap(NULL, self->size, PROT_READ | PROT_WRITE, MAP_SHARED, self->descriptor, 0);
    self->bytes = bytes == MAP_FAILED ? NULL : bytes;
    return self->bytes;
}

void fitcl_memory_file_close(memory_file *self)
{
    if (self->bytes)
        munmap(self->bytes, self->size);
    if (self->descriptor > 0)
        close(self->descriptor);
    *self = (memory_file){0};
}

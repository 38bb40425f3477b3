/* Runs the user's code in a child, since a host that ignores SIGCHLD cannot learn how it ended. */
#include "guest.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

guest_report *report;
void *library;
fitcl_random own_draws;

double fit_draw(int is_shared, int is_normal, unsigned draw)
{
    fitcl_random position = fitcl_random_start(
        own_draws.seed, own_draws.generation, is_shared ? 0 : own_draws.individual,
        is_shared ? FITCL_STREAM_SHARED : FITCL_STREAM_FITNESS);
    position.draw = draw;
    return is_normal ? fitcl_random_normal(&position) : fitcl_random_uniform(&position);
}

int guest_in_child(void (*work)(void *), void *argument)
{
    int status = -1;
    pid_t child = fork();
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        work(argument);
        fflush(NULL);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        perror("fork");
    return status;
}

/* Of the ABI. It allocates a library's thread-local variables if none has been used yet. */
void *__tls_get_addr(size_t module_and_offset[2]);

void guest_load(void)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", LIBRARY_FILE);
    struct link_map *loaded;
    size_t module[2] = {0};
    if (!(library = dlopen(path, RTLD_LAZY)) || dlinfo(library, RTLD_DI_LINKMAP, &loaded) ||
        dlinfo(library, RTLD_DI_TLS_MODID, module)) {
        puts(dlerror());
        exit(1);
    }
    report->library = loaded->l_addr;
    report->thread_locals = *module ? (uintptr_t)__tls_get_addr(module) : 0;
    report->stage = STAGE_RUNNING;
}

int main(int count, char **arguments)
{
    (void)count;
    prctl(PR_SET_NAME, "fitcl-guest");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* What was printed before a crash is shown, and in its order. */
    setvbuf(stdout, NULL, _IONBF, 0);
    report = mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED, ANSWER_FILE, 0);
    if (report == MAP_FAILED) {
        perror("mmap");
        return 1;
    }
    const int status = guest_in_child(guest_task, arguments + 1);
    /* The end of an individual's own child says more. */
    report->status = report->status == -1 ? status : report->status;
    return 0;
}

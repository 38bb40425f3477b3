#include "cli/progress.h"

#include "formats/number.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LINE_BYTES = 200, USUAL_COLUMNS = 80 };
static const double UPDATE_SECONDS = 0.1;

typedef struct duration_text {
    char text[32];
} duration_text;

static duration_text format_duration(double seconds)
{
    duration_text made;
    if (seconds < 60)
        snprintf(made.text, sizeof made.text, "%.1f s", seconds);
    else if (seconds < 3600)
        snprintf(made.text, sizeof made.text, "%d min %02d s", (int)seconds / 60,
                 (int)seconds % 60);
    else
        snprintf(made.text, sizeof made.text, "%.3g h", seconds / 3600);
    return made;
}

static double rate_of(const progress_line *self, const evolve_state *state, double seconds)
{
    return seconds > 0 ? (double)(state->generation - self->first_generation) / seconds : 0;
}

/* A line that wrapped could not be overwritten, so `fitted` cuts it to the terminal. */
static void print_line(const evolve_state *state, double rate, const char *ending, bool fitted)
{
    struct winsize window = {0};
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col
                                                                                  : USUAL_COLUMNS;
    char line[LINE_BYTES];
    uint64_t undominated = 0;
    for (size_t number = 0; number < state->settings.islands; number++)
        undominated += state->islands[number].front;
    bool several = evolve_has_front(state);
    snprintf(line, sizeof line, "generation %llu  %s %s%s  %.*f gen/s  %s",
             (unsigned long long)state->generation, several ? "front of" : "best",
             (several ? number_format(FITCL_U64, &undominated, 0)
                      : number_format(state->score_type, state->best_score, 0))
                 .text,
             state->best.violation ? " (not feasible)" : "", rate < 100, rate, ending);
    fprintf(stderr, "\r%.*s\033[K", fitted ? columns - 1 : LINE_BYTES, line);
}

progress_line progress_start(uint64_t generation)
{
    return (progress_line){isatty(STDERR_FILENO), generation, 0};
}

void progress_update(progress_line *self, const evolve_state *state, double seconds)
{
    if (!self->shown || seconds < self->next)
        return;
    self->next = seconds + UPDATE_SECONDS;
    double rate = rate_of(self, state, seconds), left = state->goal.seconds - seconds;
    if (state->goal.generations != UINT64_MAX && rate > 0)
        left = fmin(left, (double)(state->goal.generations - state->generation) / rate);
    char ending[64] = "";
    if (isfinite(left))
        snprintf(ending, sizeof ending, "%s left", format_duration(fmax(left, 0)).text);
    print_line(state, rate, ending, true);
}

void progress_finish(const progress_line *self, const evolve_state *state, double seconds,
                     const char *reason)
{
    if (!self->shown)
        return;
    char ending[96];
    snprintf(ending, sizeof ending, "%s after %s", reason, format_duration(seconds).text);
    print_line(state, rate_of(self, state, seconds), ending, false);
    fputc('\n', stderr);
}

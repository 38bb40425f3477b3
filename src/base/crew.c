/*
 * An errand has a stretch for each thread, which starts on the same one each time and so finds it
 * in its cache. All go on to the others' stretches, so nobody waits for a helper that is slow to
 * wake.
 */
#include "base/crew.h"

#include "base/checked.h"
#include "base/clock.h"
#include "base/thread.h"

#include <stdatomic.h>

enum {
    BLOCK_BYTES = 64 << 10,
    CACHE_LINE_BYTES = 64,
    LEAST_BLOCKS = 4,     /* fewer are copied before a helper has come */
    HANDS_PER_ERRAND = 8, /* which reach three quarters of PCIe 5 */
    MOST_HELPERS = 15,    /* for several GPUs */
};
/* Waking takes as long as a piece of an upload, so a thread stays awake for the next one. */
static const double LINGER_SECONDS = 100e-6;

typedef struct errand {
    struct errand *next;
    fitcl_crew_task *task;
    const void *context;
    size_t count, block, hands;
    atomic_size_t helpers;
    atomic_bool is_claimed; /* all of it */
    struct {
        _Alignas(CACHE_LINE_BYTES) atomic_size_t claimed;
    } stretches[HANDS_PER_ERRAND];
} errand;

static struct {
    pthread_mutex_t life; /* for `holders`, and while the threads end */
    size_t holders;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t has_work, has_left;
    errand *errands;
    atomic_size_t posted; /* changes with each new errand */
    size_t cores, busy;   /* callers count as busy too */
    size_t wanted;        /* helpers, by all errands */
    size_t started;
    pthread_t threads[MOST_HELPERS];
    bool is_ending;
} crew = {.life = PTHREAD_MUTEX_INITIALIZER,
          /* Helpers come for it all at once, and must not fall asleep over it. */
          .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
          .has_work = PTHREAD_COND_INITIALIZER,
          .has_left = PTHREAD_COND_INITIALIZER};

static void work_on(errand *self, size_t seat)
{
    const size_t length = fitcl_divide_up(self->count, self->hands);
    for (size_t turn = 0; turn < self->hands; turn++) {
        const size_t stretch = (seat + turn) % self->hands, first = stretch * length,
                     end = fitcl_min(first + length, self->count);
        atomic_size_t *claimed = &self->stretches[stretch].claimed;
        for (size_t begin; (begin = first + atomic_fetch_add(claimed, self->block)) < end;)
            self->task(self->context, begin, fitcl_min(begin + self->block, end));
    }
    self->is_claimed = true;
}

/* False if it still has that value when the time is up. */
static bool linger_while(const atomic_size_t *watched, size_t value)
{
    for (const double end = fitcl_now() + LINGER_SECONDS; *watched == value; sched_yield())
        if (fitcl_now() > end)
            return false;
    return true;
}

/* The one with the fewest helpers among those that can use another; or NULL. */
static errand *neediest(void)
{
    errand *found = NULL;
    for (errand *each = crew.errands; each && crew.busy < crew.cores; each = each->next)
        if (!each->is_claimed && each->helpers + 1 < each->hands &&
            (!found || each->helpers < found->helpers))
            found = each;
    return found;
}

/* Has the lock before and after. Each helper wakes the next, which spares the caller that. */
static void join(errand *chosen, size_t seat)
{
    chosen->helpers++;
    crew.busy++;
    const bool needs_more = neediest();
    pthread_mutex_unlock(&crew.lock);
    if (needs_more)
        pthread_cond_signal(&crew.has_work);
    work_on(chosen, seat);
    pthread_mutex_lock(&crew.lock);
    crew.busy--;
    if (--chosen->helpers == 0)
        pthread_cond_broadcast(&crew.has_left);
}

static void *help(void *own_thread)
{
    const size_t seat = 1 + (size_t)((pthread_t *)own_thread - crew.threads);
    pthread_mutex_lock(&crew.lock);
    while (!crew.is_ending) {
        errand *chosen = neediest();
        if (chosen) {
            join(chosen, seat);
            continue;
        }
        const size_t seen = crew.posted;
        pthread_mutex_unlock(&crew.lock);
        linger_while(&crew.posted, seen);
        pthread_mutex_lock(&crew.lock);
        if (!crew.is_ending && !neediest() && crew.posted == seen)
            pthread_cond_wait(&crew.has_work, &crew.lock);
    }
    pthread_mutex_unlock(&crew.lock);
    return NULL;
}

static void post(errand *self)
{
    pthread_mutex_lock(&crew.lock);
    if (!crew.cores) {
        cpu_set_t cores;
        fitcl_program_cores(&cores);
        crew.cores = fitcl_max((size_t)CPU_COUNT(&cores), 1);
    }
    self->hands = fitcl_min(self->hands, crew.cores);
    crew.wanted += self->hands - 1;
    const size_t needed = fitcl_min(fitcl_min(crew.wanted, crew.cores - 1), MOST_HELPERS);
    while (crew.started < needed &&
           fitcl_thread_start(&crew.threads[crew.started], help, &crew.threads[crew.started]))
        crew.started++;
    self->next = crew.errands;
    crew.errands = self;
    crew.busy++;
    crew.posted++;
    pthread_mutex_unlock(&crew.lock);
    pthread_cond_signal(&crew.has_work);
}

/* Waits for the blocks that helpers are still copying. */
static void withdraw(errand *self)
{
    for (size_t helpers; (helpers = self->helpers) && linger_while(&self->helpers, helpers);)
        continue;
    pthread_mutex_lock(&crew.lock);
    errand **link = &crew.errands;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    crew.busy--;
    crew.wanted -= self->hands - 1;
    while (self->helpers)
        pthread_cond_wait(&crew.has_left, &crew.lock);
    pthread_mutex_unlock(&crew.lock);
}

void fitcl_crew_run(fitcl_crew_task *task, const void *context, size_t count, size_t item_bytes)
{
    const size_t block = fitcl_divide_up(BLOCK_BYTES, fitcl_max(item_bytes, 1));
    if (count / block < LEAST_BLOCKS) {
        task(context, 0, count);
        return;
    }
    errand self = {.task = task,
                   .context = context,
                   .count = count,
                   .block = block,
                   .hands = fitcl_min(count / block, HANDS_PER_ERRAND)};
    post(&self);
    work_on(&self, 0);
    withdraw(&self);
}

void fitcl_crew_hold(void)
{
    pthread_mutex_lock(&crew.life);
    crew.holders++;
    pthread_mutex_unlock(&crew.life);
}

void fitcl_crew_release(void)
{
    pthread_mutex_lock(&crew.life);
    if (--crew.holders == 0) {
        pthread_mutex_lock(&crew.lock);
        crew.is_ending = true;
        pthread_cond_broadcast(&crew.has_work);
        pthread_mutex_unlock(&crew.lock);
        while (crew.started)
            pthread_join(crew.threads[--crew.started], NULL);
        crew.is_ending = false;
        crew.cores = 0;
    }
    pthread_mutex_unlock(&crew.life);
}

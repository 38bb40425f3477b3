/* The threads that share large copies. */
#include "base/crew.h"
#include "base/thread.h"
#include "support.h"

#include <dirent.h>
#include <stdatomic.h>
#include <unistd.h>

enum { CALLERS = 3, ROUNDS = 40, BLOCK_BYTES = 64 << 10 };

static void count_visits(const void *context, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++)
        ((unsigned char *)context)[i]++;
}

/* Returns NULL if each item of each errand was done once. */
static void *run_errands(void *seed)
{
    bool is_right = true;
    fitcl_crew_hold();
    for (int round = 0; round < ROUNDS; round++) {
        const size_t count = seeded_below(seed, 3000), bytes = 1 + seeded_below(seed, 100000);
        unsigned char visits[3001] = {0};
        fitcl_crew_run(count_visits, visits, count, bytes);
        for (size_t i = 0; i < sizeof visits; i++)
            is_right &= visits[i] == (i < count);
    }
    fitcl_crew_release();
    return is_right ? NULL : seed;
}

START_TEST(each_item_of_several_callers_is_done_once)
{
    pthread_t callers[CALLERS];
    uint64_t seeds[CALLERS] = {1, 2, 3};
    for (size_t i = 0; i < CALLERS; i++)
        ck_assert(fitcl_thread_start(&callers[i], run_errands, &seeds[i]));
    for (size_t i = 0; i < CALLERS; i++) {
        void *failure;
        pthread_join(callers[i], &failure);
        ck_assert_ptr_null(failure);
    }
}
END_TEST

static atomic_int arrived;

/* Ends only if that many threads take part. */
static void meet(const void *context, size_t begin, size_t end)
{
    (void)begin, (void)end;
    for (arrived++; arrived < *(const int *)context;)
        usleep(100);
}

static int count_threads(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(tasks);
    for (const struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static void *count_with_one_more(void *count)
{
    *(int *)count = count_threads();
    return NULL;
}

START_TEST(there_is_a_thread_for_each_allowed_core_until_the_release)
{
    cpu_set_t cores;
    fitcl_program_cores(&cores);
    for (size_t core = 0; CPU_COUNT(&cores) > _i; core++)
        CPU_CLR(core, &cores);
    ck_assert_int_eq(sched_setaffinity(0, sizeof cores, &cores), 0);
    const int hands = CPU_COUNT(&cores);
    /* A sanitizer starts a thread of its own with the program's first. */
    int others;
    pthread_t first;
    ck_assert(fitcl_thread_start(&first, count_with_one_more, &others));
    pthread_join(first, NULL);
    others -= 2;
    fitcl_crew_hold();
    fitcl_crew_run(meet, &hands, 100, BLOCK_BYTES);
    /* A thread that has been joined stays listed for a moment. */
    while (count_threads() != others + hands)
        usleep(100);
    fitcl_crew_release();
    while (count_threads() != others + 1)
        usleep(100);
    ck_assert_int_eq(arrived, 100);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *crew = test_case(suite, "crew", "threads");
    tcase_add_test(crew, each_item_of_several_callers_is_done_once);
    tcase_add_loop_test(crew, there_is_a_thread_for_each_allowed_core_until_the_release, 1, 4);
}

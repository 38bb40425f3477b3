/*
 * A rough model of a GPU, in the instructions that a warp issues, which chooses the loops to
 * spread. Threads that disagree at a branch run both arms, and stay in a loop until the last has
 * left.
 */
#include "compiler/gpu/dependence.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double MOST_BELIEVED_PASSES = 1e5, SLOWEST_THREAD = 1.7;
static const double LOOP_STEP = 3, ROUND = 14, SLOT = 1;
/* Spreading must bring a loop's work down to this share. */
static const double LEAST_GAIN = 0.75;
enum { MOST_SPREAD_LOOPS = 32 };

typedef enum view {
    VIEW_SINGLE, /* a thread for each individual */
    VIEW_TEAM,   /* all threads in step */
    VIEW_MAP,
    VIEW_FOLD,
} view;

/* How far a value of the map differs between threads. */
enum { SAME, BY_MEMORY, BY_COUNTER };

typedef struct estimator {
    const loop_facts *facts;
    const code_form *form;
    division **divisions, **chosen; /* by position */
    const division *divided;        /* of which the map or the fold is viewed */
    unsigned char *spreads, *variable_spreads;
    size_t chosen_count;
} estimator;

static double weight_of(const instruction *at, view seen)
{
    if (fitcl_is_access(at))
        return seen == VIEW_SINGLE && at->op == OP_GENE ? 4 : 2;
    return fitcl_weight(at) * (at->type == FITCL_F64 ? 2.0 : 1.0);
}

static double likely_passes(const estimator *self, const instruction *loop)
{
    const pass_count *count = self->facts->counts[loop->position];
    if (count->certain >= 0)
        return (double)count->certain;
    return count->test && count->most <= MOST_BELIEVED_PASSES ? (count->most + 1) / 2
                                                              : UNKNOWN_PASSES;
}

static unsigned char wider(unsigned char a, unsigned char b)
{
    return a > b ? a : b;
}

/* Genes at an index that was itself looked up, as in an interpreter, are mostly the same ones. */
static void find_spreads(estimator *self, const division *divided)
{
    unsigned char *spreads = self->spreads;
    memset(self->variable_spreads, SAME, self->facts->code->variable_count + 1);
    memset(spreads + divided->loop->position, SAME,
           divided->loop->end - divided->loop->position + 1);
    for (int sweep = 0; sweep < 2; sweep++) {
        FOR_EACH_WITHIN (at, divided->loop) {
            unsigned char *held = at->variable ? &self->variable_spreads[at->variable->id] : NULL;
            unsigned char own = fitcl_counter_at(divided->count, at) ? BY_COUNTER
                                : held                               ? *held
                                                                     : spreads[at->position];
            for (size_t i = 0; i < OPERANDS; i++)
                if (at->operands[i] && fitcl_is_within(at->operands[i], divided->loop))
                    own = wider(own, spreads[at->operands[i]->position]);
            if (at->op == OP_GENE)
                own = own == BY_COUNTER ? BY_MEMORY : SAME;
            else if (at->op == OP_LOAD)
                own = own || !fitcl_is_read_only(at->object) ? BY_MEMORY : SAME;
            spreads[at->position] = own;
            if (held)
                *held = own;
            if (at->op == OP_EXIT && fitcl_is_within(at->target, divided->loop))
                spreads[at->target->position] =
                    wider(spreads[at->target->position], spreads[at->list->owner->position]);
        }
    }
}

static double work_of(estimator *self, const instruction_list *list, view seen);

static double spread_work(estimator *self, const division *divided)
{
    const instruction *loop = divided->loop;
    double threads = (double)self->form->threads, passes = likely_passes(self, loop), slots = 0;
    FOR_EACH_WITHIN (at, loop)
        slots += fitcl_role(divided, at)->is_passed;
    self->divided = divided;
    find_spreads(self, divided);
    double rounds =
        divided->count->certain >= 0 ? ceil(passes / threads) : fmax(passes / threads + 0.5, 1);
    double map = work_of(self, loop->body, VIEW_MAP) + ROUND + slots * SLOT;
    double fold = work_of(self, loop->body, VIEW_FOLD) + (slots + divided->leaves_early) * SLOT;
    return rounds * map + passes * fold;
}

static double work_of_loop(estimator *self, instruction *loop, view seen, bool parts)
{
    size_t earlier = self->chosen_count;
    double work = likely_passes(self, loop) * (work_of(self, loop->body, seen) + LOOP_STEP) *
                  (parts ? SLOWEST_THREAD : 1);
    if (seen != VIEW_TEAM || !self->facts->counts[loop->position]->test ||
        earlier == MOST_SPREAD_LOOPS)
        return work;
    division *divided = self->divisions[loop->position] = fitcl_divide_loop(self->facts, loop);
    double spread = spread_work(self, divided);
    if (spread > LEAST_GAIN * work && !(self->form->spreads_all && earlier == self->chosen_count))
        return work;
    self->chosen[loop->position] = divided;
    self->chosen_count = earlier + 1;
    return spread;
}

static bool is_seen(const estimator *self, const instruction *at, view seen)
{
    if (seen == VIEW_FOLD)
        return fitcl_holds_fold(self->divided, at);
    return seen != VIEW_MAP || !fitcl_role(self->divided, at)->cause;
}

static double work_of(estimator *self, const instruction_list *list, view seen)
{
    double total = 0, share = 1; /* of the passes through the list that get this far */
    for (instruction *at = list ? list->first : NULL; at; at = at->next) {
        if (!is_seen(self, at, seen))
            continue;
        bool parts =
            seen == VIEW_SINGLE ? at->divides : seen == VIEW_MAP && self->spreads[at->position];
        double work = at->op == OP_LOOP
                          ? work_of_loop(self, at, seen, parts)
                          : work_of(self, at->body, seen) + work_of(self, at->otherwise, seen);
        total += share * (weight_of(at, seen) + (at->op == OP_IF && !parts ? work / 2 : work));
        /* Of the cases of a switch, threads that agree run one. */
        if (at->op == OP_IF && !parts && at->body->last && at->body->last->op == OP_EXIT &&
            at->body->last->target->op == OP_BLOCK &&
            at->body->last->target->list->loops == list->loops)
            share *= 0.6;
    }
    return total;
}

/* The cause that has brought the most work into the fold; NULL if the map has the greater part. */
static const char *weightiest_cause(const division *divided)
{
    enum { MOST_CAUSES = 16 };
    const char *causes[MOST_CAUSES] = {NULL};
    double weights[MOST_CAUSES] = {0};
    size_t heaviest = 0;
    FOR_EACH_WITHIN (at, divided->loop) {
        const char *cause = fitcl_role(divided, at)->cause;
        size_t i = 0;
        while (i + 1 < MOST_CAUSES && causes[i] && causes[i] != cause)
            i++;
        if (!cause)
            continue;
        causes[i] = cause;
        weights[i] += weight_of(at, VIEW_FOLD) * pow(UNKNOWN_PASSES, at->list->loops);
        heaviest = weights[i] > weights[heaviest] ? i : heaviest;
    }
    return causes[heaviest];
}

static void report_loop(const estimator *self, const instruction *loop, fitcl_text *report)
{
    const division *divided = self->divisions[loop->position];
    const char *cause = divided ? weightiest_cause(divided) : NULL;
    const char *slash = strrchr(loop->place->file, '/');
    bool is_spread = self->chosen[loop->position] != NULL;
    char line[400];
    snprintf(line, sizeof line, "%.100s:%u: %s%s\n", slash ? slash + 1 : loop->place->file,
             loop->place->line,
             !is_spread ? "not spread: "
             : cause    ? "spread, with a part done in order because "
                        : "spread",
             cause       ? cause
             : is_spread ? ""
             : divided   ? "it has too little work"
             : self->facts->counts[loop->position]->test
                 ? "enough other loops are"
                 : "its number of passes is not known when it starts");
    /* Inlining and unrolling make several loops of one. */
    if (!report->data || !strstr(report->data, line))
        fitcl_text_printf(report, "%s", line);
}

division **fitcl_choose_loops(const loop_facts *facts, const code_form *form, gpu_work *work,
                              fitcl_text *report)
{
    const program *code = facts->code;
    estimator self = {facts,
                      form,
                      fitcl_borrow(code->space, code->body.end, sizeof(division *)),
                      fitcl_borrow(code->space, code->body.end, sizeof(division *)),
                      .spreads = fitcl_borrow(code->space, code->body.end, 1),
                      .variable_spreads = fitcl_borrow(code->space, code->variable_count + 1, 1)};
    work->single = work_of(&self, &code->body, VIEW_SINGLE);
    work->team = work_of(&self, &code->body, VIEW_TEAM);
    work->spread_loops = self.chosen_count;
    for (const instruction *at = report ? code->body.first : NULL; at;
         at = self.chosen[at->position] ? fitcl_past(at) : fitcl_following(at))
        if (at->op == OP_LOOP && !at->loop.is_implied)
            report_loop(&self, at, report);
    return self.chosen;
}

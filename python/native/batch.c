/*
 * Scoring a batch so that Ctrl-C is answered. A short one runs in the caller's thread, which is
 * fastest. Any other is submitted, and the caller runs Python's signal handlers while it waits.
 * A kernel cannot be stopped, so an interrupted batch stays in flight until the next call.
 */
#include "native.h"

#include <time.h>

enum { NANOSECONDS_BETWEEN_CHECKS = 20000000, NANOSECONDS = 1000000000 };
static const double LONGEST_SHORT_BATCH = 0.1; /* seconds */

bool note_progress(size_t done, size_t total, void *user)
{
    evaluator_object *self = user;
    if (done == total && self->is_in_flight)
        sem_post(&self->scored);
    return true;
}

static void set_in_flight(evaluator_object *self, bool is_in_flight)
{
    count_unfinished_work(is_in_flight - self->is_in_flight);
    self->is_in_flight = is_in_flight;
}

static void release_arrays(evaluator_object *self)
{
    PyBuffer_Release(&self->genomes);
    PyBuffer_Release(&self->scores);
}

/* Waits for a moment at most. A batch that fails posts nothing, and is found by the poll. */
static bool has_ended(evaluator_object *self)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += NANOSECONDS_BETWEEN_CHECKS;
    end.tv_sec += end.tv_nsec / NANOSECONDS;
    end.tv_nsec %= NANOSECONDS;
    return fitcl_poll(self->evaluator) || !sem_timedwait(&self->scored, &end);
}

/* Leaves the batch in flight, and cancelled, if a signal handler raises an exception. */
static fitcl_status await_batch(evaluator_object *self, fitcl_error *error)
{
    fitcl_status status = FITCL_ERROR_CANCELLED;
    self->is_waiting = true;
    do {
        PyThreadState *thread = PyEval_SaveThread();
        if (has_ended(self)) {
            status = fitcl_wait(self->evaluator, error);
            sem_trywait(&self->scored);
            set_in_flight(self, false);
        }
        PyEval_RestoreThread(thread);
    } while (self->is_in_flight && !PyErr_CheckSignals());
    self->is_waiting = false;
    if (self->is_in_flight)
        fitcl_cancel(self->evaluator);
    return status;
}

bool make_idle(evaluator_object *self)
{
    /* Function's lock admits a thread twice, and a handler runs in the thread that it halts. */
    if (self->is_waiting) {
        fitcl_error error;
        fitcl_fail(&error, FITCL_ERROR_INVALID,
                   "a signal handler cannot use the function whose call it has interrupted");
        raise_error(&error);
        return false;
    }
    if (self->is_in_flight)
        await_batch(self, NULL);
    if (!self->is_in_flight)
        release_arrays(self);
    return !self->is_in_flight;
}

static fitcl_status run_batch(evaluator_object *self, fitcl_error *error)
{
    const size_t count = count_genomes(&self->genomes);
    const fitcl_batch *batch =
        FITCL_BATCH(.genomes = self->genomes.buf, .count = count, .fitness = self->scores.buf,
                    .stride = count > 1 ? (size_t)self->genomes.strides[0] : 0);
    const double pace = self->seconds_per_individual;
    const bool is_short = pace > 0 && pace * (double)count < LONGEST_SHORT_BATCH;

    set_in_flight(self, !is_short);
    PyThreadState *thread = PyEval_SaveThread();
    fitcl_status status = (is_short ? fitcl_evaluate : fitcl_submit)(self->evaluator, batch, error);
    PyEval_RestoreThread(thread);
    if (status)
        set_in_flight(self, false);
    else if (!is_short)
        status = await_batch(self, error);

    const double seconds = fitcl_evaluator_statistics(self->evaluator)->seconds;
    self->seconds_per_individual = status || !count ? 0 : seconds / (double)count;
    return status;
}

static PyObject *score_genomes(evaluator_object *self, size_t columns)
{
    PyObject *scores =
        make_scores(self->score_type, count_genomes(&self->genomes), columns, &self->scores);
    fitcl_error error;
    const fitcl_status status = scores ? run_batch(self, &error) : FITCL_OK;
    const bool is_one_genome = self->genomes.ndim == 1;
    if (!self->is_in_flight)
        release_arrays(self);
    if (!report(&self->notices, FRAMES_ABOVE_CALL, status ? &error : NULL))
        Py_CLEAR(scores);
    if (scores && is_one_genome)
        Py_SETREF(scores, PySequence_GetItem(scores, 0));
    return scores;
}

PyObject *evaluate(PyObject *object, PyObject *const *arguments, Py_ssize_t count)
{
    evaluator_object *self = (evaluator_object *)object;
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "evaluate takes a population and a generation");
    const uint64_t generation = PyLong_AsSize_t(arguments[1]);
    if (PyErr_Occurred() || !make_idle(self))
        return NULL;
    const fitcl_statistics *facts = fitcl_evaluator_statistics(self->evaluator);
    if (!borrow_genomes(arguments[0], self->gene_type, facts->genes, &self->genomes))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    fitcl_evaluator_set_generation(self->evaluator, generation);
    return score_genomes(self, facts->fitness_columns);
}

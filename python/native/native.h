/* What the files of the extension module fitcl._native share. _native.pyi describes the module. */
#ifndef FITCL_PYTHON_NATIVE_H
#define FITCL_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <fitcl/fitcl.h>
#include <semaphore.h>

/* ---- reports.c ---- */

/* Messages that wait for the GIL, newest first. */
typedef struct notice notice;
typedef _Atomic(notice *) notice_list;

/* Warnings point at the line that uses a Function, this many Python frames up. */
enum { FRAMES_ABOVE_CALL = 2, FRAMES_ABOVE_BUILD = 3 };

/* Needs no GIL, and threads may call it at once. */
void keep_notice(notice_list *list, const char *message);
/* Raises fitcl.Error and returns NULL. */
PyObject *raise_error(const fitcl_error *error);
/*
 * Empties the list into warnings, and then raises `error` unless it is NULL. An exception that is
 * on its way already takes the place of both. False if there is one afterwards.
 */
bool report(notice_list *list, int frames, const fitcl_error *error);

/* ---- arrays.c ---- */

#define STRUCTS_NAME "structs" /* for FITCL_STRUCTS, which NumPy lacks */

bool import_numpy(void);
PyObject *numpy_type(fitcl_type type);
fitcl_type library_type(const char *numpy_name);
/* Fills `view` if the library can read the array in place. False may come with an exception. */
bool borrow_genomes(PyObject *array, PyObject *gene_type, size_t genes, Py_buffer *view);
size_t count_genomes(const Py_buffer *view);
/* A new array, which also fills `view`. */
PyObject *make_scores(PyObject *score_type, size_t count, size_t columns, Py_buffer *view);

/* ---- exit.c ---- */

/* Takes 1 when a build or a submitted batch starts, and -1 when it has ended. */
void count_unfinished_work(int change);
/* Runs once Python has shut down. */
void prepare_for_exit(void);

/* ---- devices.c ---- */

PyObject *list_devices(PyObject *module, PyObject *unused);

/* ---- function.c ---- */

/* It borrows from the tuple. False with an exception; free_function follows either way. */
bool read_function(PyObject *tuple, fitcl_function *function);
void free_function(const fitcl_function *function);
/* A converter for "O&", which fills a fitcl_options. */
int read_options(PyObject *tuple, void *options);
PyObject *run_setup(PyObject *module, PyObject *tuple);
PyObject *needs_device(PyObject *module, PyObject *tuple);
PyObject *list_members(PyObject *module, PyObject *tuple);
PyObject *list_includes(PyObject *module, PyObject *tuple);
PyObject *check(PyObject *module, PyObject *arguments);

/* ---- evaluator.c ---- */

typedef struct evaluator_object {
    PyObject head;
    fitcl_evaluator *evaluator;
    PyObject *gene_type, *score_type;
    notice_list notices;
    double seconds_per_individual; /* in the last batch; 0 if unknown */
    Py_buffer genomes, scores;     /* held for as long as the library may touch them */
    sem_t scored;                  /* posted when the batch in flight has all its scores */
    bool is_in_flight, is_waiting;
} evaluator_object;

extern PyTypeObject evaluator_type;

/* ---- batch.c ---- */

/* The progress callback of the evaluator_object `user`. */
bool note_progress(size_t done, size_t total, void *user);
/* Waits for what an interrupted call has left in flight. False with an exception. */
bool make_idle(evaluator_object *self);
PyObject *evaluate(PyObject *object, PyObject *const *arguments, Py_ssize_t count);

#endif

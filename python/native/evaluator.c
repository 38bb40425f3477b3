/*
 * A fitcl_evaluator as a Python object, into which fitcl.Function lets one thread at a time. Every
 * call that can take long runs without the GIL.
 */
#include "native.h"

/* ---- Creation ---- */

static void note_message(fitcl_log_level level, const char *message, void *user)
{
    evaluator_object *self = user;
    if (level == FITCL_LOG_WARNING || level == FITCL_LOG_NOTICE)
        keep_notice(&self->notices, message);
}

static bool build(evaluator_object *self, const fitcl_function *function, const char *selection,
                  fitcl_options options)
{
    fitcl_error error;
    sem_init(&self->scored, 0, 0);
    count_unfinished_work(1);
    PyThreadState *thread = PyEval_SaveThread();
    fitcl_devices *devices =
        fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = selection), &error);
    options.devices = devices;
    options.log = note_message;
    options.progress = note_progress;
    options.user = self;
    if (devices)
        self->evaluator = fitcl_evaluator_from_function(&options, function, &error);
    fitcl_devices_destroy(devices);
    count_unfinished_work(-1);
    PyEval_RestoreThread(thread);
    const fitcl_statistics *facts = fitcl_evaluator_statistics(self->evaluator);
    return report(&self->notices, FRAMES_ABOVE_BUILD, self->evaluator ? NULL : &error) &&
           (self->gene_type = numpy_type(facts->gene_type)) &&
           (self->score_type = numpy_type(facts->fitness_type));
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    PyObject *tuple;
    const char *selection;
    fitcl_options options;
    if (!PyArg_ParseTuple(arguments, "OzO&", &tuple, &selection, read_options, &options))
        return NULL;
    fitcl_function function;
    PyObject *self = read_function(tuple, &function) ? type->tp_alloc(type, 0) : NULL;
    if (self && !build((evaluator_object *)self, &function, selection, options))
        Py_CLEAR(self);
    free_function(&function);
    return self;
}

static void destroy(PyObject *object)
{
    evaluator_object *self = (evaluator_object *)object;
    /* An interrupted kernel may never end. It keeps its memory, so that Python can go on or exit.
     */
    if (self->is_in_flight && !fitcl_poll(self->evaluator))
        return;
    PyThreadState *thread = PyEval_SaveThread();
    fitcl_evaluator_destroy(self->evaluator);
    count_unfinished_work(-self->is_in_flight);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&self->genomes);
    PyBuffer_Release(&self->scores);
    Py_XDECREF(self->gene_type);
    Py_XDECREF(self->score_type);
    Py_TYPE(object)->tp_free(object);
}

/* ---- Methods ---- */

static PyObject *set_data(PyObject *object, PyObject *arguments)
{
    evaluator_object *self = (evaluator_object *)object;
    const char *name, *values;
    Py_ssize_t bytes;
    if (!make_idle(self) || !PyArg_ParseTuple(arguments, "sy#", &name, &values, &bytes))
        return NULL;
    fitcl_error error;
    PyThreadState *thread = PyEval_SaveThread();
    fitcl_status status =
        fitcl_evaluator_set_data(self->evaluator, name, values, (size_t)bytes, &error);
    PyEval_RestoreThread(thread);
    return report(&self->notices, FRAMES_ABOVE_CALL, status ? &error : NULL) ? Py_NewRef(Py_None)
                                                                             : NULL;
}

static PyObject *data_type(PyObject *object, PyObject *name)
{
    const char *text = PyUnicode_AsUTF8(name);
    fitcl_type type = fitcl_evaluator_data_type(((evaluator_object *)object)->evaluator, text);
    return text ? PyUnicode_FromString(fitcl_type_name(type)) : NULL;
}

static PyObject *statistics(PyObject *object, PyObject *Py_UNUSED(unused))
{
    const fitcl_statistics *last =
        fitcl_evaluator_statistics(((evaluator_object *)object)->evaluator);
#define COUNT(field) #field, (unsigned long long)last->field
    return Py_BuildValue(
        "{ss ss sd sK sK sK sK sK sK sK sK sK sK}", "gene_type", fitcl_type_name(last->gene_type),
        "fitness_type", fitcl_type_name(last->fitness_type), "seconds", last->seconds, COUNT(genes),
        COUNT(fitness_columns), COUNT(devices), COUNT(lanes), COUNT(generation), COUNT(individuals),
        COUNT(non_finite), COUNT(faults), COUNT(chunks), COUNT(devices_lost));
#undef COUNT
}

static PyMethodDef methods[] = {
    {"evaluate", (PyCFunction)(void (*)(void))evaluate, METH_FASTCALL, NULL},
    {"set_data", set_data, METH_VARARGS, NULL},
    {"data_type", data_type, METH_O, NULL},
    {"statistics", statistics, METH_NOARGS, NULL},
    {0}};

PyTypeObject evaluator_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "fitcl._native.Evaluator",
    .tp_basicsize = sizeof(evaluator_object),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = create,
    .tp_dealloc = destroy,
    .tp_methods = methods,
};

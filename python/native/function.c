/* A fitcl_function from a tuple, and the calls that take one without an evaluator. */
#include "native.h"

#include "function/inspect.h"

static bool read_data_sets(PyObject *tuple, fitcl_data_set *items)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple); i++) {
        const char *type, *values;
        Py_ssize_t bytes, rows, columns;
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(tuple, i), "ssy#nn", &items[i].name, &type, &values,
                              &bytes, &rows, &columns))
            return false;
        items[i].type = library_type(type);
        items[i].values = values;
        items[i].rows = (size_t)rows;
        items[i].columns = (size_t)columns;
    }
    return true;
}

static bool read_defines(PyObject *tuple, fitcl_define *items)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple); i++)
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(tuple, i), "ss", &items[i].name, &items[i].text))
            return false;
    return true;
}

/* `items` gets the paths, and behind them the sources. */
static bool read_files(PyObject *tuple, const char **items)
{
    Py_ssize_t count = PyTuple_GET_SIZE(tuple), unused_length;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(tuple, i), "z#y", &items[count + i], &unused_length,
                              &items[i]))
            return false;
    return true;
}

bool read_function(PyObject *tuple, fitcl_function *function)
{
    PyObject *files, *data, *defines;
    Py_ssize_t genes, state_bytes;
    const char *state;
    *function = (fitcl_function)FITCL_INIT(*function);
    if (!PyArg_ParseTuple(tuple, "O!yznO!O!zz#", &PyTuple_Type, &files, &function->options,
                          &function->entry, &genes, &PyTuple_Type, &data, &PyTuple_Type, &defines,
                          &function->setup, &state, &state_bytes))
        return false;
    size_t set_count = (size_t)PyTuple_GET_SIZE(data),
           define_count = (size_t)PyTuple_GET_SIZE(defines),
           file_count = (size_t)PyTuple_GET_SIZE(files);
    fitcl_data_set *sets = PyMem_Calloc(set_count, sizeof *sets);
    fitcl_define *macros = PyMem_Calloc(define_count, sizeof *macros);
    const char **texts = PyMem_Calloc(2 * file_count, sizeof *texts);
    function->paths = (fitcl_strings)FITCL_LIST(texts, file_count);
    function->sources = (fitcl_strings)FITCL_LIST(texts ? texts + file_count : texts, file_count);
    function->genes = (size_t)genes;
    function->data = (fitcl_data_sets)FITCL_LIST(sets, set_count);
    function->defines = (fitcl_defines)FITCL_LIST(macros, define_count);
    function->state = state;
    function->state_bytes = (size_t)state_bytes;
    if (!sets || !macros || !texts)
        return PyErr_NoMemory();
    return read_files(files, texts) && read_data_sets(data, sets) && read_defines(defines, macros);
}

void free_function(const fitcl_function *function)
{
    PyMem_Free((void *)function->paths.items);
    PyMem_Free((void *)function->data.items);
    PyMem_Free((void *)function->defines.items);
}

/* What the user's own code prints is no cause for a warning. */
static void print_output(fitcl_log_level level, const char *message, void *user)
{
    (void)user;
    if (level != FITCL_LOG_NOTICE)
        return;
    PyGILState_STATE before = PyGILState_Ensure();
    PySys_FormatStderr("fitcl: %s\n", message);
    PyGILState_Release(before);
}

/* Ctrl-C also ends the process of a setup, and is then the cause to report. */
static PyObject *fail(const fitcl_error *error)
{
    return PyErr_CheckSignals() ? NULL : raise_error(error);
}

PyObject *run_setup(PyObject *Py_UNUSED(module), PyObject *tuple)
{
    fitcl_function function;
    PyObject *result = NULL;
    if (read_function(tuple, &function)) {
        fitcl_error error;
        void *state = NULL;
        size_t bytes = 0;
        PyThreadState *thread = PyEval_SaveThread();
        fitcl_status status = fitcl_function_run_setup(FITCL_OPTIONS(.log = print_output),
                                                       &function, &state, &bytes, &error);
        PyEval_RestoreThread(thread);
        result = status ? fail(&error) : PyBytes_FromStringAndSize(state, (Py_ssize_t)bytes);
        free(state);
    }
    free_function(&function);
    return result;
}

PyObject *needs_device(PyObject *Py_UNUSED(module), PyObject *tuple)
{
    fitcl_function function;
    PyObject *result = NULL;
    if (read_function(tuple, &function)) {
        fitcl_error error;
        bool answer = false;
        PyThreadState *thread = PyEval_SaveThread();
        fitcl_status status =
            fitcl_function_inspect(&function, (fitcl_question){.needs_device = &answer}, &error);
        PyEval_RestoreThread(thread);
        result = status ? fail(&error) : PyBool_FromLong(answer);
    }
    free_function(&function);
    return result;
}

static void append_new(PyObject *list, PyObject *item)
{
    if (item)
        PyList_Append(list, item);
    Py_XDECREF(item);
}

static void append_member(const fitcl_member *member, void *list)
{
    if (PyErr_Occurred())
        return;
    PyObject *item = Py_BuildValue(
        "nssnnn", (Py_ssize_t)member->depth, member->name,
        member->type == FITCL_STRUCTS ? STRUCTS_NAME : fitcl_type_name(member->type),
        (Py_ssize_t)member->offset, (Py_ssize_t)member->element_bytes, (Py_ssize_t)member->count);
    append_new(list, item);
}

static void append_text(const char *Py_UNUSED(path), const char *text, void *list)
{
    append_new(list, PyErr_Occurred() ? NULL : PyBytes_FromString(text));
}

static PyObject *collect(PyObject *tuple, fitcl_question asked)
{
    fitcl_function function;
    fitcl_error error;
    PyObject *list = read_function(tuple, &function) ? PyList_New(0) : NULL;
    asked.user = list;
    if (list && fitcl_function_inspect(&function, asked, &error))
        fail(&error);
    if (PyErr_Occurred())
        Py_CLEAR(list);
    free_function(&function);
    return list;
}

PyObject *list_members(PyObject *Py_UNUSED(module), PyObject *tuple)
{
    return collect(tuple, (fitcl_question){.visit_member = append_member});
}

PyObject *list_includes(PyObject *Py_UNUSED(module), PyObject *tuple)
{
    return collect(tuple, (fitcl_question){.visit_include = append_text});
}

int read_options(PyObject *tuple, void *options)
{
    unsigned long long seed = 0;
    int has_fault_score = 0;
    double fault_score = 0, expected_seconds = 0;
    int parsed =
        PyArg_ParseTuple(tuple, "Kpdd", &seed, &has_fault_score, &fault_score, &expected_seconds);
    *(fitcl_options *)options =
        *FITCL_OPTIONS(.seed = seed, .fault_score = fault_score,
                       .expected_seconds = expected_seconds,
                       .faults = has_fault_score ? FITCL_FAULTS_REPLACE : FITCL_FAULTS_FAIL);
    return parsed;
}

static PyObject *compare(const fitcl_function *function, const char *selection,
                         fitcl_options options, const fitcl_batch *batch, size_t sample)
{
    fitcl_error error;
    fitcl_difference worst = FITCL_INIT(worst);
    count_unfinished_work(1);
    PyThreadState *thread = PyEval_SaveThread();
    fitcl_devices *devices =
        fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = selection), &error);
    options.devices = devices;
    fitcl_status status =
        devices ? fitcl_compare_native(&options, function, batch, sample, &worst, &error)
                : error.status;
    fitcl_devices_destroy(devices);
    count_unfinished_work(-1);
    PyEval_RestoreThread(thread);
#define COUNT(field) #field, (Py_ssize_t)worst.field
#define REAL(field) #field, worst.field
    return status ? fail(&error)
                  : Py_BuildValue("{sn sn sn sn sd sd sd sd}", COUNT(compared), COUNT(different),
                                  COUNT(individual), COUNT(column), REAL(value), REAL(expected),
                                  REAL(absolute), REAL(relative));
#undef COUNT
#undef REAL
}

PyObject *check(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *tuple, *result = NULL;
    const char *selection, *genomes;
    fitcl_options options;
    Py_ssize_t unused_bytes, count, sample;
    if (!PyArg_ParseTuple(arguments, "OzO&y#nn", &tuple, &selection, read_options, &options,
                          &genomes, &unused_bytes, &count, &sample))
        return NULL;
    fitcl_function function;
    if (read_function(tuple, &function))
        result = compare(&function, selection, options,
                         FITCL_BATCH(.genomes = genomes, .count = (size_t)count), (size_t)sample);
    free_function(&function);
    return result;
}

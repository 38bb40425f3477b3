/*
 * NumPy's arrays, through its Python interface and the buffer protocol, so that one build serves
 * every version of NumPy. In Python these few steps would cost as much as a small batch.
 */
#include "native.h"

static PyObject *make_array, *make_type, *name_of_type;

bool import_numpy(void)
{
    PyObject *numpy = PyImport_ImportModule("numpy");
    bool found = numpy && (make_array = PyObject_GetAttrString(numpy, "empty")) &&
                 (make_type = PyObject_GetAttrString(numpy, "dtype")) &&
                 (name_of_type = PyUnicode_InternFromString("dtype"));
    Py_XDECREF(numpy);
    return found;
}

/* The library names its types as NumPy does. */
PyObject *numpy_type(fitcl_type type)
{
    return PyObject_CallFunction(make_type, "s", fitcl_type_name(type));
}

fitcl_type library_type(const char *name)
{
    for (fitcl_type type = FITCL_F32; type < FITCL_BIT; type++)
        if (strcmp(fitcl_type_name(type), name) == 0)
            return type;
    return strcmp(name, STRUCTS_NAME) == 0 ? FITCL_STRUCTS : FITCL_TYPE_DEFAULT;
}

/* The library takes gaps between genomes, but none between genes. */
static bool holds_genomes(const Py_buffer *view, Py_ssize_t genes)
{
    const int last = view->ndim - 1;
    const Py_ssize_t size = view->itemsize;
    if (last < 0 || last > 1 || view->shape[last] != genes ||
        (genes > 1 && view->strides[last] != size) || (uintptr_t)view->buf % (size_t)size)
        return false;
    return count_genomes(view) < 2 ||
           (view->strides[0] >= genes * size && view->strides[0] % size == 0);
}

bool borrow_genomes(PyObject *array, PyObject *gene_type, size_t genes, Py_buffer *view)
{
    PyObject *type = PyObject_GetAttr(array, name_of_type);
    bool has_type = type && PyObject_RichCompareBool(type, gene_type, Py_EQ) == 1;
    Py_XDECREF(type);
    if (!has_type || PyObject_GetBuffer(array, view, PyBUF_STRIDES))
        return false;
    if (holds_genomes(view, (Py_ssize_t)genes))
        return true;
    PyBuffer_Release(view);
    return false;
}

size_t count_genomes(const Py_buffer *view)
{
    return view->ndim == 2 ? (size_t)view->shape[0] : 1;
}

PyObject *make_scores(PyObject *score_type, size_t count, size_t columns, Py_buffer *view)
{
    PyObject *shape = columns > 1 ? Py_BuildValue("nn", (Py_ssize_t)count, (Py_ssize_t)columns)
                                  : PyLong_FromSize_t(count);
    PyObject *scores =
        shape ? PyObject_Vectorcall(make_array, (PyObject *[]){shape, score_type}, 2, NULL) : NULL;
    Py_XDECREF(shape);
    if (scores && PyObject_GetBuffer(scores, view, PyBUF_WRITABLE))
        Py_CLEAR(scores);
    return scores;
}

/* The library's errors become exceptions, and its notices warnings. */
#include "native.h"

#include <stdatomic.h>

struct notice {
    notice *next;
    char message[];
};

/* A message may quote a source in any encoding, or be cut short inside a character. */
static PyObject *decode(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

PyObject *raise_error(const fitcl_error *error)
{
    PyObject *module = PyImport_ImportModule("fitcl._error");
    if (!module)
        return NULL;
    PyObject *exception = PyObject_CallMethod(module, "from_library", "NN", decode(error->message),
                                              decode(error->log));
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    Py_DECREF(module);
    return NULL;
}

void keep_notice(notice_list *list, const char *message)
{
    size_t bytes = strlen(message) + 1;
    notice *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return;
    memcpy(kept->message, message, bytes);
    kept->next = atomic_load(list);
    while (!atomic_compare_exchange_weak(list, &kept->next, kept))
        continue;
}

static notice *reversed(notice *rest)
{
    notice *done = NULL;
    while (rest) {
        notice *moved = rest;
        rest = rest->next;
        moved->next = done;
        done = moved;
    }
    return done;
}

bool report(notice_list *list, int frames, const fitcl_error *error)
{
    for (notice *each = reversed(atomic_exchange(list, NULL)), *next; each; each = next) {
        if (!PyErr_Occurred())
            PyErr_WarnFormat(PyExc_RuntimeWarning, frames, "%s", each->message);
        next = each->next;
        free(each);
    }
    if (error && !PyErr_Occurred())
        raise_error(error);
    return !PyErr_Occurred();
}

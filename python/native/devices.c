/* The devices of the machine, as dictionaries. */
#include "native.h"

static PyObject *describe(const fitcl_device_info *device)
{
    const char *type = device->type == FITCL_DEVICE_CPU   ? "cpu"
                       : device->type == FITCL_DEVICE_GPU ? "gpu"
                                                          : "accelerator";
    return Py_BuildValue("{sI ss ss ss ss sI sK sN}", "index", device->index, "name", device->name,
                         "vendor", device->vendor, "platform", device->platform, "type", type,
                         "compute_units", device->compute_units, "global_bytes",
                         (unsigned long long)device->global_bytes, "fp64",
                         PyBool_FromLong(device->fp64));
}

PyObject *list_devices(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused))
{
    fitcl_error error;
    PyThreadState *thread = PyEval_SaveThread();
    fitcl_devices *devices = fitcl_devices_find(
        FITCL_DEVICE_FILTER(.selection = "all", .keep_duplicates = true), &error);
    PyEval_RestoreThread(thread);
    if (!devices)
        return raise_error(&error);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < fitcl_devices_count(devices); i++) {
        PyObject *device = describe(fitcl_devices_info(devices, i));
        if (!device || PyList_Append(list, device))
            Py_CLEAR(list);
        Py_XDECREF(device);
    }
    fitcl_devices_destroy(devices);
    return list;
}

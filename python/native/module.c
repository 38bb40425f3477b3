#include "native.h"

static PyMethodDef functions[] = {{"devices", list_devices, METH_NOARGS, NULL},
                                  {"run_setup", run_setup, METH_O, NULL},
                                  {"needs_device", needs_device, METH_O, NULL},
                                  {"members", list_members, METH_O, NULL},
                                  {"includes", list_includes, METH_O, NULL},
                                  {"check", check, METH_VARARGS, NULL},
                                  {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "fitcl._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    /* The import is the nearest that a package gets to the start of the program. */
    fitcl_prepare_process();
    Py_AtExit(prepare_for_exit);
    PyObject *module = import_numpy() ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddType(module, &evaluator_type) ||
                   PyModule_AddStringConstant(module, "version", fitcl_version())))
        Py_CLEAR(module);
    return module;
}

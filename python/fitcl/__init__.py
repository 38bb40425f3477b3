"""Scores whole populations with a fitness function that is written in C.

>>> score = fitcl.Function("double fitness(const double *x) { return x[0] * x[1]; }", genes=2)
>>> score([[2, 3], [4, 5]])
array([ 6., 20.])
"""

try:
    from fitcl import _native
except ImportError as error:
    if "libOpenCL" not in str(error):
        raise
    raise ImportError(
        "fitcl needs OpenCL. Install its loader and the driver of your GPU, or PoCL to run on the "
        "CPU (Debian and Ubuntu: apt install ocl-icd-libopencl1 pocl-opencl-icd)"
    ) from error

from fitcl._devices import devices
from fitcl._error import Error
from fitcl._function import Function

__all__ = ["Error", "Function", "devices"]
__version__: str = _native.version

"""A compiled fitness function."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from fitcl import _arrays, _devices, _native, _process, _request, _structs
from fitcl._error import Error, InputError

_BUILD_ELSEWHERE = """
import pickle, sys, fitcl
try:
    pickle.load(sys.stdin.buffer).statistics
except fitcl.Error as error:
    sys.stdout.buffer.write(str(error).encode())
"""


@dataclass(frozen=True)
class Statistics:
    """What a function is, and how its last call went."""

    genes: int
    gene_type: str
    fitness_columns: int
    fitness_type: str
    devices: int
    lanes: int
    generation: int
    individuals: int
    non_finite: int
    faults: int
    chunks: int
    devices_lost: int
    seconds: float


@dataclass(frozen=True)
class Difference:
    """The worst relative difference between fitcl's scores and those of the native build."""

    compared: int
    different: int
    individual: int
    column: int
    value: float
    expected: float
    absolute: float
    relative: float


class Function:
    """A fitness function in C, compiled for the OpenCL devices. Call it with a population.

    Args:
        source: The code, in plain C or in the fit_genome form.
        genes: The length of a genome.
        data: Arrays or numbers, by the names of parameters or globals. They are copied.
        path: A file to read in place of `source`, or a list of C files that are linked, with
            `source` too if that is given.
        entry: The function that scores, if its name is neither `fitness` nor `term`.
        seed: For the function's random draws.
        devices: "all", "gpu", "cpu", or some of `devices()` or their indices. The default is
            $FITCL_DEVICES, and without that the GPUs, or the CPU if there is none.
        defines: Macros for the source, by name.
        include: Folders in which to look for its headers.
        setup: A function without parameters that runs once, natively, and now. Each individual
            starts from the globals that it leaves.
        faults: The score, in every column, of an individual that fails a guard or calls `exit`.
            With "fail" the call raises an error instead.
        expected_seconds: How long you expect to score, which may be `math.inf`. fitcl builds and
            times a faster way once that is worth it, and by default goes by the time spent so far.

    Raises:
        Error: The source does not compile. If no device can run it, the first call may tell.
    """

    __module__ = "fitcl"
    _elements: dict[str, _structs.Member]
    _included: list[bytes]

    def __init__(
        self,
        source: str | None = None,
        *,
        genes: SupportsIndex,
        data: Mapping[str, ArrayLike] | None = None,
        path: _request.Paths | None = None,
        entry: str | None = None,
        seed: SupportsIndex = 0,
        devices: _devices.Choice | None = None,
        defines: Mapping[str, float | str] | None = None,
        include: _request.Paths | None = None,
        setup: str | None = None,
        faults: float | Literal["fail"] = "fail",
        expected_seconds: float = 0,
    ) -> None:
        arrays = {
            name: _arrays.as_rows(name, values) for name, values in _request.by_name(data, "data")
        }
        structured = {name: array for name, array in arrays.items() if array.dtype.names}
        request = _request.Request(
            files=_request.files(source, path),
            options=_request.include_options(include),
            entry=None if entry is None else _request.text(entry, "entry"),
            genes=_request.whole_number(genes, "genes", lowest=1, bits=31),
            data={
                name: _arrays.Table("structs", b"\0", len(array), 1, True)
                if name in structured
                else _arrays.as_table(name, array)
                for name, array in arrays.items()
            },
            defines={
                name: _request.macro_text(name, value)
                for name, value in _request.by_name(defines, "defines")
            },
            devices=_devices.selection_of(devices),
            seed=_request.whole_number(seed, "seed", lowest=0, bits=64),
            setup=None if setup is None else _request.text(setup, "setup"),
            fault_score=_request.fault_score(faults),
            expected_seconds=_request.seconds(expected_seconds, "expected_seconds"),
        )
        elements = _structs.by_data_set(_native.members(request.as_tuple()) if structured else [])
        for name, array in structured.items():
            # The library refuses a set that has no place.
            if name in elements:
                request = request.with_table(name, _structs.as_table(array, elements[name]))
        if setup is not None:
            request = replace(request, state=_native.run_setup(request.as_tuple()))
        self.__setstate__((request, 0))
        self._elements = elements
        # A pool restarts for ever a worker whose initializer raises, so there the first call does.
        if _process.is_forked:
            return
        # Otherwise OpenCL waits for the first call, so that workers can be forked until then.
        if _process.has_started:
            self._build()
            return
        if _native.needs_device(request.as_tuple()):
            self._build_in_another_process()
        self._included = _native.includes(request.as_tuple())

    def _build_in_another_process(self) -> None:
        """Finds the errors of a source that only the device's compiler can read."""
        ended = subprocess.run(
            [sys.executable, "-W", "ignore", "-c", _BUILD_ELSEWHERE],
            input=pickle.dumps(self),
            capture_output=True,
            check=False,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        # The copies' draws must not depend on whether this was needed.
        self._copies = itertools.count()
        if ended.stdout:
            raise Error(ended.stdout.decode(errors="replace"))

    def __getstate__(self) -> tuple[_request.Request, int]:
        """Each copy draws from a stream of its own, which follows from the order of the copies."""
        cause = f"copy {next(self._copies)} in {_process.identity()}"
        return self._request.with_own_draws(cause), self._generation

    def __setstate__(self, state: tuple[_request.Request, int]) -> None:
        """Leaves the build to the first use: a pool hangs if unpickling a task raises."""
        self._request, self._generation = state
        self._evaluator: _native.Evaluator | None = None
        self._turn = threading.RLock()
        self._copies = itertools.count()
        self._elements = {}
        self._included = []
        self._home = _process.identity()

    def _build(self) -> _native.Evaluator:
        if self._home != _process.identity():
            self._home = _process.identity()
            self._request = self._request.with_own_draws(self._home)
        request = self._request
        if self._included and self._included != _native.includes(request.as_tuple()):
            raise Error(
                "a file that the function includes has changed or gone between its making and its "
                "first call. Call fitcl.devices() first, so that it is built when it is made"
            )
        evaluator = _native.Evaluator(
            request.as_tuple(), request.devices, request.evaluator_options()
        )
        self._gene_type = np.dtype(evaluator.statistics()["gene_type"])
        self._evaluator = evaluator
        return evaluator

    def __call__(self, population: ArrayLike) -> Any:
        """Scores the rows of a (count, genes) array, or one genome of the shape (genes,).

        Returns:
            A new array of the shape (count,) or (count, columns), in the type of the function's
            scores. For one genome it is a number, or an array of the shape (columns,).

        Raises:
            Error: The population does not suit the function, or an individual failed a guard.
        """
        _process.require_opencl()
        given = _arrays.as_array(population, "the population")
        with self._turn:
            evaluator = self._evaluator or self._build()
            scores = evaluator.evaluate(given, self._generation)
            if scores is None:
                genomes = _arrays.as_genomes(given, self._gene_type, self._request.genes)
                scores = evaluator.evaluate(genomes, self._generation)
            self._generation += 1
        return scores

    def check(self, population: ArrayLike, sample: SupportsIndex = 256) -> Difference:
        """Scores `sample` evenly spaced rows, or all for 0, also with the C compiler's build.

        Raises:
            Error: There is no C compiler, or the native build fails or crashes.
        """
        _process.require_opencl()
        size = _request.whole_number(sample, "sample", lowest=0, bits=32)
        given = _arrays.as_array(population, "the population")
        with self._turn:
            if self._evaluator is None:
                self._build()
            request = self._request
        genomes = _arrays.as_genomes(given, self._gene_type, request.genes)
        count = genomes.size // request.genes
        return Difference(
            **_native.check(
                request.as_tuple(),
                request.devices,
                request.evaluator_options(),
                genomes.tobytes(),
                count,
                size,
            )
        )

    def set_data(self, name: str, values: ArrayLike) -> None:
        """Replaces a data set by as many rows and columns, without compiling anew."""
        _process.require_opencl()
        with self._turn:
            data = self._request.data
            if name not in data:
                raise InputError(f"there is no data set {name!r}; the function has {list(data)}")
            evaluator = self._evaluator or self._build()
            array = _arrays.as_rows(name, values)
            if not array.dtype.names:
                new = _arrays.as_table(name, array, evaluator.data_type(name))
            else:
                self._elements = self._elements or _structs.by_data_set(
                    _native.members(self._request.as_tuple())
                )
                new = _structs.as_table(array, self._elements[name])
            _arrays.require_same_shape(name, data[name], new)
            evaluator.set_data(name, new.values)
            self._request = self._request.with_table(name, new)

    @property
    def statistics(self) -> Statistics:
        """The types of the genes and scores, and the counts and the time of the last call."""
        _process.require_opencl()
        with self._turn:
            return Statistics(**(self._evaluator or self._build()).statistics())

"""What needs a process of its own: `programs.py FUNCTION ARGUMENT...` runs one and prints."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import sources

import fitcl

GENOMES = [[1, 2, 3], [4, 5, 6]]
# Steps for each individual. The first batch takes hours, and its slices a fraction of a second.
LONG = np.full((10_000_000, 1), 1e6)
ENDLESS = np.full((1, 1), np.inf)
MODULE_LEVEL = fitcl.Function(sources.NOISE, genes=1)

made_by_initializer: fitcl.Function


def weighted() -> fitcl.Function:
    return fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": [1, 10, 100]})


def initialize() -> None:
    global made_by_initializer
    made_by_initializer = weighted()


def score_in_worker(genome: list[int]) -> float:
    return float(made_by_initializer(genome))


def pool_with_pickles(method: str) -> None:
    score = weighted()
    score(GENOMES)
    with multiprocessing.get_context(method).Pool(2) as pool:
        try:
            print([float(each) for each in pool.map(score, GENOMES)])
        except fitcl.Error as error:
            print(error)
    print("parent", score(GENOMES[0]))


def forked_pool_with_initializer(when: str) -> None:
    if when == "late":
        fitcl.devices()
    with multiprocessing.get_context("fork").Pool(2, initialize) as pool:
        try:
            print(pool.map(score_in_worker, GENOMES))
        except fitcl.Error as error:
            print(error)


def use_global(results: "multiprocessing.Queue[float]") -> None:
    results.put(float(MODULE_LEVEL([7])))


def workers_with_a_global(method: str) -> None:
    context: Any = multiprocessing.get_context(method)
    results = context.Queue()
    for _ in range(2):
        context.Process(target=use_global, args=[results]).start()
    print(*sorted(results.get(timeout=100) for _ in range(2)), MODULE_LEVEL([7]))


def errors_before_opencl() -> None:
    for parameter in ("const float *x", "fit_genome x"):
        try:
            fitcl.Function(f"float fitness({parameter})\n{{ return oops; }}", genes=1)
        except fitcl.Error as error:
            print("source:2" in str(error) and "oops" in str(error))
    forked_pool_with_initializer("early")


def change_a_header(folder: str) -> None:
    os.chdir(folder)
    functions = []
    for factor in (2, 3):
        Path("factor.h").write_text(f"#define FACTOR {factor}")
        source = '#include "factor.h"\ndouble fitness(const double *x) { return FACTOR * *x; }'
        functions.append(fitcl.Function(source, genes=1))
    for score in functions:
        try:
            print(score([5]))
        except fitcl.Error as error:
            print(error)


def start_endless_call(score: fitcl.Function) -> None:
    """Returns once a daemon thread is inside the library, which shows that the GIL is free."""
    entered = threading.Event()

    def notice_entry(frame: FrameType, event: str, called: object) -> None:
        if event == "c_call" and getattr(called, "__name__", "") == "evaluate":
            entered.set()

    def call() -> None:
        sys.setprofile(notice_entry)
        score(ENDLESS)

    assert score.statistics.genes  # builds it
    sys.setswitchinterval(1000)
    threading.Thread(target=call, daemon=True).start()
    entered.wait()


def fork_during_a_call() -> None:
    score = fitcl.Function(sources.SPIN, genes=1)
    start_endless_call(score)
    if os.fork():
        os.wait()
        return
    try:
        score([0])
    except fitcl.Error as error:
        print(error)


def interrupt(what: str) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    score = fitcl.Function(sources.SPIN, genes=1)
    assert score.statistics.genes  # builds it
    if what == "wait":
        start_endless_call(score)
    try:
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        score(LONG if what == "batch" else ENDLESS)
    except KeyboardInterrupt:
        print("interrupted")
    if what == "batch":
        print(score([2]))


def exit_during_a_call() -> None:
    library = ctypes.CDLL(None)
    library.on_exit(library.abort, None)  # stands for LLVM's destructors
    start_endless_call(fitcl.Function(sources.SPIN, genes=1))
    print("leaving")


def call_from_signal_handler() -> None:
    score = fitcl.Function(sources.SPIN, genes=1)
    assert score.statistics.genes  # builds it

    def handle(number: int, frame: FrameType | None) -> None:
        score([0])

    signal.signal(signal.SIGALRM, handle)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.3, 1)
        score(ENDLESS)
    except fitcl.Error as error:
        signal.alarm(0)
        print(error)


def choose_among_two_devices() -> None:
    found = fitcl.devices()
    for choice in (found, found[1], [0, 1], 0, "all"):
        score = fitcl.Function(sources.SPIN, genes=1, devices=choice)
        print(score.statistics.devices, score(np.ones((1000, 1))).sum())


def inherited_pocl_devices() -> None:
    os.execvp("printenv", ["printenv", "POCL_DEVICES"])


def try_without_a_driver() -> None:
    for attempt in (lambda: weighted()(GENOMES), fitcl.devices):
        try:
            attempt()
        except fitcl.Error as error:
            print(error)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

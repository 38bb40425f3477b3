"""overhead.py build/bench/python/bench_call: what a call from Python costs beyond one from C.

The two take turns on the same small batches of Rastrigin's function.
"""

import subprocess
import sys
import time

import numpy as np
from workloads import BENCH

import fitcl

PATH = BENCH / "functions/rastrigin.c"
GENES, CALLS, TURNS, WARM_TURNS = 30, 200, 200, 5


def measure(program, count):
    """Returns the microseconds of a call in each turn, in a column for C and one for Python."""
    score = fitcl.Function(path=PATH, genes=GENES)
    population = np.full((count, GENES), 0.5, np.float32)
    command = [program, PATH, str(GENES), str(count), str(CALLS)]
    turns = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as peer:
        for _ in range(WARM_TURNS + TURNS):
            peer.stdin.write(b"\n")
            peer.stdin.flush()
            seconds_in_c, expected = map(float, peer.stdout.readline().split())
            start = time.perf_counter()
            for _ in range(CALLS):
                scores = score(population)
            turns.append((seconds_in_c, time.perf_counter() - start))
            np.testing.assert_array_equal(scores, np.float32(expected))
    return np.array(turns[WARM_TURNS:]) / CALLS * 1e6


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for count in (1, 100):
        in_c, in_python = measure(sys.argv[1], count).T
        print(
            f"{count} x {GENES}: C {np.median(in_c):.2f} us, Python {np.median(in_python):.2f} us, "
            f"difference {np.median(in_python - in_c):.2f} us (floor: at most 3)"
        )


if __name__ == "__main__":
    main()

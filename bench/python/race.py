"""race.py [--peers numba jax] [WORKLOAD]...: fitcl beside Numba and JAX.

All go from genomes in a NumPy array to scores in one, and must agree. A peer's time is that of its
fastest form. Run it where fitcl and requirements.txt are installed.
"""

import argparse
import importlib
import statistics
import time

import numpy as np
from workloads import BENCH, WORKLOADS

import fitcl

SIZES = (100, 10_000)
TURNS = 7
# A turn starts once the threads of the last one have stopped spinning.
PAUSE_SECONDS, TURN_SECONDS = 0.03, 0.02
WARM_UP_SECONDS = 5


def take_turn(score, population):
    time.sleep(PAUSE_SECONDS)
    times, end = [], time.perf_counter() + TURN_SECONDS
    while len(times) < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        score(population)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def race(contenders, population, tolerance):
    """Returns the median seconds of each contender."""
    expected = contenders["fitcl", ""](population)
    for name, score in contenders.items():
        slack = tolerance * np.median(np.abs(expected))
        np.testing.assert_allclose(score(population), expected, tolerance, slack, err_msg=str(name))
    # fitcl builds further kernels once its calls have taken as long as that will.
    end = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < end:
        contenders["fitcl", ""](population)
    turns = [[take_turn(score, population) for score in contenders.values()] for _ in range(TURNS)]
    return dict(zip(contenders, np.median(turns, axis=0), strict=True))


def report(title, seconds, peers):
    own = seconds["fitcl", ""]
    print(f"{title}: fitcl {own * 1e6:.1f} us")
    for peer in peers:
        forms = sorted((value, form) for (whose, form), value in seconds.items() if whose == peer)
        others = "".join(f"; {form} {value / own:.2f}x" for value, form in forms[1:])
        best, form = forms[0]
        print(f"  {peer} {best * 1e6:.1f} us, {best / own:.2f}x ({form}{others})", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("workloads", nargs="*")
    parser.add_argument("--peers", nargs="+", choices=["numba", "jax"], default=["numba", "jax"])
    arguments = parser.parse_args()
    by_name = {workload.name: workload for workload in WORKLOADS}
    if unknown := set(arguments.workloads) - set(by_name):
        parser.error(f"there is no workload {unknown.pop()}; choose among {', '.join(by_name)}")

    print(*(device.name for device in fitcl.devices()), sep="\n")
    for workload in (by_name[name] for name in arguments.workloads or by_name):
        genes = workload.draw(1).shape[1]
        own = fitcl.Function(path=BENCH / workload.path, genes=genes, data=workload.data)
        contenders = {("fitcl", ""): own}
        for peer in arguments.peers:
            module = importlib.import_module(f"{peer}_peers")
            for form, score in module.forms(workload.name, tuple(workload.data.values())).items():
                contenders[peer, form] = score
        for count in SIZES:
            seconds = race(contenders, workload.draw(count), workload.tolerance)
            report(f"{workload.name}, {count} x {genes}", seconds, arguments.peers)


if __name__ == "__main__":
    main()

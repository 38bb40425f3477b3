#!/usr/bin/env python3
"""measure.py FITCL: times the programs of programs.json beside gcc, and compares their scores.

They keep their scratch in globals, so OpenMP cannot share them. The baseline is therefore gcc's
time on one core divided by the number of cores, which no real parallel C reaches.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
RUNS = 5


def gains(fitcl: Path, folder: Path, spec: dict, work: Path) -> list[float]:
    """How many times as fast as the baseline fitcl is, in each run."""

    def run(*words: object) -> str:
        return subprocess.check_output(list(map(str, words)), cwd=folder, text=True)

    sources = sorted(path.name for path in folder.glob("*.c"))
    shape = spec["count"], spec["genes"]
    population = np.random.default_rng(1).uniform(spec["low"], spec["high"], shape)
    population.tofile(work / "genomes")
    np.save(work / "genomes.npy", population)
    build = ["gcc", "-w", "-O3", "-march=native", "-flto", "-Dmain=own_main", *spec["flags"]]
    run(*build, *sources, HERE / "driver.c", "-o", work / "plain", "-lm")
    function = [*(f"--fitness={name}" for name in sources), "--setup=setup", *spec["flags"]]
    files = [f"--population={work}/genomes.npy", f"--output={work}/scores.npy"]

    found = []
    for _ in range(RUNS):
        serial = float(run(work / "plain", work / "genomes", *shape, work / "expected"))
        run(fitcl, "eval", *function, *files, "--repeat=9", f"--stats={work}/stats.json")
        scores = np.load(work / "scores.npy").ravel()
        np.testing.assert_allclose(scores, np.fromfile(work / "expected"), rtol=1e-9)
        seconds = json.loads((work / "stats.json").read_text())["seconds_min"]
        found.append(serial / len(os.sched_getaffinity(0)) / seconds)
    return found


def main() -> None:
    fitcl = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as work:
        for name, spec in json.loads((HERE / "programs.json").read_text()).items():
            found = gains(fitcl, HERE / name, spec, Path(work))
            print(
                f"{name:12} {statistics.median(found):.1f} ({min(found):.1f} to {max(found):.1f})"
            )


if __name__ == "__main__":
    main()

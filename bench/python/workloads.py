"""The functions of the race, and their inputs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

BENCH = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Workload:
    """numba_peers and jax_peers have a function of the same `name`."""

    name: str
    path: str
    draw: Callable[[int], np.ndarray]
    tolerance: float
    data: dict[str, np.ndarray] = field(default_factory=dict)


generator = np.random.default_rng(1)


def uniform(low, high, genes, dtype):
    return lambda count: generator.uniform(low, high, (count, genes)).astype(dtype)


def permutations(count, length):
    return generator.random((count, length)).argsort(axis=1).astype(np.int32)


def noisy_wave(rows):
    t = np.linspace(0, 5, rows)
    y = np.sin(3 * t) + generator.normal(0, 0.1, rows)
    return {"t": t.astype(np.float32), "y": y.astype(np.float32)}


WORKLOADS = [
    Workload("rastrigin", "functions/rastrigin.c", uniform(-5.12, 5.12, 30, "f4"), 1e-4),
    Workload("wave", "functions/wave.c", uniform(0, 3, 4, "f4"), 1e-4, noisy_wave(512)),
    Workload("wave_rows", "functions/wave_rows.c", uniform(0, 3, 4, "f4"), 1e-4, noisy_wave(4096)),
    Workload("predator_prey", "functions/predator_prey.c", uniform(0.5, 2, 4, "f4"), 1e-4),
    Workload(
        "kepler_rv",
        "corpus/samples/kepler_rv.c",
        uniform([10, 5, 0, 0, 0, -10], [100, 60, 0.9, 6.283, 100, 10], 6, "f8"),
        1e-9,
        {"when": generator.uniform(0, 1000, 40), "velocity": generator.uniform(-50, 50, 40)},
    ),
    Workload("lj_cutoff", "corpus/samples/lj_cutoff.c", uniform(-2.2, 2.2, 114, "f4"), 1e-4),
    Workload(
        "job_shop",
        "corpus/samples/job_shop.c",
        lambda count: permutations(count, 150),
        0,
        {
            "machine": permutations(15, 10).ravel(),
            "duration": generator.integers(1, 100, 150, np.int32),
        },
    ),
]

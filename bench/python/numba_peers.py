"""The workloads in Numba: with fastmath, without checks on division, and in the source's precision.

Each function scores a population. NAME follows the C line by line, and NAME_in_blocks is tuned by
hand. `forms` compiles them for one thread and for all.
"""

import math

import numpy as np
from numba import float32, njit, prange

FAST = {"fastmath": True, "error_model": "numpy"}
BLOCK = 64


def rastrigin(population):
    scores = np.empty(len(population), np.float32)
    for i in prange(len(population)):
        total = float32(10 * population.shape[1])
        for j in range(population.shape[1]):
            x = population[i, j]
            total += x * x - float32(10) * math.cos(float32(6.2831853) * x)
        scores[i] = total
    return scores


@njit(**FAST)
def rastrigin_block(genomes, totals):
    genes = genomes.ravel()
    terms = (genes * genes - float32(10) * np.cos(float32(6.2831853) * genes)).reshape(
        genomes.shape
    )
    for k in range(len(totals)):
        total = float32(10 * terms.shape[1])
        for j in range(terms.shape[1]):
            total += terms[k, j]
        totals[k] = total


def rastrigin_in_blocks(population):
    """One genome is too short for SVML's vector loop, so the cosines of a block share one."""
    scores = np.empty(len(population), np.float32)
    for block in prange((len(population) + BLOCK - 1) // BLOCK):
        first = block * BLOCK
        rastrigin_block(population[first : first + BLOCK], scores[first : first + BLOCK])
    return scores


def wave(population, t, y):
    scores = np.empty(len(population), np.float32)
    for i in prange(len(population)):
        height, damping = population[i, 0], population[i, 1]
        pace, shift = population[i, 2], population[i, 3]
        total = float32(0)
        for row in range(len(t)):
            miss = height * math.exp(-damping * t[row]) * math.sin(pace * t[row] + shift) - y[row]
            total += miss * miss
        scores[i] = total
    return scores


wave_rows = wave


@njit(inline="always", **FAST)
def one_day(hares, foxes, breeding, hunting, feeding, starving):
    return (
        hares + float32(0.001) * (hares * (breeding - hunting * foxes)),
        foxes + float32(0.001) * (foxes * (feeding * hares - starving)),
    )


def predator_prey(population):
    scores = np.empty(len(population), np.float32)
    for i in prange(len(population)):
        x = population[i]
        hares, foxes, total = float32(1), float32(1), float32(0)
        for _ in range(500):
            hares, foxes = one_day(hares, foxes, x[0], x[1], x[2], x[3])
            total += (hares - float32(0.5)) * (hares - float32(0.5))
        scores[i] = total
    return scores


@njit(**FAST)
def predator_prey_block(genomes, totals):
    genes = np.ascontiguousarray(genomes.T)
    breeding, hunting, feeding, starving = genes[0], genes[1], genes[2], genes[3]
    hares, foxes = np.ones_like(totals), np.ones_like(totals)
    for _ in range(500):
        for k in range(len(totals)):
            now, foxes[k] = one_day(
                hares[k], foxes[k], breeding[k], hunting[k], feeding[k], starving[k]
            )
            hares[k] = now
            totals[k] += (now - float32(0.5)) * (now - float32(0.5))


def predator_prey_in_blocks(population):
    """The loops are exchanged, so that LLVM can put individuals into vector lanes."""
    scores = np.zeros(len(population), np.float32)
    size = 256 if len(population) > 1000 else 64
    for block in prange((len(population) + size - 1) // size):
        first = block * size
        predator_prey_block(population[first : first + size], scores[first : first + size])
    return scores


@njit(**FAST)
def eccentric_anomaly(mean, e):
    anomaly = mean if e < 0.8 else math.pi
    for _ in range(50):
        step = (anomaly - e * math.sin(anomaly) - mean) / (1 - e * math.cos(anomaly))
        anomaly -= step
        if abs(step) <= 1e-12:
            break
    return anomaly


def kepler_rv(population, when, velocity):
    scores = np.empty(len(population))
    for i in prange(len(population)):
        x = population[i]
        period, amplitude, e, omega, start, offset = x[0], x[1], x[2], x[3], x[4], x[5]
        total = 0.0
        for epoch in range(40):
            turns = (when[epoch] - start) / period
            half = eccentric_anomaly(math.tau * (turns - np.floor(turns)), e) / 2
            true_anomaly = 2 * math.atan2(
                math.sqrt(1 + e) * math.sin(half), math.sqrt(1 - e) * math.cos(half)
            )
            model = offset + amplitude * (math.cos(true_anomaly + omega) + e * math.cos(omega))
            total += ((velocity[epoch] - model) / 3) ** 2
        scores[i] = total
    return scores


@njit(inline="always", **FAST)
def pair_energy(square):
    inverse = float32(1) / (square * square * square)
    return float32(4) * inverse * (inverse - float32(1))


@njit(inline="always", **FAST)
def cut_energy(square):
    cutoff, core = float32(2.5), float32(0.8)
    shift = pair_energy(cutoff * cutoff)
    if square > cutoff * cutoff:
        return float32(0)
    if square < core * core:
        return pair_energy(core * core) - shift + float32(100) * (core - math.sqrt(square))
    return pair_energy(square) - shift


def lj_cutoff(population):
    scores = np.empty(len(population), np.float32)
    for i in prange(len(population)):
        x, energy = population[i], float32(0)
        for a in range(3, len(x), 3):
            for b in range(0, a, 3):
                dx, dy, dz = x[a] - x[b], x[a + 1] - x[b + 1], x[a + 2] - x[b + 2]
                energy += cut_energy(dx * dx + dy * dy + dz * dz)
        scores[i] = energy
    return scores


@njit(**FAST)
def lj_cutoff_block(genomes, totals):
    genes = np.ascontiguousarray(genomes.T)
    for a in range(3, len(genes), 3):
        for b in range(0, a, 3):
            for k in range(len(totals)):
                dx = genes[a, k] - genes[b, k]
                dy = genes[a + 1, k] - genes[b + 1, k]
                dz = genes[a + 2, k] - genes[b + 2, k]
                totals[k] += cut_energy(dx * dx + dy * dy + dz * dz)


def lj_cutoff_in_blocks(population):
    scores = np.zeros(len(population), np.float32)
    for block in prange((len(population) + BLOCK - 1) // BLOCK):
        first = block * BLOCK
        lj_cutoff_block(population[first : first + BLOCK], scores[first : first + BLOCK])
    return scores


def job_shop(population, machine, duration):
    scores = np.empty(len(population))
    for i in prange(len(population)):
        next_operation, job_ready = np.zeros(15, np.int32), np.zeros(15, np.int32)
        machine_ready, makespan = np.zeros(10, np.int32), 0
        for k in range(population.shape[1]):
            job = population[i, k] % 15
            operation = 10 * job + next_operation[job]
            next_operation[job] += 1
            used = machine[operation]
            end = max(job_ready[job], machine_ready[used]) + duration[operation]
            job_ready[job] = machine_ready[used] = end
            makespan = max(makespan, end)
        scores[i] = makespan
    return scores


def job_shop_in_blocks(population, machine, duration):
    """Blocks share their scratch arrays, and unsigned indices spare the test for negative ones."""
    scores = np.empty(len(population))
    for block in prange((len(population) + BLOCK - 1) // BLOCK):
        next_operation, job_ready = np.empty(15, np.uint32), np.empty(15, np.int32)
        machine_ready = np.empty(10, np.int32)
        for i in range(block * BLOCK, min((block + 1) * BLOCK, len(population))):
            for job in range(15):
                next_operation[job], job_ready[job] = 10 * job, 0
            for which in range(10):
                machine_ready[which] = 0
            makespan = 0
            for k in range(population.shape[1]):
                own = np.uint32(population[i, k]) % np.uint32(15)
                operation = next_operation[own]
                next_operation[own] += 1
                used = np.uint32(machine[operation])
                end = max(job_ready[own], machine_ready[used]) + duration[operation]
                job_ready[own] = machine_ready[used] = end
                makespan = max(makespan, end)
            scores[i] = makespan
    return scores


def forms(name, data):
    """Callables that take a population, by a description of each."""

    def bind(function, parallel):
        compiled = njit(parallel=parallel, **FAST)(function)
        return lambda population: compiled(population, *data)

    return {
        f"{each}, {threads}": bind(globals()[each], threads == "parallel")
        for each in (name, f"{name}_in_blocks")
        if each in globals()
        for threads in ("serial", "parallel")
    }

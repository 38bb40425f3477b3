"""The workloads in JAX, in the source's precision. Each function scores one genome."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

jax.config.update("jax_enable_x64", True)


def rastrigin(x):
    return 10 * len(x) + jnp.sum(x * x - 10 * jnp.cos(6.2831853 * x))


def wave(x, t, y):
    return jnp.sum((x[0] * jnp.exp(-x[1] * t) * jnp.sin(x[2] * t + x[3]) - y) ** 2)


wave_rows = wave


def predator_prey(x, unroll=1):
    breeding, hunting, feeding, starving = x

    def one_day(_, state):
        hares, foxes, total = state
        more_hares = hares * (breeding - hunting * foxes)
        more_foxes = foxes * (feeding * hares - starving)
        hares += 0.001 * more_hares
        return hares, foxes + 0.001 * more_foxes, total + (hares - 0.5) ** 2

    one = jnp.float32(1)
    return lax.fori_loop(0, 500, one_day, (one, one, 0 * one), unroll=unroll)[2]


def predator_prey_variant(x):
    return predator_prey(x, unroll=5)


def kepler_rv(x, when, velocity):
    period, amplitude, e, omega, start, offset = x
    mean = jnp.mod(2 * jnp.pi * (when - start) / period, 2 * jnp.pi)

    def goes_on(state):
        _, step, iteration = state
        return (jnp.abs(step).max() > 1e-12) & (iteration < 50)

    def newton(state):
        anomaly, _, iteration = state
        step = (anomaly - e * jnp.sin(anomaly) - mean) / (1 - e * jnp.cos(anomaly))
        return anomaly - step, step, iteration + 1

    first = jnp.where(e < 0.8, mean, jnp.pi)
    half = lax.while_loop(goes_on, newton, (first, jnp.ones_like(mean), 0))[0] / 2
    true_anomaly = 2 * jnp.arctan2(jnp.sqrt(1 + e) * jnp.sin(half), jnp.sqrt(1 - e) * jnp.cos(half))
    model = offset + amplitude * (jnp.cos(true_anomaly + omega) + e * jnp.cos(omega))
    return jnp.sum(((velocity - model) / 3) ** 2)


def cut_energy(square):
    def pair_energy(square):
        inverse = 1 / square**3
        return 4 * inverse * (inverse - 1)

    soft = pair_energy(0.8**2) + 100 * (0.8 - jnp.sqrt(square))
    energy = jnp.where(square < 0.8**2, soft, pair_energy(square)) - pair_energy(2.5**2)
    return jnp.where(square > 2.5**2, 0, energy)


def lj_cutoff(x):
    first, second = np.triu_indices(len(x) // 3, 1)
    square = sum((axis[first] - axis[second]) ** 2 for axis in x.reshape(-1, 3).T)
    return cut_energy(square).sum()


def lj_cutoff_variant(x):
    """Takes the whole matrix of pairs, which needs no look-ups."""
    square = sum((axis[:, None] - axis) ** 2 for axis in x.reshape(-1, 3).T)
    return jnp.triu(cut_energy(square), 1).sum()


def job_shop(x, machine, duration, unroll=1):
    def place(state, job):
        next_operation, job_ready, machine_ready = state
        operation = next_operation[job]
        used = machine[operation]
        end = jnp.maximum(job_ready[job], machine_ready[used]) + duration[operation]
        return (
            next_operation.at[job].add(1),
            job_ready.at[job].set(end),
            machine_ready.at[used].set(end),
        ), None

    start = 10 * jnp.arange(15, dtype="i4"), jnp.zeros(15, "i4"), jnp.zeros(10, "i4")
    return lax.scan(place, start, x % 15, unroll=unroll)[0][1].max()


def job_shop_variant(x, machine, duration):
    return job_shop(x, machine, duration, unroll=5)


def forms(name, data):
    """Callables that take a population, by a description of each. The data stays with JAX."""
    tables = [jnp.asarray(table) for table in data]

    def bind(function):
        compiled = jax.jit(jax.vmap(lambda genome: function(genome, *tables)))
        return lambda population: np.asarray(compiled(population))

    return {each: bind(globals()[each]) for each in (name, f"{name}_variant") if each in globals()}

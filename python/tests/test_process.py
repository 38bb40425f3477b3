"""Threads, signals, other processes and the environment."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import sources

import fitcl

Runner = Callable[..., str]
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread", "FITCL_DEVICES": "cpu"}


def test_threads_share_a_function_while_its_data_changes() -> None:
    score = fitcl.Function(sources.WEIGHTED, genes=3, data={"weights": [1, 1, 1]})

    def work(thread: int) -> None:
        for count in range(1, 60):
            population = np.random.default_rng(thread).integers(1, 99, (count * 7, 3))
            score.set_data("weights", [thread] * 3)
            factors = set(score(population) / population.sum(axis=1))
            assert factors in [{1}, {2}, {3}, {4}]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [1, 2, 3, 4]))
    assert score.statistics.generation == 4 * 59 - 1


@pytest.mark.parametrize("variables", [{}, TWO_DEVICES])
def test_ctrl_c_ends_a_call_and_leaves_the_function_usable(
    run_program: Runner, variables: dict[str, str]
) -> None:
    assert run_program("interrupt", "batch", **variables) == "interrupted\n1.75\n"


@pytest.mark.parametrize("what", ["kernel", "wait"])
def test_ctrl_c_leaves_a_kernel_that_never_ends_and_the_wait_for_one(
    run_program: Runner, what: str
) -> None:
    assert run_program("interrupt", what) == "interrupted\n"


def test_an_exit_destroys_nothing_under_a_running_call(run_program: Runner) -> None:
    assert run_program("exit_during_a_call") == "leaving\n"


def test_a_signal_handler_cannot_enter_the_running_function(run_program: Runner) -> None:
    assert "a signal handler cannot use the function" in run_program("call_from_signal_handler")


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_fresh_workers_score_with_a_pickled_function(run_program: Runner, method: str) -> None:
    assert run_program("pool_with_pickles", method) == "[321.0, 654.0]\nparent 321.0\n"


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_global_function_works_in_workers_with_draws_of_their_own(
    run_program: Runner, method: str
) -> None:
    output = run_program("workers_with_a_global", method)
    assert len({score for score in map(float, output.split()) if 7 <= score < 8}) == 3
    assert method != "fork" or run_program("workers_with_a_global", method) == output


def test_errors_in_a_source_appear_without_starting_opencl(run_program: Runner) -> None:
    assert run_program("errors_before_opencl") == "True\nTrue\n[321.0, 654.0]\n"


def test_a_header_must_not_change_before_the_first_call(
    run_program: Runner, tmp_path: Path
) -> None:
    first, second = run_program("change_a_header", str(tmp_path)).splitlines()
    assert "includes has changed" in first
    assert second == "15.0"


def test_forked_workers_say_why_they_cannot_score(run_program: Runner) -> None:
    output = run_program("pool_with_pickles", "fork")
    assert 'get_context("spawn")' in output
    assert output.endswith("parent 321.0\n")


def test_workers_that_are_forked_before_the_first_use_score(run_program: Runner) -> None:
    assert run_program("forked_pool_with_initializer", "early") == "[321.0, 654.0]\n"


def test_an_initializer_that_comes_too_late_does_not_hang_the_pool(run_program: Runner) -> None:
    assert "was forked after" in run_program("forked_pool_with_initializer", "late")


def test_a_fork_during_another_threads_call_does_not_hang(run_program: Runner) -> None:
    assert "was forked after" in run_program("fork_during_a_call")


def test_devices_are_chosen_by_item_index_or_kind(run_program: Runner) -> None:
    lines = run_program("choose_among_two_devices", **TWO_DEVICES).splitlines()
    assert lines == [f"{devices} 1500.0" for devices in (2, 1, 2, 1, 2)]


@pytest.mark.skipif(
    Path("/dev/nvidiactl").exists() or "POCL_DEVICES" in os.environ,
    reason="fitcl leaves PoCL's devices alone here",
)
def test_the_import_prepares_the_path_for_small_batches(run_program: Runner) -> None:
    assert "basic" in run_program("inherited_pocl_devices")


def test_without_a_driver_the_error_says_what_to_install(
    run_program: Runner, tmp_path: Path
) -> None:
    output = run_program(
        "try_without_a_driver", OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES=""
    )
    assert output.count("apt install pocl-opencl-icd") == 2

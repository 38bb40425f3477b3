"""Knows which process this is, and whether it can use OpenCL, whose threads do not survive a fork.

The library knows that too, but asking it means taking a lock that a thread of the parent may have
held.
"""

import multiprocessing
import os

from fitcl._error import Error

has_started = False
is_forked = False
_forks = 0
_lineage: tuple[int, ...] = ()


def _count_fork() -> None:
    global _forks
    _forks += 1


def _note_fork() -> None:
    global is_forked, _lineage
    is_forked = has_started
    _lineage += (_forks,)


os.register_at_fork(before=_count_fork, after_in_child=_note_fork)


def identity() -> str:
    """Tells a program's processes apart, and unlike a process id is the same in the next run.

    It also changes once a spawned worker has imported the main module, whose functions are copies.
    """
    is_worker = multiprocessing.parent_process() is not None
    return f"{_lineage} {multiprocessing.current_process().name if is_worker else ''}"


def require_opencl() -> None:
    """Comes before each use of a device."""
    global has_started
    if is_forked:
        raise Error(
            "this process was forked after fitcl had started OpenCL, whose threads do not survive "
            'a fork. Start the workers through multiprocessing.get_context("spawn"), or before '
            "the first call of a fitcl.Function"
        )
    has_started = True

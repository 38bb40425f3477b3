"""Knows whether this process can use OpenCL, whose threads do not survive a fork.

The library knows too, but asking it means taking a lock that a thread of the parent may have held.
"""

import os

from fitcl._error import Error

_has_started = False
is_forked = False


def _note_fork() -> None:
    global is_forked
    is_forked = _has_started


os.register_at_fork(after_in_child=_note_fork)


def require_opencl() -> None:
    """Comes before each use of the library."""
    global _has_started
    if is_forked:
        raise Error(
            "this process was forked after fitcl had started OpenCL, whose threads do not survive "
            'a fork. Start the workers through multiprocessing.get_context("spawn"), or before '
            "the first fitcl.Function is made"
        )
    _has_started = True

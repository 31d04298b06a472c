"""Checks a rewritten numeric kernel against the old one, and routes calls between the two."""

import contextlib as _contextlib
import os as _os
from collections.abc import Iterator as _Iterator

from . import _core
from . import cuda as cuda
from ._cases import load_case as load_case
from ._check import check as check
from ._compare import compare as compare
from ._core import *  # noqa: F403
from ._load import Library as Library
from ._load import load as load
from ._report import Report as Report

__version__: str = _core.__version__


@_contextlib.contextmanager
def route(rules: str) -> _Iterator[None]:
    """Routes this thread's calls in a `with` block, or in a function that it decorates.

    `rules` is a route such as "legacy", or a list as in THAW_ROUTES: "log2=legacy,var=shadow@1%".
    """
    leave = _core._leave_route  # A block that is open at exit outlives this module's names.
    token = _core._enter_route(rules)
    try:
        yield
    finally:
        leave(token)


# OpenMP's threads do not survive a fork, and a child that called for them would wait for ever.
_os.register_at_fork(after_in_child=lambda: _core.set_num_threads(1))

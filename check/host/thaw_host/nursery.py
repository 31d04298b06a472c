"""A process that has done the slow imports, and forks each worker from itself.

It takes requests on a socket of packets, and answers each with a number:
  start      with a socket and a pipe for what it prints: the process id of a new worker
  poll PID   1 if that worker has ended, and otherwise 0
  reap PID   its wait status, once it has been killed
It never starts a GPU or a pool of threads, since neither survives a fork.
"""

import contextlib
import ctypes
import faulthandler
import fcntl
import importlib
import io
import os
import signal
import socket
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from typing import NoReturn

from . import patience
from .bridge import Bridge, describe
from .engine import Engine

SOCKET = 3  # The nursery's own, and then each worker's.
_M_PERTURB = -6  # From malloc.h.


def _become_child(connection: int, noise: int) -> None:
    """Leaves behind the files, handlers and settings of whichever program this was forked from."""
    connection, noise = (
        fcntl.fcntl(each, fcntl.F_DUPFD, SOCKET + 1) for each in (connection, noise)
    )
    for source, number in ((noise, 1), (noise, 2), (connection, SOCKET)):
        os.dup2(source, number)
    os.close(connection)
    os.close(noise)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(
            io.FileIO(number, "w", closefd=False), errors="replace", write_through=True
        )
        for number in (1, 2)
    )
    faulthandler.disable()
    sys.settrace(None)
    sys.setprofile(None)
    warnings.simplefilter("ignore")
    if numpy := sys.modules.get("numpy"):
        numpy.seterr(all="ignore")
    # Past this limit a compiled function would quietly run as plain PyTorch, and pass.
    if "torch" in sys.modules:
        _on_import("torch._dynamo.config", _lift_recompile_limit)
    patience.start()


def _lift_recompile_limit() -> None:
    config = sys.modules["torch._dynamo.config"]
    config.cache_size_limit = config.accumulated_cache_size_limit = 1 << 20  # type: ignore[attr-defined]


def _on_import(name: str, act: Callable[[], None]) -> None:
    """Acts once that module has been imported, which takes seconds and may never be needed."""
    if name in sys.modules:
        act()
        return

    class Watcher:
        def find_spec(self, *_: object) -> None:
            if hasattr(sys.modules.get(name), "_config") and self in sys.meta_path:
                sys.meta_path = [each for each in sys.meta_path if each is not self]
                act()

    sys.meta_path.insert(0, Watcher())


def work(library: str) -> None:
    """What a worker does."""
    engine = Engine(library, ctypes.RTLD_GLOBAL)
    # Otherwise memory that a library never wrote would often hold an earlier, right answer.
    ctypes.CDLL(None).mallopt(_M_PERTURB, 0x80)
    Bridge(engine)
    engine.serve()


def _run(role: Callable[[], None], files: list[int]) -> NoReturn:
    try:
        _become_child(*files)
        role()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def serve(connection: socket.socket, roles: Mapping[str, Callable[[], None]]) -> NoReturn:
    """`roles` has what the new process does, for "start" and for any request like it."""
    children: set[int] = set()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends when its socket closes.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    try:
        while True:
            request, files, _, _ = socket.recv_fds(connection, 64, 2)
            verb, _, operand = request.decode().partition(" ")
            if verb in roles:
                if (answer := os.fork()) == 0:
                    connection.close()
                    _run(roles[verb], files)
                children.add(answer)
            elif verb == "poll":
                answer = int(
                    os.waitid(os.P_PID, int(operand), os.WEXITED | os.WNOHANG | os.WNOWAIT)
                    is not None
                )
            elif verb == "reap":
                os.kill(int(operand), signal.SIGKILL)
                children.remove(int(operand))
                answer = os.waitpid(int(operand), 0)[1]
            else:
                break
            for file in files:
                os.close(file)
            connection.send(str(answer).encode())
    finally:
        for child in children:
            with contextlib.suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
        os._exit(0)


def prepare(libraries: list[str]) -> None:
    # Each worker would otherwise take three quarters of the GPU.
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    for library in libraries:
        importlib.import_module(f".{library}_arrays", __package__)


def main() -> None:
    """For the command, whose arguments are this package's folder, the engine and the libraries."""
    _, _, library, libraries = sys.argv
    connection = socket.socket(fileno=SOCKET)
    try:
        prepare(libraries.split(","))
    except Exception as error:
        connection.send(
            f"cannot import {libraries.replace(',', ' and ')} ({describe(error)})".encode()
        )
        return
    connection.send(b"ready")
    serve(connection, {"start": lambda: work(library)})

"""Gets the caller's own functions into worker processes, so that none is ever called in this one.

A fork brings along anything at all, but neither CUDA nor JAX survives one. So where either is in
use, the functions are pickled for a new Python.
"""

import os
import pickle
import select
import socket
import subprocess
import sys
import threading
import time
import types
import warnings
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn, Protocol, Self

from . import _command
from ._core import Error

# The module in which a binding finds a callable.
MODULE = "thaw_callables"


class Payload(Protocol):
    def bindings(self, folder: Path) -> dict[str, Callable[..., Any]]:
        """The attributes of MODULE in a worker."""

    def load(self) -> None:
        """Gets each Function."""


class Function:
    """A callable that is unpickled only where it is used, since that may take slow imports."""

    def __init__(self, function: Callable[..., Any] | None, pickled: bytes = b"") -> None:
        self._function = function
        self._pickled = pickled

    def get(self) -> Callable[..., Any]:
        if self._function is None:
            self._function = pickle.loads(self._pickled)
        return self._function

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.get()(*arguments, **keywords)


class HelperEndedError(Exception):
    """What the helper was asked to do has crashed it, or has not returned."""


def _help(payload: Callable[[], Payload]) -> None:
    """Calls the payload's methods on request."""
    from thaw_host import bridge, nursery

    connection = Connection(nursery.SOCKET)
    loaded = None
    while True:
        name, arguments = connection.recv()
        try:
            loaded = loaded or payload()
            connection.send((True, getattr(loaded, name)(*arguments)))
        except Error as error:
            connection.send((False, str(error)))
        except Exception as error:
            connection.send((False, bridge.describe(error)))


def _serve(
    connection: socket.socket, folder: Path, libraries: list[str], payload: Callable[[], Payload]
) -> NoReturn:
    try:
        from thaw_host import nursery

        def work() -> None:
            module = sys.modules[MODULE] = types.ModuleType(MODULE)
            vars(module).update(payload().bindings(folder))
            nursery.work(str(_command.RUNTIME))

        nursery.prepare(libraries)
        nursery.serve(connection, {"start": work, "help": lambda: _help(payload)})
    finally:
        os._exit(1)


def _main() -> None:
    """That of the new Python."""
    _, number, folder, *libraries = sys.argv
    connection = socket.socket(fileno=int(number))
    _serve(
        connection,
        Path(folder),
        libraries,
        lambda: pickle.loads(Path(folder, "payload").read_bytes()),
    )


def _has_state_that_a_fork_breaks() -> bool:
    return "jax" in sys.modules or b"/libcuda.so" in Path("/proc/self/maps").read_bytes()


class Nursery:
    """The process that the workers and the helper are forked from; see thaw_host.nursery."""

    def __init__(
        self, payload: Payload, folder: Path, libraries: Iterable[str], on_gpu: bool
    ) -> None:
        self._folder = folder
        self._libraries = sorted(libraries)
        self._socket: socket.socket | None = None
        self._wait: Callable[[], object] = lambda: None
        self._helper: tuple[int, Connection, int] | None = None
        try:
            self._open(payload, on_gpu)
        except BaseException:
            self._close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def hand_over(self) -> int:
        """Returns the socket, for the command to use."""
        self.dismiss_helper()
        assert self._socket is not None
        return self._socket.fileno()

    def ask(self, method: str, *arguments: object, patience: float) -> Any:
        """Has a helper process call a method of the payload."""
        if self._helper is None:
            ours, theirs = socket.socketpair()
            noise, printing = os.pipe()
            with theirs, os.fdopen(printing, "wb"):
                self._helper = (
                    self._request("help", [theirs.fileno(), printing]),
                    Connection(ours.detach()),
                    noise,
                )
        _, connection, noise = self._helper
        try:
            connection.send((method, arguments))
            self._await(connection, noise, patience)
            is_fine, answer = connection.recv()
        except (EOFError, ConnectionError, TimeoutError) as error:
            status = self.dismiss_helper()
            deed = (
                f"does not return within {patience:g} seconds"
                if isinstance(error, TimeoutError)
                else f"ends its process, with status {status}"
            )
            raise HelperEndedError(deed) from None
        if not is_fine:
            raise Error(answer)
        return answer

    @staticmethod
    def _await(connection: Connection, noise: int, patience: float) -> None:
        from thaw_host.patience import LONGEST_COMPILATION, SIGN

        files = select.poll()
        for file in (connection.fileno(), noise):
            files.register(file, select.POLLIN)
        start = time.monotonic()
        deadline = start + patience
        while (left := deadline - time.monotonic()) > 0:
            for file, _ in files.poll(1000 * left):
                if file != noise:
                    return
                if not (printed := os.read(noise, 1 << 16)):
                    files.unregister(noise)
                if SIGN in printed:
                    deadline = min(time.monotonic(), start + LONGEST_COMPILATION) + patience
        raise TimeoutError

    def _open(self, payload: Payload, on_gpu: bool) -> None:
        failure = None
        # The user's own modules go as they are now if they can, and are otherwise imported anew.
        for by_value in (True, False) if _has_state_that_a_fork_breaks() else ():
            try:
                self._spawn(payload, by_value)
                return
            except Exception as error:
                self._close()
                failure = error
        if failure is not None and (on_gpu or "jax" in self._libraries):
            raise Error(
                f"cannot pass the functions to another process ({failure}). With a GPU or JAX "
                "they are pickled; whatever cannot be must come from a module that can be imported"
            ) from failure
        self._fork(payload)

    def _fork(self, payload: Payload) -> None:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._socket = ours

        def fork() -> None:
            if (pid := os.fork()) == 0:
                ours.close()
                _serve(theirs, self._folder, self._libraries, lambda: payload)
            self._wait = lambda: os.waitpid(pid, 0)

        # OpenMP keeps a pool for each thread, and would wait for ever for one that a fork has lost.
        with theirs, warnings.catch_warnings(action="ignore"):
            thread = threading.Thread(target=fork)
            thread.start()
            thread.join()

    def _spawn(self, payload: Payload, by_value: bool) -> None:
        from . import _pickling

        (self._folder / "payload").write_bytes(_pickling.dumps(payload, by_value))
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        path = ascii(list(map(str, sys.path)))
        code = f"import sys; sys.path[:] = {path}; from thaw._nursery import _main; _main()"
        with theirs:
            command = [
                sys.executable,
                "-c",
                code,
                str(theirs.fileno()),
                str(self._folder),
                *self._libraries,
            ]
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
            )
        self._wait = process.wait
        self.ask("load", patience=120)

    def _request(self, text: str, files: Iterable[int] = ()) -> int:
        assert self._socket is not None
        socket.send_fds(self._socket, [text.encode()], list(files))
        if not (answer := self._socket.recv(64)):
            raise Error("the process that makes thaw's workers has ended")
        return int(answer)

    def dismiss_helper(self) -> int:
        if self._helper is None:
            return 0
        (pid, connection, noise), self._helper = self._helper, None
        with connection, os.fdopen(noise, "rb"):
            return os.waitstatus_to_exitcode(self._request(f"reap {pid}"))

    def _close(self) -> None:
        if self._helper is not None:
            (_, connection, noise), self._helper = self._helper, None
            connection.close()
            os.close(noise)
        if self._socket is not None:
            # Another thread's fork may have a copy of it.
            self._socket.shutdown(socket.SHUT_RDWR)
            self._socket.close()
            self._socket = None
            self._wait()

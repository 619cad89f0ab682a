"""Lets the library call Python, and loses no exception on the way."""

import functools
from collections.abc import Callable, Generator

from tickwire._native import Predictor


def predictor_for(run: Callable[[int, int], None], keep: Callable[[BaseException], None]) -> object:
    """A tw_predictor for a null `user`. It calls `run(row, command)`; `keep` gets what that raises.

    ctypes drops an exception that leaves a callback. If Ctrl-C was pressed while the library was at
    work, KeyboardInterrupt is raised as the next Python function begins, before any `try` of its
    own. So the callback is no function: it resumes a generator that is already inside its `try`.
    """

    def receive() -> Generator[int, int | None, None]:
        while True:
            try:
                while True:
                    addresses = []
                    while (address := (yield 0)) is not None:
                        addresses.append(address)
                    if len(addresses) == 2:
                        run(*addresses)
            except GeneratorExit:
                raise
            except BaseException as error:
                keep(error)

    receiver = receive()
    next(receiver)
    # `max` passes each of its arguments to `key`, and runs no Python code of its own.
    return Predictor(functools.partial(max, key=receiver.send))

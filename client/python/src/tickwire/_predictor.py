"""Lets the library call a game's predictor, and loses no exception on the way."""

import ctypes
import functools
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

from tickwire._column import RowType
from tickwire._native import Predictor, StepInfo


class Step(NamedTuple):
    """One tick of a prediction.

    `previous` is the input of the tick before, and `seconds` the game time of one tick. The room
    is expected to use the input in `tick`. If it is `replayed`, it was predicted before.
    """

    previous: Any
    seconds: float
    tick: int
    replayed: bool


def run_step(
    predictor: Callable[..., object], rows: Sequence[RowType], sent: RowType, address: int
) -> None:
    """For the tw_step_info at that address. The predictor gets copies, since it might keep them."""
    info = StepInfo.from_address(address)
    copies = [row.copy_at(info.rows[position]) for position, row in enumerate(rows)]
    step = Step(sent.copy_at(info.previous)[()], info.seconds, info.tick, bool(info.replayed))
    if predictor(*(copy[()] for copy in copies), sent.copy_at(info.input)[()], step) is not None:
        raise TypeError("a predictor changes the records that it is given, and returns nothing")
    for position, copy in enumerate(copies):
        ctypes.memmove(info.rows[position], copy.tobytes(), copy.nbytes)


def callback_for(run: Callable[[int], None], keep: Callable[[BaseException], None]) -> object:
    """A tw_predictor for a null `user`. It calls `run(step)`; `keep` gets what that raises.

    ctypes drops an exception that leaves a callback. If Ctrl-C was pressed while the library was at
    work, KeyboardInterrupt is raised as the next Python function begins, before any `try` of its
    own. So the callback is no function: it resumes a generator that is already inside its `try`.
    """

    def receive() -> Generator[int, int | None, None]:
        while True:
            try:
                while True:
                    if (address := (yield 0)) is not None:
                        run(address)
            except GeneratorExit:
                raise
            except BaseException as error:
                keep(error)

    receiver = receive()
    next(receiver)
    # `max` passes each of its arguments to `key`, and runs no Python code of its own.
    return Predictor(functools.partial(max, key=receiver.send))

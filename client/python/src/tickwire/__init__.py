"""Plays, watches and replays Tickwire games, and steps them in the same process."""

import pkgutil

from tickwire._agents import Agents
from tickwire._client import Client, Figures, connect
from tickwire._column import Column
from tickwire._game import Game
from tickwire._mirror import GLOBAL, CloseReason, Mirror, Notice
from tickwire._native import Error
from tickwire._predictor import Step
from tickwire._replay import Replay, Series, open_replay
from tickwire._values import Key

__all__ = [
    "GLOBAL",
    "Agents",
    "Client",
    "CloseReason",
    "Column",
    "Error",
    "Figures",
    "Game",
    "Key",
    "Mirror",
    "Notice",
    "Replay",
    "Series",
    "Step",
    "connect",
    "open_replay",
]

# protoc writes the protocol's modules as tickwire.v1, in some other folder of sys.path.
__path__ = pkgutil.extend_path(__path__, __name__)

"""Plays, watches and replays Tickwire games, and steps them in the same process."""

import pkgutil

from tickwire._agents import Agents
from tickwire._client import Client, Prediction, connect
from tickwire._column import Column
from tickwire._game import Game
from tickwire._mirror import GLOBAL, CloseReason, Mirror, Notice
from tickwire._native import Error
from tickwire._recording import History, Recording, open_recording
from tickwire._values import Key

__all__ = [
    "GLOBAL",
    "Agents",
    "Client",
    "CloseReason",
    "Column",
    "Error",
    "Game",
    "History",
    "Key",
    "Mirror",
    "Notice",
    "Prediction",
    "Recording",
    "connect",
    "open_recording",
]

# protoc writes the protocol's modules as tickwire.v1, in some other folder of sys.path.
__path__ = pkgutil.extend_path(__path__, __name__)

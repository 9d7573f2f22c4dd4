"""A class: who has joined, what they may spend, and what they guess, suggest and hand in.

With no class open, the app listens on this computer only, and everyone who can connect is the host.
"""

from .network.hosting import VARIABLE, current
from .room import Classroom
from .rules import Rules

__all__ = ["VARIABLE", "Classroom", "Rules", "current"]

"""A class: who has joined, what they may spend, and what they guess and hand in.

With no class open, the app listens on this computer only, and everyone who can connect is the host.
"""

from .hosting import current, open_class
from .room import Classroom, Rules

__all__ = ["Classroom", "Rules", "current", "open_class"]

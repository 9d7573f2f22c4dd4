"""Nicknames, so that no one has to give a name."""

import random
from collections.abc import Collection

from ..words import unused

_ADJECTIVES = (
    "Agile Bold Brave Bright Brisk Calm Clever Cosmic Curious Daring Eager Fair Gentle Glad Happy Honest Jolly Keen "
    "Kind Lively Lucky Merry Mighty Nimble Noble Patient Quick Steady Sunny Swift Witty Wise"
).split()
# None that is a common insult.
_ANIMALS = (
    "Alpaca Badger Crane Dolphin Eagle Falcon Finch Fox Gazelle Gecko Heron Ibis Jaguar Kestrel Koala Lark Lynx "
    "Marten Narwhal Ocelot Orca Osprey Otter Owl Penguin Puffin Robin Seal Swan Tiger Toucan Wren"
).split()


def new_nickname(taken: Collection[str]) -> str:
    return unused(f"{random.choice(_ADJECTIVES)} {random.choice(_ANIMALS)}", taken, "{} {}")

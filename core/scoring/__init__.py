"""Turning an answer's text into a number, and flagging texts that mislead the scorer."""

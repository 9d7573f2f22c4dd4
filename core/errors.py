"""Errors meant for users. Each message names the cause and the fix."""


class IntergroupError(Exception):
    """Something a user can put right. The message is plain text and never holds a key.

    Pages leave out any sentence of it that opens with "For a command,".
    """


class StoreError(IntergroupError):
    """Stored answers can't be read or written, so nothing more should be spent."""

"""The editors of the user's own studies and polls."""

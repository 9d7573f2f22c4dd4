"""Choosing what to ask, and running it. Used by several pages."""

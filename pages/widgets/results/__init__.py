"""Showing a result. Used by several pages."""

"""Keeping things on disk: whole-file writes, versioned formats and small databases."""

"""Rounds that a class plays together."""

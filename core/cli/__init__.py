"""The intergroup command."""

"""Opening and managing a class."""

"""A class's rounds, on the projector and on phones."""

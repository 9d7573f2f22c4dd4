"""The parts of the One pair page."""

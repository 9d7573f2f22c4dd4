"""What is kept: the answer cache, run files and recordings."""

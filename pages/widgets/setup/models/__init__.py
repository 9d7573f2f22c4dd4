"""Models, scorers and their stored answers."""

"""Who is asked: providers, their settings and their answers."""

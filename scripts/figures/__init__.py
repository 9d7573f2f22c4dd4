"""Scripts that produce the figures and pictures in the docs."""

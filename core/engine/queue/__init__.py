"""Jobs, and the one queue for each server that paces them."""

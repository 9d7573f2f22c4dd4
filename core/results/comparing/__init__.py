"""Many results: listing them, all at a glance, and two side by side."""

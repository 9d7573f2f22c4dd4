"""Speed and memory. docs/performance.md has the figures and how to run these."""

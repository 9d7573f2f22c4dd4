"""From scored answers to pair scores, agreement with a poll, and how far to trust it."""

"""A run set against a poll under one scoring: its figures, and the sentences that say them."""

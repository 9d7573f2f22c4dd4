"""Numbers in, numbers out. Nothing here knows a study or a model."""

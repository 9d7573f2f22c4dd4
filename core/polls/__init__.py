"""Reading a poll as people keep it: bytes give sheets, a sheet a table, and a table one figure for each pair."""

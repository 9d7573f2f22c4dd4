"""Reading a poll as people keep it: files/ gives rows of cells, which tables/ or surveys/ turns into figures."""

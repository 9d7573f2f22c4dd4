"""How far a result can be trusted, and where it is wrong."""

"""Each command's flags, apart from its work, so that reading them imports little."""

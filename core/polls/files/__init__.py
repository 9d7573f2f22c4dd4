"""From bytes to rows of cells, whatever the kind of file."""

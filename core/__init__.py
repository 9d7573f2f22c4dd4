"""Everything but the pages. docs/architecture.md gives the order in which its folders build on each other."""

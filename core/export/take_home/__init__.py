"""The page to take home: many results in one HTML file that any phone can explore, with no server."""

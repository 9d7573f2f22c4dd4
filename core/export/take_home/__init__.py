"""The page to take home: many results in one HTML file that a phone can explore, with no server."""

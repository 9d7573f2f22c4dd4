"""Running a plan: one queue for each endpoint, shared by the pages and the command line."""

"""What is asked: groups, templates and the polls to compare with."""

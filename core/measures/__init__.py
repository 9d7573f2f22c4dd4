"""Ways to turn a pair into a number. A measure owns its questions, the reply it asks for, and one answer's score."""

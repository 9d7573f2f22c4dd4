"""The parts of the page Your chatbot."""

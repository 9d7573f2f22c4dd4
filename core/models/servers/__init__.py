"""Models behind an address: the OpenAI protocol, Ollama, and what their faults mean."""

"""Models that run on this computer with no key, through llama.cpp in a child process."""

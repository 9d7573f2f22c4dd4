"""What tests, benchmarks and screenshots share: a stand-in model server, the running app, and a browser."""

"""One pair, placed among others."""

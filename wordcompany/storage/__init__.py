"""Reads the model file, and the vocabulary in it."""
